// Paints one moment from above. The game's y points up and the picture's down.
/* exported MapPainter, Floor */
"use strict";

const STOREY = 64; // floors within this height of each other are painted alike
const CONE_LENGTH = 900;
const NAMING_SCALE = 0.45; // from which there is room for the items' names
const FLIGHT_SHOWN = 0.25; // seconds ahead of a projectile
const LABEL_CROWD = 20; // pixels within which labels go one below another
const TURN = 2 * Math.PI;

/** @type {Map<string, Tone>} */
const MAP_TONES = new Map([
  ["health", "good"],
  ["armour", "wait"],
  ["weapon", "fired"],
  ["powerup", "accent"],
  ["own", "accent"],
  ["ally", "good"],
  ["enemy", "bad"],
  ["red", "bad"],
  ["blue", "accent"],
]);

/** A level's outline, ready to paint. */
class Floor {
  /** @type {Map<number, Path2D>} By height, in storeys. */
  storeys = new Map();

  /** @param {Level} level */
  constructor(level) {
    this.level = level;
    const boxes = level.outline.length ? level.outline : [[level.min[0], level.min[1], level.max[0], level.max[1], 0]];
    for (const [x0, y0, x1, y1, z] of boxes) {
      const storey = Math.round(z / STOREY);
      const path = this.storeys.get(storey) ?? new Path2D();
      path.rect(x0, -y1, x1 - x0, y1 - y0);
      this.storeys.set(storey, path);
    }
    this.box = boxAround(
      boxes.flatMap(([x0, y0, x1, y1]) => [
        [x0, -y0],
        [x1, -y1],
      ]),
    );
  }
}

class MapPainter {
  /**
   * @param {HTMLCanvasElement} canvas
   * @param {Camera} camera
   * @param {Theme} theme
   */
  constructor(canvas, camera, theme) {
    this.pen = clearCanvas(canvas);
    this.matrix = camera.matrix;
    this.scale = camera.scale;
    this.theme = theme;
  }

  /**
   * @param {number[]} point in the game
   * @returns {[number, number]} in pixels
   */
  #at([x, y]) {
    return [this.matrix.e + x * this.scale, this.matrix.f - y * this.scale];
  }

  /**
   * @param {Parameters<Theme["colour"]>[0]} colour
   * @param {number} [opacity]
   */
  #begin(colour, opacity = 1) {
    this.pen.fillStyle = this.pen.strokeStyle = this.theme.colour(colour);
    this.pen.globalAlpha = opacity;
    this.pen.lineWidth = 1.5;
    this.pen.setLineDash([]);
    this.pen.beginPath();
    return this.pen;
  }

  #fillOnFloor() {
    this.pen.globalCompositeOperation = "source-atop";
    this.pen.fill();
    this.pen.globalCompositeOperation = "source-over";
  }

  /**
   * @param {number[][]} points
   * @param {Tone} tone
   * @param {{dashes?: number[], opacity?: number}} [style]
   */
  #line(points, tone, { dashes = [], opacity = 1 } = {}) {
    const pen = this.#begin(tone, opacity);
    pen.setLineDash(dashes);
    points.forEach((point) => pen.lineTo(...this.#at(point)));
    pen.stroke();
  }

  /**
   * @param {number[]} point
   * @param {number} radius in pixels
   * @param {Tone | "ink"} tone
   * @param {{filled?: boolean, square?: boolean, opacity?: number, dashes?: number[]}} [style]
   */
  #mark(point, radius, tone, { filled = false, square = false, opacity = 1, dashes = [] } = {}) {
    const pen = this.#begin(tone, opacity);
    pen.setLineDash(dashes);
    const [x, y] = this.#at(point);
    if (square) {
      pen.roundRect(x - radius, y - radius, 2 * radius, 2 * radius, 1);
    } else {
      pen.arc(x, y, radius, 0, TURN);
    }
    if (filled) {
      pen.fill();
    }
    pen.stroke();
  }

  /**
   * @param {number[]} point
   * @param {string} text
   * @param {Tone | "ink"} tone
   * @param {number} [rise] in pixels
   */
  #label(point, text, tone, rise = 15) {
    const pen = this.#begin(tone);
    const [x, y] = this.#at(point);
    const half = pen.measureText(text).width / 2 + 4;
    const width = pen.canvas.clientWidth;
    const middle = x > 0 && x < width ? clamp(x, half, width - half) : x;
    Object.assign(pen, {
      strokeStyle: this.theme.colour("pane"),
      lineWidth: 3,
      lineJoin: "round",
      textAlign: "center",
    });
    pen.strokeText(text, middle, y - rise);
    pen.fillText(text, middle, y - rise);
  }

  /**
   * Storeys far from `height` are fainter.
   * @param {Floor} floor
   * @param {number} height
   */
  floor(floor, height) {
    this.pen.save();
    this.pen.transform(this.scale, 0, 0, this.scale, this.matrix.e, this.matrix.f);
    for (const [storey, path] of floor.storeys) {
      this.#begin("floor", Math.abs(storey * STOREY - height) <= STOREY ? 1 : 0.45).fill(path);
    }
    this.pen.restore();
  }

  /**
   * @param {Moment} moment
   * @param {number} fieldOfView in degrees
   */
  shooter(moment, fieldOfView) {
    const { world, time } = moment;
    const { self, orders } = world;
    if (self.alive) {
      this.#cone(self, fieldOfView);
    }
    for (const { position, name, kind, visible, gone, timer } of world.items) {
      const style = { square: true, filled: visible, opacity: gone ? 0.25 : 1 };
      this.#mark(position, 3, MAP_TONES.get(kind) ?? "muted", style);
      if (this.scale > NAMING_SCALE) {
        this.#label(position, name, "muted");
      }
      if (timer) {
        const left = `${timer.isExact ? "" : "~"}${Math.ceil(timer.backAt - time)}`;
        this.#label(position, left, timer.isExact ? "ink" : "muted", -11);
      }
    }
    this.#hearing(moment);
    for (const { base, team, state } of world.flags) {
      this.#mark(base, 6, MAP_TONES.get(team) ?? "muted", { square: true, filled: state === "home" });
      this.#label(base, state === "home" ? "flag" : `flag ${state}`, MAP_TONES.get(team) ?? "muted");
    }
    this.#line([self.position, ...world.path], "accent");
    if (orders.goal) {
      this.#line([world.path.at(-1) ?? self.position, orders.goal], "accent", { dashes: [2, 4] });
      this.#mark(orders.goal, 8, ["failed", "stuck"].includes(orders.nav) ? "bad" : "accent");
    }
    if (orders.direction) {
      const { direction } = orders;
      this.#line([self.position, self.position.map((at, axis) => at + 64 * direction[axis])], "accent");
    }
    if (orders.focus) {
      this.#line([self.position, orders.focus], orders.firing ? "bad" : "muted", { dashes: [4, 4], opacity: 0.8 });
    }
    for (const { position, name, team, visible, seenAt, crouching, powerups } of world.players) {
      this.#mark(position, crouching ? 3 : 5, MapPainter.#playerTone(team, self), { filled: visible });
      if (powerups.length) {
        this.#mark(position, 8, "fired");
      }
      const words = [name, ...powerups, crouching && "crouching", !visible && `${(time - seenAt).toFixed(1)} s ago`];
      this.#label(position, words.filter(Boolean).join(", "), visible ? "ink" : "muted");
    }
    for (const { position, velocity } of world.projectiles) {
      this.#line([position, position.map((at, axis) => at + FLIGHT_SHOWN * velocity[axis])], "wait");
      this.#mark(position, 2, "wait", { filled: true });
    }
    if (self.powerups.length) {
      this.#mark(self.position, 12, "fired");
    }
    this.#body(self);
  }

  /** @type {(team: string, self: World["self"]) => Tone} */
  static #playerTone = (team, self) => (team === self.team && MAP_TONES.has(team) ? "good" : "bad");

  /**
   * Each ring holds the place that its sound came from.
   * @param {Moment} moment
   */
  #hearing({ world, time, sounds }) {
    for (const { position, uncertainty, age } of sounds) {
      if (position) {
        this.#mark(position, Math.max(0, uncertainty) * this.scale, "wait", { opacity: 0.5 * (1 - age / SOUND_SHOWN) });
      }
    }
    /** @type {Map<string, number>} Players who are near each other sound as if in one place. */
    const labelsAt = new Map();
    for (const { index, name, team, position, uncertainty, heardAt } of world.heardPlayers) {
      if (!world.players.some((seen) => seen.index === index && (seen.visible || seen.seenAt > heardAt))) {
        const tone = MapPainter.#playerTone(team, world.self);
        this.#mark(position, Math.max(0, uncertainty) * this.scale, tone, { dashes: [3, 4] });
        const place = position.map((at) => Math.round((at * this.scale) / LABEL_CROWD)).join();
        const row = labelsAt.get(place) ?? 0;
        labelsAt.set(place, row + 1);
        this.#label(position, `${name}, heard ${(time - heardAt).toFixed(1)} s ago`, tone, -13 * row);
      }
    }
  }

  /**
   * @param {World["self"]} self
   * @param {number} fieldOfView
   */
  #cone({ position, yaw }, fieldOfView) {
    const pen = this.#begin("accent", 0.45);
    const [x, y] = this.#at(position);
    const length = CONE_LENGTH * this.scale;
    const fade = pen.createRadialGradient(x, y, 0, x, y, length);
    fade.addColorStop(0, this.theme.colour("accent"));
    fade.addColorStop(1, this.theme.colour("accent").replace(")", ", 0)"));
    pen.fillStyle = fade;
    pen.moveTo(x, y);
    pen.arc(x, y, length, ((-yaw - fieldOfView / 2) / 360) * TURN, ((-yaw + fieldOfView / 2) / 360) * TURN);
    this.#fillOnFloor();
  }

  /** @param {World["self"]} self */
  #body({ position, yaw, alive, crouching }) {
    const pen = this.#begin(alive ? "accent" : "muted");
    pen.save();
    pen.translate(...this.#at(position));
    pen.rotate((-yaw / 360) * TURN);
    pen.scale(crouching ? 0.7 : 1, crouching ? 0.7 : 1);
    const arrow = new Path2D("M10 0L-7 7L-3 0L-7 -7Z");
    Object.assign(pen, { strokeStyle: this.theme.colour("pane"), lineWidth: 3, lineJoin: "round" });
    pen.stroke(arrow);
    pen.fill(arrow);
    pen.restore();
  }

  /**
   * @param {World} world
   * @param {Unit | undefined} chosen
   */
  strategy({ units }, chosen) {
    const friends = units.filter(({ side }) => side === "own" || side === "ally");
    const pen = this.#begin("accent", 0.1);
    for (const { position, sight } of friends) {
      pen.moveTo(...this.#at(position));
      pen.arc(...this.#at(position), Math.max(0, sight) * this.scale, 0, TURN);
    }
    this.#fillOnFloor();

    const byIndex = new Map(units.map((unit) => [unit.index, unit]));
    for (const unit of friends) {
      const target = byIndex.get(unit.target);
      if (target) {
        const tone = unit.activity === "fighting" ? "bad" : "muted";
        this.#line([unit.position, target.position], tone, { opacity: unit === chosen ? 1 : 0.25 });
      }
    }
    const size = clamp(this.scale * 1.1, 1.5, 6);
    units.forEach((unit) => this.#unit(unit, size));
    if (chosen) {
      this.#mark(chosen.position, Math.max(0, chosen.range) * this.scale, "accent", { opacity: 0.4 });
      this.#mark(chosen.position, size + 4, "ink");
      this.#label(chosen.position, unitName(chosen), "ink");
    }
  }

  /**
   * @param {Unit} unit
   * @param {number} size
   */
  #unit({ position, side, kind, health, maxHealth }, size) {
    const isBuilt = kind === "building" || kind === "site";
    const isScenery = side === "neutral" && kind !== "mobile";
    const radius = isBuilt ? size * 2 : isScenery ? size * 0.6 : size;
    const style = { filled: kind !== "site", square: isBuilt, opacity: isScenery ? 0.45 : 1 };
    this.#mark(position, radius, MAP_TONES.get(side) ?? "muted", style);
    if (health < maxHealth && size > 2) {
      const [x, y] = this.#at(position);
      this.#begin("line").fillRect(x - 6, y + radius + 3, 12, 2);
      this.#begin("good").fillRect(x - 6, y + radius + 3, 12 * clamp(health / maxHealth, 0, 1), 2);
    }
  }
}
