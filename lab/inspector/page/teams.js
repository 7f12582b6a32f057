// Teams, their scores and their flags, as far as the bot knows them.
/* exported Captures, readFlags, readTeamScores, showTeamScores, teamTone */
"use strict";

/** @typedef {ReturnType<typeof readFlags>[number]} Flag */

const TEAMS = ["red", "blue"];

/** @type {(team: string) => Tone | undefined} */
const teamTone = (team) => (team === "red" ? "bad" : team === "blue" ? "accent" : undefined);

/** @type {(tick: Fields) => number[]} In the order of TEAMS. */
const readTeamScores = (tick) => TEAMS.map((_, n) => asNumber(asList(tick.team_scores)[n + 1]));

/** @type {(scores: number[]) => string} */
const showTeamScores = (scores) => TEAMS.map((team, n) => `${team} ${scores[n]}`).join(", ");

/**
 * A game announces each flag's base and state to all. The rest of `flags` is the game's secret.
 * @param {Fields} tick
 */
function readFlags(tick) {
  return asObjects(tick.flags).map((flag) => {
    const known = asObjects(tick.known_flags).find(({ team }) => team === flag.team);
    return {
      team: asText(flag.team),
      state: asText(flag.state) || "home",
      base: asPoint(flag.base),
      position: known ? asPoint(known.position) : null,
      visible: known?.visible === true,
    };
  });
}

/** No event tells of a capture, but nothing else raises a team's score in a game of flags. */
class Captures {
  /** @type {number[] | null} */
  #scores = null;

  /**
   * @param {number} tick
   * @param {Fields} line
   * @param {Level | null} level
   * @returns {Note[]}
   */
  notesOf(tick, line, level) {
    if (!line.team_scores) {
      return [];
    }
    const scores = readTeamScores(line);
    const before = level?.mode === "capture the flag" ? (this.#scores ?? scores) : scores;
    this.#scores = scores;
    return TEAMS.filter((_, n) => scores[n] > before[n]).map((team) => ({
      tick,
      text: `${team} has captured the flag: ${showTeamScores(scores)}`,
      tone: "fired",
      weight: 2,
      unit: null,
    }));
  }
}
