// The machine's pane: its drawing, marked for the moment shown, and the search for a state.
/* exported GraphView */
"use strict";

const LEGIBLE_SCALE = 0.6;
const CLOSE_SCALE = 0.85;
const PHASE_OVERHANG = 30;
const LARGEST_FIT = 1.15;

class GraphView {
  /** The name of the state that the user chose, or empty. */
  chosen = "";
  #content = byId("graph-content", SVGGElement);
  #find = byId("find", HTMLInputElement);
  #phases = svg("g", {});
  /** @type {{machine: Machine, layout: Machine["layout"], drawing: Drawing, box: Box} | null} */
  #shown = null;
  /** @type {[Element, string][]} The classes that the present marks have added. */
  #marks = [];
  #markedFor = "";
  #followedTo = "";

  /** @param {() => void} changed */
  constructor(changed) {
    this.changed = changed;
    this.camera = new Camera(byId("graph"), changed, ({ target }) => {
      const group = target instanceof Element ? target.closest("[data-state]") : null;
      this.chosen = group && this.#shown ? this.#shown.machine.nameOf(Number(group.getAttribute("data-state"))) : "";
      changed();
    });
    this.#find.addEventListener("input", () => this.#choose(this.#matches()[0]));
    this.#find.addEventListener("keydown", (event) => this.#findKey(event));
  }

  /** @param {KeyboardEvent} event */
  #findKey(event) {
    if (event.key === "Enter" || event.key === "Escape") {
      event.preventDefault();
      this.#find.value = "";
      this.camera.surface.focus();
      this.chosen = event.key === "Enter" ? this.chosen : "";
      this.changed();
    } else if (event.key === "ArrowDown" || event.key === "ArrowUp") {
      event.preventDefault();
      this.chooseNext(event.key === "ArrowDown" ? 1 : -1);
    }
  }

  /** The states whose names hold what was typed, the shortest first. */
  #matches() {
    const wanted = this.#find.value.trim().toLowerCase();
    const states = wanted && this.#shown ? this.#shown.machine.states : [];
    return [...states.keys()]
      .filter((state) => state && states[state].name.toLowerCase().includes(wanted))
      .sort((a, b) => states[a].name.length - states[b].name.length);
  }

  #chosenState() {
    return this.#shown?.machine.states.findIndex(({ name }, state) => state && name === this.chosen) ?? -1;
  }

  /**
   * Goes through the matches, or through all states if nothing was typed.
   * @param {number} direction
   */
  chooseNext(direction) {
    const states = this.#find.value ? this.#matches() : [...(this.#shown?.machine.states.keys() ?? [])].slice(1);
    const place = states.indexOf(this.#chosenState());
    this.#choose(states.at(place < 0 ? Math.min(direction, 0) : (place + direction) % states.length));
  }

  /** @param {number | undefined} state */
  #choose(state) {
    this.chosen = state && this.#shown ? this.#shown.machine.nameOf(state) : "";
    const box = this.#boxOf(state ? [state] : []);
    if (box && (!this.camera.shows(box) || this.camera.scale < LEGIBLE_SCALE)) {
      this.camera.fitting = this.camera.following = false;
      this.camera.centre(box, Math.min(Math.max(this.camera.scale, CLOSE_SCALE), this.camera.scaleFor(box)));
    }
    this.changed();
  }

  /**
   * The box around some states, in the drawing's units.
   * @param {number[]} states
   */
  #boxOf(states) {
    const corners = states.flatMap((state) => {
      const group = this.#shown?.drawing.states.get(state);
      const [inner, outer] = [group?.getCTM(), this.#content.getCTM()];
      if (!group || !inner || !outer) {
        return [];
      }
      const matrix = DOMMatrix.fromMatrix(outer).inverse().multiply(inner);
      const { x, y, width, height } = group.getBBox();
      return [matrix.transformPoint({ x, y }), matrix.transformPoint({ x: x + width, y: y + height })];
    });
    return boxAround(corners.map(({ x, y }) => [x, y]));
  }

  /** @param {Scene} scene */
  show(scene) {
    const { machine } = scene;
    if (!this.camera.width) {
      return;
    }
    if (machine !== this.#shown?.machine || machine.layout !== this.#shown.layout) {
      this.#load(machine);
    }
    this.#mark(scene);
    this.#aim(scene);
    this.#content.setAttribute("transform", this.camera.matrix.toString());
    this.camera.showButtons();

    const matches = this.#matches();
    const place = `${matches.indexOf(this.#chosenState()) + 1} of ${matches.length}`;
    setText("found", this.#find.value.trim() ? (matches.length ? place : "none") : "");
    const size = `${machine.states.length - 1} states, ${machine.transitions.length} transitions`;
    setText("graph-caption", this.#shown?.drawing.excuse || size);
    setText("chosen-state", this.chosen);
    byId("chosen-tools").hidden = !this.chosen;
  }

  /** @param {Machine} machine */
  #load(machine) {
    const drawing = new Drawing(machine);
    this.#content.replaceChildren(drawing.root, this.#phases);
    const { x, y, width, height } = drawing.root.getBBox();
    const box = { x, y, width: width + PHASE_OVERHANG, height };
    this.#shown = { machine, layout: machine.layout, drawing, box };
    this.#markedFor = this.#followedTo = "";
    this.chosen = this.#chosenState() > 0 ? this.chosen : "";
    this.camera.fitting = true;
    this.camera.following = this.camera.scaleFor(box) < LEGIBLE_SCALE / 1.5;
  }

  /** @param {Scene} scene */
  #mark({ machine, mind, lastFiring, breaks }) {
    const fired = lastFiring?.machine === machine ? lastFiring.fired : [];
    const purpose = JSON.stringify([mind.states, fired, breaks, this.chosen, this.#find.value]);
    if (!this.#shown || purpose === this.#markedFor) {
      return;
    }
    this.#markedFor = purpose;
    const { states, edges } = this.#shown.drawing;
    this.#marks.splice(0).forEach(([element, name]) => element.classList.remove(name));
    /** @type {(name: string, ...elements: (Element | undefined)[]) => void} */
    const mark = (name, ...elements) =>
      elements.forEach((element) => element && (element.classList.add(name), this.#marks.push([element, name])));

    const active = new Set(mind.states.map(({ state }) => state));
    const chosen = this.#chosenState();
    for (const [number, groups] of edges) {
      const { from, to } = machine.transition(number);
      mark("leaving", ...(active.has(from) ? groups : []));
      mark("joined", ...(from === chosen || to.includes(chosen) ? groups : []));
    }
    for (const { transition, from } of fired) {
      mark("taken", ...(edges.get(transition) ?? []));
      mark("left", states.get(from));
    }
    states.forEach((group, state) => {
      mark("active", active.has(state) ? group : undefined);
      mark("breaks", breaks.includes(machine.nameOf(state)) ? group : undefined);
    });
    this.#matches().forEach((state) => mark("match", states.get(state)));
    mark("chosen", states.get(chosen));
    this.#labelPhases(mind, states);
  }

  /**
   * @param {Mind} mind
   * @param {Drawing["states"]} groups
   */
  #labelPhases(mind, groups) {
    this.#phases.replaceChildren();
    for (const { state, phase } of mind.states) {
      const box = this.#boxOf([state]);
      groups.get(state)?.setAttribute("data-tone", phaseTone(phase));
      if (box) {
        // At the top right corner, where few arrows arrive: inside a cluster, and off a node.
        const place = groups.get(state)?.classList.contains("cluster")
          ? { x: box.x + box.width - 8, y: box.y + 15, "text-anchor": "end" }
          : { x: box.x + box.width - 14, y: box.y - 5, "text-anchor": "start" };
        this.#phases.append(svg("text", { class: "phase", "data-tone": phaseTone(phase), ...place }, phase));
      }
    }
  }

  /** @param {Scene} scene */
  #aim({ machine, mind }) {
    const { camera } = this;
    if (camera.fitting && this.#shown) {
      camera.centre(this.#shown.box, Math.min(camera.scaleFor(this.#shown.box), LARGEST_FIT));
    }
    const parents = new Set(mind.states.map(({ state }) => machine.states[state]?.parent));
    const leaves = mind.states.map(({ state }) => state).filter((state) => !parents.has(state));
    const goal = camera.following ? `${leaves} ${camera.width} ${camera.scale}` : "";
    const box = goal && goal !== this.#followedTo ? this.#boxOf(leaves) : null;
    this.#followedTo = goal;
    if (box && camera.fitting && camera.scale < LEGIBLE_SCALE) {
      camera.fitting = false;
      camera.centre(box, Math.min(CLOSE_SCALE, camera.scaleFor(box)));
    } else if (box && !camera.fitting) {
      camera.centre(box);
    }
  }
}
