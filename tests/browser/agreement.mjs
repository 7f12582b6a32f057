// The page against `why --json`, at and after every transition, death, reload and gap.
import assert from "node:assert/strict";
import { execFile, execFileSync } from "node:child_process";
import { once } from "node:events";
import fs from "node:fs";
import http from "node:http";
import { test } from "node:test";
import { promisify } from "node:util";
import { eventually, open, packLines, readLines, record, save, serve, writePage } from "./support.mjs";

const command = process.env.BOTWRIGHT ?? "build/botwright";
const NO_MACHINE = "This recording has no machine, so it has no states and no reasons.";

const askWhy = (recording, t, ...options) =>
  execFileSync(command, ["why", recording, "--at", String(t), ...options], { stdio: "pipe", encoding: "utf8" });

/** The rows that the page should have for an answer. */
function rowsFor({ t, states, fired, earlier, dead, gap, candidates, reloaded_at, has_machine }) {
  const last = fired.length ? { t, fired } : earlier;
  const ago = last?.t === t ? "now" : `${(t - last?.t).toFixed(2)} s ago`;
  const moves = last?.fired.map(({ from, to, reason, words = "" }) => `${from} → ${to}${ago}${reason}${words}`);
  const lost = gap && `Not known: the ticks between ${gap.after.toFixed(2)} and ${gap.until.toFixed(2)} s are lost.`;
  const active = states.map(({ name, age, phase }) => `${name}${age >= 0 ? ` ${age.toFixed(2)} s` : ""}${phase}`);
  const since = dead?.since >= 0 ? ` since ${dead.since.toFixed(2)} s` : "";
  return {
    t,
    death: dead ? [`Dead${since}${dead.by ? `, killed by ${dead.by}` : ""}`] : [],
    states: active.length ? active : [has_machine ? "No state is active." : NO_MACHINE],
    fired: moves?.length ? moves : last ? [`None since the machine started${ago}`] : lost && active.length ? [lost] : [],
    verdicts: candidates.map(({ verdict }) => verdict.replace("_", " ")),
    isReloaded: reloaded_at === t,
  };
}

async function readRowsAt(seconds) {
  const clock = Object.assign(document.getElementById("clock"), { value: seconds });
  clock.dispatchEvent(new KeyboardEvent("keydown", { key: "Enter" }));
  await new Promise(requestAnimationFrame);
  const texts = (selector) => [...document.querySelectorAll(selector)].map(({ textContent }) => textContent);
  return {
    t: Number(document.getElementById("timeline").getAttribute("aria-valuenow")),
    death: texts("#why-death li"),
    states: texts("#why-states li"),
    fired: texts("#why-fired li"),
    verdicts: texts("#why-candidates .pill"),
    isReloaded: texts("#why-notes li").includes("the machine was reloadednow"),
  };
}

/** The ticks at which something begins or ends, each with the next, and the last before damage. */
function momentsOf(lines) {
  const ticks = lines.filter((line) => line.type === "tick" || line === "damage");
  const matters = (tick) => tick?.key || tick?.fired || tick?.minds || tick?.events?.some(({ kind = "spawned" }) => /^(died|spawned)/.test(kind));
  let isLost = false;
  return ticks
    .filter((tick, n) => {
      isLost = tick === "damage" || (isLost && !tick.key);
      return !isLost && (matters(tick) || matters(ticks[n - 1]) || ticks[n + 1] === "damage");
    })
    .map(({ t }) => t);
}

/** Returns the answers, for a test to see that its game had what it is about. */
async function assertAgrees(t, lines, unit) {
  const recording = save("compared.rec", packLines(lines));
  const inspector = await open(t, writePage(recording));
  if (unit) {
    await inspector.page.selectOption("#mind", String(unit));
  }
  const answers = [];
  for (const seconds of momentsOf(lines)) {
    answers.push(JSON.parse(askWhy(recording, seconds, "--json", ...(unit ? ["--unit", String(unit)] : []))));
    assert.deepEqual(await inspector.page.evaluate(readRowsAt, seconds), rowsFor(answers.at(-1)));
  }
  return answers;
}

const without = (lines, ...keys) =>
  lines.map((line) => (line.type === "tick" ? Object.fromEntries(Object.entries(line).filter(([key]) => !keys.includes(key))) : line));

const deadly = readLines(record("deadly", "guard", "--seed", "1", "--seconds", "17", "--opponents", "fight,fight,fight"));

test("the page agrees with why through deaths, new lives and lost ticks", async (t) => {
  const answers = await assertAgrees(t, deadly.map((line) => (line.t === 14 ? "damage" : line)));
  const death = answers.findIndex(({ dead }) => dead?.by);
  assert.ok(death > 0 && answers.slice(0, death).some(({ fired }) => fired[0]?.words));
  assert.ok(answers.slice(death).some(({ earlier }) => earlier?.fired.length === 0));
  assert.ok(answers.at(-1).gap);
});

test("it agrees on a recording of 0.1, and the ages worked out without `entered` are the true ones", async (t) => {
  assert.ok((await assertAgrees(t, readLines("tests/samples/version-1.rec"))).some(({ fired }) => fired.length));
  const [told, untold] = [deadly, without(deadly, "entered")].map((lines, n) => save(`${n}.rec`, packLines(lines)));
  for (const seconds of momentsOf(deadly).filter((_, n) => n % 2)) {
    assert.equal(askWhy(untold, seconds), askWhy(told, seconds));
  }
});

test("it agrees across reloads, which keep one state's age and enter another anew", async (t) => {
  const machine = (inner) => `return {initialState = "Out", states = {${inner ? `{name = "New"},` : ""}
    {name = "Out", initialState = "A", states = {{name = "A", transitions = {{to = "B", minimumTimeInState = 0.05}}},
      {name = "B", ${inner}}}}}}`;
  const [file, recording] = [save("reloaded.fsm", machine("")), save("reloaded.rec", "")];
  const { url, stop } = await serve(t, "run", "guard", "--paused", "--machine", file, "--record", recording, "--force");
  const stepTo = async (seconds) => {
    await fetch(`${url}control`, { method: "POST", headers: { "Content-Type": "application/json" }, body: '{"do":"step"}' });
    await eventually(async () => assert.match(await (await fetch(`${url}feed`)).text(), RegExp(`"tick","t":${seconds},`)));
  };
  for (const seconds of [0.05, 0.1, 0.15, 0.2]) {
    await stepTo(seconds);
    if (seconds === 0.1) {
      save("reloaded.fsm", machine('behaviour = "patrol"'));
    }
  }
  await stop();
  const { states, earlier, reloaded_at } = (await assertAgrees(t, readLines(recording))).at(-1);
  assert.deepEqual([states.map(({ entered }) => entered), earlier.t, reloaded_at], [[0, 0.1], 0.05, 0.15]);
});

/** Plays the squad against what 0 A.D. once answered, whatever the squad orders. */
async function recordTape(t, name, ...options) {
  let tape = fs.readFileSync(`tests/connectors/zeroad/tapes/${name}.tape`);
  const server = http.createServer((request, response) => {
    const start = tape.indexOf("\n") + 1;
    const end = start + JSON.parse(tape.subarray(0, start))[2];
    const reply = tape.subarray(start, end);
    tape = tape.subarray(end + 1);
    request.resume().on("end", () => response.end(reply));
  });
  await once(server.listen(0, "127.0.0.1"), "listening");
  t.after(() => server.close());
  const [recording, url] = [save("tape.rec", ""), `zeroad://127.0.0.1:${server.address().port}/cavalry`];
  await promisify(execFile)(command, ["run", "squad", "--server", url, "--record", recording, "--force", ...options]);
  return readLines(recording);
}

test("it agrees on each unit in a game of 0 A.D.", async (t) => {
  const lines = await recordTape(t, "fight");
  const answers = [];
  for (const unit of Object.keys(lines.find(({ minds }) => minds).minds)) {
    answers.push(...(await assertAgrees(t, lines, unit)));
  }
  assert.ok(answers.some(({ fired }) => fired.length) && answers.some(({ earlier }) => earlier?.fired.length));
});

test("both say that a recording has no machine, and tell of its deaths", async (t) => {
  const bare = without(deadly, "states", "entered", "fired", "why", "values", "requests", "orders", "owners");
  const lines = bare.filter(({ type }) => type !== "machine");
  assert.ok((await assertAgrees(t, lines)).some(({ dead }) => dead?.by));
  const recording = save("bare.rec", packLines(lines));
  assert.ok(askWhy(recording, 1).includes(NO_MACHINE));
  assert.doesNotMatch(askWhy(recording, 1), /States|Fired|Orders/);
  await (await open(t, writePage(recording))).shows("#graph-absence", /has no machine/);
});
