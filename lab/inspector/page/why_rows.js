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
 * @property {boolean} [isSettable] the value is that of the parameter named by the text, and can be changed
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

/** @type {(scene: Scene, time: number) => string} */
const showAge = ({ moment }, time) => (time === moment.time ? "now" : `${(moment.time - time).toFixed(2)} s ago`);

/** @type {(scene: Scene) => Row[]} */
function deathRows({ mind: { past } }) {
  const { dead } = past;
  const since = dead && dead.since !== null ? ` since ${showSeconds(dead.since)} s` : "";
  return dead ? [{ text: `Dead${since}${dead.by && `, killed by ${dead.by}`}`, swatch: "var(--bad)" }] : [];
}

/** @type {(scene: Scene, theme: Theme) => Row[]} */
function stateRows({ mind, machine, moment }, theme) {
  if (!moment.setting.bot && !moment.setting.units) {
    return [{ text: "This recording has no machine, so it has no states and no reasons.", past: true }];
  }
  const rows = mind.states.map(({ state, phase }, n) => {
    const since = mind.past.entered[n] ?? null;
    return {
      text: machine.nameOf(state),
      aside: since === null ? "" : ` ${(moment.time - since).toFixed(2)} s`,
      value: phase,
      tone: phaseTone(phase),
      depth: machine.states[state]?.depth,
      swatch: theme.stateColour(state),
    };
  });
  return rows.length ? rows : [{ text: "No state is active.", past: true }];
}

/** @type {(scene: Scene) => Row[]} */
function firingRows(scene) {
  const { last, gap } = scene.mind.past;
  if (!last) {
    const span = gap && `${showSeconds(gap.after)} and ${showSeconds(gap.until)} s`;
    return span && scene.mind.states.length ? [{ text: `Not known: the ticks between ${span} are lost.`, past: true }] : [];
  }
  const value = showAge(scene, last.time);
  if (!last.moves.length) {
    return [{ text: "None since the machine started", value, past: true }];
  }
  return last.moves.map(({ from, to, reason, words }) => ({
    text: `${from} → ${to}`,
    value,
    tone: last.time === scene.moment.time ? "fired" : undefined,
    detail: reason,
    finding: words,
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

/** @param {number[]} way */
const showHeading = ([x, y]) => `${Math.round((Math.atan2(y, x) * 180) / Math.PI)}°`;

/** @type {(position: number[], world: World) => number} */
const distanceTo = (position, { self }) =>
  Math.round(Math.hypot(...position.map((part, axis) => part - self.position[axis])));

/** @type {(position: number[], world: World) => string} */
const showRoughDistance = (position, world) => `~${10 * Math.round(distanceTo(position, world) / 10)} away`;

/**
 * An order that changes nothing is shown too if a state gave it, for it may overrule another's.
 * @param {Moment} moment
 * @returns {Row[]}
 */
function standingOrderRows({ world: { orders, owners }, setting }) {
  const { goal, direction, focus, firing, secondary, weapon, gait } = orders;
  const move = goal ? `go to ${showPoint(goal)}` : direction && `move towards ${showHeading(direction)}`;
  /** @type {[kind: string, text: string | false | null, plain: string][]} */
  const kinds = [
    ["move", move, "halt"],
    ["face", focus && `face ${showPoint(focus)}`, "face ahead"],
    ["fire", firing && (secondary ? "fire in the other mode" : "fire"), "hold fire"],
    ["weapon", weapon !== 0 && `hold ${setting.level?.weapons[weapon] || `weapon ${weapon}`}`, "keep the weapon"],
    ["gait", gait !== "run" && gait, "run"],
  ];
  return kinds.flatMap(([kind, text, plain]) => {
    const owner = owners.get(kind);
    const aside = owner ? ` by ${setting.bot?.nameOf(owner)}` : "";
    return text || owner ? [{ text: text || plain, aside, value: kind === "move" && goal ? orders.nav : "" }] : [];
  });
}

/** @type {(scene: Scene) => Row[]} */
function orderRows({ moment, unit, mindIndex }) {
  const { orders, unitCommands } = moment.world;
  /** @type {(Row | false | null | undefined)[]} */
  const rows = [
    ...standingOrderRows(moment),
    orders.jumping && { text: "jump" },
    orders.dodge && { text: `dodge towards ${showHeading(orders.dodge)}` },
    orders.usingHoldable && { text: "use the holdable item" },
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
  const seen = world.players.map(({ name, position, visible, seenAt, crouching, powerups }) => ({
    text: name,
    aside: [crouching ? "crouching" : "", ...powerups].map((word) => word && `, ${word}`).join(""),
    value: `${distanceTo(position, world)} away, ${visible ? "in sight" : `seen ${(time - seenAt).toFixed(1)} s ago`}`,
    past: !visible,
  }));
  const heard = world.heardPlayers.map(({ name, position, heardAt, sound }) => ({
    text: name,
    aside: `, ${sound}`,
    value: `${showRoughDistance(position, world)}, heard ${(time - heardAt).toFixed(1)} s ago`,
    past: true,
  }));
  return [...seen, ...heard];
}

/** @type {(scene: Scene) => Row[]} */
function soundRows({ moment: { world, time, sounds } }) {
  return sounds.map(({ kind, name, position, madeAt, age }) => ({
    text: name ? `${kind}: ${name}` : kind,
    value: `${position ? showRoughDistance(position, world) : "everywhere"}, ${(time - madeAt).toFixed(1)} s ago`,
    past: age > 0,
  }));
}

/**
 * The soonest first.
 * @type {(scene: Scene) => Row[]}
 */
function timerRows({ moment: { world, time } }) {
  /** @param {number} at */
  const left = (at) => Math.max(0, at - time).toFixed(1);
  return world.items
    .flatMap(({ name, timer }) => (timer ? [{ name, ...timer }] : []))
    .sort((a, b) => a.backAt - b.backAt)
    .map(({ name, isExact, backFrom, backAt }) => ({
      text: name,
      aside: ` in ${isExact ? "" : `${left(backFrom)} to `}${left(backAt)} s`,
      value: isExact ? "exact" : "a guess",
      tone: isExact ? "good" : "muted",
    }));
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
      value: showAge(scene, scene.recording.times[tick]),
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

/** @type {(scene: Scene) => Row[]} */
function parameterRows({ moment: { world }, recording, isLive }) {
  return (world.parameters ?? recording.header.parameters).map(([text, value]) => ({
    text,
    aside: world.changed.includes(text) ? " set in play" : "",
    value,
    isSettable: isLive,
  }));
}

/**
 * @param {Scene} scene
 * @param {Theme} theme
 * @returns {[id: string, title: string, rows: Row[]][]}
 */
function whySections(scene, theme) {
  const { mind } = scene;
  return [
    ["death", "The bot", deathRows(scene)],
    ["states", "Active states", stateRows(scene, theme)],
    ["fired", "Last transition", firingRows(scene)],
    ["candidates", "Candidates", candidateRows(scene)],
    ["requests", "Requests", mind.requests.map((text) => ({ text }))],
    ["orders", "Orders", orderRows(scene)],
    ["players", "Players it knows of", playerRows(scene)],
    ["notes", "Events, chat and log", noteRows(scene)],
    ["timers", "Items due back", timerRows(scene)],
    ["sounds", "Sounds", soundRows(scene)],
    ["values", "The machine's parameters", valueRows(scene)],
    ["parameters", "The bot's parameters", parameterRows(scene)],
  ];
}
