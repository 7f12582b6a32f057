// Runs the command and a headless Chromium for the tests. BOTWRIGHT names the command, and CHROMIUM
// a browser other than the one on PATH.
import assert from "node:assert/strict";
import { execFileSync, spawn } from "node:child_process";
import { once } from "node:events";
import fs from "node:fs";
import os from "node:os";
import path from "node:path";
import { after } from "node:test";
import { setTimeout as sleep } from "node:timers/promises";
import { pathToFileURL } from "node:url";
import { gunzipSync, gzipSync } from "node:zlib";
import { chromium } from "playwright-core";

const PATIENCE_MS = 30_000; // only there to end a hang
const command = process.env.BOTWRIGHT ?? "build/botwright";
const folder = fs.mkdtempSync(path.join(os.tmpdir(), "botwright-browser."));

function findChromium() {
  const places = process.env.PATH.split(path.delimiter).map((place) => path.join(place, "chromium"));
  return places.find(fs.existsSync) ?? assert.fail("no chromium on PATH; install it, or set CHROMIUM");
}

const browser = await chromium.launch({
  executablePath: process.env.CHROMIUM ?? findChromium(),
  args: ["--disable-gpu", "--disable-quic"],
});
const context = await browser.newContext({ viewport: { width: 1280, height: 720 }, colorScheme: "light" });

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
  execFileSync(command, ["run", ...options, "--quiet", "--record", file], { stdio: "pipe" });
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
      const texts = await this.page.locator(selector).filter({ visible: true }).allTextContents();
      return expected instanceof RegExp ? assert.match(texts.join("\n"), expected) : assert.deepEqual(texts, expected);
    });
  }

  async time() {
    return Number(await this.page.getAttribute("#timeline", "aria-valuenow"));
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
    return this.page.locator(canvas).evaluate((element) => element.toDataURL());
  }
}

/** Opens the page. The test fails if it throws, breaks its policy, or asks for anything elsewhere. */
export async function open(test, url) {
  const page = await context.newPage();
  const faults = [];
  page.on("pageerror", (error) => faults.push(error.stack));
  page.on("dialog", (dialog) => faults.push(`a dialog: ${dialog.message()}`) && dialog.dismiss());
  page.on("console", (message) => /Content Security Policy/.test(message.text()) && faults.push(message.text()));
  await page.route(
    ({ href }) => !href.startsWith(url),
    (route) => faults.push(`a request for ${route.request().url()}`) && route.abort(),
  );
  test.after(async () => {
    await page.close();
    assert.deepEqual(faults, []);
  });
  await page.goto(url);
  const inspector = new Inspector(page);
  await inspector.shows("#status", /^(?!loading)/);
  return inspector;
}
