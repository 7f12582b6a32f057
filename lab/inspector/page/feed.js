// Where the lines come from: the page's own data, or the server that sent the page.
/* exported Feed */
"use strict";

/** @typedef {ReturnType<typeof readStatus>} GameStatus */
/** @typedef {{do: "pause" | "resume" | "step"} | {do: "break", state: string, on: boolean}} Control */

const LIVE_POLL_MS = 80;
const IDLE_POLL_MS = 500;

/** @param {Fields} status */
function readStatus(status) {
  return {
    live: status.live === true && status.ended !== true,
    canPause: status.can_pause === true && status.ended !== true,
    paused: status.paused === true,
    breaks: asList(status.breaks).map(asText),
    hit: asText(status.hit),
  };
}

class Feed {
  status = readStatus({});
  /** Whether all that there is so far has been read. */
  loaded = false;
  /** Whether the server has gone away. */
  lost = false;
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

  /** @param {string} data the gzipped feed in base64, or empty if there is a server */
  async read(data) {
    try {
      await (data ? this.#unpack(data) : this.#poll());
    } catch (error) {
      const cause = error instanceof Error ? error.message : String(error);
      this.lost = !data;
      this.status = readStatus({});
      this.recording.flaws.set(
        "feed",
        data
          ? `This file is damaged (${cause}). What could be read is shown.`
          : "The server has gone away. What it sent is still here, until you reload the page.",
      );
    }
    this.loaded = true;
    this.changed();
  }

  /** @param {string} data */
  async #unpack(data) {
    const packed = atob(data);
    const bytes = new Uint8Array(packed.length);
    for (let n = 0; n < bytes.length; n++) {
      bytes[n] = packed.charCodeAt(n);
    }
    const stream = new Blob([bytes]).stream().pipeThrough(new DecompressionStream("gzip"));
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
    for (;;) {
      await this.#fetchStatus();
      const more = await this.#fetchLines();
      if (!more && !this.loaded) {
        this.loaded = true;
        this.changed();
      }
      if (!more) {
        await new Promise((resume) => setTimeout(resume, this.status.live ? LIVE_POLL_MS : IDLE_POLL_MS));
      }
    }
  }

  async #fetchStatus() {
    const answers = this.#answers;
    const status = await (await Feed.#ask("/status")).json();
    if (answers === this.#answers) {
      this.#setStatus(status);
    }
  }

  /** @returns {Promise<boolean>} whether more are ready */
  async #fetchLines() {
    const response = await Feed.#ask(`/feed?from=${this.#next}`);
    const lines = (await response.text()).split("\n").filter(Boolean);
    const next = Number(response.headers.get("X-Next"));
    if (next > this.#next + lines.length && this.recording.times.length) {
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
        const response = await Feed.#ask("/control", { method: "POST", headers, body: JSON.stringify(choose()) });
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
   * @param {RequestInit} [request]
   */
  static async #ask(path, request) {
    const response = await fetch(path, { cache: "no-store", ...request });
    if (!response.ok) {
      const refusal = asObject(await response.json().catch(() => null));
      throw new Error(asText(refusal.error) || `status ${response.status}`);
    }
    return response;
  }
}
