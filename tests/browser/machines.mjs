// Machines and games of other shapes: parallel, large, long, and one for each unit.
import assert from "node:assert/strict";
import { test } from "node:test";
import { open, packLines, readLines, record, save, writePage } from "./support.mjs";

function playChart(name, states, seconds) {
  const chart = save(`${name}.scxml`, `<scxml xmlns="http://www.w3.org/2005/07/scxml" version="1.0">${states}</scxml>`);
  return writePage(record(name, "follower", "--machine", chart, "--opponents", "none", "--seconds", seconds));
}

const timed = (id, next) => `<state id="${id}">
  <onentry><send event="${id}" delay="1s"/></onentry><transition event="${id}" target="${next}"/></state>`;

test("each region of a parallel state has its active state and its lane", async (t) => {
  const legs = `<state id="legs">${timed("walk", "rest")}<state id="rest"/></state>`;
  const inspector = await open(
    t,
    playChart("parallel", `<parallel id="body">${legs}<state id="arms"/></parallel>`, "4"),
  );
  await inspector.shows("#why-states bdi", ["body", "legs", "walk", "arms"]);
  await inspector.press("]");
  await inspector.shows("#why-states bdi", ["body", "legs", "rest", "arms"]);
  await inspector.shows("#graph .cluster.active text", ["body", "legs"]);
  const { x, y, width } = await inspector.page.locator("#timeline").boundingBox();
  for (const [lane, words] of [/^body, from 0/, /^legs, from 0/, /^rest, from 1/, /^arms, from 0/].entries()) {
    await inspector.page.mouse.move(x + width / 2, y + 30 + 20 * lane);
    await inspector.shows("#pointed", words);
  }
});

test("in 200 states the view follows the active one, finds another, and fits all", async (t) => {
  const ring = Array.from({ length: 200 }, (_, n) => timed(`stop${n}`, `stop${(n + 1) % 200}`));
  const inspector = await open(t, playChart("ring", ring.join(""), "100"));
  await inspector.goTo(90.5);
  await inspector.shows("#graph .active", ["stop90"]);
  assert.ok(await inspector.graphHolds("#graph .active"));
  assert.ok((await inspector.page.locator("#graph .active text").boundingBox()).height > 10);
  await inspector.enter("/", "stop177");
  assert.ok(await inspector.graphHolds("#graph .chosen"));
  assert.ok(!(await inspector.graphHolds("#graph .active")));
  await inspector.press("0");
  assert.ok(await inspector.graphHolds("#graph .active"));
  await inspector.shows("#graph .chosen", ["stop177"]);
});

test("any moment of half an hour can be shown", async (t) => {
  const recording = record("long", "follower", "--seconds", "1800");
  const ticks = readLines(recording).filter(({ type }) => type === "tick");
  const inspector = await open(t, writePage(recording));
  for (const seconds of [1799.95, 3.3, 909.95, 909.9, 1234.5]) {
    const [[state]] = ticks.findLast((tick) => tick.t <= seconds && tick.states).states;
    const { self } = ticks.findLast((tick) => tick.t <= seconds && tick.self);
    await inspector.goTo(seconds);
    await inspector.isAt(seconds);
    await inspector.shows("#why-states bdi", [["collect", "follow"][state - 1]]);
    await inspector.shows("#map-caption", new RegExp(`armour ${self.armour ?? 0} `));
  }
});

test("choosing a unit shows its machine and its reasons", async (t) => {
  const [header, machine] = readLines(record("borrowed", "follower", "--seconds", "1"));
  const unit = (index, x, side) => ({
    id: [index, 1],
    type: "units/archer",
    kind: "mobile",
    side,
    position: [x, 50, 0],
    sight: 40,
  });
  const fired = [{ transition: 1, from: 1, to: 2, reason: "seeing a player" }];
  const lines = [
    header,
    { ...machine, of: "units" },
    { type: "level", name: "field", mode: "strategy", max: [100, 100, 0] },
    {
      type: "tick",
      t: 0,
      key: true,
      units: [
        unit(7, 30, "own"),
        unit(8, 50, "own"),
        unit(9, 70, "own"),
        unit(20, 60, "enemy"),
        unit(21, 200, "enemy"),
      ],
      units_in_sight: [7, 8, 9, 20],
      minds: { 7: { states: [[1, "running"]] }, 8: { states: [[1, "readying"]], requests: ["job dig: under way"] } },
    },
    { type: "tick", t: 1, minds: { 8: { states: [[2, "running"]], fired } } },
    { type: "tick", t: 2, minds: { 7: null } },
    { type: "end", t: 2, result: "won" },
  ];
  const inspector = await open(t, writePage(save("units.rec", packLines(lines))));
  await inspector.shows("#map-caption", ["3 own · 1 enemy in sight"]);
  await inspector.shows("#why-states .pill", ["running"]);
  await inspector.page.click("#map"); // in the middle of the army
  await inspector.shows("#why-states .pill", ["readying"]);
  await inspector.press("]");
  await inspector.shows("#graph .active", ["follow"]);
  await inspector.shows("#why-requests li", ["job dig: under way"]);
  await inspector.press("U");
  await inspector.shows("#graph .active", ["collect"]);
  await inspector.press("End");
  await inspector.shows("#why-states li", ["No state is active."]);
});

test("beyond its limit the page lets the oldest ticks go, up to a key tick", async (t) => {
  const inspector = await open(t, playChart("still", '<state id="only"/>', "1"));
  const kept = await inspector.page.evaluate(() => {
    /* global Recording */
    const recording = new Recording();
    const line = `{"type":"tick","t":0,"padding":"${"x".repeat(10e6)}"}`;
    for (let tick = 0; tick < 60; tick++) {
      recording.add(tick % 8 ? line : `{"type":"tick","t":0,"key":true,"self":{"health":${tick}}}`);
    }
    const { firstKept, flaws } = recording;
    return [firstKept, recording.momentAt(firstKept).world.self.health, [...flaws.keys()]];
  });
  assert.deepEqual(kept, [8, 8, ["size"]]);
});

test("the page keeps to its limits on rows and text", async (t) => {
  const regions = Array.from({ length: 300 }, (_, region) => `<state id="s${region}"/>`).join("");
  const inspector = await open(t, playChart("wide", `<parallel id="all">${regions}</parallel>`, "0.1"));
  await inspector.shows("#why-states li:last-child", /and 1 more/);
  assert.equal(await inspector.page.locator("#why-states li").count(), 300 + 1);
  const measures = await inspector.page.evaluate(() => {
    /* global asText */
    return [asText("x".repeat(2000)).length, asText("x".repeat(2001)).length];
  });
  assert.deepEqual(measures, [2000, 2000]);
});
