// The theme's colours, and canvases that are sharp on any screen.
/* exported Theme, phaseTone, clearCanvas */
"use strict";

class Theme {
  #system = matchMedia("(prefers-color-scheme: dark)");
  /** @type {Map<string, string>} */
  #colours = new Map();

  /** @param {() => void} changed */
  constructor(changed) {
    this.changed = () => {
      this.#colours.clear();
      changed();
    };
    this.#system.addEventListener("change", this.changed);
  }

  get isDark() {
    const chosen = document.documentElement.dataset.theme;
    return chosen ? chosen === "dark" : this.#system.matches;
  }

  toggle() {
    document.documentElement.dataset.theme = this.isDark ? "light" : "dark";
    this.changed();
  }

  /** @param {Tone | "pane" | "raised" | "rule" | "line" | "ink" | "floor"} name */
  colour(name) {
    let colour = this.#colours.get(name);
    if (!colour) {
      const probe = document.body.appendChild(html("span", ""));
      probe.style.color = `var(--${name})`;
      colour = getComputedStyle(probe).color;
      probe.remove();
      this.#colours.set(name, colour);
    }
    return colour;
  }

  /**
   * Hues a golden angle apart, so that neighbouring states differ well.
   * @param {number} state
   */
  stateColour(state) {
    return `oklch(${this.isDark ? "0.5 0.085" : "0.84 0.085"} ${(110 + state * 137.508) % 360})`;
  }
}

/** @type {(phase: string) => Tone} */
const phaseTone = (phase) => (phase === "running" ? "good" : phase === "resting" ? "accent" : "wait");

/**
 * Returns a blank context that measures in CSS pixels.
 * @param {HTMLCanvasElement} canvas
 */
function clearCanvas(canvas) {
  const [width, height] = [canvas.clientWidth, canvas.clientHeight].map((size) => Math.round(size * devicePixelRatio));
  if (canvas.width !== width || canvas.height !== height) {
    Object.assign(canvas, { width, height });
  }
  const pen = /** @type {CanvasRenderingContext2D} */ (canvas.getContext("2d"));
  pen.reset();
  pen.scale(devicePixelRatio, devicePixelRatio);
  pen.font = `11px ${getComputedStyle(canvas).fontFamily}`;
  pen.textBaseline = "middle";
  return pen;
}
