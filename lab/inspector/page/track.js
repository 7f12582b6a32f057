// The history of one executor: when it was in which state, and what fired.
/* exported Track */
"use strict";

/**
 * One stay in a state, or one wait within it: from tick `first` up to but not including `end`.
 * @typedef {{machine: Machine, state: number, first: number, end: number}} Span
 */

const MOST_LANES = 16;

class Track {
  /** @type {Span[][]} By lane. */
  stays = [];
  /** @type {Span[][]} By lane: the times when the state there was active but not running. */
  waits = [];
  /** @type {{tick: number, machine: Machine, fired: Firing[]}[]} */
  firings = [];
  /** @type {Map<number, Span>} */
  #openStays = new Map();
  /** @type {Map<number, Span>} */
  #openWaits = new Map();
  /** @type {Mind["states"]} */
  #states = [];

  /**
   * @param {number} tick
   * @param {Machine} machine
   * @param {Fields} changes this executor's keys in the tick's line
   */
  add(tick, machine, changes) {
    const { states, fired } = readMind({ states: changes.states, fired: changes.fired });
    if (fired.length) {
      this.firings.push({ tick, machine, fired });
    }
    if (changes.states) {
      this.#states = states.filter(({ state }) => state > 0 && machine.states[state]);
    }
    const entered = new Set(fired.flatMap((firing) => firing.to));
    const waiting = this.#states.filter(({ phase }) => phase !== "running");
    Track.#advance(this.stays, this.#openStays, { tick, machine, entered }, this.#states);
    Track.#advance(this.waits, this.#openWaits, { tick, machine, entered }, waiting);
  }

  /**
   * Ends what is open: the executor is gone.
   * @param {number} tick
   */
  close(tick) {
    for (const open of [this.#openStays, this.#openWaits]) {
      open.forEach((span) => (span.end = tick));
      open.clear();
    }
    this.#states = [];
  }

  /**
   * @param {Span[][]} lanes
   * @param {Map<number, Span>} open by state
   * @param {{tick: number, machine: Machine, entered: Set<number>}} now
   * @param {Mind["states"]} states those that have a span from now on
   */
  static #advance(lanes, open, { tick, machine, entered }, states) {
    const wanted = new Set(states.map(({ state }) => state));
    for (const [state, span] of open) {
      if (span.machine !== machine || !wanted.has(state) || entered.has(state)) {
        span.end = tick;
        open.delete(state);
      }
    }
    for (const state of wanted) {
      const { lane } = machine.states[state];
      if (!open.has(state) && lane < MOST_LANES) {
        const span = { machine, state, first: tick, end: Infinity };
        open.set(state, span);
        (lanes[lane] ??= []).push(span);
      }
    }
  }

  /**
   * @param {number} lane
   * @param {number} tick
   */
  stayAt(lane, tick) {
    const spans = this.stays[lane] ?? [];
    const span = spans[countWhile(spans, ({ first }) => first <= tick) - 1];
    return span && tick < span.end ? span : null;
  }

  /**
   * The latest transitions at or before a tick.
   * @param {number} tick
   */
  lastFiring(tick) {
    const count = countWhile(this.firings, (firing) => firing.tick <= tick);
    return count ? this.firings[count - 1] : null;
  }

  /**
   * The ticks in which the state of this name was entered, even if it was left again at once.
   * @param {string} name
   */
  entries(name) {
    const stays = this.stays.flat().filter(({ machine, state }) => machine.nameOf(state) === name);
    const visits = this.firings.filter(({ machine, fired }) =>
      fired.some(({ to }) => to.some((state) => machine.nameOf(state) === name)),
    );
    return [...stays.map(({ first }) => first), ...visits.map(({ tick }) => tick)].sort((a, b) => a - b);
  }
}
