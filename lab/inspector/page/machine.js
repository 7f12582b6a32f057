// A machine as its line in the feed describes it.
/* exported Machine */
"use strict";

/**
 * @typedef {object} State
 * @property {string} name
 * @property {string} kind
 * @property {number} parent
 * @property {number} depth 0 at the top level
 * @property {number} lane Its row on the timeline. States that can be active together differ in it.
 * @property {number} lanes How many rows it needs, with its descendants.
 */

class Machine {
  /** @param {Fields} line */
  constructor(line) {
    this.parameters = asList(line.parameters).map(asText);
    this.parameterTypes = asList(line.parameter_types).map(asText);
    /** @type {State[]} By number; the first stands for the top level. */
    this.states = [{ name: "any state", kind: "plain", parent: 0, depth: -1, lane: -1, lanes: 1 }];
    for (const state of asObjects(line.states)) {
      const parent = this.states[asNumber(state.parent)] ? asNumber(state.parent) : 0;
      const depth = this.states[parent].depth + 1;
      this.states.push({ name: asText(state.name), kind: asText(state.kind), parent, depth, lane: 0, lanes: 1 });
    }
    this.transitions = asObjects(line.transitions).map((transition) => ({
      from: asNumber(transition.from),
      to: asList(transition.to).map(asNumber),
      when: asText(transition.when),
    }));
    /** @type {Layout | null} Graphviz's answer, once it has come. */
    this.layout = null;
    this.#assignLanes();
  }

  #assignLanes() {
    for (const state of this.states.slice(1).reverse()) {
      const parent = this.states[state.parent];
      parent.lanes = parent.kind === "parallel" ? parent.lanes + state.lanes : Math.max(parent.lanes, state.lanes + 1);
    }
    const nextLane = [0];
    for (const state of this.states.slice(1)) {
      state.lane = nextLane[state.parent];
      nextLane.push(state.lane + 1);
      if (this.states[state.parent].kind === "parallel") {
        nextLane[state.parent] += state.lanes;
      }
    }
  }

  /** @param {number} state */
  nameOf(state) {
    return this.states[state]?.name ?? `state ${state}`;
  }

  /** @param {number} number */
  transition(number) {
    return this.transitions[number - 1] ?? { from: 0, to: [], when: `transition ${number}` };
  }

  /**
   * As "patrol → fight".
   * @param {{from: number, to: number[]}} move
   */
  describe({ from, to }) {
    return `${this.nameOf(from)} → ${to.map((state) => this.nameOf(state)).join(", ") || "(stays)"}`;
  }
}
