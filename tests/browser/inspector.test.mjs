// All the page's tests, in one process so that they share a browser.
import "./recorded.mjs";
import "./live.mjs";
import "./interrupted.mjs";
import "./agreement.mjs";
import "./machines.mjs";
import "./damaged.mjs";
import "./drawn.mjs";
