// The theme's colours, and canvases that are sharp on any screen.
/* exported Theme, phaseTone, clearCanvas */
"use strict";

const THEME_KEY = "botwright-theme";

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
    Theme.#withStorage((storage) => Theme.#choose(storage.getItem(THEME_KEY)));
  }

  /**
   * A browser may deny a page its storage. The theme then lasts until a reload.
   * @param {(storage: Storage) => void} use
   */
  static #withStorage(use) {
    try {
      use(localStorage);
    } catch (error) {
      console.warn("The theme cannot be kept.", error);
    }
  }

  /** @param {string | null} theme */
  static #choose(theme) {
    if (theme === "light" || theme === "dark") {
      document.documentElement.dataset.theme = theme;
    }
  }

  get isDark() {
    const chosen = document.documentElement.dataset.theme;
    return chosen ? chosen === "dark" : this.#system.matches;
  }

  toggle() {
    const theme = this.isDark ? "light" : "dark";
    Theme.#choose(theme);
    Theme.#withStorage((storage) => storage.setItem(THEME_KEY, theme));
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
