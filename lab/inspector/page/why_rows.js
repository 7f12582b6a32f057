// What the "why" panel says about a moment, as sections of plain rows.
/* exported whySections */
"use strict";

/**
 * @typedef {object} Row
 * @property {string} text
 * @property {string} [aside] after it
 * @property {string} [value] to its right
 * @property {Tone} [tone] makes a pill of the value
 * @property {string} [detail] below it
 * @property {string} [finding] below that: the values behind a verdict
 * @property {string} [swatch] a colour before it
 * @property {number} [depth]
 * @property {boolean} [past] it is not about this very tick
 */

const RECENT_NOTES = 6;

/** @type {Map<string, Tone>} */
const VERDICT_TONES = new Map([
  ["chosen", "fired"],
  ["outranked", "accent"],
  ["unfinished", "wait"],
  ["cleaning", "wait"],
]);

/** @param {number[]} point */
const showPoint = (point) => point.map(Math.round).join(", ");

/** @type {(scene: Scene, tick: number) => string} */
const showAge = ({ moment, recording }, tick) =>
  tick === moment.tick ? "now" : `${(moment.time - recording.times[tick]).toFixed(2)} s ago`;

/** @type {(scene: Scene, theme: Theme) => Row[]} */
function stateRows({ mind, machine, track, moment, recording }, theme) {
  const rows = mind.states.map(({ state, phase }) => {
    const stay = track.stayAt(machine.states[state]?.lane, moment.tick);
    const age = stay ? ` ${(moment.time - recording.times[stay.first]).toFixed(1)} s` : "";
    const depth = machine.states[state]?.depth;
    return {
      text: machine.nameOf(state),
      aside: age,
      value: phase,
      tone: phaseTone(phase),
      depth,
      swatch: theme.stateColour(state),
    };
  });
  return rows.length ? rows : [{ text: "No state is active.", past: true }];
}

/** @type {(scene: Scene) => Row[]} */
function firingRows(scene) {
  const last = scene.lastFiring;
  return (last?.fired ?? []).map((firing) => ({
    text: last?.machine.describe(firing) ?? "",
    value: showAge(scene, last?.tick ?? 0),
    tone: last?.tick === scene.moment.tick ? "fired" : undefined,
    detail: firing.reason,
  }));
}

/** @type {(scene: Scene) => Row[]} */
function candidateRows({ mind, machine }) {
  return mind.candidates.map(({ transition, verdict, words }) => {
    const { when } = machine.transition(transition);
    return {
      text: machine.describe(machine.transition(transition)),
      value: verdict.replaceAll("_", " "),
      tone: VERDICT_TONES.get(verdict) ?? "muted",
      detail: when,
      finding: words === verdict ? "" : words.replace(/^false \((.*)\)$/s, "$1"),
    };
  });
}

/** @type {(scene: Scene) => Row[]} */
function orderRows({ moment, unit, mindIndex }) {
  const { orders, unitCommands } = moment.world;
  const weapon = moment.setting.level?.weapons[orders.weapon] || orders.weapon;
  /** @type {(Row | false | null | undefined)[]} */
  const rows = [
    orders.goal && { text: `go to ${showPoint(orders.goal)}`, value: orders.nav },
    orders.direction && {
      text: `move towards ${Math.round((Math.atan2(orders.direction[1], orders.direction[0]) * 180) / Math.PI)}°`,
    },
    orders.focus && { text: `face ${showPoint(orders.focus)}` },
    orders.weapon !== 0 && { text: `hold ${weapon}` },
    orders.firing && { text: "fire" },
    orders.jumping && { text: "jump" },
    unit && {
      text: unit.target ? `${unit.activity}, at unit ${unit.target}` : unit.activity,
      value: `health ${Math.round(unit.health)} of ${Math.round(unit.maxHealth)}`,
    },
    ...unitCommands
      .filter((command) => mindIndex === OWN_MIND || command.unit === mindIndex)
      .map(({ unit, task, type, target, point }) => ({
        text: [task, type, target ? `unit ${target}` : point && showPoint(point.slice(0, 2))].filter(Boolean).join(" "),
        value: `to unit ${unit}`,
      })),
  ];
  return rows.flatMap((row) => row || []);
}

/** @type {(scene: Scene) => Row[]} */
function playerRows({ moment: { world, time } }) {
  return world.players.map(({ name, position, visible, seenAt }) => {
    const distance = Math.round(Math.hypot(...position.map((part, axis) => part - world.self.position[axis])));
    const value = `${distance} away, ${visible ? "in sight" : `seen ${(time - seenAt).toFixed(1)} s ago`}`;
    return { text: name, value, past: !visible };
  });
}

/**
 * All of this tick's and the latest before it, the newest first.
 * @type {(scene: Scene) => Row[]}
 */
function noteRows(scene) {
  const { notes, moment } = scene;
  const end = countWhile(notes, ({ tick }) => tick <= moment.tick);
  const start = Math.min(
    end - RECENT_NOTES,
    countWhile(notes, ({ tick }) => tick < moment.tick),
  );
  return notes
    .slice(Math.max(start, 0), end)
    .reverse()
    .map(({ text, tick, tone }) => ({
      text,
      value: showAge(scene, tick),
      swatch: `var(--${tone})`,
      past: tick < moment.tick,
    }));
}

/**
 * Triggers are left out: the step has spent them, and the candidates tell which were set.
 * @param {Scene} scene
 * @returns {Row[]}
 */
function valueRows({ mind, machine }) {
  return machine.parameters.flatMap((text, n) => {
    const [type, value] = [machine.parameterTypes[n], mind.values[n]];
    return type === "trigger" ? [] : [{ text, value: type === "bool" && value ? String(value !== "0") : value }];
  });
}

/**
 * @param {Scene} scene
 * @param {Theme} theme
 * @returns {[id: string, title: string, rows: Row[]][]}
 */
function whySections(scene, theme) {
  const { mind, recording } = scene;
  return [
    ["states", "Active states", stateRows(scene, theme)],
    ["fired", "Last transition", firingRows(scene)],
    ["candidates", "Candidates", candidateRows(scene)],
    ["requests", "Requests", mind.requests.map((text) => ({ text }))],
    ["orders", "Orders", orderRows(scene)],
    ["players", "Players it knows of", playerRows(scene)],
    ["notes", "Events, chat and log", noteRows(scene)],
    ["values", "The machine's parameters", valueRows(scene)],
    ["parameters", "The bot's parameters", recording.header.parameters.map(([text, value]) => ({ text, value }))],
  ];
}
