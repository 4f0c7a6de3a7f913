// Installs the packed file into a new project outside the checkout, and uses it as its docs do.
import assert from "node:assert/strict";
import { execFileSync, spawnSync } from "node:child_process";
import { cpSync, mkdirSync, readdirSync, symlinkSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { after, test } from "node:test";
import { pathOf, startServer, temporaryFolder } from "./support.js";

const project = temporaryFolder({ after });
const run = (program, ...args) => execFileSync(program, args, { cwd: project, encoding: "utf8" });
const write = (name, text) => writeFileSync(join(project, name), text);

function compile(...args) {
  const flags = ["--strict", "--target", "es2022", "--module", "nodenext", ...args];
  const { status, stdout } = spawnSync(pathOf("node_modules/.bin/tsc"), flags, {
    cwd: project,
    encoding: "utf8",
  });
  assert.equal(status, 0, stdout);
}

function lend(name) {
  mkdirSync(join(project, "node_modules", name, ".."), { recursive: true });
  symlinkSync(pathOf(`node_modules/${name}`), join(project, "node_modules", name));
}

write("package.json", '{"type": "module"}');
cpSync(pathOf("client/npm/examples"), project, { recursive: true });
run(
  "npm",
  "install",
  "--offline",
  "--no-audit",
  "--cache",
  join(project, "cache"),
  process.env.VORHALT_TARBALL,
);

test("it installs offline and alone, has its types, and aims a shot in a level", () => {
  assert.deepEqual(readdirSync(join(project, "node_modules")), [".package-lock.json", "vorhalt"]);
  write(
    "types.ts",
    `import { loadSolver } from "vorhalt";
     const solver = await loadSolver();
     // @ts-expect-error
     solver.solveIntercept({ weapon: { muzleSpeed: 1 } });
     // @ts-expect-error
     solver.solveLob({}).aim.direction;
     // @ts-expect-error
     solver.solveInterceptBatch({ groups: [{ targetPositions: [1], charge: [] }] });
     const plain: number[] = solver.solveInterceptBatch({ groups: [{ targetPositions: [1] }] }).groups[0].directions;
     const typed: Int32Array = solver.solveInterceptBatch({ groups: [{ targetPositions: new Float32Array() }] }).groups[0].aimPoints;`,
  );
  compile("aim.ts", "types.ts");
  // As in a Node project.
  compile("--noEmit", "--lib", "es2022", "types.ts");
  const output = run("node", "aim.js");
  // The high arc in a vacuum: 90 degrees less half of asin(60 g / 30^2).
  const elevation = 90 - (Math.asin((60 * 9.81) / 900) * 90) / Math.PI;
  assert.match(output, new RegExp(`^HINDRANCE_LEVEL ${elevation.toFixed(2)}$`, "m"));
  assert.deepEqual(output.match(/^row \d/gm), ["row 0", "row 1"]);
  assert.match(output, /^flight_time \| flight_time is -1; it must be /m);
});

test("CommonJS can load it, from the .wasm file too", () => {
  write(
    "old.cjs",
    `const wasm = require("fs").readFileSync(require.resolve("vorhalt/vorhalt.wasm"));
     import("vorhalt").then(async ({ loadSolver, version }) => {
       const lob = (await loadSolver({ wasm })).solveLob({ world: { gravity: {} }, target: { position: { x: 6 } }, flightTime: 2 });
       console.log(lob.aim.muzzleSpeed, version === require("vorhalt/package.json").version);
     });`,
  );
  assert.equal(run("node", "old.cjs"), "3 true\n");
});

test(
  "with gRPC beside it, the client plays a game's ticks",
  { skip: !process.env.VORHALT_SERVER },
  async (t) => {
    lend("@grpc/grpc-js");
    lend("@types/node");
    compile("--skipLibCheck", "tick.ts");
    const output = run("node", "tick.js", (await startServer(t)).address);
    assert.equal(output.match(/^tick \d+: 2 aims, (service|late)$/gm).length, 60);
    assert.match(output, /service$/m);
  },
);
