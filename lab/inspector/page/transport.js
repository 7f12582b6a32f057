// The buttons and the clock above the timeline.
/* exported Transport */
"use strict";

class Transport {
  #clock = byId("clock", HTMLInputElement);

  /** @param {Inspector} inspector */
  constructor(inspector) {
    const { playhead, timeline } = inspector;
    this.inspector = inspector;
    onClick("play", () => inspector.togglePlay());
    onClick("previous-tick", () => playhead.goTo(playhead.tick - 1));
    onClick("next-tick", () => playhead.goTo(playhead.tick + 1));
    onClick("previous-change", () => inspector.jumpToTransition(-1));
    onClick("next-change", () => inspector.jumpToTransition(1));
    onClick("newest", () => playhead.followNewest());
    onClick("zoom-in", () => timeline.zoom(2));
    onClick("zoom-out", () => timeline.zoom(1 / 2));
    onClick("zoom-all", () => timeline.fit());
    const speed = byId("speed", HTMLSelectElement);
    speed.addEventListener("change", () => (playhead.speed = Number(speed.value)));
    this.#clock.addEventListener("focus", () => this.#clock.select());
    this.#clock.addEventListener("blur", () => inspector.redraw());
    this.#clock.addEventListener("keydown", (event) => this.#clockKey(event.key));
  }

  /** @param {string} key */
  #clockKey(key) {
    const seconds = readClock(this.#clock.value);
    this.#clock.ariaInvalid = String(key === "Enter" && seconds === null);
    if (key === "Enter" && seconds !== null) {
      this.inspector.playhead.goToTime(seconds);
      byId("timeline").focus();
    } else if (key === "Escape") {
      byId("timeline").focus();
    }
  }

  /** @param {Scene} scene */
  show({ moment, recording }) {
    const { playhead, feed } = this.inspector;
    const isFollowing = feed.status.live && playhead.mode === "newest";
    if (document.activeElement !== this.#clock) {
      this.#clock.value = showSeconds(moment.time);
      this.#clock.ariaInvalid = "false";
    }
    setText("extent", `of ${showSeconds(recording.times.at(-1) ?? 0)} s`);
    setText("play", playhead.mode === "playing" || isFollowing ? "Stop" : "Play");
    byId("newest").hidden = !feed.status.live;
    setPressed(byId("newest"), isFollowing);
  }
}
