// All that the feed has brought. Ticks are kept as text: only those that matter to the timeline are
// parsed as they come, and a moment is rebuilt on demand from the key tick before it.
/* exported Recording, OWN_MIND, SOUND_SHOWN */
"use strict";

/**
 * What holds from tick `first` until the next machine or level.
 * @typedef {{first: number, bot: Machine | null, units: Machine | null, level: Level | null}} Setting
 * @typedef {object} Moment
 * @property {number} tick
 * @property {number} time
 * @property {Setting} setting
 * @property {World} world
 * @property {Map<number, Fields>} minds
 * @property {(Sound & {age: number})[]} sounds noticed lately, `age` seconds ago; the newest first
 */

/** Stands for the bot's own executor among those of its units. */
const OWN_MIND = -1;

const SOUND_SHOWN = 1; // seconds
const MOST_TICKS_HEARD = 200; // in that time
const MOST_CHARACTERS = 500e6;
const TICK_START = /^\{"type":"tick","t":([-+.\deE]+)(,"key":true)?/;
const TIMELINE_KEYS = /"(?:past|events|log|say|team_scores)":|"\d+":null/;
const PASSING_KEYS = { fired: undefined, unit_commands: undefined };

class Recording {
  header = readHeader({});
  /** @type {number[]} By tick. */
  times = [];
  /** The earliest tick whose line is still kept. */
  firstKept = 0;
  /** @type {Map<number, Track>} By mind. */
  tracks = new Map();
  /** @type {Note[]} */
  notes = [];
  /** @type {Map<number, {after: number, until: number}>} The lost spans, by the tick that follows each. */
  gaps = new Map();
  /** @type {string | null} Null until the last line has come. */
  result = null;
  /** @type {Map<string, string>} What is amiss, one sentence a subject. */
  flaws = new Map();

  /** @type {string[]} By tick. */
  #lines = [];
  #characters = 0;
  #captures = new Captures();
  /** @type {number[]} */
  #keyTicks = [];
  /** @type {Machine[]} */
  #machines = [];
  /** @type {Setting[]} */
  #settings = [{ first: 0, bot: null, units: null, level: null }];
  #rebuilt = Recording.#nothingBefore(0);
  #expectsGap = false;
  /** @type {Fields} The parameters that have been set in mid-game so far. */
  #changed = {};

  /**
   * How far rebuilding got. A damaged line stops it at `soundTick`, until the next key tick.
   * @param {number} key
   * @returns {{tick: number, soundTick: number, fields: Fields, minds: Map<number, Fields>}}
   */
  static #nothingBefore(key) {
    return { tick: key - 1, soundTick: key - 1, fields: {}, minds: new Map() };
  }

  /** The ticks before the next one were not fetched in time. */
  expectGap() {
    this.#expectsGap = true;
  }

  get lastTick() {
    return this.times.length - 1;
  }

  /** @param {string} line */
  add(line) {
    const start = TICK_START.exec(line);
    if (start && Number.isFinite(Number(start[1]))) {
      this.#addTick(line, asNumber(Number(start[1])), Boolean(start[2]));
    } else if (line) {
      this.#addOther(this.#parse(line));
    }
  }

  /** @param {string} line */
  #parse(line) {
    try {
      return asObject(JSON.parse(line));
    } catch {
      this.flaws.set("damage", `A damaged line was skipped, and any ticks up to the next key tick: ${line.slice(0, 60)}`);
      return {};
    }
  }

  /** @param {Fields} line */
  #addOther(line) {
    if (line.type === "header") {
      this.header = readHeader(line);
    } else if (line.type === "machine") {
      const machine = new Machine(line);
      this.#machines.push(machine);
      this.#changeSetting(line.of === "units" ? { units: machine } : { bot: machine });
    } else if (line.type === "level") {
      this.#changeSetting({ level: readLevel(line) });
    } else if (line.type === "layout" && this.#machines[asNumber(line.machine)]) {
      this.#machines[asNumber(line.machine)].layout = new Layout(line);
    } else if (line.type === "end") {
      this.result = asText(line.result) || "unfinished";
      if (asText(line.error)) {
        this.flaws.set("end", `The game ended by a failure: ${asText(line.error)}`);
      }
    } else if (line.type === "flaw") {
      this.flaws.set("source", asText(line.text));
    }
  }

  /** @param {Partial<Setting>} change */
  #changeSetting(change) {
    this.#settings.push({ ...this.settingAt(Infinity), ...change, first: this.times.length });
  }

  /**
   * @param {string} line
   * @param {number} time
   * @param {boolean} isKey
   */
  #addTick(line, time, isKey) {
    const tick = this.times.length;
    this.times.push(Math.max(time, this.times[tick - 1] ?? 0));
    this.#lines.push(line);
    this.#characters += line.length;
    if (isKey) {
      this.#keyTicks.push(tick);
    }
    if (isKey || TIMELINE_KEYS.test(line)) {
      this.#index(tick, this.#parse(line));
    }
    while (this.#characters > MOST_CHARACTERS) {
      this.#forgetOldest();
    }
  }

  /**
   * @param {number} tick
   * @param {Fields} line
   */
  #index(tick, line) {
    const setting = this.settingAt(tick);
    const minds = new Map(readMinds(line));
    const past = readPast(minds.get(OWN_MIND)?.past);
    const time = this.times[tick];
    if (tick > 0 && (this.#expectsGap || past.gap?.until === time)) {
      this.gaps.set(tick, { after: this.times[tick - 1], until: time });
    }
    this.#expectsGap = false;
    for (const [mind, track] of this.tracks) {
      if (minds.get(mind) === null || (line.key && !minds.has(mind)) || this.gaps.has(tick) || !line.type) {
        track.close(tick);
      }
    }
    for (const [mind, changes] of minds) {
      const machine = mind === OWN_MIND ? setting.bot : setting.units;
      if (machine && changes?.past) {
        const track = this.tracks.get(mind) ?? new Track();
        this.tracks.set(mind, track);
        track.add({ tick, machine, earliest: this.gaps.has(tick) ? time : (this.times[tick - 1] ?? time) }, changes);
      }
    }
    const settings = Object.entries(asObject(line.changed)).filter(([name, value]) => this.#changed[name] !== value);
    this.#changed = line.changed ? asObject(line.changed) : this.#changed;
    [...noteChanges(tick, past.reloadedAt === time, settings), ...readNotes(tick, line)].forEach((note) =>
      this.notes.push(note),
    );
    this.notes.push(...this.#captures.notesOf(tick, line, setting.level));
  }

  #forgetOldest() {
    const end = this.#keyTicks.find((key) => key > this.firstKept) ?? this.firstKept + 1;
    for (; this.firstKept < end; this.firstKept++) {
      this.#characters -= this.#lines[this.firstKept].length;
      this.#lines[this.firstKept] = "";
    }
    this.flaws.set("size", "The game is too long for a page to hold: of its start, only the timeline is kept.");
  }

  /**
   * The last tick at or before a time, or else the first.
   * @param {number} seconds
   */
  tickAt(seconds) {
    return Math.max(0, countWhile(this.times, (time) => time <= seconds + 1e-7) - 1);
  }

  /** @param {number} tick */
  settingAt(tick) {
    return this.#settings[countWhile(this.#settings, ({ first }) => first <= tick) - 1];
  }

  /**
   * @param {number} wanted
   * @returns {Moment} the last before it that can be read, if that tick cannot
   */
  momentAt(wanted) {
    const key = Math.max(this.#keyTicks[countWhile(this.#keyTicks, (key) => key <= wanted) - 1] ?? 0, this.firstKept);
    if (this.#rebuilt.tick < key || this.#rebuilt.tick > wanted) {
      this.#rebuilt = Recording.#nothingBefore(key);
    }
    while (this.#rebuilt.tick < Math.min(wanted, this.lastTick)) {
      this.#rebuildNext();
    }
    const { fields, minds, soundTick } = this.#rebuilt;
    const tick = Math.max(soundTick, key);
    const time = this.times[tick] ?? 0;
    return { tick, time, setting: this.settingAt(tick), world: readWorld(fields), minds, sounds: this.#soundsAt(tick) };
  }

  /** @param {number} tick */
  #soundsAt(tick) {
    const first = Math.max(this.tickAt(this.times[tick] - SOUND_SHOWN), tick - MOST_TICKS_HEARD);
    return this.#lines
      .slice(first, tick + 1)
      .flatMap((line, n) => {
        const age = this.times[tick] - this.times[first + n];
        const heard = age < SOUND_SHOWN && line.includes('"heard":') ? this.#parse(line).heard : [];
        return asObjects(heard).map((sound) => ({ ...readSound(sound), age }));
      })
      .reverse();
  }

  #rebuildNext() {
    const tick = this.#rebuilt.tick + 1;
    const line = this.#parse(this.#lines[tick]);
    if (!line.type || this.#rebuilt.soundTick < this.#rebuilt.tick) {
      this.#rebuilt.tick = tick;
      return;
    }
    const fields = { ...this.#rebuilt.fields, ...PASSING_KEYS, ...line };
    /** @type {Map<number, Fields>} */
    const minds = new Map();
    this.#rebuilt.minds.forEach((mind, index) => minds.set(index, mind.fired ? { ...mind, ...PASSING_KEYS } : mind));
    for (const [index, changes] of readMinds(line)) {
      if (changes) {
        minds.set(index, { ...minds.get(index), ...changes });
      } else {
        minds.delete(index);
      }
    }
    this.#rebuilt = { tick, soundTick: tick, fields, minds };
  }
}
