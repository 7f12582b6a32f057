// The same tests in Firefox, in a process of their own so that both browsers work at once.
process.env.TESTED_BROWSER = "firefox";
await import("./inspector.test.mjs");
