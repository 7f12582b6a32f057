// A machine's picture. Graphviz's SVG is parsed where nothing runs or loads, and a new picture is
// made from its shapes and words alone.
/* exported Drawing */
"use strict";

const SHAPES = new Set(["g", "path", "polygon", "polyline", "ellipse", "rect", "text"]);
const GEOMETRY = new Set(
  "d points cx cy rx ry x y width height transform text-anchor font-size stroke-dasharray stroke-width".split(" "),
);
const DEEPEST_GROUP = 16;
const DENSE_EDGES = 80; // beyond which only those that matter now are drawn in full

class Drawing {
  root = svg("g", {});
  /** @type {Map<number, SVGGraphicsElement>} */
  states = new Map();
  /** @type {Map<number, SVGGraphicsElement[]>} */
  edges = new Map();
  /** Why the states are only listed, if they are. */
  excuse = "";

  /** @param {Machine} machine */
  constructor(machine) {
    const { layout } = machine;
    if (layout?.svg) {
      const parsed = new DOMParser().parseFromString(layout.svg, "image/svg+xml");
      this.#copyChildren(parsed.documentElement, this.root, 0);
      this.root.querySelectorAll(".node").forEach((node) => node.parentNode?.append(node)); // over the edges
      this.root.classList.toggle("dense", this.edges.size > DENSE_EDGES);
    }
    if (!this.states.size) {
      this.excuse = layout ? `No graph: ${layout.error || "its drawing is damaged"}` : "Laying out the graph…";
      this.#list(machine);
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
    for (const name of source.classList) {
      if (["node", "cluster", "edge"].includes(name)) {
        group.classList.add(name);
      } else if (/^t\d+$/.test(name)) {
        const transition = Number(name.slice(1));
        group.dataset.transition = String(transition);
        this.edges.set(transition, [...(this.edges.get(transition) ?? []), group]);
      }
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
    this.states.set(state, group);
  }

  /**
   * Sets the states out in columns, children indented.
   * @param {Machine} machine
   */
  #list(machine) {
    const rows = Math.max(10, Math.ceil(Math.sqrt(machine.states.length * 6)));
    this.root.replaceChildren();
    machine.states.slice(1).forEach(({ name, depth }, n) => {
      const indent = Math.min(depth, 5) * 14;
      const [x, y] = [Math.floor(n / rows) * 270 + indent, (n % rows) * 40];
      const box = svg("rect", { x, y, width: 250 - indent, height: 28, rx: 8 });
      const label = svg("text", { x: x + 10, y: y + 19, "font-size": 14 }, name.slice(0, 32));
      this.#addState(n + 1, this.root.appendChild(svg("g", { class: "node" }, box, label)));
    });
  }
}
