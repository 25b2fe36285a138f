import js from "@eslint/js";

export default [
  js.configs.recommended,
  {
    rules: {
      "no-undef": "off", // tsc knows the globals, and checks this.
      eqeqeq: "error",
      "prefer-const": "error",
      "no-shadow": "error",
      "max-len": ["error", { code: 100 }],
      "max-lines-per-function": ["error", { max: 60 }],
      "no-restricted-properties": [
        "error",
        { property: "innerHTML", message: "Names from the log must stay text: use dom.js." },
      ],
    },
  },
  {
    files: ["tests/**"],
    rules: { "max-lines-per-function": "off", "no-restricted-properties": "off" },
  },
];
