// Which tick is shown: one that the user chose, the newest, or one that moves on as in the game.
/* exported Playhead */
"use strict";

class Playhead {
  tick = 0;
  /** @type {"still" | "playing" | "newest"} */
  mode = "still";
  speed = 1;
  #seconds = 0;
  /** @type {number | null} */
  #advancedAt = null;

  /**
   * @param {Recording} recording
   * @param {() => void} changed
   */
  constructor(recording, changed) {
    this.recording = recording;
    this.changed = changed;
  }

  /** @param {number} tick */
  goTo(tick) {
    this.mode = "still";
    this.#place(tick);
    this.changed();
  }

  /** @param {number} seconds */
  goToTime(seconds) {
    this.goTo(this.recording.tickAt(seconds));
  }

  /**
   * Moves by at least one tick.
   * @param {number} seconds
   */
  skip(seconds) {
    const tick = this.recording.tickAt((this.recording.times[this.tick] ?? 0) + seconds);
    this.goTo(tick === this.tick ? tick + Math.sign(seconds) : tick);
  }

  /**
   * Goes to the nearest of some ticks in a direction, if there is one.
   * @param {number[]} ticks in rising order
   * @param {number} direction 1 or -1
   */
  jump(ticks, direction) {
    const before = countWhile(ticks, (tick) => (direction > 0 ? tick <= this.tick : tick < this.tick));
    this.goTo(ticks[direction > 0 ? before : before - 1] ?? this.tick);
  }

  followNewest() {
    this.mode = "newest";
    this.#place(Infinity);
    this.changed();
  }

  /** @param {boolean} isLive */
  togglePlay(isLive) {
    const wasMoving = this.mode === "playing" || (this.mode === "newest" && isLive);
    if (!wasMoving && !isLive && this.tick >= this.recording.lastTick) {
      this.#place(0);
    }
    this.mode = wasMoving ? "still" : "playing";
    this.#seconds = this.recording.times[this.tick] ?? 0;
    this.#advancedAt = null;
    this.changed();
  }

  /**
   * Called before each picture.
   * @param {number} now in milliseconds
   * @param {boolean} isLive
   */
  advance(now, isLive) {
    if (this.mode !== "playing") {
      this.#place(this.mode === "newest" ? Infinity : this.tick);
      return;
    }
    this.#seconds += ((now - (this.#advancedAt ?? now)) / 1000) * this.speed;
    this.#advancedAt = now;
    this.#place(Math.max(this.tick, this.recording.tickAt(this.#seconds)));
    if (this.tick >= this.recording.lastTick) {
      this.mode = isLive ? "newest" : "still";
    }
    this.changed();
  }

  /** @param {number} tick */
  #place(tick) {
    this.tick = clamp(tick, this.recording.firstKept, this.recording.lastTick);
  }
}
