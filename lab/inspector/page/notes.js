// A tick's events, chat and log, put into words.
/* exported readNotes, noteChanges */
"use strict";

/**
 * @typedef {"good" | "wait" | "bad" | "accent" | "fired" | "muted"} Tone A colour of the style sheet.
 * @typedef {object} Note
 * @property {number} tick
 * @property {string} text
 * @property {Tone} tone
 * @property {number} weight From 0 for the log to 2 for what decides a game.
 * @property {number | null} unit The one that it is about.
 * @property {string} [kind] That of its event.
 */

/**
 * @param {ReturnType<typeof readEvent>} event
 * @returns {[text: string, tone: Tone, weight: number]}
 */
function wordEvent({ kind, other, amount, name, text }) {
  const unit = `${name.split("/").pop()} ${other}`;
  switch (kind) {
    case "spawned":
      return ["spawned", "accent", 1];
    case "damaged":
      return [`took ${amount} damage${name && ` from ${name}`}`, "wait", 1];
    case "picked_up":
      return [`picked up ${name}`, "good", 1];
    case "killed":
      return [`killed ${name}`, "good", 2];
    case "died":
      return [name ? `killed by ${name}` : "died", "bad", 2];
    case "other_died":
      return [text ? `${name} was killed by ${text}` : `${name} died`, "muted", 1];
    case "hit":
      return [`hit ${name || "someone"}${amount ? ` for ${amount}` : ""}`, "good", 0];
    case "bumped":
      return [`bumped into ${name || (other ? "someone" : "a wall")}`, "muted", 0];
    case "chat":
      return [`${name}: ${text}`, "fired", 1];
    case "message":
      return [`from the team: ${name}${text && `: ${text}`}`, "accent", 0];
    case "unit_damaged":
      return [`unit ${other} took ${amount} damage`, "wait", 1];
    case "unit_died":
      return [`${unit} died`, "bad", 2];
    case "unit_promoted":
      return [`${unit} was promoted`, "good", 1];
    case "order_dropped":
      return [`${unit}: ${text}`, "bad", 1];
    default:
      return [[kind.replaceAll("_", " "), name, text].filter(Boolean).join(" "), "muted", 1];
  }
}

/**
 * What was done to the bot just before a tick.
 * @param {number} tick
 * @param {boolean} isReloaded
 * @param {[string, unknown][]} settings
 * @returns {Note[]}
 */
function noteChanges(tick, isReloaded, settings) {
  const texts = settings.map(([name, value]) => `${asText(name)} was set to ${asText(value)}`);
  return [...(isReloaded ? ["the machine was reloaded"] : []), ...texts].map((text) => ({
    tick,
    text,
    tone: "accent",
    weight: 2,
    unit: null,
  }));
}

/**
 * @param {number} tick
 * @param {Fields} line
 * @returns {Note[]}
 */
function readNotes(tick, line) {
  /** @type {Note[]} */
  const notes = [];
  for (const event of asObjects(line.events).map(readEvent)) {
    const [text, tone, weight] = wordEvent(event);
    const unit = /^(unit|order)_/.test(event.kind) ? event.other : null;
    notes.push({ tick, text, tone, weight, unit, kind: event.kind });
  }
  for (const { level, state, text, unit } of asObjects(line.log).map(readLogLine)) {
    const tone = level === "error" ? "bad" : level === "warning" ? "wait" : "muted";
    notes.push({ tick, text: state ? `${state}: ${text}` : text, tone, weight: 0, unit: unit || null });
  }
  const said = asText(asObject(line.command).say);
  if (said) {
    notes.push({ tick, text: `said: ${said}`, tone: "fired", weight: 1, unit: null });
  }
  return notes;
}
