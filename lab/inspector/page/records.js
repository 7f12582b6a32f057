// The records of docs/recording-format.md, from JSON that may be anything. What is missing or of
// the wrong type becomes zero, false or empty, so the rest of the page can trust their shapes.
/* exported asObject, asText, readHeader, readParameters, readLevel, readPast, readMind, readMinds, readWorld, readEvent, readLogLine, readSound */
"use strict";

/** @typedef {Record<string, unknown>} Fields */
/** @typedef {ReturnType<typeof readHeader>} Header */
/** @typedef {ReturnType<typeof readLevel>} Level */
/** @typedef {ReturnType<typeof readMind>} Mind What one executor did in a tick. */
/** @typedef {ReturnType<typeof readFiring>} Firing */
/** @typedef {ReturnType<typeof readUnit>} Unit */
/** @typedef {ReturnType<typeof readWorld>} World */
/** @typedef {ReturnType<typeof readSound>} Sound */

const POWERUPS = ["damage", "protection", "speed", "invisibility", "regeneration", "flight"];
const LONGEST_TEXT = 2000;
const LARGEST_NUMBER = 1e15;

/** @type {(value: unknown) => Fields} */
const asObject = (value) =>
  value && typeof value === "object" && !Array.isArray(value) ? /** @type {Fields} */ (value) : {};

/** @type {(value: unknown) => unknown[]} */
const asList = (value) => (Array.isArray(value) ? value : []);

/** @type {(value: unknown) => Fields[]} */
const asObjects = (value) => asList(value).map(asObject);

/** @type {(value: unknown) => number} */
const asNumber = (value) => (typeof value === "number" ? clamp(value, -LARGEST_NUMBER, LARGEST_NUMBER) : 0);

/** @type {(value: unknown) => number[]} */
const asPoint = (value) => [0, 1, 2].map((axis) => asNumber(asList(value)[axis]));

/** @type {(value: unknown) => number} The index of an id, or the yaw of a facing. */
const firstOf = (value) => asNumber(asList(value)[0]);

/** @param {unknown} value */
function asText(value) {
  if (typeof value === "string") {
    return value.slice(0, LONGEST_TEXT);
  }
  return typeof value === "number" ? showNumber(value) : typeof value === "boolean" ? String(value) : "";
}

/** @param {unknown} parameters */
const readParameters = (parameters) =>
  Object.entries(asObject(parameters)).map(([key, value]) => [asText(key), asText(value)]);

/** @param {Fields} line */
function readHeader(line) {
  return {
    bot: asText(line.bot),
    name: asText(line.name),
    url: asText(line.url),
    seed: asText(line.seed),
    parameters: readParameters(line.parameters),
    fieldOfView: clamp(asNumber(line.field_of_view), 0, 360),
  };
}

/** @param {Fields} line */
function readLevel(line) {
  return {
    name: asText(line.name),
    mode: asText(line.mode).replaceAll("_", " "),
    weapons: asObjects(line.weapons).map((weapon) => asText(weapon.name)),
    min: asPoint(line.min),
    max: asPoint(line.max),
    outline: asList(line.outline).map((box) => [0, 1, 2, 3, 4].map((n) => asNumber(asList(box)[n]))),
  };
}

/** @param {Fields} firing */
function readFiring(firing) {
  return {
    transition: asNumber(firing.transition),
    from: asNumber(firing.from),
    to: [firing.to].flat().map(asNumber).filter(Boolean),
    reason: asText(firing.reason),
  };
}

/** @type {(value: unknown) => number | null} */
const asTime = (value) => (typeof value === "number" ? asNumber(value) : null);

/**
 * What the command has worked out from earlier ticks, as it does for `botwright why`.
 * @param {unknown} json
 */
function readPast(json) {
  const past = asObject(json);
  const [last, dead, gap] = [past.last, past.dead, past.gap].map((part) => (part ? asObject(part) : null));
  return {
    entered: asList(past.entered).map(asTime),
    last: last && {
      time: asNumber(last.t),
      moves: asObjects(last.fired).map(({ from, to, reason, words }) => ({
        from: asText(from),
        to: asText(to),
        reason: asText(reason),
        words: asText(words),
      })),
      /** By number; empty once the machine has been reloaded. */
      fired: asObjects(last.numbered).map(readFiring),
    },
    dead: dead && { since: asTime(dead.since), by: asText(dead.by) },
    gap: gap && { after: asNumber(gap.after), until: asNumber(gap.until) },
    reloadedAt: asTime(past.reloaded_at),
  };
}

/** @param {Fields} mind */
function readMind(mind) {
  return {
    states: asList(mind.states)
      .map(asList)
      .map(([state, phase]) => ({ state: asNumber(state), phase: asText(phase) })),
    values: asList(mind.values).map((value) => (typeof value === "number" ? showRounded(value) : asText(value))),
    candidates: asList(mind.why)
      .map(asList)
      .map(([id, verdict, words]) => ({ transition: asNumber(id), verdict: asText(verdict), words: asText(words) })),
    requests: [mind.requests].flat().map(asText).filter(Boolean),
    fired: asObjects(mind.fired).map(readFiring),
    past: readPast(mind.past),
  };
}

/**
 * A tick's executors by unit index, the bot's own under OWN_MIND, each with its own part of `past`.
 * Null stands for one that left.
 * @param {Fields} tick
 * @returns {[number, Fields | null][]}
 */
function readMinds(tick) {
  const { past, minds, ...own } = tick;
  /** @type {(mind: unknown, index: string) => Fields} */
  const withPast = (mind, index) => ({ ...asObject(mind), ...(index in asObject(past) && { past: asObject(past)[index] }) });
  /** @type {[number, Fields | null][]} */
  const units = Object.entries(asObject(minds))
    .filter(([index]) => /^\d+$/.test(index))
    .map(([index, mind]) => [Number(index), mind ? withPast(mind, index) : null]);
  return [[OWN_MIND, withPast(own, "0")], ...units];
}

/** @param {Fields} event */
function readEvent(event) {
  return {
    kind: asText(event.kind) || "spawned",
    other: firstOf(event.other),
    amount: asNumber(event.amount),
    name: asText(event.name),
    text: asText(event.text),
  };
}

/** @param {Fields} entry */
function readLogLine(entry) {
  const unit = Array.isArray(entry.unit) ? firstOf(entry.unit) : asNumber(entry.unit);
  return { level: asText(entry.level), state: asText(entry.state), text: asText(entry.text), unit };
}

/** @param {Fields} sound an entry of a tick's `heard` */
function readSound(sound) {
  return {
    kind: asText(sound.kind).replaceAll("_", " "),
    name: asText(sound.name),
    position: sound.is_everywhere ? null : asPoint(sound.position),
    uncertainty: asNumber(sound.uncertainty),
    madeAt: asNumber(sound.made_at),
  };
}

/** @param {Fields} self */
function readSelf(self) {
  return {
    alive: self.alive === true,
    team: asText(self.team),
    position: asPoint(self.position),
    yaw: firstOf(self.facing),
    health: asNumber(self.health),
    armour: asNumber(self.armour),
    weapon: asNumber(self.weapon),
    ammo: asList(self.ammo).map(asNumber),
    score: asNumber(self.score),
    crouching: self.crouching === true,
    holdable: asText(self.holdable),
    powerups: POWERUPS.map((name, n) => ({ name, left: asNumber(asList(self.powerups)[n]) })).filter(
      ({ left }) => left > 0,
    ),
  };
}

/** @param {Fields} unit */
function readUnit(unit) {
  return {
    index: firstOf(unit.id),
    type: asText(unit.type),
    kind: asText(unit.kind),
    side: asText(unit.side) || "neutral",
    position: asPoint(unit.position),
    health: asNumber(unit.health),
    maxHealth: asNumber(unit.max_health),
    sight: asNumber(unit.sight),
    range: asNumber(unit.range),
    activity: asText(unit.activity) || "idle",
    target: firstOf(unit.target),
  };
}

/** @param {Fields} orders */
function readOrders(orders) {
  return {
    goal: orders.going ? asPoint(orders.goal) : null,
    nav: asText(orders.nav) || "idle",
    direction: orders.moving ? asPoint(orders.direction) : null,
    focus: orders.facing ? asPoint(orders.focus) : null,
    firing: orders.firing === true,
    weapon: asNumber(orders.weapon),
    jumping: orders.jumping === true,
    secondary: orders.secondary === true,
    gait: asText(orders.gait) || "run",
    usingHoldable: orders.using_holdable === true,
    dodge: orders.dodge ? asPoint(orders.dodge) : null,
  };
}

/** @param {Fields} command */
function readUnitCommand(command) {
  return {
    unit: firstOf(command.unit),
    task: asText(command.task) || "stop",
    point: command.point ? asPoint(command.point) : null,
    target: firstOf(command.target),
    type: asText(command.type),
  };
}

/**
 * All of a tick but its executors, as far as the bot knew it.
 * @param {Fields} tick with its standing keys filled in
 */
function readWorld(tick) {
  const [itemsInSight, itemsGone, unitsInSight] = [tick.items_in_sight, tick.items_gone, tick.units_in_sight].map(
    (list) => new Set(asList(list)),
  );
  const timers = new Map(
    asObjects(tick.item_timers).map((timer) => [
      asNumber(timer.item),
      { isExact: timer.is_timed === true, backFrom: asNumber(timer.back_from), backAt: asNumber(timer.back_at) },
    ]),
  );
  return {
    self: readSelf(asObject(tick.self)),
    /** Null while they are as the header has them. */
    parameters: tick.parameters ? readParameters(tick.parameters) : null,
    changed: Object.keys(asObject(tick.changed)),
    players: asObjects(tick.known_players).map((player) => ({
      index: firstOf(player.id),
      name: asText(player.name),
      team: asText(player.team),
      position: asPoint(player.position),
      visible: player.visible === true,
      seenAt: asNumber(player.seen_at),
      crouching: player.crouching === true,
      powerups: POWERUPS.filter((_, n) => asList(player.has_powerup)[n] === true),
    })),
    heardPlayers: asObjects(tick.heard_players).map((player) => ({
      index: firstOf(player.id),
      name: asText(player.name),
      team: asText(player.team),
      position: asPoint(player.position),
      uncertainty: asNumber(player.uncertainty),
      heardAt: asNumber(player.heard_at),
      sound: asText(player.sound),
    })),
    items: asObjects(tick.known_items).map((item, place) => ({
      name: asText(item.name),
      kind: asText(item.kind),
      position: asPoint(item.position),
      visible: itemsInSight.has(place),
      gone: itemsGone.has(place),
      timer: timers.get(place),
    })),
    projectiles: asObjects(tick.known_projectiles).map((projectile) => ({
      position: asPoint(projectile.position),
      velocity: asPoint(projectile.velocity),
    })),
    flags: readFlags(tick),
    teamScores: readTeamScores(tick),
    units: asObjects(tick.units)
      .map(readUnit)
      .filter((unit) => unitsInSight.has(unit.index)),
    stocks: asObjects(tick.stocks).map((stock) => ({ name: asText(stock.name), amount: asNumber(stock.amount) })),
    orders: readOrders(asObject(tick.orders)),
    owners: new Map(Object.entries(asObject(tick.owners)).map(([kind, state]) => [kind, asNumber(state)])),
    path: asList(tick.path).map(asPoint),
    unitCommands: asObjects(tick.unit_commands).map(readUnitCommand),
  };
}
