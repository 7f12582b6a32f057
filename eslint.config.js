import js from "@eslint/js";
import globals from "globals";

export default [
  { ignores: ["build*/"] },
  js.configs.recommended,
  { rules: { eqeqeq: "error", "no-var": "error", "prefer-const": "error", curly: "error" } },
  { files: ["**/*.mjs"], languageOptions: { globals: globals.node } },
];
