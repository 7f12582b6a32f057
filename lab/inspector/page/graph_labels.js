// The words on the graph: each active state's phase, and when each arrow is taken. They keep their
// size at any zoom, so the arrows that matter now get theirs first, and the rest as there is room.
/* exported GraphLabels */
"use strict";

/**
 * @typedef {object} Caption The words of one arrow.
 * @property {Arrow} arrow
 * @property {string[]} reasons One for each of its transitions.
 * @property {string[]} marks The classes that make it stand out, if any.
 * @typedef {{caption: Caption, lines: string[], box: Box}} PlacedCaption
 */

const WORDS_FONT = '11px Helvetica, Arial, "Liberation Sans", sans-serif';
const LINE_HEIGHT = 13;
const WRAP_WIDTHS = [150, 105, 70]; // pixels; the first is preferred
const MOST_LINES = 5;
const MOST_CAPTIONS = 60;
const CAPTION_SCALE = 0.6; // below which the states' names are too small for captions to help
const SPOTS_ALONG = [0.5, 0.42, 0.58, 0.34, 0.66, 0.26, 0.74, 0.18, 0.82, 0.1, 0.9];
/** What counts against a place: each point of another line that it hides, and each lesser choice. */
const COSTS = { hiding: 10, beside: 4, narrower: 2, offCentre: 6, cut: 60 };
const TOLERABLE_COST = 22; // for an arrow that does not stand out

class GraphLabels {
  #layer = byId("graph-labels", SVGGElement);
  #ruler = /** @type {CanvasRenderingContext2D} */ (document.createElement("canvas").getContext("2d"));
  #matrix = new DOMMatrix();
  /** @type {{x: number, y: number, arrow?: Arrow}[]} Along the arrows and parents' borders in view. */
  #linePoints = [];

  constructor() {
    this.#layer.style.font = this.#ruler.font = WORDS_FONT;
  }

  /**
   * @param {Drawing} drawing
   * @param {Camera} camera
   * @param {Mind["states"]} active
   * @param {Caption[]} captions the most important first
   */
  show(drawing, camera, active, captions) {
    this.#matrix = camera.matrix;
    const pane = new LabelSpace(camera);
    const solids = drawing.solids.map((box) => this.#onScreen(box));
    solids.forEach((box) => pane.take(box));
    this.#layer.replaceChildren();
    this.#linePoints = [
      ...drawing.arrows.flatMap((arrow) => arrow.points.map((point) => ({ ...this.#onScreen(point), arrow }))),
      ...drawing.borders.map((point) => this.#onScreen(point)),
    ].filter((point) => overlap({ ...point, width: 0, height: 0 }, pane.pane));
    for (const { state, phase } of active) {
      const shape = drawing.states.get(state);
      solids.push(...(shape ? [this.#addPhase(shape, phase, pane)] : []));
    }
    if (camera.scale < CAPTION_SCALE) {
      return;
    }
    const inView = new Set(this.#linePoints.map(({ arrow }) => arrow));
    const wanted = captions.filter(({ arrow }) => inView.has(arrow)).slice(0, MOST_CAPTIONS);

    // Where all of them fit in the arrows' own order, they stay put as the states change.
    const steady = drawing.arrows.flatMap((arrow) => wanted.filter((caption) => caption.arrow === arrow));
    const all = this.#placeAll(steady, camera, solids, () => false);
    const placed =
      all.length === wanted.length ? all : this.#placeAll(wanted, camera, solids, ({ marks }) => marks.length > 0);
    this.#layer.append(...placed.map(GraphLabels.#draw));
  }

  /**
   * @param {{x: number, y: number, width?: number, height?: number}} box or a point
   * @returns {Box}
   */
  #onScreen({ x, y, width = 0, height = 0 }) {
    const { a: scale, e, f } = this.#matrix;
    return { x: e + x * scale, y: f + y * scale, width: width * scale, height: height * scale };
  }

  /**
   * At the top right corner of an open parent, and next to any other state, where it hides least.
   * @param {StateShape} shape
   * @param {string} phase
   * @param {LabelSpace} pane
   */
  #addPhase(shape, phase, pane) {
    const { x, y, width, height } = this.#onScreen(shape.box);
    const size = { width: this.#ruler.measureText(phase).width * 1.15, height: LINE_HEIGHT };
    const inside = { x: x + width - size.width - 8, y: y + 5, ...size };
    const around = [
      { x: x + width + 5, y: y + (height - LINE_HEIGHT) / 2 },
      { x: x + width - 10, y: y - LINE_HEIGHT - 1 },
      { x: x - size.width - 13, y: y + (height - LINE_HEIGHT) / 2 },
      { x: x - size.width + 10, y: y - LINE_HEIGHT - 1 },
      { x: x + width - 10, y: y + height + 1 },
    ].map((corner) => ({ ...corner, ...size }));
    around.sort((a, b) => countWithin(this.#linePoints, a) - countWithin(this.#linePoints, b));
    const outside = [{ x: x + width + 5 }, { y: y - LINE_HEIGHT - 2 }, { x: x - size.width - 13 }];
    const places = shape.isOpen ? [inside, ...outside.map((shift) => ({ ...inside, ...shift }))] : around;
    const box = places.find((place) => pane.isFree(place)) ?? places[0];
    pane.take(box);
    this.#layer.append(svg("text", { class: "phase", "data-tone": phaseTone(phase), x: box.x, y: box.y + 10 }, phase));
    return box;
  }

  /**
   * @param {Caption[]} captions
   * @param {Camera} camera
   * @param {Box[]} solids
   * @param {(caption: Caption) => boolean} isNeeded whether it may hide lines, or be cut short
   */
  #placeAll(captions, camera, solids, isNeeded) {
    const pane = new LabelSpace(camera);
    solids.forEach((box) => pane.take(box));
    return captions.flatMap((caption) => {
      const placed = this.#place(caption, pane, isNeeded(caption) ? Infinity : TOLERABLE_COST);
      if (placed) {
        pane.take(placed.box);
      }
      return placed ?? [];
    });
  }

  /**
   * @param {Caption} caption
   * @param {LabelSpace} pane
   * @param {number} least the cost that a place must stay under
   */
  #place(caption, pane, least) {
    const { arrow, reasons } = caption;
    const own = this.#linePoints.filter((point) => point.arrow === arrow);
    const others = this.#linePoints.filter((point) => point.arrow !== arrow);
    const wordings = WRAP_WIDTHS.map((width, n) => ({ lines: this.#wrap(reasons, width), cost: n * COSTS.narrower }));
    wordings.push(...wordings.map(({ lines, cost }) => ({ lines: cutLines(lines, 1), cost: cost + COSTS.cut })));
    /** @type {PlacedCaption | null} */
    let best = null;
    for (const { lines, cost: wordingCost } of wordings) {
      const width = Math.max(...lines.map((line) => this.#ruler.measureText(line).width)) + 6;
      const height = lines.length * LINE_HEIGHT + 2;
      for (const along of SPOTS_ALONG) {
        const { x, y } = own[Math.floor(along * own.length)];
        for (const [right, down] of [[0, 0], [1, 0], [-1, 0], [0, -1], [0, 1]]) {
          const box = { x: x + ((right - 1) * width) / 2, y: y + ((down - 1) * height) / 2, width, height };
          let cost = wordingCost + Math.abs(along - 0.5) * COSTS.offCentre + (right || down ? COSTS.beside : 0);
          if (cost < least && pane.isFree(box)) {
            cost += COSTS.hiding * (countWithin(others, box) + Math.max(0, countWithin(own, box) - own.length / 3));
            [best, least] = cost < least ? [{ caption, lines, box }, cost] : [best, least];
          }
        }
      }
    }
    return best;
  }

  /**
   * @param {string[]} reasons
   * @param {number} width in pixels
   */
  #wrap(reasons, width) {
    /** @type {string[]} */
    const lines = [];
    for (const reason of reasons.slice(0, MOST_LINES + 1)) {
      const [first, ...words] = reason.split(/ (?!s\b)/); // "2 s" stays together
      lines.push(reasons.length > 1 ? `• ${first}` : first);
      for (const word of words) {
        const longer = `${lines.at(-1)} ${word}`;
        if (this.#ruler.measureText(longer).width > width) {
          lines.push(word);
        } else {
          lines[lines.length - 1] = longer;
        }
      }
    }
    return cutLines(lines, MOST_LINES);
  }

  /** @param {PlacedCaption} placed */
  static #draw({ caption, lines, box }) {
    const x = box.x + 3;
    const texts = lines.map((line, n) => svg("text", { x, y: box.y + 11.5 + n * LINE_HEIGHT }, `${line} `));
    return svg("g", { class: ["edge caption", ...caption.marks].join(" ") }, svg("rect", { ...box, rx: 4 }), ...texts);
  }
}

/** @type {(lines: string[], most: number) => string[]} */
const cutLines = (lines, most) => (lines.length > most ? [...lines.slice(0, most - 1), `${lines[most - 1]}…`] : lines);

/**
 * @param {{x: number, y: number}[]} points
 * @param {Box} box
 */
function countWithin(points, { x, y, width, height }) {
  let count = 0;
  for (const point of points) {
    count += Number(point.x > x && point.x < x + width && point.y > y && point.y < y + height);
  }
  return count;
}
