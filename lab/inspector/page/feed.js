// Where the lines come from: the page's own data, or the server that sent the page.
/* exported Feed */
"use strict";

/** @typedef {ReturnType<typeof readStatus>} GameStatus */
/**
 * @typedef {{do: "pause" | "resume" | "step"} | {do: "break", state: string, on: boolean}
 *   | {do: "set", name: string, value: number}} Control
 */

const LIVE_POLL_MS = 80;
const IDLE_POLL_MS = 500;
const SILENCE_MS = 2000; // after which the command, or its game, no longer counts as live
const PIECE_BYTES = 16384;
const GONE = 410;

/** @param {Fields} status */
function readStatus(status) {
  return {
    live: status.live === true && status.ended !== true,
    canPause: status.can_pause === true && status.ended !== true,
    paused: status.paused === true,
    breaks: asList(status.breaks).map(asText),
    hit: asText(status.hit),
    interrupted: status.interrupted === true,
    notices: asObjects(status.notices).map(({ text, is_fault }) => ({ text: asText(text), isFault: is_fault === true })),
  };
}

class Feed {
  status = readStatus({});
  /** Whether all that there is so far has been read. */
  loaded = false;
  /** @type {"sound" | "silent" | "lost" | "replaced"} How the command answers; if replaced, another does. */
  link = "sound";
  /** Whether a game that is not paused has sent nothing for a while. */
  isStalled = false;
  /** Names this command to the server, which refuses if it is another. */
  #run = "";
  #movedAt = performance.now();
  #next = 0;
  /** Counts the answers to controls, each of which outdates a status that is on its way. */
  #answers = 0;
  /** @type {Promise<void>} Controls go out one at a time, so that they keep their order. */
  #controlling = Promise.resolve();

  /**
   * @param {Recording} recording
   * @param {() => void} changed
   */
  constructor(recording, changed) {
    this.recording = recording;
    this.changed = changed;
  }

  /** @param {string} data "run=ID" if there is a server, and otherwise the gzipped feed in base64 */
  async read(data) {
    if (data.startsWith("run=")) {
      this.#run = data;
      return this.#poll();
    }
    try {
      await this.#unpack(data);
    } catch {
      this.recording.flaws.set("feed", "This file is damaged or cut off. What could be read is shown.");
    }
    this.loaded = true;
    this.changed();
  }

  /** @param {string} data */
  async #unpack(data) {
    const end = data.search(/[^\w+/=]|$/);
    const packed = atob(data.slice(0, end - (end % 4)));
    const bytes = new Uint8Array(packed.length);
    for (let n = 0; n < bytes.length; n++) {
      bytes[n] = packed.charCodeAt(n);
    }
    // In pieces, since a stream that fails throws away what has not been read yet.
    let given = 0;
    const pieces = new ReadableStream({
      pull: (sink) => (given < bytes.length ? sink.enqueue(bytes.subarray(given, (given += PIECE_BYTES))) : sink.close()),
    });
    const stream = pieces.pipeThrough(new DecompressionStream("gzip"));
    const reader = stream.pipeThrough(new TextDecoderStream()).getReader();
    let rest = "";
    for (let piece = await reader.read(); !piece.done; piece = await reader.read()) {
      const lines = piece.value.split("\n");
      lines[0] = rest + lines[0];
      rest = lines.pop() ?? "";
      this.#take(lines);
    }
    this.#take([rest]);
  }

  async #poll() {
    while (this.link !== "replaced") {
      const watch = setTimeout(() => this.#setLink(this.link === "sound" ? "silent" : this.link), SILENCE_MS);
      const more = await this.#fetchNews().catch(() => this.#setLink("lost"));
      clearTimeout(watch);
      if (!more && !this.loaded) {
        this.loaded = true;
        this.changed();
      }
      if (!more) {
        await new Promise((resume) => setTimeout(resume, this.status.live ? LIVE_POLL_MS : IDLE_POLL_MS));
      }
    }
  }

  /**
   * A status tells of the lines before it, so an end is shown only once they have all come.
   * @returns {Promise<boolean>} whether more lines are ready
   */
  async #fetchNews() {
    const [answers, first] = [this.#answers, this.#next];
    const status = asObject(await (await this.#ask("/status")).json());
    const more = await this.#fetchLines();
    if (answers === this.#answers && !(more && status.ended)) {
      this.#setStatus(status);
    }
    if (this.#next !== first || this.status.paused || this.link !== "sound") {
      this.#movedAt = performance.now();
    }
    this.#setLink("sound");
    const isStalled = this.status.live && performance.now() - this.#movedAt > SILENCE_MS;
    if (isStalled !== this.isStalled) {
      this.isStalled = isStalled;
      this.changed();
    }
    return more;
  }

  /** @param {Feed["link"]} link */
  #setLink(link) {
    if (link !== this.link && this.link !== "replaced") {
      this.link = link;
      this.status = link === "sound" ? this.status : { ...this.status, live: false, canPause: false, breaks: [] };
      this.changed();
    }
  }

  /** @returns {Promise<boolean>} whether more are ready */
  async #fetchLines() {
    const response = await this.#ask("/feed", `&from=${this.#next}`);
    const lines = (await response.text()).split("\n").filter(Boolean);
    const next = Number(response.headers.get("X-Next"));
    if (next > this.#next + lines.length && this.recording.times.length) {
      this.recording.expectGap();
      this.recording.flaws.set("gap", "The game outran this page, so some ticks are missing from the timeline.");
    }
    this.#next = next;
    this.#take(lines);
    return response.headers.get("X-More") === "1";
  }

  /** @param {string[]} lines */
  #take(lines) {
    lines.forEach((line) => this.recording.add(line));
    if (lines.length) {
      this.changed();
    }
  }

  /** @param {unknown} json */
  #setStatus(json) {
    const status = readStatus(asObject(json));
    if (JSON.stringify(status) !== JSON.stringify(this.status)) {
      this.status = status;
      this.changed();
    }
  }

  /** @param {() => Control} choose called once the controls before it have been answered */
  control(choose) {
    this.#controlling = this.#controlling.then(async () => {
      try {
        const headers = { "Content-Type": "application/json" };
        const response = await this.#ask("/control", "", { method: "POST", headers, body: JSON.stringify(choose()) });
        this.#setStatus(await response.json());
        this.#answers++;
        this.recording.flaws.delete("control");
      } catch (error) {
        this.recording.flaws.set("control", `The game did not take that: ${error instanceof Error && error.message}`);
      }
      this.changed();
    });
  }

  /**
   * @param {string} path
   * @param {string} [query]
   * @param {RequestInit} [request]
   */
  async #ask(path, query = "", request) {
    const response = await fetch(`${path}?${this.#run}${query}`, { cache: "no-store", ...request });
    if (response.status === GONE) {
      this.#setLink("replaced");
    }
    if (!response.ok) {
      const refusal = asObject(await response.json().catch(() => null));
      throw new Error(asText(refusal.error) || `status ${response.status}`);
    }
    return response;
  }
}
