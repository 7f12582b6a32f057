// A command that ends, hangs, fails a request, or gives way to another.
import assert from "node:assert/strict";
import { once } from "node:events";
import http from "node:http";
import { test } from "node:test";
import { eventually, open, readLines, save, serve } from "./support.mjs";

const play = (t, ...options) => serve(t, "run", "follower", "--quiet", "--inspect", ...options);

/** Stands between the page and the command. Each request first waits for `gate`, and fails if that does. */
async function proxy(t, target) {
  const between = { gate: () => {} };
  const server = http.createServer(async (request, response) => {
    try {
      await between.gate();
      const reply = await fetch(new URL(request.url, target));
      response.writeHead(reply.status, Object.fromEntries(reply.headers)).end(await reply.text());
    } catch {
      response.writeHead(502).end();
    }
  });
  await once(server.listen(0, "127.0.0.1"), "listening");
  t.after(() => server.close().closeAllConnections());
  return Object.assign(between, { url: `http://127.0.0.1:${server.address().port}/` });
}

test("after Ctrl-C the page has the game's last tick, and is not alarmed", async (t) => {
  const recording = save("stopped.rec", "");
  const { url, stop } = await play(t, "--speed", "20", "--record", recording, "--force");
  const inspector = await open(t, url);
  await inspector.shows("#status", ["live"]);
  await stop();
  await inspector.shows("#news", /^The command has ended/);
  await inspector.shows("#status", ["stopped by the user"]);
  await inspector.shows("#notices", []);
  await inspector.shows("#game-controls", []);
  await inspector.isAt(readLines(recording).at(-1).t);
});

test("a command that fails a request or hangs is not live, until it answers again", async (t) => {
  const between = await proxy(t, (await play(t)).url);
  const inspector = await open(t, between.url);
  await inspector.shows("#status", ["live"]);
  between.gate = () => Promise.reject(new Error());
  await inspector.shows("#status", ["disconnected"]);
  between.gate = () => {};
  await inspector.shows("#status", ["live"]);
  const hang = new Promise((resume) => (between.resume = resume));
  between.gate = () => hang;
  await inspector.shows("#status", ["not answering"]);
  const stuck = await inspector.time();
  between.resume();
  await inspector.shows("#status", ["live"]);
  await inspector.shows("#notices", []);
  await eventually(async () => assert.ok((await inspector.time()) > stuck));
});

test("a new run on the same port is not mixed into the page of the old", async (t) => {
  const { url, stop } = await play(t, "--paused");
  const inspector = await open(t, url);
  await inspector.shows("#status", ["paused"]);
  await stop();
  await serve(t, "run", "guard", "--quiet", "--speed", "20", "--inspect-port", new URL(url).port);
  await inspector.shows("#notices", /^Another run has this address/);
  await inspector.shows("#extent", ["of 0.00 s"]);
  await inspector.shows("#title", ["follower"]);
  await inspector.page.reload();
  await inspector.shows("#title", ["guard"]);
});
