import js from "@eslint/js";
import typescript from "typescript-eslint";

export default [
  { ignores: ["**/dist", "**/generated"] },
  js.configs.recommended,
  ...typescript.configs.recommended,
  // tsc knows the names of Node and of browsers, and eslint does not.
  { rules: { "no-undef": "off" } },
];
