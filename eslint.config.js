import js from "@eslint/js";
import globals from "globals";

export default [
  { ignores: ["build*/"] },
  js.configs.recommended,
  { rules: { eqeqeq: "error", "no-var": "error", "prefer-const": "error", curly: "error" } },
  { files: ["**/*.mjs"], languageOptions: { globals: globals.node } },
  {
    // These scripts share one scope, in which tsc checks that every name is defined.
    files: ["lab/inspector/page/*.js"],
    languageOptions: { sourceType: "script", globals: globals.browser },
    rules: { "no-undef": "off" },
  },
  { files: ["tests/browser/*.mjs"], languageOptions: { globals: globals.browser } },
];
