// The "why" panel, and the choice of whose machine is shown.
/* exported WhyView */
"use strict";

const MOST_ROWS = 300; // in a section

class WhyView {
  #minds = byId("mind", HTMLSelectElement);
  #offered = "";
  /** @type {Map<string, {section: HTMLElement, said: string}>} */
  #sections = new Map();

  /**
   * @param {Theme} theme
   * @param {(mind: number) => void} choose
   */
  constructor(theme, choose) {
    this.theme = theme;
    this.choose = choose;
    this.#minds.addEventListener("change", () => choose(Number(this.#minds.value)));
  }

  /** @param {number} direction */
  chooseNextMind(direction) {
    const { options, selectedIndex } = this.#minds;
    if (options.length) {
      this.#minds.selectedIndex = (selectedIndex + direction + options.length) % options.length;
      this.choose(Number(this.#minds.value));
    }
  }

  /** @param {Scene} scene */
  show(scene) {
    this.#offerMinds(scene);
    for (const [id, title, rows] of whySections(scene, this.theme)) {
      const shown = this.#sections.get(id) ?? { section: byId("why").appendChild(html("section", "")), said: "" };
      const said = JSON.stringify(rows);
      if (said !== shown.said) {
        const rest = rows.length > MOST_ROWS ? [{ text: `and ${rows.length - MOST_ROWS} more`, past: true }] : [];
        const items = [...rows.slice(0, MOST_ROWS), ...rest].map(WhyView.#item);
        Object.assign(shown.section, { id: `why-${id}`, hidden: !rows.length });
        shown.section.replaceChildren(html("h3", "", title), html("ul", "", ...items));
      }
      this.#sections.set(id, { section: shown.section, said });
    }
  }

  /** @param {Row} row */
  static #item({ text, aside, value = "", tone, details = [], swatch, depth = 0, past }) {
    const name = html("span", "", html("bdi", "", text), aside ? html("span", "muted", aside) : "");
    name.style.paddingLeft = `${clamp(depth, 0, 10) * 12}px`;
    if (swatch) {
      const square = html("span", "swatch");
      square.style.background = swatch;
      name.prepend(square);
    }
    const right = html("span", tone ? "pill" : "value", value);
    right.dataset.tone = tone ?? "muted";
    const below = details.filter(Boolean).map((detail) => html("span", "detail", detail));
    return html("li", past ? "past" : "", name, right, ...below);
  }

  /** @param {Scene} scene */
  #offerMinds({ moment, mindIndex }) {
    const names = new Map(moment.world.units.map((unit) => [unit.index, unitName(unit)]));
    names.set(OWN_MIND, "The commander");
    const indices = [...new Set([OWN_MIND, mindIndex, ...moment.minds.keys()])].sort((a, b) => a - b);
    const labels = indices.map((index) => names.get(index) ?? `unit ${index}, not on the map`);
    if (labels.join() !== this.#offered) {
      this.#offered = labels.join();
      this.#minds.replaceChildren(...indices.map((index, n) => new Option(labels[n], String(index))));
    }
    if (this.#minds.value !== String(mindIndex)) {
      this.#minds.value = String(mindIndex);
    }
    this.#minds.hidden = !moment.setting.units;
  }
}
