// Starts the system's Chromium, or its Firefox if TESTED_BROWSER says so. Neither can look up a
// host. CHROMIUM and FIREFOX name programs other than those on PATH.
import assert from "node:assert/strict";
import fs from "node:fs";
import path from "node:path";
import { chromium, firefox } from "playwright-core";

function find(program, variable) {
  const places = process.env.PATH.split(path.delimiter).map((place) => path.join(place, program));
  const found = process.env[variable] ?? places.find(fs.existsSync);
  return found ?? assert.fail(`no ${program} on PATH; install it, or set ${variable}`);
}

const launchChromium = () =>
  chromium.launch({
    executablePath: find("chromium", "CHROMIUM"),
    args: ["--disable-gpu", "--disable-quic", "--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE 127.0.0.1"],
  });

// On this channel Playwright drives an unpatched Firefox, over WebDriver BiDi.
const launchFirefox = () =>
  firefox.launch({
    channel: "moz-firefox",
    executablePath: find("firefox-esr", "FIREFOX"),
    firefoxUserPrefs: {
      "network.dns.disabled": true,
      "network.trr.mode": 5, // nor over HTTPS
      "network.proxy.type": 0,
      "network.captive-portal-service.enabled": false,
      "dom.push.connection.enabled": false,
      // One process for all pages, and no spare ones, is quicker.
      "fission.autostart": false,
      "dom.ipc.processCount": 1,
      "dom.ipc.keepProcessesAlive.web": 1,
      "browser.newtab.preload": false,
      "places.history.enabled": false,
      "dom.ipc.processPrelaunch.enabled": false,
      "browser.sessionhistory.max_total_viewers": 0,
    },
  });

export async function launch() {
  const name = process.env.TESTED_BROWSER ?? "chromium";
  const browser = await (name === "firefox" ? launchFirefox() : launchChromium());
  console.log(`In ${name} ${browser.version()}:`);
  return browser;
}
