// The machine's pane: its drawing, marked for the moment shown, and the search for a state.
/* exported GraphView */
"use strict";

const LEGIBLE_SCALE = 0.85; // at which the states' names, of 13 units, have 11 pixels
const LARGEST_FIT = 1.15;
const FEW_ARROWS = 12; // up to which the layout keeps room for the words of each
const STANDING_OUT = ["joined", "taken", "leaving"]; // an arrow's marks, the weightiest first

class GraphView {
  /** The name of the state that the user chose, or empty. */
  chosen = "";
  #content = byId("graph-content", SVGGElement);
  #find = byId("find", HTMLInputElement);
  #labels = new GraphLabels();
  /** @type {{machine: Machine, layout: Layout | null, whole: Drawing, picture: string, drawing: Drawing} | null} */
  #shown = null;
  /** @type {boolean | null} The user's choice. Until there is one, a machine is folded if it must be. */
  #wantsFolding = null;
  #isFolding = false;
  #mustRevealChosen = false;
  /** @type {[Element, string][]} The classes that the present marks have added. */
  #marks = [];
  /** What each part was last worked out for, so that a frame which changes nothing costs nothing. */
  #done = { framing: "", marks: "", labels: "" };

  /** @param {() => void} changed */
  constructor(changed) {
    this.changed = changed;
    this.camera = new Camera(byId("graph"), changed, ({ target }) => {
      const group = target instanceof Element ? target.closest("[data-state]") : null;
      this.chosen = group && this.#shown ? this.#shown.machine.nameOf(Number(group.getAttribute("data-state"))) : "";
      changed();
    });
    this.camera.surface.addEventListener("pointermove", (event) => (this.camera.surface.title = this.#describe(event)));
    this.#find.addEventListener("input", () => this.#choose(this.#matches()[0]));
    this.#find.addEventListener("keydown", (event) => this.#findKey(event));
    onClick("fold", () => this.toggleFolding());
  }

  toggleFolding() {
    this.#wantsFolding = !this.#isFolding;
    this.changed();
  }

  /**
   * The arrow or the state under the pointer, in words.
   * @param {PointerEvent} event
   */
  #describe(event) {
    if (!this.#shown) {
      return "";
    }
    const { machine, layout, drawing } = this.#shown;
    const [x, y] = this.camera.pointAt(event);
    const arrow = drawing.arrows.find(({ points }) =>
      points.some((point) => Math.hypot(point.x - x, point.y - y) < POINT_SPACING),
    );
    const moves = arrow?.transitions.slice(0, MOST_ROWS).map((number) => machine.transition(number));
    const group = event.target instanceof Element ? event.target.closest("[data-state]") : null;
    return (
      moves?.map((move) => `${machine.describe(move)}: ${move.when}`).join("\n") ??
      layout?.about[Number(group?.getAttribute("data-state")) - 1] ??
      ""
    );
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
    this.#mustRevealChosen = true;
    this.changed();
  }

  /**
   * The shape of a state, or of the folded parent that hides it.
   * @param {number} state
   * @returns {StateShape | undefined}
   */
  #shapeOf(state) {
    const parent = this.#shown?.machine.states[state]?.parent;
    return this.#shown?.drawing.states.get(state) ?? (parent ? this.#shapeOf(parent) : undefined);
  }

  /** @param {Scene} scene */
  show(scene) {
    const { machine, mind, moment, recording } = scene;
    if (!this.camera.width) {
      return;
    }
    const isEmpty = machine.states.length === 1;
    byId("graph-absence").hidden = !isEmpty || !recording.times.length;
    setText("graph-absence", moment.setting.bot ? "This machine has no states." : "This recording has no machine.");
    this.#showPath(scene);

    const fired = scene.lastFiring?.machine === machine ? scene.lastFiring.fired : [];
    const { drawing, layout } = this.#draw(scene, fired);
    this.#mark(scene, fired, drawing);
    this.#aim(scene, drawing);
    const matrix = this.camera.matrix.toString();
    this.#content.setAttribute("transform", matrix);
    if (this.#isDue("labels", [matrix, this.#done.marks, this.#done.framing])) {
      this.#labels.show(drawing, this.camera, mind.states, GraphView.#captions(machine, fired, drawing));
    }
    this.camera.showButtons();
    byId("fold").hidden = !layout?.folded.length;
    setPressed(byId("fold"), this.#isFolding);

    const matches = this.#matches();
    const place = `${matches.indexOf(this.#chosenState()) + 1} of ${matches.length}`;
    setText("found", this.#find.value.trim() ? (matches.length ? place : "none") : "");
    const size = `${machine.states.length - 1} states, ${machine.transitions.length} transitions`;
    setText("graph-caption", isEmpty ? "" : drawing.excuse || layout?.about[this.#chosenState() - 1] || size);
    setText("chosen-state", this.chosen);
    byId("chosen-tools").hidden = !this.chosen;
  }

  /**
   * @param {"framing" | "marks" | "labels"} part
   * @param {unknown[]} inputs
   */
  #isDue(part, inputs) {
    const before = this.#done[part];
    this.#done[part] = JSON.stringify(inputs);
    return this.#done[part] !== before;
  }

  /**
   * Names the active states above the picture, as "body › (legs › walk, arms)".
   * @param {Scene} scene
   */
  #showPath({ machine, mind }) {
    const active = [...new Set(mind.states.slice(0, MOST_ROWS).map(({ state }) => state))];
    /** @type {(parent: number) => string[]} */
    const pathsFrom = (parent) =>
      active
        .filter((state) => state && machine.states[state]?.parent === parent)
        .map((state) => {
          const inner = pathsFrom(state);
          return [machine.nameOf(state), ...(inner.length > 1 ? [`(${inner.join(", ")})`] : inner)].join(" › ");
        });
    const path = pathsFrom(0).join(", ");
    setText("graph-path", path);
    byId("graph-path").title = path;
  }

  /**
   * Puts the picture on show that suits this moment. The parent that was left last stays open until
   * another needs the room, so that the picture changes no more often than it must.
   * @param {Scene} scene
   * @param {Firing[]} fired
   */
  #draw(scene, fired) {
    const { machine, mind } = scene;
    const { layout } = machine;
    if (machine !== this.#shown?.machine || layout !== this.#shown.layout) {
      const picture = layout?.whole ?? "";
      const drawing = new Drawing(machine, picture, this.#content);
      this.#shown = { machine, layout, whole: drawing, picture, drawing };
      this.#done = { framing: "", marks: "", labels: "" };
      this.chosen = this.#chosenState() > 0 ? this.chosen : "";
    }
    const shown = this.#shown;
    const isCrowded = shown.whole.arrows.length > FEW_ARROWS || this.camera.scaleFor(shown.whole.box) < LEGIBLE_SCALE;
    this.#isFolding = this.#wantsFolding ?? isCrowded;
    const chosen = this.#chosenState();
    const opened = chosen > 0 ? [machine.states[chosen + 1]?.parent === chosen ? chosen + 1 : chosen] : [];
    const active = mind.states.map(({ state }) => state);
    const wishes = [active, fired.map(({ from }) => from).filter(Boolean), GraphView.#lastInner(scene)];
    const picture = this.#isFolding ? layout?.pictureOf(opened.length ? opened : active, wishes) : layout?.whole;
    if (picture && picture !== shown.picture) {
      Object.assign(shown, { picture, drawing: new Drawing(machine, picture, this.#content) });
      this.#done = { framing: "", marks: "", labels: "" };
    }
    return shown;
  }

  /**
   * The nested states that were active last, as just before a death or an interruption.
   * @param {Scene} scene
   */
  static #lastInner({ machine, track, moment }) {
    const stays = track.stays.flatMap((lane) => lane[countWhile(lane, ({ first }) => first <= moment.tick) - 1] ?? []);
    const inner = stays.filter(({ state }) => machine.states[state]?.parent);
    const latest = Math.max(...inner.map(({ end }) => end));
    return inner.filter(({ end }) => end === latest).map(({ state }) => state);
  }

  /**
   * @param {Scene} scene
   * @param {Firing[]} fired
   * @param {Drawing} drawing
   */
  #mark({ machine, mind, breaks }, fired, { states, arrows }) {
    if (!this.#isDue("marks", [mind.states, fired, breaks, this.chosen, this.#find.value])) {
      return;
    }
    this.#marks.splice(0).forEach(([element, name]) => element.classList.remove(name));
    /** @type {(name: string, shape: {group: Element} | false | undefined) => void} */
    const mark = (name, shape) => {
      if (shape) {
        shape.group.classList.add(name);
        this.#marks.push([shape.group, name]);
      }
    };

    const active = new Set(mind.states.map(({ state }) => state));
    const chosen = this.#chosenState();
    for (const arrow of arrows) {
      const moves = arrow.transitions.map((number) => machine.transition(number));
      mark("leaving", moves.some(({ from }) => active.has(from)) && arrow);
      mark("joined", moves.some(({ from, to }) => from === chosen || to.includes(chosen)) && arrow);
      mark("taken", fired.some(({ transition }) => arrow.transitions.includes(transition)) && arrow);
    }
    fired.forEach(({ from }) => mark("left", this.#shapeOf(from)));
    for (const { state, phase } of mind.states) {
      mark("active", states.get(state));
      states.get(state)?.group.setAttribute("data-tone", phaseTone(phase));
    }
    states.forEach((shape, state) => mark("breaks", breaks.includes(machine.nameOf(state)) && shape));
    this.#matches().forEach((state) => mark("match", this.#shapeOf(state)));
    mark("chosen", states.get(chosen));
  }

  /**
   * @param {Machine} machine
   * @param {Firing[]} fired
   * @param {Drawing} drawing
   * @returns {Caption[]} the most important first
   */
  static #captions(machine, fired, drawing) {
    /** @param {Arrow} arrow of whose transitions the one that was taken, if any, speaks for all */
    const speakers = ({ transitions }) => {
      const taken = transitions.filter((number) => fired.some(({ transition }) => transition === number));
      return taken.length ? taken : transitions;
    };
    /** @param {Caption} caption */
    const rank = ({ marks }) => (marks.length ? STANDING_OUT.indexOf(marks[0]) : STANDING_OUT.length);
    return drawing.arrows
      .map((arrow) => ({
        arrow,
        reasons: [...new Set(speakers(arrow).map((number) => machine.transition(number).when))].filter(Boolean),
        marks: STANDING_OUT.filter((name) => arrow.group.classList.contains(name)),
      }))
      .filter(({ reasons, marks }) => reasons.length && (marks.length || !drawing.isDense))
      .sort((a, b) => rank(a) - rank(b));
  }

  /**
   * Left to itself, the camera shows all of a picture if that can be read, and else follows.
   * @param {Scene} scene
   * @param {Drawing} drawing
   */
  #aim({ machine, mind }, drawing) {
    const { camera } = this;
    const fit = Math.min(camera.scaleFor(drawing.box), LARGEST_FIT);
    const isNewPicture = !this.#done.framing;
    if (this.#isDue("framing", [camera.width, camera.height]) && camera.fitting) {
      camera.following = fit < LEGIBLE_SCALE;
    }
    if (camera.fitting) {
      camera.centre(drawing.box, camera.following ? Math.max(fit, LEGIBLE_SCALE) : fit);
    }

    const chosen = drawing.states.get(this.#chosenState())?.box;
    if (chosen && (this.#mustRevealChosen || isNewPicture)) {
      this.#reveal(chosen, drawing);
    }
    this.#mustRevealChosen = false;
    if (camera.following || (isNewPicture && !chosen && !camera.fitting)) {
      const parents = new Set(mind.states.map(({ state }) => machine.states[state]?.parent));
      const leaves = mind.states.filter(({ state }) => !parents.has(state));
      const boxes = leaves.flatMap(({ state }) => this.#shapeOf(state)?.box ?? []);
      const all = boxAround(boxes.flatMap(({ x, y, width, height }) => [[x, y], [x + width, y + height]]));
      if (all) {
        camera.centre(camera.scaleFor(all) < camera.scale ? boxes[0] : all);
      }
      camera.keepWithin(drawing.box);
    }
  }

  /**
   * @param {Box} box
   * @param {Drawing} drawing
   */
  #reveal(box, drawing) {
    const { camera } = this;
    const isClipped = camera.following && camera.scale > camera.scaleFor(drawing.box);
    if (isClipped || !camera.shows(box) || camera.scale < LEGIBLE_SCALE) {
      camera.fitting = camera.following = false;
      camera.centre(box, Math.max(camera.scale, LEGIBLE_SCALE));
      camera.keepWithin(drawing.box);
    }
  }
}
