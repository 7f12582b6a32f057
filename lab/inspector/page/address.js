// What outlasts a reload. The moment is in the address, as "#t=12.5&unit=7", so that it can be
// shared; the panes' zoom is in the tab's history entry.
/* exported Address */
"use strict";

const SETTLING_MS = 150; // browsers refuse a page that rewrites its address at every frame

class Address {
  /** @type {"loading" | "arriving" | "keeping"} */
  #stage = "loading";
  #kept = "";
  #timer = 0;

  /**
   * @param {Inspector} inspector
   * @param {(mind: number) => void} chooseMind
   */
  constructor(inspector, chooseMind) {
    this.inspector = inspector;
    this.chooseMind = chooseMind;
    this.zoomed = { graph: inspector.graph.camera, map: inspector.map.camera, timeline: inspector.timeline };
    addEventListener("hashchange", () => this.#stage !== "loading" && this.#goThere());
  }

  #goThere() {
    clearTimeout(this.#timer);
    this.#kept = "";
    this.inspector.redraw();
    const { playhead, recording } = this.inspector;
    const wanted = new URLSearchParams(location.hash.slice(1));
    const seconds = readClock(wanted.get("t") ?? "");
    const unit = wanted.get("unit") === "commander" ? OWN_MIND : Number(wanted.get("unit") ?? NaN);
    if (seconds !== null) {
      playhead.goToTime(seconds);
    }
    if (unit === OWN_MIND || recording.tracks.has(unit)) {
      this.chooseMind(unit);
    }
  }

  /**
   * Comes after the panes, which reset their zoom for a picture that is new to them. So the moment
   * is restored in one frame, and the zoom in the next.
   * @param {Scene} scene
   */
  show(scene) {
    if (this.#stage === "keeping") {
      this.#keep(scene);
    } else if (this.#stage === "arriving") {
      this.#stage = "keeping";
      for (const [name, pane] of Object.entries(this.zoomed)) {
        if (history.state?.[name]) {
          pane.view = history.state[name];
        }
      }
      this.inspector.redraw();
    } else if (this.inspector.feed.loaded) {
      this.#stage = "arriving";
      this.#goThere();
    }
  }

  /** @param {Scene} scene */
  #keep({ moment, mindIndex }) {
    const { playhead, feed } = this.inspector;
    const place = new URLSearchParams();
    if (!feed.status.live || playhead.mode !== "newest") {
      place.set("t", String(moment.time));
    }
    if (moment.setting.units) {
      place.set("unit", mindIndex === OWN_MIND ? "commander" : String(mindIndex));
    }
    const views = Object.fromEntries(Object.entries(this.zoomed).map(([name, pane]) => [name, pane.view]));
    const kept = `${place} ${JSON.stringify(views)}`;
    if (kept !== this.#kept) {
      this.#kept = kept;
      clearTimeout(this.#timer);
      this.#timer = window.setTimeout(() => history.replaceState(views, "", `#${place}`), SETTLING_MS);
    }
  }
}
