// Ties the page together. Whatever changes anything asks for a redraw, and each redraw hands every
// view the same scene.
//
// The scripts of this folder are joined into one and share their top-level names. None uses
// another's before the page has loaded, so their order does not matter.
"use strict";

/**
 * One moment, as seen by one executor.
 * @typedef {object} Scene
 * @property {Recording} recording
 * @property {Moment} moment
 * @property {number} mindIndex a unit's index, or OWN_MIND
 * @property {Unit | undefined} unit
 * @property {Machine} machine
 * @property {Mind} mind
 * @property {Track} track
 * @property {{machine: Machine, fired: Firing[]} | null} lastFiring
 * @property {Note[]} notes
 * @property {string[]} breaks
 * @property {boolean} isLive
 */

class Inspector {
  /** @type {number | null} Null until the user has chosen. */
  #chosenMind = null;
  #noMachine = new Machine({});
  #isRedrawDue = false;
  #hasBeenLive = false;
  /** @type {GameStatus | null} */
  #seenStatus = null;

  constructor() {
    const redraw = () => this.redraw();
    /** @param {number} index */
    const chooseMind = (index) => {
      this.#chosenMind = index;
      redraw();
    };
    this.recording = new Recording();
    this.feed = new Feed(this.recording, redraw);
    this.playhead = new Playhead(this.recording, redraw);
    this.theme = new Theme(redraw);
    this.masthead = new Masthead(this.feed, this.playhead);
    this.graph = new GraphView(redraw);
    this.map = new MapView(this.theme, redraw, chooseMind);
    this.why = new WhyView(this.theme, chooseMind, (name, value) => this.masthead.setParameter(name, value));
    this.timeline = new TimelineView(this.playhead, this.theme, redraw);
    this.transport = new Transport(this);
    this.shortcuts = new Shortcuts(this);
    this.address = new Address(this, chooseMind);
    onClick("theme", () => this.theme.toggle());
    onClick("break", () => this.masthead.toggleBreak(this.graph.chosen));
    onClick("previous-entry", () => this.jumpToEntry(-1));
    onClick("next-entry", () => this.jumpToEntry(1));
  }

  /** Unless the user has chosen, the bot's own; or its first unit's, if its own has nothing to decide. */
  get #mindIndex() {
    const { recording } = this;
    const units = recording.settingAt(0).bot?.transitions.length ? [] : [...recording.tracks.keys()];
    return this.#chosenMind ?? units.find((index) => index !== OWN_MIND) ?? OWN_MIND;
  }

  get #track() {
    return this.recording.tracks.get(this.#mindIndex) ?? new Track();
  }

  /** All notes, or those about the chosen unit. */
  get #notes() {
    const { notes } = this.recording;
    const index = this.#mindIndex;
    return index === OWN_MIND ? notes : notes.filter(({ unit }) => unit === index);
  }

  togglePlay() {
    this.playhead.togglePlay(this.feed.status.live);
  }

  /** @param {number} direction */
  jumpToTransition(direction) {
    this.playhead.jump(this.#track.firings, direction);
  }

  /** @param {number} direction */
  jumpToNote(direction) {
    this.playhead.jump(
      this.#notes.map(({ tick }) => tick),
      direction,
    );
  }

  /**
   * In a strategy game, to the death of any unit.
   * @param {number} direction
   */
  jumpToDeath(direction) {
    this.playhead.jump(
      this.recording.notes.filter(({ kind }) => kind === "died" || kind === "unit_died").map(({ tick }) => tick),
      direction,
    );
  }

  /** @param {number} direction */
  jumpToEntry(direction) {
    this.playhead.jump(this.#track.entries(this.graph.chosen), direction);
  }

  redraw() {
    if (!this.#isRedrawDue) {
      this.#isRedrawDue = true;
      requestAnimationFrame((now) => this.#draw(now));
    }
  }

  /** @param {number} now */
  #draw(now) {
    const { status } = this.feed;
    if ((status.live && !this.#hasBeenLive) || (status.hit && status.hit !== this.#seenStatus?.hit)) {
      this.playhead.followNewest();
    }
    this.#seenStatus = status;
    this.#hasBeenLive ||= status.live;
    this.#isRedrawDue = false;
    this.playhead.advance(now, status.live);
    const scene = this.#scene();
    this.masthead.show(this.graph.chosen);
    for (const view of [this.timeline, this.transport, this.graph, this.map, this.why, this.address]) {
      view.show(scene);
    }
  }

  /** @returns {Scene} */
  #scene() {
    const moment = this.recording.momentAt(this.playhead.tick);
    const mindIndex = this.#mindIndex;
    const machine = (mindIndex === OWN_MIND ? moment.setting.bot : moment.setting.units) ?? this.#noMachine;
    const mind = readMind(moment.minds.get(mindIndex) ?? {});
    return {
      recording: this.recording,
      moment,
      mindIndex,
      unit: moment.world.units.find(({ index }) => index === mindIndex),
      machine,
      mind,
      track: this.#track,
      lastFiring: mind.past.last && { machine, fired: mind.past.last.fired },
      notes: this.#notes,
      breaks: this.feed.status.breaks,
      isLive: this.feed.status.live,
    };
  }
}

// The page says that it is cut off until this has run. The data comes after it, and may be cut off too.
byId("notices").textContent = "";
byId("status").textContent = "loading";
addEventListener("DOMContentLoaded", () =>
  new Inspector().feed.read(document.getElementById("data")?.textContent.trim() ?? ""),
);
