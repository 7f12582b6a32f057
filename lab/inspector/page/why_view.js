// The "why" panel, and the choice of whose machine is shown.
/* exported WhyView */
"use strict";

const MOST_ROWS = 300; // in a section

class WhyView {
  #minds = byId("mind", HTMLSelectElement);
  #offered = "";
  /** @type {Map<string, {section: HTMLElement, list: HTMLElement, said: string}>} */
  #sections = new Map();

  /**
   * @param {Theme} theme
   * @param {(mind: number) => void} choose
   * @param {(name: string, value: number) => void} setParameter
   */
  constructor(theme, choose, setParameter) {
    this.setParameter = setParameter;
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
      const shown = this.#sections.get(id) ?? this.#addSection(id, title);
      const said = JSON.stringify(rows);
      if (said !== shown.said) {
        const rest = rows.length > MOST_ROWS ? [{ text: `and ${rows.length - MOST_ROWS} more`, past: true }] : [];
        shown.list.replaceChildren(...[...rows.slice(0, MOST_ROWS), ...rest].map((row) => this.#item(row)));
        shown.section.hidden = !rows.length;
        shown.said = said;
      }
    }
  }

  /**
   * @param {string} id
   * @param {string} title
   */
  #addSection(id, title) {
    const list = html("ul", "");
    const section = Object.assign(html("details", "", html("summary", "", title), list), {
      id: `why-${id}`,
      open: true,
    });
    byId("why").append(section);
    const shown = { section, list, said: "" };
    this.#sections.set(id, shown);
    return shown;
  }

  /**
   * But while it is being typed in, it has the value at the tick that is shown.
   * @param {string} name
   * @param {string} value
   */
  #field(name, value) {
    const field = Object.assign(document.createElement("input"), { value, ariaLabel: name, title: "Enter sets it" });
    field.addEventListener("focus", () => field.select());
    field.addEventListener("blur", () => Object.assign(field, { value, ariaInvalid: "false" }));
    field.addEventListener("keydown", ({ key }) => {
      const number = field.value.trim() ? Number(field.value) : NaN;
      const isSet = key === "Enter" && Number.isFinite(number);
      field.ariaInvalid = String(key === "Enter" && !isSet);
      if (isSet) {
        this.setParameter(name, number);
      }
      if (isSet || key === "Escape") {
        byId("why").focus({ preventScroll: true });
      }
    });
    return field;
  }

  /** @param {Row} row */
  #item({ text, aside, value = "", tone, detail, finding, swatch, depth = 0, past, isSettable }) {
    const name = html(
      "span",
      swatch ? "hanging" : "",
      html("bdi", "", text),
      aside ? html("span", "muted", aside) : "",
    );
    name.style.marginLeft = `${clamp(depth, 0, 10) * 12}px`;
    if (swatch) {
      const square = html("span", "swatch");
      square.style.background = swatch;
      name.prepend(square);
    }
    const right = isSettable ? this.#field(text, value) : html("span", tone ? "pill" : "value", value);
    right.dataset.tone = tone ?? "muted";
    const below = [detail ? html("span", "detail", detail) : "", finding ? html("span", "finding", finding) : ""];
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
