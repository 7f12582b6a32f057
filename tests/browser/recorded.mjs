// A recording, served and as one HTML file. What the page should show is read from the recording.
import assert from "node:assert/strict";
import { test } from "node:test";
import { eventually, open, packLines, readLines, record, save, serve, writePage } from "./support.mjs";

const recording = record("guard", "guard", "--seconds", "60", "--opponents", "fight,wander");
const file = writePage(recording);
const lines = readLines(recording);
const machine = lines.find(({ type }) => type === "machine");
const ticks = lines.filter(({ type }) => type === "tick");
const firings = ticks.filter(({ fired }) => fired);
const nameOf = (state) => machine.states[state - 1].name;
const standing = (key, t) => ticks.findLast((tick) => tick.t <= t && key in tick)[key];

async function assertShowsTick(inspector, { t }) {
  await inspector.isAt(t);
  const states = standing("states", t);
  await inspector.shows(
    "#why-states bdi",
    states.map(([state]) => nameOf(state)),
  );
  await inspector.shows(
    "#why-states .pill",
    states.map(([, phase]) => phase),
  );
  await inspector.shows(
    "#graph .phase",
    states.map(([, phase]) => phase),
  );
  await inspector.shows(
    "#why-candidates .pill",
    standing("why", t).map(([, verdict]) => verdict.replace("_", " ")),
  );
  const marked = await inspector.page
    .locator("#graph .active")
    .evaluateAll((all) => all.map(({ dataset }) => +dataset.state));
  assert.deepEqual(
    marked.sort(),
    states.map(([state]) => state),
  );
}

for (const [kind, address] of [
  ["a served recording", async (t) => (await serve(t, "inspect", recording)).url],
  ["an HTML file", () => file],
]) {
  test(`${kind} shows each transition with its states and candidates, forwards and backwards`, async (t) => {
    const inspector = await open(t, await address(t));
    await inspector.shows("#graph-caption", [
      `${machine.states.length} states, ${machine.transitions.length} transitions`,
    ]);
    await inspector.shows("#status", [`ended: ${lines.at(-1).result}`]);
    await inspector.shows("#game-controls", []);
    for (const tick of firings.slice(0, 4)) {
      await inspector.press("]");
      await assertShowsTick(inspector, tick);
      await inspector.shows(
        "#why-fired .detail",
        tick.fired.map(({ reason }) => reason),
      );
      assert.equal(
        await inspector.page.locator(`#graph .taken[data-transition="${tick.fired[0].transition}"]`).count(),
        1,
      );
    }
    await inspector.press("End");
    for (const tick of firings.slice(-3).reverse()) {
      await inspector.press("[");
      await assertShowsTick(inspector, tick);
    }
  });
}

test("a verdict comes with its values, beside the parameters, the orders and the events", async (t) => {
  const inspector = await open(t, file);
  const hurt = ticks.find(({ events, self }) => events?.some(({ kind }) => kind === "damaged") && self.health >= 40);
  await inspector.goTo(hurt.t);
  await inspector.shows("#why-candidates .finding", new RegExp(`health ${hurt.self.health}, needs < 40`));
  await inspector.shows("#why-values li", new RegExp(`^health${hurt.self.health}$`, "m"));
  await inspector.shows("#why-values li", /^seesEnemy(true|false)$/m);
  await inspector.shows("#why-notes li:not(.past)", new RegExp(`took ${hurt.events[0].amount} damage`));
  await inspector.shows("#map-caption", new RegExp(`^health ${hurt.self.health} `));
  const walking = ticks.find(({ orders }) => orders?.going);
  await inspector.goTo(walking.t);
  await inspector.shows("#why-orders li", new RegExp(`go to ${walking.orders.goal.map(Math.round).join(", ")}`));
});

test("the keys move through time", async (t) => {
  const inspector = await open(t, file);
  const afterSpawn = ticks.find((tick) => tick.t > 0 && (tick.events || tick.log));
  const moves = [
    ["ArrowRight", 0.05],
    [".", 0.1],
    [",", 0.05],
    [">", 1.05],
    ["PageDown", 11.05],
    ["<", 10.05],
    ["End", ticks.at(-1).t],
    ["ArrowRight", ticks.at(-1).t],
    ["Home", 0],
    ["ArrowLeft", 0],
    ["e", afterSpawn.t],
  ];
  for (const [key, seconds] of moves) {
    await inspector.press(key);
    await inspector.isAt(seconds);
  }
  await inspector.goTo("0:12.5");
  await inspector.isAt(12.5);
  await inspector.goTo("soon");
  assert.equal(await inspector.page.getAttribute("#clock", "aria-invalid"), "true");
  await inspector.press("Escape", "Space");
  await eventually(async () => assert.ok((await inspector.time()) > 12.5));
  await inspector.press("Space");
  await inspector.shows("#play", ["Play"]);
});

test("the pointer scrubs the timeline, also when that is zoomed", async (t) => {
  const inspector = await open(t, file);
  const { x, y, width } = await inspector.page.locator("#timeline").boundingBox();
  const drag = async (share, expected) => {
    await inspector.page.mouse.move(x + 20, y + 30);
    await inspector.page.mouse.down();
    await inspector.page.mouse.move(x + width * share, y + 30);
    await inspector.page.mouse.up();
    await eventually(async () => assert.ok(Math.abs((await inspector.time()) - expected) < 0.5));
  };
  await drag(0.5, 30);
  await inspector.press("+");
  await drag(0.75, 37.5);
  await inspector.press("0");
  await drag(0.75, 45);
});

test("the map draws the bot where it is, and pans, zooms and fits", async (t) => {
  const inspector = await open(t, file);
  const pictures = [await inspector.picture("#map-canvas")];
  for (const key of [">", "+", "ArrowLeft", "f"]) {
    await inspector.press("2", key);
    pictures.push(await inspector.picture("#map-canvas"));
  }
  assert.equal(new Set(pictures).size, pictures.length);
  const middle = await inspector.page.locator("#map-canvas").evaluate((canvas) => {
    const [red, green, blue] = canvas.getContext("2d").getImageData(canvas.width / 2, canvas.height / 2, 1, 1).data;
    return `rgb(${red}, ${green}, ${blue})`;
  });
  const accent = await inspector.page
    .locator("#map-pane [aria-pressed=true]")
    .evaluate((one) => getComputedStyle(one).color);
  assert.equal(middle, accent);
  await inspector.press("0", "Home");
  assert.equal(await inspector.picture("#map-canvas"), pictures[0]);
});

test("the map draws the projectiles that the bot sees, and no others", async (t) => {
  const [first] = ticks;
  const rocket = [{ position: first.self.position, velocity: [900, 0, 0] }];
  const pictureWith = async (fields) => {
    const changed = lines.map((line) => (line === first ? { ...first, ...fields } : line));
    const inspector = await open(t, writePage(save("rocket.rec", packLines(changed))));
    await inspector.press("Home");
    return inspector.picture("#map-canvas");
  };
  const plain = await pictureWith({});
  assert.equal(await pictureWith({ projectiles: rocket }), plain);
  assert.notEqual(await pictureWith({ known_projectiles: rocket }), plain);
});

test("what the bot heard and timed is drawn and listed, and each order names its state", async (t) => {
  const [first] = ticks;
  const ring = { position: first.self.position, uncertainty: 200 };
  const changes = [
    {},
    { heard: [{ kind: "item_back", ...ring }] },
    { heard_players: [{ name: "<b>Ada", sound: "step", ...ring }] },
    { item_timers: [{ is_timed: true, back_at: 12 }] },
    { item_timers: [{ back_from: 3, back_at: 12 }] },
    { self: { ...first.self, crouching: true } },
    { self: { ...first.self, powerups: [7.5], holdable: "medkit" } },
  ];
  // These ticks differ in nothing else, and the sound of one has faded by the next.
  const still = changes.map((fields, n) => ({ ...first, ...fields, t: 2 * n }));
  const inspector = await open(t, writePage(save("ears.rec", packLines([...lines.slice(0, lines.indexOf(first)), ...still]))));
  const item = first.known_items[0].name;
  const expected = [
    ["#why-orders li", new RegExp(` by ${nameOf(Object.values(first.owners)[0])}`)],
    ["#why-sounds li", /^item back~0 away/],
    ["#why-players li", /^<b>Ada, step~0 away, heard 4.0 s ago$/m],
    ["#why-timers li", [`${item} in 6.0 sexact`]],
    ["#why-timers li", [`${item} in 0.0 to 4.0 sa guess`]],
    ["#map-caption", / · crouching · /],
    ["#map-caption", / · damage 8 s · medkit · /],
  ];
  const pictures = new Set();
  for (const [n, [selector, text]] of expected.entries()) {
    await inspector.goTo(2 * n);
    await inspector.shows(selector, text);
    pictures.add(await inspector.picture("#map-canvas"));
  }
  assert.equal(pictures.size, changes.length);
});

test("a state is found by name or clicked, and leads to the ticks that enter it", async (t) => {
  const inspector = await open(t, file);
  const flee = machine.states.findIndex(({ name }) => name === "Flee") + 1;
  const entries = firings.filter(({ fired }) => fired.some(({ to }) => to === flee));
  await inspector.enter("/", "fle");
  await inspector.shows("#chosen-state", ["Flee"]);
  await inspector.press("n");
  await inspector.isAt(entries[0].t);
  await inspector.page.locator('#graph [data-state="1"]').click();
  await inspector.shows("#chosen-state", [nameOf(1)]);
  await inspector.press("j");
  await inspector.shows("#chosen-state", [nameOf(2)]);
});

test("Tab reaches every control, each with a name and a visible focus", async (t) => {
  const inspector = await open(t, file);
  const controls = await inspector.page
    .locator("button, input, select, summary, [tabindex]")
    .filter({ visible: true })
    .all();
  assert.ok(controls.length > 20);
  for (const control of controls) {
    await inspector.page.keyboard.press("Tab");
    const seen = await control.evaluate((element) => ({
      focused: element === document.activeElement,
      named: Boolean(element.ariaLabel ?? element.textContent),
      outline: getComputedStyle(element).outlineStyle,
    }));
    assert.deepEqual(seen, { focused: true, named: true, outline: "solid" });
  }
});

test("the help opens and closes, and the theme changes the canvases too", async (t) => {
  const inspector = await open(t, file);
  await inspector.press("?");
  await inspector.shows("#help dd", /Play or stop/);
  await inspector.press("Escape");
  await inspector.shows("#help", []);
  const light = await inspector.picture("#timeline-canvas");
  await inspector.press("t");
  assert.notEqual(await inspector.picture("#timeline-canvas"), light);
});
