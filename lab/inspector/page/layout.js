// Graphviz's pictures of one machine: the whole of it, and one for each parent, with the others folded.
/* exported Layout */
"use strict";

class Layout {
  /** @param {Fields} line the feed's */
  constructor(line) {
    this.error = asText(line.error);
    this.whole = typeof line.svg === "string" ? line.svg : "";
    this.folded = asList(line.folded)
      .filter((picture) => typeof picture === "string")
      .map((picture) => ({
        picture,
        states: new Set(Array.from(picture.matchAll(/<g id="s(\d+)"/g), ([, state]) => Number(state))),
      }))
      .sort((a, b) => a.states.size - b.states.size);
    /** By state, from 1: its behaviour and its tags, in words. */
    this.about = asList(line.about)
      .map((words) => asList(words).map(asText))
      .map(([behaviour, ...tags]) => [behaviour && `does ${behaviour}`, ...tags.map((tag) => `#${tag}`)])
      .map((words) => words.filter(Boolean).join(" "));
  }

  /**
   * The smallest picture that shows the needed states, and as many of the wishes as go with them.
   * @param {number[]} needed
   * @param {number[][]} wishes groups of states, the dearest first
   */
  pictureOf(needed, wishes) {
    /** @type {(choices: Layout["folded"], wanted: number[]) => Layout["folded"]} */
    const showing = (choices, wanted) => choices.filter(({ states }) => wanted.every((state) => states.has(state)));
    let choices = showing(this.folded, needed);
    for (const wish of wishes) {
      const narrower = showing(choices, wish);
      choices = narrower.length ? narrower : choices;
    }
    return choices[0]?.picture ?? this.whole;
  }
}
