// The guard and the player on XState. outsider.h says how this is run.
import { readFileSync } from "node:fs";
import { createActor, createMachine } from "xstate";

/** @typedef {{checksum: bigint, seconds: number}} Outcome */

/**
 * @param {() => void} work
 * @returns {number} its seconds of processor time
 */
function time(work) {
  const before = process.cpuUsage();
  work();
  const { user, system } = process.cpuUsage(before);
  return (user + system) / 1e6;
}

/**
 * @param {number[]} numbers
 * @returns {bigint}
 */
function hash(numbers) {
  return numbers.reduce((sum, number) => BigInt.asUintN(64, sum * 31n + BigInt(number)), 0n);
}

/**
 * @param {Buffer} input
 * @param {number} agents
 * @returns {Outcome}
 */
function guards(input, agents) {
  const rows = new Float32Array(new Uint8Array(input).buffer);
  const seconds = new Float32Array(agents);
  /** @type {number[]} */
  let changes = [];
  let agent = 0;
  let row = 0;
  /** @type {(id: number, transitions: {target: string, guard: () => boolean}[]) => object} */
  const state = (id, transitions) => ({
    entry: () => {
      seconds[agent] = 0;
      changes.push(agent, id);
    },
    on: { frame: transitions },
  });
  const flee = { target: "Flee", guard: () => rows[row + 2] < 20 };
  const machine = createMachine({
    initial: "Patrol",
    states: {
      Patrol: state(1, [flee, { target: "Chase", guard: () => !!(rows[row + 1] || rows[row + 3]) }]),
      Chase: state(2, [
        flee,
        { target: "Attack", guard: () => rows[row] < 2 },
        { target: "Patrol", guard: () => !rows[row + 1] && seconds[agent] >= 3 },
      ]),
      Attack: state(3, [flee, { target: "Chase", guard: () => rows[row] > 2.5 }]),
      Flee: state(4, [{ target: "Patrol", guard: () => rows[row + 2] >= 50 }]),
    },
  });
  const actors = Array.from({ length: agents }, () => createActor(machine).start());
  const frame = { type: "frame" };
  changes = [];
  const taken = time(() => {
    for (; row < rows.length; row += 4, agent = (agent + 1) % agents) {
      seconds[agent] += 0.125;
      actors[agent].send(frame);
    }
  });
  return { checksum: hash(changes), seconds: taken };
}

/**
 * @param {Buffer} input
 * @returns {Outcome}
 */
function player(input) {
  /** @type {number[]} */
  const calls = [];
  let health = 100;
  /** @type {(id: number) => {entry: () => void, exit: () => void}} */
  const noted = (id) => ({
    entry: () => {
      health = id === 1 ? 100 : health;
      calls.push(id);
    },
    exit: () => calls.push(10 + id),
  });
  const hurt = () => {
    health -= 25;
    calls.push(20);
  };
  const machine = createMachine({
    initial: "alive",
    states: {
      alive: {
        ...noted(1),
        initial: "idle",
        on: { damage: [{ target: "dead", guard: () => health <= 25 }, { actions: hurt }] },
        states: {
          idle: { ...noted(2), on: { speedUp: "walk" } },
          walk: { ...noted(3), on: { speedUp: "run", stop: "idle" } },
          run: { ...noted(4), on: { stop: "idle" } },
        },
      },
      dead: { ...noted(5), on: { respawn: "alive" } },
    },
  });
  const actor = createActor(machine).start();
  const events = ["", "damage", "respawn", "speedUp", "stop"].map((type) => ({ type }));
  const seconds = time(() => input.forEach((event) => actor.send(events[event])));
  return { checksum: BigInt.asUintN(64, hash(calls) + BigInt(calls.length)), seconds };
}

const [workload, agents] = process.argv.slice(2);
const input = readFileSync(0);
const outcome = workload === "guard" ? guards(input, Number(agents)) : player(input);
console.log(`${outcome.checksum} ${outcome.seconds}`);
