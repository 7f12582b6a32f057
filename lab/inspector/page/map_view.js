// The map's pane: where it looks, its caption, and choosing a unit on it.
/* exported MapView, unitName */
"use strict";

const PICK_RADIUS = 14; // pixels
const BODY_HEIGHT = 24; // from the floor to a player's position
const FOLLOWING_ZOOM = 2;

/** @param {Unit} unit */
const unitName = ({ type, index }) => `${type.split("/").pop()} ${index}`;

class MapView {
  #canvas = byId("map-canvas", HTMLCanvasElement);
  /** @type {Floor | null} */
  #floor = null;
  /** @type {Unit[]} Those on show that have a machine. */
  #choices = [];

  /**
   * @param {Theme} theme
   * @param {() => void} changed
   * @param {(mind: number) => void} choose
   */
  constructor(theme, changed, choose) {
    this.theme = theme;
    this.camera = new Camera(byId("map"), changed, (event) => {
      const unit = this.#unitAt(event);
      if (unit) {
        choose(unit.index);
      }
    });
  }

  /** @param {PointerEvent} event */
  #unitAt(event) {
    const [x, y] = this.camera.pointAt(event);
    /** @param {Unit} unit */
    const distance = ({ position }) => Math.hypot(position[0] - x, position[1] + y) * this.camera.scale;
    return this.#choices.filter((unit) => distance(unit) < PICK_RADIUS).sort((a, b) => distance(a) - distance(b))[0];
  }

  /** @param {Scene} scene */
  show(scene) {
    const { world, minds, setting } = scene.moment;
    const { level } = setting;
    if (!level || !this.camera.width) {
      return;
    }
    const isStrategy = level.mode === "strategy";
    if (level !== this.#floor?.level) {
      this.#floor = new Floor(level);
      this.camera.fitting = true;
      this.camera.following = isStrategy;
    }
    this.#choices = world.units.filter(({ index }) => minds.has(index));
    this.#aim(this.#floor, isStrategy ? MapView.#armyBox(world) : MapView.#boxAt(world.self.position), isStrategy);
    const chosen = scene.unit && MapView.#boxAt(scene.unit.position);
    if (chosen && this.camera.following && !this.camera.shows(chosen)) {
      this.camera.centre(chosen);
    }

    const painter = new MapPainter(this.#canvas, this.camera, this.theme);
    painter.floor(this.#floor, isStrategy ? 0 : world.self.position[2] - BODY_HEIGHT);
    if (isStrategy) {
      painter.strategy(world, scene.unit);
    } else {
      painter.shooter(scene.moment, scene.recording.header.fieldOfView);
    }
    this.camera.showButtons();
    setText("map-name", [level.name, level.mode].filter(Boolean).join(" · "));
    MapView.#showTeam(world, isStrategy);
    setText("map-caption", (isStrategy ? MapView.#forces(world) : MapView.#vitals(world.self, level)).join(" · "));
  }

  /**
   * @param {World} world
   * @param {boolean} isStrategy
   */
  static #showTeam({ self, teamScores }, isStrategy) {
    const tone = isStrategy ? undefined : teamTone(self.team);
    byId("map-team").hidden = !tone;
    byId("map-team").dataset.tone = tone ?? "muted";
    setText("map-team", `on ${self.team} · ${showTeamScores(teamScores)}`);
  }

  /** @param {number[]} point */
  static #boxAt([x, y]) {
    return boxAround([[x, -y]]);
  }

  /**
   * Around the bot's own units, and most of what they see.
   * @param {World} world
   */
  static #armyBox(world) {
    const units = world.units.filter(({ side }) => side === "own");
    const sight = units.reduce((most, { sight }) => Math.max(most, sight), 1);
    const points = units.map(({ position: [x, y] }) => [x, -y]);
    return boxAround(points, sight * 0.75);
  }

  /**
   * @param {Floor} floor
   * @param {Box | null} subject
   * @param {boolean} hasSize whether the subject's size should set the scale
   */
  #aim(floor, subject, hasSize) {
    const { camera } = this;
    if (camera.fitting && floor.box) {
      camera.centre(floor.box, camera.scaleFor(floor.box));
    }
    if (camera.following && subject) {
      const close = hasSize ? camera.scaleFor(subject) : camera.scale * FOLLOWING_ZOOM;
      camera.centre(subject, camera.fitting ? close : camera.scale);
    }
  }

  /**
   * @param {World["self"]} self
   * @param {Level} level
   */
  static #vitals({ alive, health, armour, weapon, ammo, score, crouching, powerups, holdable }, level) {
    const rounds = (ammo[weapon] ?? 0) < 0 ? "∞" : (ammo[weapon] ?? 0);
    const arms = weapon ? [`${level.weapons[weapon] || `weapon ${weapon}`} ${rounds}`] : [];
    const extras = [
      ...powerups.map(({ name, left }) => `${name} ${Math.ceil(left)} s`),
      holdable,
      crouching ? "crouching" : "",
    ].filter(Boolean);
    return [...(alive ? [`health ${health}`, `armour ${armour}`, ...arms, ...extras] : ["dead"]), `score ${score}`];
  }

  /** @param {World} world */
  static #forces({ units, stocks }) {
    /** @param {string} wanted */
    const count = (wanted) => units.filter(({ side }) => side === wanted).length;
    const held = stocks.map(({ name, amount }) => `${name} ${Math.round(amount)}`);
    return [`${count("own")} own`, `${count("enemy")} enemy in sight`, ...held];
  }
}
