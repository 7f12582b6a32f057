// The top of the page: what is being shown, what is amiss, and the controls of a live game.
/* exported Masthead */
"use strict";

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

  /** @returns {[string, Tone]} */
  #standing() {
    const { status, loaded, lost, recording } = this.feed;
    if (status.live) {
      return status.paused ? [status.hit ? `paused on entering ${status.hit}` : "paused", "wait"] : ["live", "good"];
    }
    if (!loaded) {
      return ["loading", "muted"];
    }
    if (recording.result) {
      return [recording.result === "unfinished" ? "ended" : `ended: ${recording.result}`, "muted"];
    }
    return lost ? ["disconnected", "bad"] : ["cut off", "wait"];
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
    const flaws = [...recording.flaws.values()];
    setText("notices", flaws.join("\n"));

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
