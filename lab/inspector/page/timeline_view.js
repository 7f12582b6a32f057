// The timeline: a ruler, a lane for each level of states, and a row of events. Painting takes time
// in proportion to its width, however long the game.
/* exported TimelineView */
"use strict";

const RULER_HEIGHT = 20;
const NOTES_HEIGHT = 24;
const LANES_HEIGHT = { least: 30, each: 20, most: 140 };
const SIDE_MARGIN = 10;
const SHORTEST_VIEW = 0.5; // seconds
const RULER_STEPS = [0.05, 0.1, 0.25, 0.5, 1, 2, 5, 10, 15, 30, 60, 120, 300, 600, 1800, 3600];
const RULER_SPACING = 70; // pixels, at least

class TimelineView {
  #surface = byId("timeline");
  #canvas = byId("timeline-canvas", HTMLCanvasElement);
  /** The seconds on show. */
  #start = 0;
  #length = 1;
  #whole = true;
  #width = 1;
  #laneHeight = 1;
  #shownTick = -1;
  /** @type {Scene | null} */
  #scene = null;

  /**
   * @param {Playhead} playhead
   * @param {Theme} theme
   * @param {() => void} changed
   */
  constructor(playhead, theme, changed) {
    this.playhead = playhead;
    this.recording = playhead.recording;
    this.theme = theme;
    this.changed = changed;
    const surface = this.#surface;
    surface.addEventListener("pointerdown", (event) => {
      surface.setPointerCapture(event.pointerId);
      playhead.goToTime(this.#timeAt(event.offsetX));
    });
    surface.addEventListener("pointermove", (event) => {
      if (surface.hasPointerCapture(event.pointerId)) {
        playhead.goToTime(this.#timeAt(event.offsetX));
      }
      setText("pointed", this.#describe(event));
    });
    surface.addEventListener("pointerleave", () => setText("pointed", ""));
    surface.addEventListener("wheel", (event) => this.#wheel(event), { passive: false });
    new ResizeObserver(changed).observe(surface);
  }

  /** @param {number} x */
  #timeAt(x) {
    return this.#start + ((x - SIDE_MARGIN) / this.#width) * this.#length;
  }

  /** @param {number} seconds */
  #xOf(seconds) {
    return SIDE_MARGIN + ((seconds - this.#start) / this.#length) * this.#width;
  }

  /**
   * The last tick lasts as long as the one before it, so that what it entered can be seen.
   * @param {number} tick
   */
  #timeOf(tick) {
    const { times } = this.recording;
    const last = times.at(-1) ?? 0;
    return times[tick] ?? 2 * last - (times.at(-2) ?? last);
  }

  /**
   * When a bar ends that lasts up to a tick. It does not reach across lost ticks.
   * @param {number} tick
   */
  #endOf(tick) {
    return this.recording.gaps.get(tick)?.after ?? this.#timeOf(tick);
  }

  /** @param {WheelEvent} event */
  #wheel(event) {
    event.preventDefault();
    if (event.shiftKey || Math.abs(event.deltaX) > Math.abs(event.deltaY)) {
      this.#start += ((event.deltaX || event.deltaY) / this.#width) * this.#length;
      this.changed();
    } else {
      this.zoom(wheelFactor(event), this.#timeAt(event.offsetX));
    }
  }

  /**
   * @param {number} factor
   * @param {number} [around] the time that stays in place
   */
  zoom(factor, around = this.#timeOf(this.playhead.tick)) {
    const length = Math.max(this.#length / factor, SHORTEST_VIEW);
    this.#start = around - ((around - this.#start) / this.#length) * length;
    this.#length = length;
    this.#whole = length >= this.#timeOf(Infinity) - this.#timeOf(0);
    this.changed();
  }

  /** How it is zoomed, in a form that can be stored. */
  get view() {
    return this.#whole ? null : { start: this.#start, length: this.#length };
  }

  set view(view) {
    this.#whole = !view;
    this.#start = asNumber(view?.start);
    this.#length = Math.max(asNumber(view?.length), SHORTEST_VIEW);
  }

  fit() {
    this.#whole = true;
    this.changed();
  }

  /**
   * What lies under the pointer, in words.
   * @param {PointerEvent} event
   */
  #describe({ offsetX, offsetY }) {
    const time = this.#timeAt(offsetX);
    const tick = this.recording.tickAt(time);
    const gap = this.recording.gaps.get(tick + 1);
    if (gap && time > gap.after) {
      return `The ticks between ${showSeconds(gap.after)} and ${showSeconds(gap.until)} s are lost`;
    }
    const span = this.#scene?.track.stayAt(Math.floor((offsetY - RULER_HEIGHT) / this.#laneHeight), tick);
    if (span) {
      const { name, since, end } = span.stay;
      const start = since ?? this.#timeOf(span.first);
      const least = since === null || this.recording.gaps.has(end) ? "at least " : "";
      const from = since === null ? "" : ` from ${showSeconds(since)}`;
      return `${name},${from} for ${least}${showSeconds(this.#endOf(end) - start)} s`;
    }
    const isOnNotes = offsetY > this.#surface.clientHeight - NOTES_HEIGHT;
    const near = isOnNotes
      ? this.#scene?.notes.filter((note) => Math.abs(this.#xOf(this.#timeOf(note.tick)) - offsetX) < 4)
      : [];
    const texts = (near ?? []).sort((a, b) => b.weight - a.weight).map(({ text }) => text);
    return [`${showSeconds(this.#timeOf(tick))} s`, ...texts.slice(0, 4)].join(" · ");
  }

  /** @param {Scene} scene */
  show(scene) {
    this.#scene = scene;
    const { track, moment } = scene;
    const lanes = Math.max(track.stays.length, 1);
    const lanesHeight = clamp(lanes * LANES_HEIGHT.each, LANES_HEIGHT.least, LANES_HEIGHT.most);
    this.#surface.style.height = `${RULER_HEIGHT + lanesHeight + NOTES_HEIGHT}px`;
    this.#laneHeight = lanesHeight / lanes;
    this.#width = Math.max(this.#surface.clientWidth - 2 * SIDE_MARGIN, 1);
    this.#frame(moment);

    const pen = clearCanvas(this.#canvas);
    this.#paintRuler(pen);
    track.stays.forEach((spans, lane) => this.#paintStays(pen, spans, RULER_HEIGHT + lane * this.#laneHeight));
    track.waits.forEach((spans, lane) => this.#paintWaits(pen, spans, RULER_HEIGHT + (lane + 1) * this.#laneHeight));
    this.#paintGaps(pen, lanesHeight);
    this.#paintNotes(pen, scene.notes, RULER_HEIGHT + lanesHeight + NOTES_HEIGHT / 2);
    this.#paintPlayhead(pen, this.#xOf(moment.time));

    this.#surface.ariaValueMin = String(this.#timeOf(0));
    this.#surface.ariaValueMax = String(this.#timeOf(this.recording.lastTick));
    this.#surface.ariaValueNow = String(moment.time);
    const states = scene.mind.states.map(({ state }) => scene.machine.nameOf(state));
    this.#surface.ariaValueText = [`${showSeconds(moment.time)} seconds`, ...states].join(", ");
  }

  /**
   * Keeps the view within the game, and a playhead that has moved within the view.
   * @param {Moment} moment
   */
  #frame({ tick, time }) {
    const [first, last] = [this.#timeOf(0), this.#timeOf(Infinity)];
    if (this.#whole) {
      this.#length = Math.max(last - first, SHORTEST_VIEW);
    }
    if (tick !== this.#shownTick && (time < this.#start || time > this.#start + this.#length)) {
      this.#start = time - this.#length / 2;
    }
    this.#start = clamp(this.#start, first, last - this.#length);
    this.#shownTick = tick;
  }

  /** @param {CanvasRenderingContext2D} pen */
  #paintRuler(pen) {
    const least = (this.#length / this.#width) * RULER_SPACING;
    const step = RULER_STEPS.find((step) => step >= least) ?? Math.ceil(least / 3600) * 3600;
    const first = Math.ceil(this.#start / step);
    for (let n = 0; n <= this.#length / step; n++) {
      const x = Math.round(this.#xOf((first + n) * step));
      pen.fillStyle = this.theme.colour("rule");
      pen.fillRect(x, 4, 1, this.#surface.clientHeight);
      pen.fillStyle = this.theme.colour("muted");
      const label = showClock((first + n) * step);
      if (x + pen.measureText(label).width < this.#width + SIDE_MARGIN) {
        pen.fillText(label, x + 5, RULER_HEIGHT / 2 + 1);
      }
    }
  }

  /**
   * Yields the spans on show, at most one to a pixel, with their left and right edges.
   * @param {Span[]} spans
   * @returns {Generator<[Span, number, number]>}
   */
  *#visible(spans) {
    const edge = this.#width + 2 * SIDE_MARGIN;
    for (let x = 0; x < edge;) {
      const span = spans[countWhile(spans, ({ end }) => this.#xOf(this.#endOf(end)) <= x)];
      if (!span) {
        return;
      }
      const left = Math.max(x, Math.round(this.#xOf(this.#timeOf(span.first))));
      x = Math.max(left + 1, Math.ceil(Math.min(this.#xOf(this.#endOf(span.end)), edge)));
      yield [span, left, x];
    }
  }

  /**
   * @param {CanvasRenderingContext2D} pen
   * @param {Span[]} spans
   * @param {number} top
   */
  #paintStays(pen, spans, top) {
    const height = this.#laneHeight - 1;
    for (const [{ stay, state }, left, right] of this.#visible(spans)) {
      const width = right - left;
      pen.fillStyle = this.theme.stateColour(state);
      pen.fillRect(left, top, width > 5 ? width - 1 : width, height);
      if (height >= 12 && width > 24 && pen.measureText(stay.name).width < width - 8) {
        pen.fillStyle = this.theme.colour("ink");
        pen.fillText(stay.name, left + 4, top + height / 2 + 0.5);
      }
    }
  }

  /**
   * @param {CanvasRenderingContext2D} pen
   * @param {Span[]} spans
   * @param {number} bottom
   */
  #paintWaits(pen, spans, bottom) {
    pen.fillStyle = this.theme.colour("wait");
    for (const [, left, right] of this.#visible(spans)) {
      pen.fillRect(left, bottom - 4, right - left, 3);
    }
  }

  /**
   * @param {CanvasRenderingContext2D} pen
   * @param {number} height
   */
  #paintGaps(pen, height) {
    pen.fillStyle = this.theme.colour("bad");
    for (const { after, until } of this.recording.gaps.values()) {
      const left = Math.max(this.#xOf(after), 0);
      const width = Math.min(this.#xOf(until), this.#width + 2 * SIDE_MARGIN) - left;
      if (width > 0) {
        pen.fillRect(left, RULER_HEIGHT + height - 3, width, 2);
      }
      if (width > pen.measureText("lost").width + 8) {
        pen.fillText("lost", left + 4, RULER_HEIGHT + height / 2);
      }
    }
  }

  /**
   * Of the notes that share a few pixels, paints the weightiest.
   * @param {CanvasRenderingContext2D} pen
   * @param {Note[]} notes
   * @param {number} middle
   */
  #paintNotes(pen, notes, middle) {
    /** @param {Note} note */
    const slotOf = ({ tick }) => Math.floor(this.#xOf(this.#timeOf(tick)) / 3);
    const end = countWhile(notes, (note) => slotOf(note) * 3 < this.#width + 2 * SIDE_MARGIN);
    for (let n = countWhile(notes, (note) => slotOf(note) < 0); n < end;) {
      let best = notes[n];
      const slot = slotOf(best);
      for (const next = countWhile(notes, (note) => slotOf(note) <= slot); n < next; n++) {
        best = notes[n].weight > best.weight ? notes[n] : best;
      }
      const height = 4 + best.weight * 6;
      pen.fillStyle = this.theme.colour(best.tone);
      pen.fillRect(Math.round(this.#xOf(this.#timeOf(best.tick))) - 1, middle - height / 2, 2, height);
    }
  }

  /**
   * @param {CanvasRenderingContext2D} pen
   * @param {number} x
   */
  #paintPlayhead(pen, x) {
    pen.fillStyle = this.theme.colour("ink");
    pen.fillRect(Math.round(x) - 1, 0, 2, this.#surface.clientHeight);
    pen.fill(new Path2D(`M${Math.round(x) - 6} 0h12l-6 7z`));
  }
}
