// Every key, in one table from which the help is also made.
/* exported Shortcuts */
"use strict";

/**
 * `act` is given -1 for the first of a pair of keys and 1 for the second.
 * @typedef {[keys: string[], help: string, act: (direction: number) => unknown]} Binding
 */

const PAN_PIXELS = 60;
const KEY_ZOOM = 1.5;
const KEY_CAPS = new Map(
  Object.entries({
    " ": "Space",
    ArrowLeft: "←",
    ArrowRight: "→",
    ArrowUp: "↑",
    ArrowDown: "↓",
    PageUp: "PgUp",
    PageDown: "PgDn",
  }),
);

class Shortcuts {
  #help = byId("help", HTMLDialogElement);

  /** @param {Inspector} inspector */
  constructor(inspector) {
    this.inspector = inspector;
    this.inPictures = this.#pictureKeys();
    /** @type {[string, Binding[]][]} */
    this.groups = [
      ["Time", this.#timeKeys()],
      ["A live game in lockstep", this.#gameKeys()],
      ["States and units", this.#stateKeys()],
      ["The page", this.#pageKeys()],
    ];
    this.#writeHelp([...this.groups, ["In the graph or the map", this.inPictures]]);
    onClick("show-help", () => this.#help.showModal());
    addEventListener("keydown", (event) => this.#press(event));
  }

  /** @returns {Binding[]} */
  #timeKeys() {
    const { inspector } = this;
    const { playhead, timeline } = inspector;
    return [
      [[" "], "Play or stop", () => inspector.togglePlay()],
      [["ArrowLeft", "ArrowRight"], "One tick back or on", (way) => playhead.goTo(playhead.tick + way)],
      [[",", "."], "The same, in any pane", (way) => playhead.goTo(playhead.tick + way)],
      [["<", ">"], "One second", (way) => playhead.skip(way)],
      [["PageUp", "PageDown"], "Ten seconds", (way) => playhead.skip(10 * way)],
      [["[", "]"], "Previous or next transition", (way) => inspector.jumpToTransition(way)],
      [["E", "e"], "Previous or next event", (way) => inspector.jumpToNote(way)],
      [["D", "d"], "Previous or next death", (way) => inspector.jumpToDeath(way)],
      [["Home", "End"], "First or newest tick", (way) => (way < 0 ? playhead.goTo(0) : playhead.followNewest())],
      [["g"], "Go to a time", () => byId("clock").focus()],
      [["-", "+"], "Zoom the timeline", (way) => timeline.zoom(2 ** way)],
      [["0"], "Show the whole game", () => timeline.fit()],
    ];
  }

  /** @returns {Binding[]} */
  #gameKeys() {
    const { masthead, graph } = this.inspector;
    return [
      [["p"], "Pause or resume", () => masthead.togglePause()],
      [["s"], "Run one tick", () => masthead.step()],
      [["b"], "Break on entering the chosen state", () => masthead.toggleBreak(graph.chosen)],
    ];
  }

  /** @returns {Binding[]} */
  #stateKeys() {
    const { inspector } = this;
    return [
      [["/"], "Find a state; ↓ for the next match", () => this.#focus("find")],
      [["k", "j"], "Choose the previous or next state", (way) => inspector.graph.chooseNext(way)],
      [["N", "n"], "Its previous or next entry", (way) => inspector.jumpToEntry(way)],
      [["o"], "Fold or open the other parents", () => inspector.graph.toggleFolding()],
      [["U", "u"], "Previous or next unit", (way) => inspector.why.chooseNextMind(way)],
    ];
  }

  /** @returns {Binding[]} */
  #pageKeys() {
    return [
      [["1", "2"], "Go to the graph or the map", (way) => this.#focus(way < 0 ? "graph" : "map")],
      [["3", "4"], "Go to the reasons or the timeline", (way) => this.#focus(way < 0 ? "why" : "timeline")],
      [["t"], "Light or dark", () => this.inspector.theme.toggle()],
      [["?"], "This help", () => this.#help.showModal()],
    ];
  }

  /** @returns {Binding[]} */
  #pictureKeys() {
    return [
      [["ArrowLeft", "ArrowRight"], "Pan sideways", (way) => this.#camera()?.pan(way * PAN_PIXELS, 0)],
      [["ArrowUp", "ArrowDown"], "Pan up or down", (way) => this.#camera()?.pan(0, way * PAN_PIXELS)],
      [["-", "+"], "Zoom", (way) => this.#camera()?.zoom(KEY_ZOOM ** way)],
      [["0"], "Show all of it", () => this.#camera()?.fit()],
      [["f"], "Follow the active state, or the bot", () => this.#camera()?.toggleFollowing()],
      [["x"], "Make the pane wide", () => this.#camera()?.toggleWide()],
    ];
  }

  #cameras() {
    return [this.inspector.graph.camera, this.inspector.map.camera];
  }

  /** That of the pane which has the focus. */
  #camera() {
    return this.#cameras().find(({ pane }) => pane.contains(document.activeElement));
  }

  /**
   * Makes room for an element first, if a wide pane hides it.
   * @param {string} id
   */
  #focus(id) {
    if (!byId(id).offsetParent) {
      this.#cameras().forEach((camera) => camera.pane.classList.contains("wide") && camera.toggleWide());
    }
    byId(id).focus();
  }

  /**
   * Whether the focused element has its own use for the key.
   * @param {KeyboardEvent} event
   */
  static #isTaken({ target, key }) {
    return (
      target instanceof HTMLInputElement ||
      (target instanceof Element && target.matches("button, summary") && key === " ") ||
      (target instanceof HTMLSelectElement && (key === " " || key.length > 1)) ||
      (target === byId("why") && /^(Page|Home|End)/.test(key))
    );
  }

  /** @param {KeyboardEvent} event */
  #press(event) {
    const isChord = (event.ctrlKey || event.metaKey || event.altKey) && !event.getModifierState("AltGraph");
    if (isChord || this.#help.open || Shortcuts.#isTaken(event)) {
      return;
    }
    const key = event.key === "=" ? "+" : event.key;
    const bindings = [...(this.#camera() ? this.inPictures : []), ...this.groups.flatMap(([, group]) => group)];
    const binding = bindings.find(([keys]) => keys.includes(key));
    if (binding) {
      const [keys, , act] = binding;
      event.preventDefault();
      act(keys.indexOf(key) ? 1 : -1);
    }
  }

  /** @param {[string, Binding[]][]} groups */
  #writeHelp(groups) {
    for (const [title, bindings] of groups) {
      const entries = bindings.flatMap(([keys, help]) => [
        html("dt", "", ...keys.map((key) => html("kbd", "", KEY_CAPS.get(key) ?? key))),
        html("dd", "", help),
      ]);
      byId("help-keys").append(html("section", "", html("h3", "", title), html("dl", "", ...entries)));
    }
  }
}
