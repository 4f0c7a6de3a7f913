// node build.js OUTPUT: makes the playground one HTML file, which works from the disk too.
import { createHash } from "node:crypto";
import { readFileSync, writeFileSync } from "node:fs";
import { fileURLToPath } from "node:url";
import { buildSync } from "esbuild";

const here = (/** @type {string} */ name) => fileURLToPath(new URL(name, import.meta.url));

/**
 * @param {string} entry
 * @param {import("esbuild").BuildOptions} options
 */
function bundle(entry, options = {}) {
  const common = { bundle: true, minify: true, target: "es2023", entryPoints: [here(entry)] };
  return buildSync({ ...common, ...options, write: false }).outputFiles[0].text;
}

const style = bundle("style.css");
const script = bundle("src/main.ts", {
  define: { WORKER_SOURCE: JSON.stringify(bundle("src/worker.ts")) },
  // Only the worker solves.
  external: ["*/wasm.js"],
});

const hash = (/** @type {string} */ text) =>
  `'sha256-${createHash("sha256").update(text).digest("base64")}'`;
// The page runs its own script alone, and loads and sends nothing.
const policy = [
  "default-src 'none'",
  `script-src ${hash(script)} 'wasm-unsafe-eval'`,
  `style-src ${hash(style)}`,
  "worker-src blob:",
  "img-src data:",
  "base-uri 'none'",
  "form-action 'none'",
].join("; ");

/** @type {Record<string, string>} */
const parts = { POLICY: policy, STYLE: style, SCRIPT: script };
const page = readFileSync(here("index.html"), "utf8").replace(
  /@([A-Z]+)@/g,
  (_, name) => parts[name],
);
writeFileSync(process.argv[2], page);
