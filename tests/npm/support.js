// What the tests share. They run in the copy that scripts/npm.sh makes.
import assert from "node:assert/strict";
import { execFileSync, spawn } from "node:child_process";
import { once } from "node:events";
import { mkdtempSync, readFileSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import { fileURLToPath } from "node:url";
import { readContract } from "../../client/npm/tools/contract.js";

export const pathOf = (name) => fileURLToPath(new URL(`../../${name}`, import.meta.url));
export const contract = readContract(pathOf("contract.binpb"));
export const HOUSE = readFileSync(pathOf("tests/data/format1.level"));

/** The name of the service's method in JavaScript. */
export const callOf = (method) => method[0].toLowerCase() + method.slice(1);

export const LEAD = {
  world: { gravity: { y: -9.81 } },
  weapon: { muzzleSpeed: 30 },
  target: { position: { x: 60 }, velocity: { z: 4 } },
};

/** A level that blocks the low arc of LEAD, unless it is under 6 high. */
export const wall = (height = 12) => ({
  meshes: [
    {
      vertices: [30, -1, -50, 30, -1, 50, 30, height, 50, 30, height, -50],
      triangles: [0, 1, 2, 0, 2, 3],
    },
  ],
});

/** The lines of a .jsonl file in tests/data. */
export function casesIn(name) {
  const lines = readFileSync(pathOf(`tests/data/${name}.jsonl`), "utf8")
    .trim()
    .split("\n");
  return lines.map((line) => ({ call: "SolveIntercept", ...JSON.parse(line) }));
}
export const CASE_FILES = ["intercepts", "ordinary", "projectiles", "targets"];

/** The fuzzer's seeds in a file, in the binary format. */
export function seedsIn(name, messageName) {
  const seeds = readFileSync(pathOf(`tests/fuzz/corpus/${name}.txt`), "utf8")
    .trim()
    .split(/\n\n+/);
  const flags = [
    `--descriptor_set_in=${pathOf("contract.binpb")}`,
    `--encode=vorhalt.v1.${messageName}`,
  ];
  return seeds.map((input) => execFileSync("protoc", flags, { input }));
}

/** `t` is a test's context, or anything else with an `after`. */
export function temporaryFolder(t) {
  const folder = mkdtempSync(join(tmpdir(), "vorhalt-"));
  t.after(() => rmSync(folder, { recursive: true }));
  return folder;
}

/** Polls until `probe` gives something true, and returns that. */
export async function eventually(probe) {
  for (const deadline = Date.now() + 60_000; Date.now() < deadline; await sleep(10)) {
    const result = await probe();
    if (result) return result;
  }
  assert.fail(`it never came true: ${probe}`);
}

/** A real server on loopback, which ends with the test. */
export async function startServer(t, flags = [], address = "127.0.0.1:0") {
  const child = spawn(
    process.env.VORHALT_SERVER,
    [`--listen=${address}`, "--metrics_listen=127.0.0.1:0", ...flags],
    {
      env: { ...process.env, VORHALT_DRAIN_DELAY: "0" },
      stdio: ["ignore", "ignore", "pipe"],
    },
  );
  const ended = once(child, "exit");
  const stop = (signal = "SIGKILL") => (child.kill(signal), ended);
  t.after(() => stop());
  let log = "";
  child.stderr.on("data", (text) => (log += text));
  const found = await eventually(() => {
    assert.equal(child.exitCode, null, log);
    return /serving gRPC on ([^\s,]+)[\s,]/.exec(log);
  });
  return { address: found[1], stop, signal: (signal) => child.kill(signal) };
}
