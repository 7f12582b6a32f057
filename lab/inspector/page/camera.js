// Panning and zooming a flat picture in a pane, by pointer, wheel and the pane's buttons.
/* exported Camera, wheelFactor */
"use strict";

const FIT_MARGIN = 14; // pixels
const LONGEST_CLICK = 4; // pixels that the pointer may move

/** @param {WheelEvent} event */
function wheelFactor(event) {
  const pixels = event.deltaY * (event.deltaMode ? 30 : 1);
  return Math.exp(clamp(-pixels * (event.ctrlKey ? 0.01 : 0.002), -1, 1));
}

class Camera {
  /** The point of the picture that is in the middle of the pane. */
  x = 0;
  y = 0;
  /** Pixels to one of the picture's units. */
  scale = 1;
  /** Whether it shows the whole picture, also as the pane changes size. */
  fitting = true;
  following = false;

  /**
   * @param {HTMLElement} surface
   * @param {() => void} changed
   * @param {(event: PointerEvent) => void} clicked
   */
  constructor(surface, changed, clicked) {
    this.surface = surface;
    this.pane = /** @type {HTMLElement} */ (surface.parentElement);
    this.changed = changed;
    this.#button("fit")?.addEventListener("click", () => this.fit());
    this.#button("follow")?.addEventListener("click", () => this.toggleFollowing());
    this.#button("enlarge")?.addEventListener("click", () => this.toggleWide());
    surface.addEventListener("pointerdown", (event) => event.button === 0 && this.#drag(event, clicked));
    surface.addEventListener("wheel", (event) => this.#wheel(event), { passive: false });
    new ResizeObserver(changed).observe(surface);
  }

  get width() {
    return this.surface.clientWidth;
  }

  get height() {
    return this.surface.clientHeight;
  }

  /** How it is zoomed, in a form that can be stored. What it works out anew in each frame is left out. */
  get view() {
    const { x, y, scale, fitting, following } = this;
    return { fitting, following, ...(fitting ? {} : following ? { scale } : { x, y, scale }) };
  }

  set view(view) {
    Object.assign(this, view);
  }

  /** @param {string} purpose */
  #button(purpose) {
    return this.pane.querySelector(`[data-does="${purpose}"]`);
  }

  /**
   * @param {PointerEvent} down
   * @param {(event: PointerEvent) => void} clicked
   */
  #drag(down, clicked) {
    const drag = new AbortController();
    let last = down;
    /** @param {PointerEvent} event */
    const move = (event) => {
      if (last !== down || Math.hypot(event.x - down.x, event.y - down.y) > LONGEST_CLICK) {
        this.pan(last.x - event.x, last.y - event.y);
        last = event;
      }
    };
    addEventListener("pointermove", move, { signal: drag.signal });
    addEventListener("pointerup", () => last === down && clicked(down), { signal: drag.signal });
    for (const end of ["pointerup", "pointercancel"]) {
      addEventListener(end, () => drag.abort(), { signal: drag.signal });
    }
  }

  /** @param {WheelEvent} event */
  #wheel(event) {
    event.preventDefault();
    const before = this.pointAt(event);
    this.zoom(wheelFactor(event));
    if (!this.following) {
      const after = this.pointAt(event);
      this.x += before[0] - after[0];
      this.y += before[1] - after[1];
    }
  }

  /**
   * The point of the picture under the pointer.
   * @param {MouseEvent} event
   */
  pointAt(event) {
    const { left, top } = this.surface.getBoundingClientRect();
    return [
      this.x + (event.x - left - this.width / 2) / this.scale,
      this.y + (event.y - top - this.height / 2) / this.scale,
    ];
  }

  /** From the picture's units to the pane's pixels. */
  get matrix() {
    return new DOMMatrix()
      .translate(this.width / 2, this.height / 2)
      .scale(this.scale)
      .translate(-this.x, -this.y);
  }

  /**
   * @param {number} right in pixels
   * @param {number} down
   */
  pan(right, down) {
    this.x += right / this.scale;
    this.y += down / this.scale;
    this.fitting = this.following = false;
    this.changed();
  }

  /** @param {number} factor */
  zoom(factor) {
    this.scale = clamp(this.scale * factor, 1e-3, 100);
    this.fitting = false;
    this.changed();
  }

  fit() {
    this.fitting = true;
    this.following = false;
    this.changed();
  }

  toggleFollowing() {
    this.following = !this.following;
    this.changed();
  }

  toggleWide() {
    setPressed(this.#button("enlarge"), this.pane.classList.toggle("wide"));
  }

  /**
   * The scale at which a box just fits.
   * @param {Box} box
   */
  scaleFor({ width, height }) {
    const room = [this.width, this.height].map((size) => Math.max(size - 2 * FIT_MARGIN, 1));
    return Math.min(room[0] / Math.max(width, 1), room[1] / Math.max(height, 1));
  }

  /**
   * @param {Box} box
   * @param {number} [scale]
   */
  centre(box, scale = this.scale) {
    const [x, y] = [box.x + box.width / 2, box.y + box.height / 2];
    if (Number.isFinite(x + y) && scale > 0) {
      Object.assign(this, { x, y, scale });
    }
  }

  /**
   * Moves no further than it must to show nothing but the picture, or all of it in the middle.
   * @param {Box} picture
   */
  keepWithin({ x, y, width, height }) {
    const [across, down] = [this.width, this.height].map((size) => (size - 2 * FIT_MARGIN) / this.scale);
    this.x = width <= across ? x + width / 2 : clamp(this.x, x + across / 2, x + width - across / 2);
    this.y = height <= down ? y + height / 2 : clamp(this.y, y + down / 2, y + height - down / 2);
  }

  /** @param {Box} box */
  shows({ x, y, width, height }) {
    return (
      (Math.abs(x + width / 2 - this.x) * 2 + width) * this.scale <= this.width &&
      (Math.abs(y + height / 2 - this.y) * 2 + height) * this.scale <= this.height
    );
  }

  showButtons() {
    setPressed(this.#button("follow"), this.following);
  }
}
