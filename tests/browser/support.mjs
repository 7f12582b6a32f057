// Runs the command and a headless browser for the tests. BOTWRIGHT names the command, and RECORDINGS
// an empty folder in which the browsers' processes share their games.
import assert from "node:assert/strict";
import { execFileSync, spawn } from "node:child_process";
import { createHash } from "node:crypto";
import { once } from "node:events";
import fs from "node:fs";
import os from "node:os";
import path from "node:path";
import { after } from "node:test";
import { setTimeout as sleep } from "node:timers/promises";
import { pathToFileURL } from "node:url";
import { gunzipSync, gzipSync } from "node:zlib";
import { launch } from "./launch.mjs";

const PATIENCE_MS = 30_000; // only there to end a hang
const command = process.env.BOTWRIGHT ?? "build/botwright";
const folder = fs.mkdtempSync(path.join(os.tmpdir(), "botwright-browser."));

const recordings = process.env.RECORDINGS ?? folder;

const browser = await launch();
const context = await browser.newContext({ viewport: { width: 1280, height: 720 } });
const idlePages = []; // A new one takes longer than most tests.
const blank = pathToFileURL(save("blank.html", "")).href; // For about:blank, Firefox would start a process.

after(async () => {
  await browser.close();
  fs.rmSync(folder, { recursive: true });
});

/** Writes a scratch file and returns its path. */
export function save(name, content) {
  fs.writeFileSync(path.join(folder, name), content);
  return path.join(folder, name);
}

/** Plays a game and returns the path of its recording. */
export function record(name, ...options) {
  const file = path.join(folder, `${name}.rec`);
  const inputs = options.map((word) => (word.startsWith(folder) ? fs.readFileSync(word, "utf8") : word));
  const shared = path.join(recordings, `${createHash("sha256").update(inputs.join("\0")).digest("hex")}.rec`);
  const run = [command, "run", ...options, "--quiet", "--record", shared];
  execFileSync("flock", [`${shared}.lock`, "sh", "-c", '[ -e "$0" ] || "$@"', shared, ...run], { stdio: "pipe" });
  fs.copyFileSync(shared, file);
  return file;
}

const parseLines = (gzipped) => gunzipSync(gzipped).toString().trimEnd().split("\n").map(JSON.parse);

/** Lines are objects, or strings that go in as they are. */
export const packLines = (lines) =>
  gzipSync(lines.map((line) => `${typeof line === "string" ? line : JSON.stringify(line)}\n`).join(""));

export const readLines = (recording) => parseLines(fs.readFileSync(recording));

/** Writes a recording as one HTML file, with its feed changed by `edit`, and returns its URL. */
export function writePage(recording, edit) {
  const file = `${recording}.html`;
  execFileSync(command, ["inspect", recording, "-o", file], { stdio: "pipe" });
  if (edit) {
    const change = (_, tag, data) => tag + edit(parseLines(Buffer.from(data, "base64"))).toString("base64");
    fs.writeFileSync(file, fs.readFileSync(file, "utf8").replace(/(<script id="data"[^>]*>)([^<]*)/, change));
  }
  return pathToFileURL(file).href;
}

/** Starts a command that serves the page, until `stop` or the end of the test. */
export async function serve(test, ...words) {
  const child = spawn(command, words, { stdio: ["ignore", "pipe", "pipe"] });
  const ended = once(child, "exit");
  const stop = () => (child.kill("SIGINT"), ended);
  test.after(stop);
  let said = "";
  for (const stream of [child.stdout, child.stderr]) {
    stream.on("data", (text) => (said += text));
  }
  const address = /http:\/\/127\.0\.0\.1:\d+\//;
  await eventually(() => assert.match(said, address));
  return { url: address.exec(said)[0], stop };
}

/** Tries `check` until it no longer throws. */
export async function eventually(check) {
  for (const deadline = Date.now() + PATIENCE_MS; ; await sleep(20)) {
    try {
      return await check();
    } catch (error) {
      if (Date.now() > deadline) {
        throw error;
      }
    }
  }
}

/** Runs in the page. A locator would do the same, but takes a large script into each page. */
const visibleTexts = (selector) =>
  Array.from(document.querySelectorAll(selector))
    .filter((element) => {
      const { width, height } = element.getBoundingClientRect();
      return width && height && element.checkVisibility();
    })
    .map((element) => element.textContent);

/** The page as a user has it. */
class Inspector {
  constructor(page) {
    this.page = page;
  }

  /** Presses keys, and lets the page draw after each. */
  async press(...keys) {
    for (const key of keys) {
      await this.page.keyboard.press(key);
      await this.page.evaluate(() => new Promise(requestAnimationFrame));
    }
  }

  async enter(key, text) {
    await this.press(key);
    await this.page.keyboard.type(text);
    await this.press("Enter");
  }

  goTo(seconds) {
    return this.enter("g", String(seconds));
  }

  /** Waits until what matches a selector reads as expected: a list of all its texts, or a pattern. */
  shows(selector, expected) {
    return eventually(async () => {
      const texts = await this.page.evaluate(visibleTexts, selector);
      return expected instanceof RegExp ? assert.match(texts.join("\n"), expected) : assert.deepEqual(texts, expected);
    });
  }

  async time() {
    return Number(await this.page.evaluate(() => document.getElementById("timeline").ariaValueNow));
  }

  isAt(seconds) {
    return eventually(async () => assert.equal(await this.time(), seconds));
  }

  /** Whether the graph's pane holds all of what matches a selector. */
  async graphHolds(selector) {
    const [inner, outer] = await Promise.all([selector, "#graph"].map((one) => this.page.locator(one).boundingBox()));
    const holds = (start, size) =>
      inner[start] >= outer[start] && inner[start] + inner[size] <= outer[start] + outer[size];
    return holds("x", "width") && holds("y", "height");
  }

  picture(canvas) {
    return this.page.evaluate((selector) => document.querySelector(selector).toDataURL(), canvas);
  }
}

/** Opens the page. The test fails if it throws, breaks its policy, or asks for anything elsewhere. */
export async function open(test, url) {
  const page = idlePages.pop() ?? (await context.newPage());
  const faults = [];
  const [home] = url.split("#");
  page.on("pageerror", (error) => faults.push(error.stack));
  page.on("dialog", (dialog) => faults.push(`a dialog: ${dialog.message()}`) && dialog.dismiss());
  page.on("console", (message) => /Content.Security.Policy/.test(message.text()) && faults.push(message.text()));
  page.on("request", (request) => {
    if (![home, blank, "data:"].some((start) => request.url().startsWith(start))) {
      faults.push(`a request for ${request.url()}`);
    }
  });
  test.after(async () => {
    await page.evaluate(() => localStorage.clear());
    await page.goto(blank);
    ["pageerror", "dialog", "console", "request"].forEach((event) => page.removeAllListeners(event));
    idlePages.push(page);
    assert.deepEqual(faults, []);
  });
  await page.bringToFront();
  await page.goto(url);
  const inspector = new Inspector(page);
  await inspector.shows("#status", /^(?!loading)/);
  return inspector;
}
