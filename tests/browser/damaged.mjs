// Names that look like markup, and recordings and files that are cut off or malformed.
import assert from "node:assert/strict";
import fs from "node:fs";
import { test } from "node:test";
import { pathToFileURL } from "node:url";
import { eventually, open, packLines, readLines, record, save, serve, writePage } from "./support.mjs";

const MARKUP = `</script><img src=x onerror="alert(1)">`;
const recording = record("short", "follower", "--seconds", "30");

test("names, chat and the log stay text", async (t) => {
  const machine = save("marked.fsm", `return {initialState = [[${MARKUP}]], states = {{name = [[${MARKUP}]]}}}`);
  const lines = readLines(record("marked", "follower", "--machine", machine, "--seconds", "1"));
  Object.assign(lines[0], { bot: MARKUP, name: "/*DATA*/", parameters: { [MARKUP]: MARKUP } });
  lines.find(({ type }) => type === "level").name = MARKUP;
  Object.assign(
    lines.find(({ type }) => type === "tick"),
    {
      events: [
        { kind: "chat", name: MARKUP, text: MARKUP },
        { kind: "message", name: MARKUP, text: MARKUP },
      ],
      log: [{ level: "info", text: MARKUP }],
      known_players: [{ name: MARKUP, visible: true }],
    },
  );
  const marked = save("marked.rec", packLines(lines));
  for (const url of [writePage(marked), (await serve(t, "inspect", marked)).url]) {
    const inspector = await open(t, url);
    await inspector.shows("#graph-caption", /^1 state/);
    for (const place of [
      "#title",
      "#graph .active text",
      "#why-states bdi",
      "#why-players bdi",
      "#why-parameters bdi",
    ]) {
      await inspector.shows(place, [MARKUP]);
    }
    await inspector.shows("#why-notes bdi", [MARKUP, `from the team: ${MARKUP}: ${MARKUP}`, `${MARKUP}: ${MARKUP}`]);
    assert.equal(await inspector.page.locator("img").count(), 0);
  }
});

test("of a drawing, only shapes and words are kept", async (t) => {
  const svg = `<svg xmlns="http://www.w3.org/2000/svg" onload="alert(1)">
    <script>alert(2)</script><style>body { display: none }</style><image href="elsewhere.png"/>
    <foreignObject><iframe xmlns="http://www.w3.org/1999/xhtml" src="elsewhere.html"/></foreignObject>
    <g id="s1" class="node pane" onclick="alert(3)">
      <a href="javascript:alert(4)"><text>link</text></a><set attributeName="onclick" to="alert(5)"/>
      <rect id="title" width="90" height="30" fill="url(elsewhere.svg#a)" style="fill: red"/>
      <text y="20">kept</text>
    </g></svg>`;
  const edit = (lines) => packLines(lines.map((line) => (line.type === "layout" ? { ...line, svg } : line)));
  const inspector = await open(t, writePage(recording, edit));
  assert.equal(
    await inspector.page.locator("#graph-content > g").first().innerHTML(),
    '<g class="node active" data-state="1" data-tone="good"><rect width="90" height="30"></rect><text y="20">kept</text></g>',
  );
});

test("without a layout the states are listed, and the page says why", async (t) => {
  const failure = { type: "layout", of: "bot", machine: 0, error: "no Graphviz" };
  const edit = (lines) => packLines(lines.map((line) => (line.type === "layout" ? failure : line)));
  const inspector = await open(t, writePage(recording, edit));
  await inspector.shows("#graph-caption", /no Graphviz/);
  await inspector.shows("#graph .node", ["collect", "follow"]);
  await inspector.shows("#graph .active", ["collect"]);
});

test("a recording that was cut off opens as far as it goes", async (t) => {
  const whole = fs.readFileSync(recording);
  const inspector = await open(
    t,
    (await serve(t, "inspect", save("cut.rec", whole.subarray(0, whole.length * 0.8)))).url,
  );
  await inspector.shows("#status", ["cut off"]);
  await inspector.shows("#notices", /cut\.rec/);
  await inspector.press("End");
  const seconds = await inspector.time();
  assert.ok(seconds > 10 && seconds < 30, `it ends at ${seconds}`);
  await inspector.shows("#why-states bdi", /collect|follow/);
});

test("a game that a failure ended says which", async (t) => {
  const lines = readLines(recording);
  lines.find(({ type }) => type === "end").error = "the server has gone silent";
  const inspector = await open(t, writePage(save("lost.rec", packLines(lines))));
  await inspector.shows("#notices", /ended by a failure: the server has gone silent/);
});

test("an HTML file that was damaged says so", async (t) => {
  const inspector = await open(
    t,
    writePage(recording, (lines) => packLines(lines).subarray(0, -2000)),
  );
  await inspector.shows("#notices", /file is damaged/);
});

test("an HTML file that was cut off says so wherever it ends, and shows the ticks that it has", async (t) => {
  const whole = fs.readFileSync(new URL(writePage(recording)), "utf8");
  const data = whole.indexOf('<script id="data"');
  const openCut = (size) => open(t, pathToFileURL(save("cut.html", whole.slice(0, size))).href);
  for (const size of [data - 1000, data, data + 60]) {
    await (await openCut(size)).shows("#notices", /cut off/);
  }
  const inspector = await openCut(whole.length - 5001);
  await inspector.shows("#notices", /cut off/);
  await inspector.shows("#status", ["cut off"]);
  await inspector.press("End");
  assert.ok((await inspector.time()) > 10);
});

test("the timeline paints no state across lost ticks", async (t) => {
  const lines = readLines(recording).map((line) => (line.t === 10 ? "damage" : line));
  const inspector = await open(t, writePage(save("gap.rec", packLines(lines))));
  const { x, y, width } = await inspector.page.locator("#timeline").boundingBox();
  const isPainted = (seconds) =>
    inspector.page.locator("#timeline-canvas").evaluate((canvas, share) => {
      const [left, top] = [10 + (canvas.clientWidth - 20) * share, 22].map((at) => at * devicePixelRatio);
      return canvas.getContext("2d").getImageData(left, top, 1, 1).data[3] > 0;
    }, seconds / 30);
  await eventually(async () => assert.deepEqual(await Promise.all([9.5, 13.3, 16.5].map(isPainted)), [true, false, true]));
  await inspector.page.mouse.move(x + (width * 13) / 30, y + 30);
  await inspector.shows("#pointed", ["The ticks between 9.95 and 16.00 s are lost"]);
});

test("a value of the wrong type, anywhere in any line, leaves the page working", async (t) => {
  const wrong = [null, -1e300, "constructor", [[null], 1e300], { toString: 0, length: 1e9 }];
  const spoilt = (value, bad) => [
    bad,
    ...Object.entries(value && typeof value === "object" ? value : {})
      .slice(0, Array.isArray(value) ? 2 : Infinity)
      .filter(([key]) => !["type", "t", "items", "image"].includes(key))
      .flatMap(([key, part]) => spoilt(part, bad).map((one) => Object.assign(structuredClone(value), { [key]: one }))),
  ];
  const edit = (lines) => {
    const [header, machine, level] = ["header", "machine", "level"].map((kind) =>
      lines.find(({ type }) => type === kind),
    );
    const keys = lines.filter(({ key }) => key);
    const small = { ...level, outline: level.outline.slice(0, 2) };
    const variants = [header, machine, small, keys[2]].flatMap((line) => wrong.flatMap((bad) => spoilt(line, bad)));
    const blocks = variants.flatMap((line) => [
      header,
      machine,
      small,
      line,
      ...(line?.type === "tick" ? [] : [keys[2]]),
    ]);
    return packLines([
      '{"type":"tick","t":0,"key":true,"states":[[',
      ...blocks,
      header,
      machine,
      level,
      { ...keys[0], t: 99 },
    ]);
  };
  const inspector = await open(t, writePage(recording, edit));
  await inspector.shows("#notices", /damaged line was skipped/);
  // Draws every tick at once, by standing in for the browser's clock of frames.
  const drawn = await inspector.page.evaluate(() => {
    const [original, due] = [window.requestAnimationFrame, []];
    window.requestAnimationFrame = (draw) => due.push(draw);
    let count = 0;
    for (; document.getElementById("timeline").ariaValueNow !== "99" && count < 1e4; count++) {
      document.getElementById("next-tick").click();
      due.splice(0).forEach((draw) => draw(0));
    }
    window.requestAnimationFrame = original;
    return count;
  });
  assert.ok(drawn > 300, `${drawn} ticks were drawn`);
  await inspector.isAt(99);
  await inspector.shows("#why-states bdi", ["collect"]);
});
