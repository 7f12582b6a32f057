// A machine's picture. Graphviz's SVG is parsed where nothing runs or loads, and a new picture is
// made from its shapes and words alone.
/* exported Drawing */
"use strict";

/**
 * @typedef {{x: number, y: number}} Point
 * @typedef {{group: SVGGraphicsElement, isOpen: boolean, box: Box}} StateShape
 * @typedef {{group: SVGGraphicsElement, transitions: number[], points: Point[]}} Arrow
 */

// Graphviz's `transform` is left out too: it only moves and shrinks the whole, as the camera does.
const SHAPES = new Set(["g", "path", "polygon", "polyline", "ellipse", "rect", "text"]);
const GEOMETRY = new Set(
  "d points cx cy rx ry x y width height text-anchor font-size stroke-dasharray stroke-width".split(" "),
);
const CLASSES = new Set(["node", "cluster", "edge", "folded", "initial"]);
const DEEPEST_GROUP = 16;
const DENSE_ARROWS = 80; // beyond which only those that matter now are drawn in full
const POINT_SPACING = 7;
const MOST_POINTS = 100; // on one curve or one side of a box
const NO_BOX = { x: 0, y: 0, width: 0, height: 0 };

/** @type {(length: number) => number[]} Evenly spaced shares of a line. */
function sharesAlong(length) {
  const count = clamp(Math.ceil(length / POINT_SPACING), 1, MOST_POINTS);
  return Array.from({ length: count }, (_, n) => (n + 0.5) / count);
}

/**
 * Points along a path as Graphviz writes it: a start, and three more points for each cubic curve.
 * @param {string} path
 */
function pointsAlong(path) {
  const knots = Array.from(path.matchAll(/(-?[\d.]+),(-?[\d.]+)/g), ([, x, y]) => [Number(x), Number(y)]);
  /** @type {Point[]} */
  const points = [];
  for (let end = 3; end < knots.length; end += 3) {
    const [a, b, c, d] = knots.slice(end - 3, end + 1);
    for (const t of sharesAlong(Math.hypot(d[0] - a[0], d[1] - a[1]))) {
      const s = 1 - t;
      const [x, y] = [0, 1].map((n) => s ** 3 * a[n] + 3 * s * t * (s * b[n] + t * c[n]) + t ** 3 * d[n]);
      points.push({ x, y });
    }
  }
  return points;
}

/** @type {(box: Box) => Point[]} */
const pointsAround = ({ x, y, width, height }) => [
  ...sharesAlong(width).flatMap((share) => [y, y + height].map((side) => ({ x: x + share * width, y: side }))),
  ...sharesAlong(height).flatMap((share) => [x, x + width].map((side) => ({ x: side, y: y + share * height }))),
];

/** @type {(element: Element) => Box} */
function boxOf(element) {
  const { x, y, width, height } = /** @type {SVGGraphicsElement} */ (element).getBBox();
  return { x, y, width, height };
}

class Drawing {
  root = svg("g", {});
  /** @type {Map<number, StateShape>} Those that no folded parent hides. */
  states = new Map();
  /** @type {Arrow[]} */
  arrows = [];
  /** @type {Box[]} What no label may cover. */
  solids = [];
  /** @type {Point[]} Along the borders of open parents. */
  borders = [];
  /** Why the states are only listed, if they are. */
  excuse = "";

  /**
   * Takes the place of what `holder` has, since only what is on the page can be measured.
   * @param {Machine} machine
   * @param {string} picture one of its layout's, or empty
   * @param {Element} holder
   */
  constructor(machine, picture, holder) {
    const { layout } = machine;
    if (picture) {
      const parsed = new DOMParser().parseFromString(picture, "image/svg+xml");
      this.#copyChildren(parsed.documentElement, this.root, 0);
      this.root.querySelectorAll(".node").forEach((node) => node.parentNode?.append(node)); // over the edges
      this.root.classList.toggle("dense", this.isDense);
    }
    if (!this.states.size) {
      this.excuse = layout ? `No graph: ${layout.error || "its drawing is damaged"}` : "Laying out the graph…";
      this.#list(machine);
    }
    holder.replaceChildren(this.root);
    this.#measure();
    this.#decorate();
    this.box = boxOf(this.root);
  }

  get isDense() {
    return this.arrows.length > DENSE_ARROWS;
  }

  #measure() {
    this.solids = [...this.root.querySelectorAll(".node, .cluster > text, .edge > polygon")].map(boxOf);
    for (const shape of this.states.values()) {
      shape.box = boxOf(shape.group);
      this.borders.push(...(shape.isOpen ? pointsAround(shape.box) : []));
    }
    for (const arrow of this.arrows) {
      arrow.points = pointsAlong(arrow.group.querySelector("path")?.getAttribute("d") ?? "");
    }
  }

  /** A folded parent looks like a stack, and an initial state is pointed at. */
  #decorate() {
    for (const { group, box } of this.states.values()) {
      if (group.classList.contains("folded")) {
        group.prepend(svg("rect", { ...box, x: box.x + 3, y: box.y + 3, rx: 8 }));
      }
      if (group.classList.contains("initial")) {
        const [x, y] = [box.x - 10, box.y + 13];
        this.root.append(svg("path", { class: "start", d: `M${x} ${y - 4}l8 4l-8 4z` }));
        this.solids.push({ x, y: y - 4, width: 10, height: 8 });
      }
    }
  }

  /**
   * @param {Element} source
   * @param {Element} parent
   * @param {number} depth
   */
  #copyChildren(source, parent, depth) {
    for (let child = source.firstElementChild; child; child = child.nextElementSibling) {
      const isBackground = child.localName === "polygon" && source.classList.contains("graph");
      if (SHAPES.has(child.localName) && !isBackground && depth < DEEPEST_GROUP) {
        const copy = parent.appendChild(Drawing.#copyShape(child));
        if (child.localName === "g") {
          this.#register(child, copy);
          this.#copyChildren(child, copy, depth + 1);
        }
      }
    }
  }

  /** @param {Element} source */
  static #copyShape(source) {
    const kept = [...source.attributes].filter(({ name }) => GEOMETRY.has(name));
    const copy = svg(source.localName, Object.fromEntries(kept.map(({ name, value }) => [name, value])));
    if (source.localName === "text") {
      copy.textContent = source.textContent;
    } else if (source.getAttribute("fill") === "none") {
      copy.classList.add("hollow");
    } else if (source.localName === "ellipse" && source.getAttribute("fill") === "black") {
      copy.classList.add("dot");
    }
    return copy;
  }

  /**
   * @param {Element} source
   * @param {SVGGraphicsElement} group
   */
  #register(source, group) {
    const names = [...source.classList];
    group.classList.add(...names.filter((name) => CLASSES.has(name)));
    const transitions = names.filter((name) => /^t\d+$/.test(name)).map((name) => Number(name.slice(1)));
    if (transitions.length) {
      group.dataset.transition = transitions.join(" ");
      this.arrows.push({ group, transitions, points: [] });
    }
    if (/^s[1-9]\d*$/.test(source.id)) {
      this.#addState(Number(source.id.slice(1)), group);
    }
  }

  /**
   * @param {number} state
   * @param {SVGGraphicsElement} group
   */
  #addState(state, group) {
    group.dataset.state = String(state);
    this.states.set(state, { group, isOpen: group.classList.contains("cluster"), box: NO_BOX });
  }

  /**
   * Sets the states out in columns, children indented.
   * @param {Machine} machine
   */
  #list(machine) {
    const rows = Math.max(10, Math.ceil(Math.sqrt(machine.states.length * 6)));
    this.root.replaceChildren();
    this.arrows = [];
    machine.states.slice(1).forEach(({ name, depth }, n) => {
      const indent = Math.min(depth, 5) * 14;
      const [x, y] = [Math.floor(n / rows) * 270 + indent, (n % rows) * 40];
      const box = svg("rect", { x, y, width: 250 - indent, height: 28, rx: 8 });
      const label = svg("text", { x: x + 10, y: y + 19, "font-size": 14 }, name.slice(0, 32));
      this.#addState(n + 1, this.root.appendChild(svg("g", { class: "node" }, box, label)));
    });
  }
}
