// Paints one moment from above. The game's y points up and the picture's down.
/* exported MapPainter, Floor */
"use strict";

const STOREY = 64; // floors within this height of each other are painted alike
const CONE_LENGTH = 900;
const NAMING_SCALE = 0.45; // from which there is room for the items' names
const FLIGHT_SHOWN = 0.25; // seconds ahead of a projectile
const LABEL_HEIGHT = 13;
const LABEL_GAP = 9; // pixels from the middle of a mark to its label
const FURTHEST_ROW = 4; // of the places above and below a mark that a label may move out to
const PENNANT = "M0 0V-17L13 -12.5L0 -8";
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

/**
 * @typedef {object} MapLabel
 * @property {[number, number]} at in pixels
 * @property {string} text
 * @property {Tone | "ink"} tone
 * @property {"flag" | "player" | "memory" | "timer" | "item"} of
 */

/** Where there is no room for all labels, the earlier of these get it. */
const LABEL_ORDER = ["flag", "player", "memory", "timer", "item"];

class MapPainter {
  /** @type {MapLabel[]} They are painted last, when it is known what they must keep clear of. */
  #labels = [];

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
    this.space = new LabelSpace(camera);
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
   * @param {Tone | "ink"} tone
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
   * Keeps labels off a mark.
   * @param {number[]} point
   * @param {number} radius in pixels
   */
  #keepClear(point, radius) {
    const [x, y] = this.#at(point);
    this.space.take({ x: x - radius, y: y - radius, width: 2 * radius, height: 2 * radius });
  }

  /**
   * @param {number[]} point
   * @param {string} text
   * @param {Tone | "ink"} tone
   * @param {MapLabel["of"]} of
   */
  #label(point, text, tone, of) {
    const at = this.#at(point);
    if (overlap({ x: at[0], y: at[1], width: 0, height: 0 }, this.space.pane)) {
      this.#labels.push({ at, text, tone, of });
    }
  }

  /**
   * Where a label may go, the best place first. An item's stays next to it, or it would seem to be another's.
   * @param {MapLabel} label
   * @returns {(Box & {isAway: boolean})[]}
   */
  #placesFor({ at: [x, y], text, of }) {
    const size = { width: this.pen.measureText(text).width + 4, height: LABEL_HEIGHT };
    const left = clamp(x - size.width / 2, 0, this.space.pane.width - size.width);
    /** @param {number} row */
    const aboveAndBelow = (row) =>
      [y - LABEL_GAP - (row + 1) * LABEL_HEIGHT, y + LABEL_GAP + row * LABEL_HEIGHT].map((top) => ({
        x: left,
        y: top,
        ...size,
        isAway: row > 0,
      }));
    if (of === "timer" || of === "item") {
      return [{ x: left, y: of === "timer" ? y + 5 : y - 5 - LABEL_HEIGHT, ...size, isAway: false }];
    }
    const beside = [x + LABEL_GAP, x - LABEL_GAP - size.width].map((side) => ({
      x: side,
      y: y - LABEL_HEIGHT / 2,
      ...size,
      isAway: false,
    }));
    const away = Array.from({ length: FURTHEST_ROW }, (_, row) => aboveAndBelow(row + 1.1 + row / 10));
    return [...aboveAndBelow(0), ...beside, ...away.flat()];
  }

  /** A label that had to move away gets a line to its mark, and one that finds no room is left out. */
  #paintLabels() {
    this.#labels.sort((a, b) => LABEL_ORDER.indexOf(a.of) - LABEL_ORDER.indexOf(b.of));
    const placed = this.#labels.flatMap((label) => {
      const box = this.#placesFor(label).find((place) => this.space.isFree(place));
      if (box) {
        this.space.take(box);
      }
      return box ? [{ ...label, box }] : [];
    });
    for (const { at, tone, box } of placed.filter(({ box }) => box.isAway)) {
      const pen = this.#begin(tone, 0.6);
      pen.lineWidth = 1;
      pen.moveTo(...at);
      pen.lineTo(box.x + box.width / 2, box.y > at[1] ? box.y : box.y + box.height);
      pen.stroke();
    }
    for (const { text, tone, box } of placed) {
      const pen = this.#begin(tone);
      Object.assign(pen, { strokeStyle: this.theme.colour("pane"), lineWidth: 3, lineJoin: "round" });
      pen.strokeText(text, box.x + 2, box.y + box.height / 2);
      pen.fillText(text, box.x + 2, box.y + box.height / 2);
    }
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
    const { self } = world;
    if (self.alive) {
      this.#cone(self, fieldOfView);
    }
    for (const { position, name, kind, visible, gone, timer } of world.items) {
      const style = { square: true, filled: visible, opacity: gone ? 0.25 : 1 };
      this.#mark(position, 3, MAP_TONES.get(kind) ?? "muted", style);
      this.#keepClear(position, 4);
      if (this.scale > NAMING_SCALE) {
        this.#label(position, name, "muted", "item");
      }
      if (timer) {
        const left = `${timer.isExact ? "" : "~"}${Math.ceil(timer.backAt - time)}`;
        this.#label(position, left, timer.isExact ? "ink" : "muted", "timer");
      }
    }
    const heard = world.heardPlayers.filter(
      ({ index, heardAt }) =>
        !world.players.some((seen) => seen.index === index && (seen.visible || seen.seenAt > heardAt)),
    );
    this.#hearing(moment, heard);
    this.#intentions(world);
    for (const { index, position, name, team, visible, seenAt, crouching, powerups } of world.players) {
      this.#mark(position, crouching ? 3 : 5, teamTone(team) ?? "bad", { filled: visible });
      this.#keepClear(position, 6);
      if (powerups.length) {
        this.#mark(position, 8, "fired");
      }
      const words = [name, ...powerups, crouching && "crouching", !visible && `${Math.ceil(time - seenAt)} s ago`];
      if (!heard.some((player) => player.index === index)) {
        const text = words.filter(Boolean).join(", ");
        this.#label(position, text, visible ? "ink" : "muted", visible ? "player" : "memory");
      }
    }
    for (const { position, velocity } of world.projectiles) {
      this.#line([position, position.map((at, axis) => at + FLIGHT_SHOWN * velocity[axis])], "wait");
      this.#mark(position, 2, "wait", { filled: true });
    }
    if (self.powerups.length) {
      this.#mark(self.position, 12, "fired");
    }
    world.flags.forEach((flag) => this.#flag(flag));
    this.#body(self);
    this.#keepClear(self.position, 8);
    this.#paintLabels();
  }

  /**
   * Its path, its goal and its aim. Among teams, blue is a team's colour.
   * @param {World} world
   */
  #intentions({ self, orders, path }) {
    const tone = teamTone(self.team) ? "ink" : "accent";
    this.#line([self.position, ...path], tone);
    if (orders.goal) {
      this.#line([path.at(-1) ?? self.position, orders.goal], tone, { dashes: [2, 4] });
      this.#mark(orders.goal, 8, ["failed", "stuck"].includes(orders.nav) ? "bad" : tone);
    }
    if (orders.direction) {
      const { direction } = orders;
      this.#line([self.position, self.position.map((at, axis) => at + 64 * direction[axis])], tone);
    }
    if (orders.focus) {
      this.#line([self.position, orders.focus], orders.firing ? "bad" : "muted", { dashes: [4, 4], opacity: 0.8 });
    }
  }

  /**
   * Its base, and a pennant where the bot knows or last saw it to be.
   * @param {Flag} flag
   */
  #flag({ team, state, base, position, visible }) {
    const tone = teamTone(team) ?? "muted";
    const isHome = state === "home";
    const place = isHome ? base : position;
    this.#mark(base, 6, tone, { square: true, dashes: isHome ? [] : [2, 2] });
    this.#keepClear(base, 7);
    if (place) {
      const [x, y] = this.#at(place);
      const pennant = new Path2D(PENNANT);
      const pen = this.#begin(tone);
      pen.save();
      pen.translate(x, y);
      pen.fillStyle = this.theme.colour(isHome || visible ? tone : "pane");
      pen.fill(pennant);
      pen.stroke(pennant);
      pen.restore();
      this.space.take({ x: x - 1, y: y - 18, width: 15, height: 12 });
    }
    if (!isHome) {
      const whereabouts = place ? (visible ? "" : ", last seen") : ", place unknown";
      this.#label(place ?? base, `${team} flag ${state}${whereabouts}`, tone, "flag");
    }
  }

  /**
   * Each ring holds the place that its sound came from.
   * @param {Moment} moment
   * @param {World["heardPlayers"]} heard those heard since they were last seen, who are named here alone
   */
  #hearing({ time, sounds }, heard) {
    for (const { position, uncertainty, age } of sounds) {
      if (position) {
        this.#mark(position, Math.max(0, uncertainty) * this.scale, "wait", { opacity: 0.3 * (1 - age / SOUND_SHOWN) });
      }
    }
    for (const { name, team, position, uncertainty, heardAt } of heard) {
      const tone = teamTone(team) ?? "bad";
      const age = Math.floor(time - heardAt);
      this.#mark(position, Math.max(0, uncertainty) * this.scale, tone, { dashes: [3, 4] });
      this.#label(position, `${name}, heard${age ? ` ${age} s ago` : ""}`, tone, "memory");
    }
  }

  /**
   * @param {World["self"]} self
   * @param {number} fieldOfView
   */
  #cone({ position, yaw, team }, fieldOfView) {
    const tone = teamTone(team) ?? "accent";
    const pen = this.#begin(tone, 0.4);
    const [x, y] = this.#at(position);
    const length = CONE_LENGTH * this.scale;
    const fade = pen.createRadialGradient(x, y, 0, x, y, length);
    fade.addColorStop(0, this.theme.colour(tone));
    fade.addColorStop(1, this.theme.colour(tone).replace(")", ", 0)"));
    pen.fillStyle = fade;
    pen.moveTo(x, y);
    pen.arc(x, y, length, ((-yaw - fieldOfView / 2) / 360) * TURN, ((-yaw + fieldOfView / 2) / 360) * TURN);
    this.#fillOnFloor();
  }

  /** @param {World["self"]} self */
  #body({ position, yaw, alive, crouching, team }) {
    const pen = this.#begin(alive ? (teamTone(team) ?? "accent") : "muted");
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
      this.#label(chosen.position, unitName(chosen), "ink", "player");
    }
    this.#paintLabels();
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
