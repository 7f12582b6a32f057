// The room that is left for labels in a pane, so that none lies on another or runs over the edge.
/* exported LabelSpace, overlap */
"use strict";

/** @type {(a: Box, b: Box) => boolean} */
const overlap = (a, b) => a.x < b.x + b.width && b.x < a.x + a.width && a.y < b.y + b.height && b.y < a.y + a.height;

class LabelSpace {
  /** @type {Box[]} */
  #taken = [];

  /** @param {{width: number, height: number}} pane in pixels, as are all boxes here */
  constructor({ width, height }) {
    this.pane = { x: 0, y: 0, width, height };
  }

  /** @param {Box} box */
  take(box) {
    if (overlap(box, this.pane)) {
      this.#taken.push(box);
    }
  }

  /** @param {Box} box */
  isFree(box) {
    const { x, y, width, height } = box;
    const isInside = x >= 0 && y >= 0 && x + width <= this.pane.width && y + height <= this.pane.height;
    return isInside && !this.#taken.some((other) => overlap(box, other));
  }
}
