// How things are drawn, and what a link and a reload keep.
import assert from "node:assert/strict";
import { test } from "node:test";
import { eventually, open, packLines, readLines, record, save, writePage } from "./support.mjs";

const flagGame = ["--server", "arena:forts", "--mode", "ctf", "--team", "red", "--opponents", "fight:blue"];
const flagRecording = record("flags", "ctf", ...flagGame, "--seconds", "90");
const flagPage = writePage(flagRecording);
const lines = readLines(flagRecording);
const ticks = lines.filter(({ type }) => type === "tick");
const opening = lines.slice(0, lines.indexOf(ticks[0]));

/** A page whose ticks, a second apart, differ from the game's first in these fields alone. */
const pageWith = (name, changes, before = opening) =>
  writePage(save(`${name}.rec`, packLines([...before, ...changes.map((fields, t) => ({ ...ticks[0], ...fields, t }))])));

const overlap = (a, b) => a.left < b.right && b.left < a.right && a.top < b.bottom && b.top < a.bottom;

function assertApart(boxes) {
  boxes.forEach((a, n) => boxes.slice(n + 1).forEach((b) => assert.ok(!overlap(a, b), `"${a.text}" on "${b.text}"`)));
}

/** Each text of the graph, with its size in pixels and a box that leaves out the font's leading. */
const graphTexts = ({ page }) =>
  page.evaluate(() =>
    Array.from(document.querySelectorAll("#graph text"), (text) => {
      const { left, right, top, bottom } = text.getBoundingClientRect();
      const size = parseFloat(getComputedStyle(text).fontSize) * text.getScreenCTM().a;
      const [middle, reach] = [(top + bottom) / 2, 0.4 * size];
      const box = { left: left + 2, right: right - 2, top: middle - reach, bottom: middle + reach };
      return { text: text.textContent, size, ...box };
    }),
  );

async function assertLegible(inspector) {
  const texts = await graphTexts(inspector);
  assert.ok(texts.length > 5);
  assert.deepEqual(
    texts.filter(({ size }) => size < 11),
    [],
  );
  assertApart(texts);
}

for (const bot of ["hunter", "guard", "duelist"]) {
  test(`all of the ${bot}'s graph is in view, with words on each arrow and none under 11 pixels`, async (t) => {
    const inspector = await open(t, writePage(record(bot, bot, "--seconds", "1")));
    await assertLegible(inspector);
    assert.ok(await inspector.graphHolds("#graph-content"));
    const count = (selector) => inspector.page.locator(selector).count();
    assert.equal(await count("#graph .caption"), await count("#graph [data-transition]"));
  });
}

test("the flag team's graph can be read with its inactive parents folded, and they open on demand", async (t) => {
  const inspector = await open(t, flagPage);
  await inspector.shows("#graph .folded", ["hunter +3", "defender +3"]);
  await inspector.shows("#graph .caption.leaving", /meeting an\s+enemy/);
  await assertLegible(inspector);
  assert.ok(await inspector.graphHolds("#graph-content"));
  await inspector.enter("/", "recover");
  await inspector.shows("#graph .chosen", ["recover"]);
  await inspector.shows("#graph .folded.active", ["taker +6"]);
  await assertLegible(inspector);
  await inspector.press("/", "Escape", "+", "+", "+");
  await inspector.shows("#graph-path", ["duty › taker › arm"]);
  await inspector.press("o");
  await inspector.shows("#graph .folded", []);
});

test("a large chart opens legibly on its active state, and the open parent moves with that", async (t) => {
  const step = (room, n) => `<state id="r${room}s${n}"><onentry><send event="go" delay="1s"/></onentry>
    <transition event="go" target="${n < 5 ? `r${room}s${n + 1}` : `room${(room + 1) % 30}`}"/></state>`;
  const rooms = Array.from(
    { length: 30 },
    (_, room) => `<state id="room${room}">${[0, 1, 2, 3, 4, 5].map((n) => step(room, n)).join("")}</state>`,
  );
  const chart = save("rooms.scxml", `<scxml xmlns="http://www.w3.org/2005/07/scxml">${rooms.join("")}</scxml>`);
  const recording = record("rooms", "follower", "--machine", chart, "--opponents", "none", "--seconds", "70");
  const inspector = await open(t, writePage(recording));
  for (const [seconds, room, state] of [
    [0, "room0", "r0s0"],
    [63.5, "room10", "r10s3"],
  ]) {
    await inspector.goTo(seconds);
    await inspector.shows("#graph .cluster", [room]);
    await inspector.shows("#graph-path", [`${room} › ${state}`]);
    await assertLegible(inspector);
    assert.ok(await inspector.graphHolds("#graph .node.active"));
  }
});

test("a recording without a machine says so", async (t) => {
  const noMachine = opening.filter(({ type }) => type !== "machine");
  const inspector = await open(t, pageWith("mindless", [{ states: [], why: [], fired: [], owners: {} }], noMachine));
  await inspector.shows("#graph-absence", ["This recording has no machine."]);
  await inspector.shows("#graph-caption", []);
});

/** What the map writes at a time, and where. */
async function mapLabels(inspector, seconds) {
  await inspector.goTo(seconds);
  return inspector.page.evaluate(async () => {
    const pen = document.getElementById("map-canvas").getContext("2d");
    const labels = new Map();
    pen.fillText = (text, left, y) =>
      labels.set(text, { text, left, right: left + pen.measureText(text).width, top: y - 5.5, bottom: y + 5.5 });
    document.querySelector("#map-pane [data-does=fit]").click();
    await new Promise(requestAnimationFrame);
    delete pen.fillText;
    return [...labels.values()];
  });
}

test("a flag that is away is drawn where the bot saw it, and never where only the game knows it is", async (t) => {
  const [red, blue] = ticks[0].flags;
  const dropped = (position) => [red, { ...blue, state: "dropped", located: true, position }];
  const seen = (position, visible) => [{ team: "blue", position, visible }];
  const [west, east] = [0.3, 0.6].map((share) => [blue.base[0] * share, blue.base[1], 24]);
  const inspector = await open(
    t,
    pageWith("dropped", [
      { flags: dropped(west), known_flags: [] },
      { flags: dropped(east), known_flags: [] },
      { flags: dropped(west), known_flags: seen(west, true) },
      { flags: dropped(east), known_flags: seen(west, false) },
    ]),
  );
  const flagAt = async (seconds) => {
    const { text, left, right } = (await mapLabels(inspector, seconds)).find(({ text }) => text.includes("flag"));
    return { text, x: Math.round((left + right) / 2) };
  };
  const [hidden, moved, inSight, remembered] = [await flagAt(0), await flagAt(1), await flagAt(2), await flagAt(3)];
  assert.equal(hidden.text, "blue flag dropped, place unknown");
  assert.deepEqual(moved, hidden);
  assert.equal(inSight.text, "blue flag dropped");
  assert.ok(inSight.x < hidden.x - 100);
  assert.deepEqual(remembered, { text: "blue flag dropped, last seen", x: inSight.x });
});

test("a red bot is red, and its team's score and captures are told", async (t) => {
  const inspector = await open(t, flagPage);
  await inspector.shows("#map-team", ["on red · red 0, blue 0"]);
  await inspector.press("2", "f");
  const [body, team] = await inspector.page.evaluate(() => {
    const canvas = document.getElementById("map-canvas");
    const [red, green, blue] = canvas.getContext("2d").getImageData(canvas.width / 2, canvas.height / 2, 1, 1).data;
    return [`rgb(${red}, ${green}, ${blue})`, getComputedStyle(document.getElementById("map-team")).color];
  });
  assert.deepEqual([body, team], ["rgb(196, 51, 46)", "rgb(196, 51, 46)"]);
  const capture = ticks.find(({ team_scores: scores }) => scores?.[1] === 1);
  const score = `red 1, blue ${capture.team_scores[2]}`;
  await inspector.goTo(capture.t);
  await inspector.shows("#map-team", [`on red · ${score}`]);
  await inspector.shows("#why-notes li:not(.past)", new RegExp(`red has captured the flag: ${score}`));
});

test("the labels of a crowd on the map lie apart", async (t) => {
  const position = [1000, 500, 24];
  const crowd = (names, first) =>
    names.map((name, n) => ({ id: [first + n, 1], name, position, visible: true, uncertainty: 100 }));
  const fields = { known_players: crowd(["Ada", "Bo", "Cy", "Di"], 10), heard_players: crowd(["Ed", "Flo"], 20) };
  const labels = await mapLabels(await open(t, pageWith("crowd", [fields])), 0);
  assert.deepEqual(
    labels.map(({ text }) => text.split(",")[0]),
    ["Ada", "Bo", "Cy", "Di", "Ed", "Flo"],
  );
  assertApart(labels);
});

test("keys go to the next and the previous death", async (t) => {
  const kinds = ["spawned", "died", "killed", "other_died", "died", "damaged"];
  const changes = kinds.map((kind) => ({ events: [{ kind }] }));
  const inspector = await open(t, pageWith("deaths", changes));
  for (const [key, seconds] of [
    ["d", 1],
    ["d", 4],
    ["d", 4],
    ["D", 1],
  ]) {
    await inspector.press(key);
    await inspector.isAt(seconds);
  }
});

const hashOf = ({ page }) => page.evaluate(() => location.hash);

test("the address names the moment and the unit, and leads there", async (t) => {
  const machine = { ...opening.find(({ type }) => type === "machine"), of: "units" };
  const minds = { 7: { states: [[19, "running"]] }, 8: { states: [[19, "readying"]] } };
  const url = pageWith("linked", [{ minds }, { minds }, { minds }], [...opening, machine]);
  const inspector = await open(t, `${url}#t=1&unit=8`);
  await inspector.isAt(1);
  await inspector.shows("#graph .phase", ["readying"]);
  await inspector.press(".", "U");
  await eventually(async () => assert.equal(await hashOf(inspector), "#t=2&unit=7"));
  await inspector.page.evaluate(() => (location.hash = "t=0&unit=commander"));
  await inspector.isAt(0);
  await inspector.shows("#graph-path", ["duty › taker › arm"]);
  await inspector.page.evaluate(() => (location.hash = "t=soon&unit=99"));
  await inspector.press(".");
  await eventually(async () => assert.equal(await hashOf(inspector), "#t=1&unit=commander"));
});

test("a reload keeps the moment, the theme and each pane's zoom", async (t) => {
  const inspector = await open(t, flagPage);
  const look = () =>
    inspector.page.evaluate(() => [
      document.documentElement.dataset.theme,
      document.getElementById("graph-content").getAttribute("transform"),
      ...Array.from(document.querySelectorAll("canvas"), (canvas) => canvas.toDataURL()),
    ]);
  await inspector.goTo(20);
  await inspector.press("t", "+", "1", "+", "ArrowUp", "2", "+", "ArrowLeft", ">");
  await eventually(async () => assert.equal(await hashOf(inspector), "#t=21"));
  const before = await look();
  assert.equal(before[0], "dark");
  await inspector.page.reload();
  await eventually(async () => assert.ok((await look()).every((part, n) => part === before[n])));
});
