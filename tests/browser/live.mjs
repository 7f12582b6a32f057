// A game that is being played.
import assert from "node:assert/strict";
import { test } from "node:test";
import { eventually, open, readLines, record, save, serve } from "./support.mjs";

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

test("a parameter is set from the page, and one out of range is refused", async (t) => {
  const inspector = await open(t, (await serve(t, "run", "guard", "--paused")).url);
  const field = inspector.page.getByLabel("badlyHurt");
  const set = async (text) => (await field.fill(text), field.press("Enter"));
  await set("101");
  await inspector.shows("#notices", /^badlyHurt was not set: .* 0 to 100/);
  await set("many");
  assert.equal(await field.getAttribute("aria-invalid"), "true");
  await set("55");
  await inspector.shows("#news", ["Set badlyHurt to 55, for the ticks after 0 s."]);
  await inspector.shows("#notices", []);
  assert.equal(await field.inputValue(), "40");
  await inspector.press("s");
  await inspector.shows("#why-candidates .finding", /health 100, needs < 55/);
  await inspector.shows("#why-notes li:not(.past)", ["badlyHurt was set to 55now"]);
  assert.equal(await field.inputValue(), "55");
});

test("a save is told of, keeps the states' ages, and takes effect at the next step", async (t) => {
  const machine = (other, low) => `return {initialState = "Walk", constants = {{name = "low", default = ${low}, min = 0, max = 99}},
    states = {{name = "Walk", transitions = {{to = "${other}", minimumTimeInState = "low"}}}, {name = "${other}"}}}`;
  const file = save("edited.fsm", machine("Rest", 50));
  const inspector = await open(t, (await play(t, "--paused", "--machine", file, "--break", "Rest")).url);
  await inspector.press("s", "s");
  await inspector.isAt(0.1);
  save("edited.fsm", "return {\n\n states = }");
  await inspector.shows("#notices", /^edited.fsm is broken, so the bot keeps its machine: .*3/);
  save("edited.fsm", machine("Sleep", 60));
  await inspector.press("s");
  await inspector.isAt(0.15);
  await inspector.shows("#why-candidates bdi", ["Walk → Sleep"]);
  await inspector.shows("#news", ["Reloaded edited.fsm, for the ticks after 0.1 s."]);
  await inspector.shows("#notices", ["The break on Rest is removed: the machine has no such state now."]);
  await inspector.shows("#breaks button", []);
  await inspector.shows("#why-states li", ["Walk 0.15 srunning"]);
  assert.equal(await inspector.page.getByLabel("low", { exact: true }).inputValue(), "60");
  await inspector.enter("/", "Walk");
  await inspector.press("Home", "n");
  await inspector.isAt(0);
});
