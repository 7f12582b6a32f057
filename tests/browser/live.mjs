// A game that is being played.
import assert from "node:assert/strict";
import { test } from "node:test";
import { eventually, open, readLines, record, serve } from "./support.mjs";

const play = (t, ...options) => serve(t, "run", "follower", "--quiet", "--inspect", ...options);

// The arena repeats itself, so a recording tells when a live game will enter the state.
const entries = readLines(record("rehearsal", "follower", "--seconds", "60"))
  .filter(({ fired }) => fired?.some(({ to }) => to === 2))
  .map(({ t }) => t);

test("the page follows the newest tick until the user scrubs", async (t) => {
  const inspector = await open(t, (await play(t, "--speed", "10")).url);
  await inspector.shows("#status", ["live"]);
  await eventually(async () => assert.ok((await inspector.time()) > 2));
  await inspector.goTo(1);
  const extent = await inspector.page.textContent("#extent");
  await eventually(async () => assert.notEqual(await inspector.page.textContent("#extent"), extent));
  await inspector.isAt(1);
  await inspector.press("End");
  const newest = await inspector.time();
  await eventually(async () => assert.ok((await inspector.time()) > newest));
});

test("a paused game steps by one tick, resumes and pauses", async (t) => {
  const inspector = await open(t, (await play(t, "--paused")).url);
  await inspector.shows("#status", ["paused"]);
  await inspector.press("s");
  await inspector.isAt(0.05);
  await inspector.page.click("#step");
  await inspector.isAt(0.1);
  await inspector.press("p");
  await inspector.shows("#status", ["live"]);
  await eventually(async () => assert.ok((await inspector.time()) > 0.2));
  await inspector.page.click("#pause");
  await inspector.shows("#status", ["paused"]);
});

test("a break stops the game at each entry of its state, until it is removed", async (t) => {
  const inspector = await open(t, (await play(t, "--paused", "--speed", "50")).url);
  await inspector.shows("#graph .edge", /seeing a player/);
  await inspector.enter("/", "follow");
  await inspector.press("b");
  await inspector.shows("#breaks button", ["follow ×"]);
  for (const seconds of entries.slice(0, 2)) {
    await inspector.press("p");
    await inspector.isAt(seconds);
    await inspector.shows("#status", ["paused on entering follow"]);
    await inspector.shows("#why-states bdi", ["follow"]);
  }
  await inspector.page.click("#breaks button");
  await inspector.shows("#breaks button", []);
  await inspector.press("p");
  await eventually(async () => assert.ok((await inspector.time()) > entries[2]));
});

test("when the server goes away, the page says so and keeps what it has", async (t) => {
  const { url, stop } = await play(t, "--break", "follow", "--speed", "100");
  const inspector = await open(t, url);
  await inspector.isAt(entries[0]);
  await stop();
  await inspector.shows("#notices", /server has gone away/);
  await inspector.shows("#game-controls", []);
  await inspector.press("Home");
  await inspector.shows("#why-states bdi", ["collect"]);
});
