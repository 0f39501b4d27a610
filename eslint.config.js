import js from "@eslint/js";
import globals from "globals";

const MARKUP = "Names are users' text: build elements with h() from common/dom.js.";

export default [
  { ignores: [".*/", "build/", "dist/"] },
  js.configs.recommended,
  {
    files: ["bench/**/*.js", "examples/**/*.mjs"],
    languageOptions: { globals: globals.node },
    rules: { eqeqeq: "error", "no-var": "error", "prefer-const": "error" },
  },
  {
    files: ["client/**/*.js", "tests/**/*.js"],
    languageOptions: { ecmaVersion: 2022, globals: globals.browser },
    rules: {
      eqeqeq: "error",
      "no-var": "error",
      "prefer-const": "error",
      "no-console": "error",
      "no-eval": "error",
      "no-restricted-properties": [
        "error",
        ...["innerHTML", "outerHTML", "insertAdjacentHTML"].map((property) => ({
          property,
          message: MARKUP,
        })),
      ],
    },
  },
];
