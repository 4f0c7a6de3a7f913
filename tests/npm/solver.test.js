import assert from "node:assert/strict";
import { createHash } from "node:crypto";
import { readFileSync } from "node:fs";
import { test } from "node:test";
import * as THREE from "three";
import { Code, decodeMessage, encodeMessage, loadSolver, VorhaltError } from "vorhalt";
import { callOf, CASE_FILES, casesIn, HOUSE, LEAD, pathOf, wall } from "./support.js";

const solver = await loadSolver();
const inLevel = (level) => ({ ...LEAD, world: { ...LEAD.world, level } });
const sha256 = (bytes) => createHash("sha256").update(bytes).digest("hex");

/** With the rules and tolerances of tests/e2e/cases_test.cc. */
function expectMatch(actual, expected, path) {
  if (typeof expected === "number") {
    let tolerance = 1e-3 * Math.abs(expected);
    if (path.includes("osition")) tolerance = 2e-3;
    if (path.includes("direction")) tolerance = 5e-4;
    if (path.endsWith("Time")) tolerance = 5e-3;
    assert.ok(Math.abs(actual - expected) <= tolerance, `${path} is ${actual}, not ${expected}`);
  } else if (typeof expected !== "object") {
    assert.equal(actual, expected, path);
  } else if (Array.isArray(expected)) {
    const list = Array.isArray(actual) ? actual : [actual.x, actual.y, actual.z];
    assert.equal(list.length, expected.length, path);
    expected.forEach((item, i) => expectMatch(list[i], item, path));
  } else if ("atLeast" in expected || "atMost" in expected) {
    const { atLeast = -Infinity, atMost = Infinity } = expected;
    assert.ok(actual >= atLeast && actual <= atMost, `${path} is ${actual}`);
  } else {
    for (const [name, part] of Object.entries(expected))
      expectMatch(actual[name], part, `${path}.${name}`);
  }
}

for (const file of CASE_FILES) {
  test(`the cases in ${file}.jsonl have their known answers`, () => {
    for (const { name, call, request, expected } of casesIn(file)) {
      expectMatch(solver[callOf(call)](request), expected, `${name}: reply`);
    }
  });
}

test("a bad request names its field, and harms no later call", () => {
  const before = solver.solveIntercept(LEAD);
  const refusals = [
    [{ weapon: { muzzleSpeed: -1 } }, /^weapon\.muzzle_speed is -1; it must be from /],
    [{ weapon: { muzzleSpeed: NaN } }, /^weapon\.muzzle_speed is /],
    [{ weapon: { muzzleSpeed: "fast" } }, /^weapon\.muzzle_speed is "fast"; it must be a number$/],
    [{ weapon: { muzzleSpeed: "" } }, /^weapon\.muzzle_speed is ""; it must be a number$/],
    [
      { weapon: { muzleSpeed: 30 } },
      /^weapon\.muzleSpeed is not a field of vorhalt.v1.Weapon .* muzzleSpeed/,
    ],
    [{ weapon: { muzzleSpeed: 3, muzzle_speed: 3 } }, /^weapon\.muzzle_speed is given twice/],
    [{ weapon: { "\x1b[2J a": 1 } }, /^weapon\."\\u001b\[2J\\u0020a" is not a field/],
    [{ weapon: JSON.parse('{"__proto__": {}}') }, /^weapon\.__proto__ is not a field/],
    [
      { weapon: { muzzleSpeed: 3, solidBarrel: 1 } },
      /^weapon\.solid_barrel is 1; it must be true or false$/,
    ],
    [{ weapon: new Map() }, /^weapon is an object; it must be one with the fields of/],
    [{ target: undefined }, /^target is missing/],
    [{ target: { position: [60, 0, 0] } }, /^target\.position is a list; .* \{x, y, z\}$/],
    [
      { target: { aimPoints: [{}, null] } },
      /^target\.aim_points\[1\] is null; it must be an object/,
    ],
    [{ target: { ownObstacle: 0.5 } }, /^target\.own_obstacle is 0.5; it must be a whole number/],
    [
      { target: { path: { times: [1, true] } } },
      /^target\.path\.times\[1\] is true; it must be a number$/,
    ],
    [{ target: { path: { times: 1 } } }, /^target\.path\.times is 1; it must be a list$/],
    [{ selection: "ALL" }, /^selection is "ALL"; it must be one of SELECTION_EARLIEST, /],
    [{ selection: 9 }, /^selection is 9/],
    [{ world: undefined }, /^world\.gravity is missing/],
    [
      { world: { obstacles: [{ box: {}, sphere: {} }] } },
      /^world\.obstacles\[0\]\.sphere is given with box/,
    ],
    [{ world: { level: { data: "*" } } }, /^world\.level\.data is "\*"; it must be in base64$/],
  ];
  for (const [change, message] of refusals) {
    assert.throws(
      () => solver.solveIntercept({ ...LEAD, ...change }),
      (error) => {
        assert.ok(error instanceof VorhaltError, error);
        assert.match(error.message, message);
        assert.equal(error.code, Code.INVALID_ARGUMENT);
        return error.message.startsWith(`${error.field} is `);
      },
    );
  }
  assert.throws(() => solver.solveIntercept(), {
    message: "request is undefined; it must be an object",
  });
  assert.throws(() => solver.maximizeHitChance({ ...LEAD, seed: 2 ** 60 }), { field: "seed" });
  assert.deepEqual(solver.solveIntercept(LEAD), before);
});

test("every spelling of proto JSON is taken, and so are vector classes", () => {
  class Point {
    get x() {
      return 60;
    }
  }
  const expected = solver.solveIntercept({ ...LEAD, selection: "SELECTION_LATEST" });
  const spellings = [
    { weapon: { muzzle_speed: "3e1", charge: null }, shooter: undefined },
    { target: { position: new THREE.Vector3(60, 0, 0), velocity: new THREE.Vector3(0, 0, 4) } },
    { target: { position: new Point(), velocity: { z: 4 } } },
    { shooter: { hullOrientation: new THREE.Quaternion() } },
  ];
  for (const change of spellings) {
    assert.deepEqual(solver.solveIntercept({ ...LEAD, selection: 2, ...change }), expected);
  }
});

test("a batch in typed arrays gets typed arrays, with the bits of single calls", () => {
  const rows = 3000;
  const positions = Float64Array.from({ length: 3 * rows }, (_, i) => 50 * Math.sin(i * i));
  positions[3 * 2000 + 1] = NaN;
  const weapon = { muzzleSpeed: 30, projectile: { mass: 1, dragFactor: 0.001 } };
  const batchOf = (targetPositions) => ({
    tick: 2n ** 62n,
    world: LEAD.world,
    groups: [{ weapon, targetPositions, includeDetails: true }],
  });
  // As a game's arrays often are, it is a part of a larger one.
  const part = new Float64Array(3 * rows + 1).subarray(1);
  part.set(positions);
  const reply = solver.solveInterceptBatch(batchOf(part));
  const plain = solver.solveInterceptBatch(batchOf([...positions])).groups[0];
  const [{ outcomes, directions, flightTimes, aimPoints, launchTimes, error }] = reply.groups;

  assert.equal(reply.tick, "4611686018427387904");
  assert.deepEqual(directions, new Float64Array(plain.directions));
  assert.ok(Array.isArray(plain.directions));
  assert.deepEqual([aimPoints, launchTimes], [new Int32Array(rows).fill(-1), new Float64Array()]);
  assert.deepEqual([error.row, outcomes[2000]], [2000, "OUTCOME_INVALID"]);
  assert.match(error.message, /^groups\[0\]\.target_positions\[6001\] is /);
  for (let row = 1; row < rows; row += 100) {
    const [x, y, z] = positions.subarray(3 * row);
    const single = solver.solveIntercept({
      ...LEAD,
      weapon,
      target: { position: { x, y, z } },
      skipNearMiss: true,
    });
    const { direction = { x: 0, y: 0, z: 0 }, flightTime = 0 } = single.aims[0] ?? {};
    assert.deepEqual(
      [outcomes[row], flightTimes[row], ...directions.subarray(3 * row, 3 * row + 3)],
      [single.outcome, flightTime, direction.x, direction.y, direction.z],
    );
  }
  const floats = new Float32Array([60, 0.5, 4]);
  assert.deepEqual(
    solver.solveInterceptBatch(batchOf(floats)),
    solver.solveInterceptBatch(batchOf(new Float64Array(floats))),
  );
});

test("a level is named by its file's hash, until it is removed", () => {
  const level = solver.addLevel(wall());
  const data = encodeMessage("Level", wall());
  assert.equal(level.id, sha256(data));
  const reply = solver.solveIntercept(inLevel(level));
  assert.equal(reply.ruledOut[0].hindrance, "HINDRANCE_LEVEL");
  assert.deepEqual(solver.addLevel(data.buffer), level);

  solver.removeLevel(level);
  assert.throws(() => solver.solveIntercept(inLevel(level)), {
    code: Code.FAILED_PRECONDITION,
    field: "world.level.id",
  });
  // As in the service, one that comes with a request is kept.
  assert.deepEqual(
    solver.solveIntercept(inLevel({ data: Buffer.from(data).toString("base64") })),
    reply,
  );
  assert.deepEqual(solver.solveIntercept(inLevel(level)), reply);
});

test("the hash is right for every length of the last block", () => {
  for (let size = 1; size < 200; size++) {
    const data = Uint8Array.from({ length: size }, (_, i) => 7 * i + size);
    assert.throws(() => solver.solveIntercept(inLevel({ id: "0".repeat(64), data })), {
      message: new RegExp(`the SHA-256 of the data is ${sha256(data)}$`),
    });
  }
});

test("a .level file of the command line reads, and writes back the same", () => {
  assert.equal(solver.addLevel(HOUSE).id, sha256(HOUSE));
  for (const typedArrays of [false, true]) {
    assert.deepEqual(
      Buffer.from(encodeMessage("Level", decodeMessage("Level", HOUSE, { typedArrays }))),
      HOUSE,
    );
  }
});

test("a damaged level is taken or refused by name, and never traps", () => {
  const refusal = { code: Code.INVALID_ARGUMENT, field: "level.data" };
  assert.throws(() => solver.addLevel(HOUSE.subarray(0, 20)), refusal);
  assert.throws(() => solver.addLevel(new ArrayBuffer(0)), { message: "level.data is empty" });
  assert.throws(() => solver.addLevel({ meshes: [{ triangles: [-1] }] }), {
    field: "level.meshes[0].triangles[0]",
  });
  assert.throws(() => solver.addLevel(new Uint8Array([0x0a, 2, 0x48, 1])), {
    field: "level.meshes[0].#9",
  });
  for (let i = 0; i < HOUSE.length; i++) {
    for (const file of [
      HOUSE.subarray(0, i),
      HOUSE.map((byte, at) => (at === i ? byte ^ 0x85 : byte)),
    ]) {
      for (const read of [
        () => solver.removeLevel(solver.addLevel(file)),
        () => decodeMessage("Level", file),
      ]) {
        try {
          read();
        } catch (error) {
          assert.equal(error.code, Code.INVALID_ARGUMENT, error);
        }
      }
    }
  }
});

/** A solver whose module may grow to 16 MiB and no further. */
function loadSmallSolver() {
  const wasm = readFileSync(pathOf("client/npm/dist/vorhalt.wasm"));
  // Its memory section ends with 65,536 pages, and the section of globals follows.
  wasm.set([0x80, 0x82, 0x00], wasm.indexOf(Buffer.from([0x80, 0x80, 0x04, 0x06])));
  return loadSolver({ wasm });
}

test("a call that runs out of memory fails alone", async () => {
  const small = await loadSmallSolver();
  const request = inLevel(small.addLevel(wall()));
  const before = small.solveIntercept(request);
  const large = { meshes: [{ vertices: new Float32Array(3e6) }] };
  assert.throws(() => small.addLevel(large), { code: Code.RESOURCE_EXHAUSTED });
  assert.deepEqual(small.solveIntercept(request), before);
});

test("calls, refusals and removed levels give their memory back", async () => {
  const small = await loadSmallSolver();
  const group = { weapon: LEAD.weapon, targetPositions: new Float64Array(3 * 10_000).fill(20) };
  for (let i = 0; i < 100; i++) {
    assert.equal(
      small.solveInterceptBatch({ world: LEAD.world, groups: [group] }).groups[0].outcomes[0],
      "OUTCOME_HIT",
    );
    assert.throws(() => small.solveInterceptBatch({ world: {}, groups: [group] }), {
      field: "world.gravity",
    });
    const field = {
      columnStep: { x: 1 },
      rowStep: { z: 1 },
      columns: 200,
      heights: new Float64Array(40_000).fill(i),
    };
    small.removeLevel(small.addLevel({ up: { y: 1 }, obstacles: [{ heightField: field }] }));
  }
});
