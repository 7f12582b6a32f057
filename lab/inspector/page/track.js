// One executor's lanes on the timeline, laid out from the times of entry that the feed gives.
/* exported Track */
"use strict";

/**
 * One stay in a state, up to but not including tick `end`. `since` is null if that is lost.
 * @typedef {{name: string, since: number | null, end: number}} Stay
 *
 * A bar from tick `first` up to `end`: a stay, or a wait within it. A reload may part a stay's bar.
 * @typedef {{state: number, stay: Stay, first: number, end: number}} Span
 */

const MOST_LANES = 16;

class Track {
  /** @type {Span[][]} By lane. */
  stays = [];
  /** @type {Span[][]} By lane: the times when the state there was active but not running. */
  waits = [];
  /** @type {number[]} The ticks in which a transition fired. */
  firings = [];
  /** @type {{name: string, tick: number}[]} */
  #entries = [];
  /** @type {Map<string, Stay>} Those that last, by name. */
  #stays = new Map();
  /** @type {Mind["states"]} */
  #states = [];

  /**
   * @param {{tick: number, machine: Machine, earliest: number}} now an entry before `earliest` is not this tick's
   * @param {Fields} changes this executor's keys in the tick's line
   */
  add({ tick, machine, earliest }, changes) {
    const { states, fired, past } = readMind({ states: changes.states, fired: changes.fired, past: changes.past });
    if (fired.length) {
      this.firings.push(tick);
      fired.flatMap(({ to }) => to).forEach((state) => this.#entries.push({ name: machine.nameOf(state), tick }));
    }
    this.#states = changes.states ? states : this.#states;
    const active = this.#states.flatMap(({ state, phase }, n) => {
      const { name, lane } = machine.states[state] ?? machine.states[0];
      const since = past.entered[n] ?? null;
      const before = this.#stays.get(name);
      const stay = before?.since === since ? before : { name, since, end: Infinity };
      if (stay !== before && since !== null && since >= earliest) {
        this.#entries.push({ name, tick });
      }
      return lane < 0 ? [] : [{ state, lane, stay, isWaiting: phase !== "running" }];
    });
    this.#advance(tick, active);
  }

  /**
   * Ends what is open: the executor is gone, or nothing is known of it.
   * @param {number} tick
   */
  close(tick) {
    this.#advance(tick, []);
    this.#states = [];
  }

  /**
   * @param {number} tick
   * @param {{state: number, lane: number, stay: Stay, isWaiting: boolean}[]} active
   */
  #advance(tick, active) {
    const lasting = new Map(active.map(({ stay }) => [stay.name, stay]));
    this.#stays.forEach((stay, name) => (stay.end = lasting.get(name) === stay ? Infinity : tick));
    this.#stays = lasting;
    for (const lanes of [this.stays, this.waits]) {
      const shown = active.filter(({ lane, isWaiting }) => lane < MOST_LANES && (isWaiting || lanes === this.stays));
      lanes.forEach((spans, n) => {
        const open = spans[spans.length - 1];
        const goesOn = shown.some(({ state, lane, stay }) => lane === n && stay === open.stay && state === open.state);
        open.end = goesOn ? open.end : Math.min(open.end, tick);
      });
      for (const { state, lane, stay } of shown) {
        if (lanes[lane]?.at(-1)?.end !== Infinity) {
          (lanes[lane] ??= []).push({ state, stay, first: tick, end: Infinity });
        }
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
   * The ticks in which the state of this name was entered, even if it was left again at once.
   * @param {string} name
   */
  entries(name) {
    return this.#entries.filter((entry) => entry.name === name).map(({ tick }) => tick);
  }
}
