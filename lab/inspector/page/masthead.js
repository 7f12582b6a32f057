// The top of the page: what is being shown, what is amiss, and the controls of a live game.
/* exported Masthead */
"use strict";

const KEPT = "What it sent is still here, until you reload the page.";

class Masthead {
  #shownBreaks = "[]";

  /**
   * @param {Feed} feed
   * @param {Playhead} playhead
   */
  constructor(feed, playhead) {
    this.feed = feed;
    this.playhead = playhead;
    onClick("pause", () => this.togglePause());
    onClick("step", () => this.step());
  }

  togglePause() {
    this.#drive(() => ({ do: this.feed.status.paused ? "resume" : "pause" }));
  }

  step() {
    this.#drive(() => ({ do: "step" }));
  }

  /** @param {() => Control} choose */
  #drive(choose) {
    if (this.feed.status.canPause) {
      this.feed.control(choose);
      this.playhead.followNewest();
    }
  }

  /** @param {string} state */
  toggleBreak(state) {
    if (state && this.feed.status.canPause) {
      this.feed.control(() => ({ do: "break", state, on: !this.feed.status.breaks.includes(state) }));
    }
  }

  /**
   * @param {string} name
   * @param {number} value
   */
  setParameter(name, value) {
    this.feed.control(() => ({ do: "set", name, value }));
  }

  /** @returns {[string, Tone]} */
  #standing() {
    const { status, loaded, link, isStalled, recording } = this.feed;
    if (status.live && status.paused) {
      return [status.hit ? `paused on entering ${status.hit}` : "paused", "wait"];
    }
    if (status.live) {
      return isStalled ? ["waiting for a tick", "wait"] : ["live", "good"];
    }
    if (recording.result === "unfinished") {
      return [status.interrupted ? "stopped by the user" : "ended", "muted"];
    }
    if (recording.result) {
      return [`ended: ${recording.result}`, "muted"];
    }
    if (link !== "sound") {
      return [link === "silent" ? "not answering" : "disconnected", "bad"];
    }
    return loaded ? ["cut off", "wait"] : ["loading", "muted"];
  }

  /** @returns {GameStatus["notices"]} */
  #linkNotices() {
    const { link, recording } = this.feed;
    if (link === "replaced") {
      return [{ text: "Another run has this address now. Reload the page to see it.", isFault: true }];
    }
    if (link === "silent") {
      return [{ text: "The command does not answer. It may be suspended; the page keeps asking.", isFault: true }];
    }
    if (link === "lost" && recording.result) {
      return [{ text: `The command has ended. ${KEPT}`, isFault: false }];
    }
    const text = `The command cannot be reached, so later ticks may be missing; the page keeps trying. ${KEPT}`;
    return link === "lost" ? [{ text, isFault: true }] : [];
  }

  /** @param {string} chosen the name of the state chosen in the graph */
  show(chosen) {
    const { status, recording } = this.feed;
    const { bot, name, url, seed } = recording.header;
    setText("title", bot || "Botwright");
    setText(
      "subtitle",
      [name !== bot && name, url.replace(/:$/, ""), seed && `seed ${seed}`].filter(Boolean).join(" · "),
    );
    const title = `${bot && `${bot} · `}Botwright inspector`;
    if (document.title !== title) {
      document.title = title;
    }

    const [standing, tone] = this.#standing();
    setText("status", standing);
    byId("status").dataset.tone = tone;
    const notices = [...status.notices, ...this.#linkNotices()];
    /** @param {boolean} wanted */
    const texts = (wanted) => notices.filter(({ isFault }) => isFault === wanted).map(({ text }) => text);
    setText("notices", [...recording.flaws.values(), ...texts(true)].join("\n"));
    setText("news", texts(false).join("\n"));

    byId("game-controls").hidden = byId("break").hidden = !status.canPause;
    setText("pause", status.paused ? "Resume" : "Pause");
    setPressed(byId("break"), status.breaks.includes(chosen));
    this.#showBreaks(status.breaks);
  }

  /** @param {string[]} breaks */
  #showBreaks(breaks) {
    if (JSON.stringify(breaks) === this.#shownBreaks) {
      return;
    }
    this.#shownBreaks = JSON.stringify(breaks);
    const buttons = breaks.map((state) => {
      const button = html("button", "", `${state} ×`);
      button.title = button.ariaLabel = `Remove the break on ${state}`;
      button.addEventListener("click", () => this.toggleBreak(state));
      return button;
    });
    byId("breaks").replaceChildren(...buttons);
  }
}
