// The module must answer as the real server does: with the same bits, or the same refusal.
import assert from "node:assert/strict";
import { after, test } from "node:test";
import * as grpc from "@grpc/grpc-js";
import { decodeMessage, encodeMessage, loadSolver } from "vorhalt";
import { isRepeated, typeOf } from "../../client/npm/tools/contract.js";
import {
  callOf,
  CASE_FILES,
  casesIn,
  contract,
  HOUSE,
  LEAD,
  seedsIn,
  startServer,
  wall,
} from "./support.js";

const solver = await loadSolver();
const server = await startServer({ after });
const channel = new grpc.Client(server.address, grpc.credentials.createInsecure(), {
  "grpc.enable_http_proxy": 0,
});
after(() => channel.close());

function askServer(method, request) {
  const bytes = Buffer.from(encodeMessage(`${method}Request`, request));
  return new Promise((resolve) => {
    const same = (data) => data;
    channel.makeUnaryRequest(
      `/vorhalt.v1.AimingService/${method}`,
      same,
      same,
      bytes,
      (error, reply) =>
        resolve(
          error
            ? { code: error.code, message: error.details }
            : decodeMessage(`${method}Response`, reply),
        ),
    );
  });
}

function askModule(method, request) {
  try {
    return solver[callOf(method)](request);
  } catch (error) {
    if (error.name !== "VorhaltError") throw error;
    return { code: error.code, message: error.message };
  }
}

async function expectSame(method, request) {
  const [actual, expected] = [askModule(method, request), await askServer(method, request)];
  try {
    assert.deepEqual(actual, expected);
  } catch (error) {
    error.message += `\nfor ${method} ${JSON.stringify(request).slice(0, 2000)}`;
    throw error;
  }
  return actual;
}

const SEED_FILES = {
  SolveIntercept: "intercept",
  SolveLob: "lob",
  SolveBounce: "bounce",
  MaximizeHitChance: "chance",
  SimulateTrajectory: "trajectory",
};
const read = (file, name) =>
  seedsIn(file, name).map((bytes) => decodeMessage(name, bytes, { omitDefaults: true }));
const seeds = [
  ...Object.entries(SEED_FILES).flatMap(([call, file]) =>
    read(file, `${call}Request`).map((request) => ({ call, request })),
  ),
  ...read("batch", "StreamInterceptsRequest").map(({ batch }) => ({
    call: "SolveInterceptBatch",
    request: batch,
  })),
  ...CASE_FILES.flatMap(casesIn).map(({ call, request }) => {
    const name = `${call}Request`;
    return {
      call,
      request: decodeMessage(name, encodeMessage(name, request), { omitDefaults: true }),
    };
  }),
  {
    call: "SolveIntercept",
    request: { ...LEAD, world: { ...LEAD.world, level: { data: HOUSE } } },
  },
];
// These go first, for fields that have no effect in the others.
const rim = { box: { center: { x: 59 }, halfExtents: { x: 0.1, y: 0.5, z: 9 } } };
seeds.unshift(
  {
    call: "MaximizeHitChance",
    request: { ...structuredClone(LEAD), shooter: { position: { y: 1 } } },
  },
  {
    call: "SolveInterceptBatch",
    request: {
      world: { gravity: {}, obstacles: [rim] },
      paths: [{ times: [9], positions: [0, 0, 50] }],
      groups: [
        {
          weapon: { muzzleSpeed: 30 },
          targetPositions: [60, 0, 0, 0, 0, 9],
          targetPaths: [-1, 0],
          targetRadius: 0.9,
        },
      ],
    },
  },
);

test("the fuzzer's seeds and the known cases", async () => {
  for (const { call, request } of seeds) await expectSame(call, request);
});

/** Each message in `json`, with its type. */
function* partsOf(type, json) {
  yield [type, json];
  for (const { message, jsonName } of type.fields) {
    for (const part of message ? [json[jsonName] ?? []].flat() : []) yield* partsOf(message, part);
  }
}

/** A bad value, and good ones. */
function valuesFor(field, before) {
  const values = {
    message: [{}],
    enum: [77, 1, 2],
    bool: [!before],
    string: ["not hex"],
    bytes: ["/w=="],
    double: [NaN, 0, 0.4],
    float: [NaN, 0.4],
  }[typeOf(field)] ?? [field.name === "triangles" ? 1e6 : -7, 0, 1];
  return [
    undefined,
    ...values.map((value) => (isRepeated(field) ? [value, ...(before ?? []).slice(1)] : value)),
  ];
}

test("every field of a request, when it is bad, changed or left out", async () => {
  const tries = new Map();
  // The module cannot be ignoring a field that changes an answer or a refusal.
  const effective = new Set();
  for (const { call, request } of seeds) {
    const original = JSON.stringify(askModule(call, request));
    if (original.startsWith('{"code"')) continue;
    const { input } = contract.methods.find(({ name }) => name === call);
    for (const [type, part] of partsOf(input, request)) {
      for (const field of type.fields) {
        // Each gets a try where it is set, and one where it is not, and more until it has an effect.
        const key = `${field} ${field.jsonName in part}`;
        if (tries.get(key) >= (effective.has(field) ? 1 : 12)) continue;
        tries.set(key, (tries.get(key) ?? 0) + 1);
        const saved = { ...part };
        for (const value of valuesFor(field, part[field.jsonName])) {
          for (const { jsonName } of value === undefined ? [] : (field.oneof?.fields ?? []))
            delete part[jsonName];
          part[field.jsonName] = value;
          if (JSON.stringify(await expectSame(call, request)) !== original) effective.add(field);
        }
        delete part[field.jsonName];
        Object.assign(part, saved);
      }
    }
  }
  const ofLevels = ["Level", "Mesh"];
  const fields = contract.inputs.flatMap(({ name, fields }) =>
    ofLevels.includes(name) ? [] : fields,
  );
  assert.deepEqual(fields.filter((field) => !effective.has(field)).map(String), []);
});

test("every field of a level", async () => {
  const level = {
    ...wall(),
    obstacles: [{ sphere: { center: { y: 90 }, radius: 1 } }],
    up: { y: 1 },
  };
  level.meshes[0].origin = { x: 1 };
  const ask = () =>
    expectSame("SolveIntercept", {
      ...LEAD,
      world: { ...LEAD.world, level: { data: encodeMessage("Level", level) } },
    });
  const original = JSON.stringify(await ask());
  for (const [type, part] of [
    [contract.level, level],
    [contract.level.field.meshes.message, level.meshes[0]],
  ]) {
    for (const field of type.fields) {
      const saved = part[field.jsonName];
      const replies = [];
      for (const value of valuesFor(field, saved)) {
        part[field.jsonName] = value;
        replies.push(JSON.stringify(await ask()));
      }
      part[field.jsonName] = saved;
      assert.ok(
        replies.some((reply) => reply !== original),
        `${field} has no effect`,
      );
    }
  }
});

test("batches that are refused in whole or in part", async () => {
  const { world, weapon, target } = LEAD;
  const group = { weapon, targetPositions: [60, 0, 0] };
  const data = encodeMessage("Level", wall(13));
  const { id } = (await loadSolver()).addLevel(data);
  const naming = (level) => ({ ...world, level });
  const flight = { trajectory: { launchVelocity: { x: 1 }, sampleCount: 50_000 } };
  const batches = [
    {},
    { groups: [group], calls: [{ intercept: { weapon, target } }, { lob: {} }, {}] },
    {
      world,
      groups: [{}, { ...group, world: {} }, { ...group, charges: [1, 1] }, { weapon }, group],
    },
    {
      world,
      groups: [
        {
          weapon,
          targetPositions: Array.from({ length: 9000 }, (_, i) => (i % 4000 === 3999 ? NaN : 9)),
        },
      ],
    },
    { world, groups: Array(4097).fill({}) },
    { world, calls: Array(4097).fill({}) },
    { world, paths: Array(32_769).fill({}) },
    { world, groups: Array(2).fill({ weapon, targetPositions: Array(3 * 16_385).fill(1) }) },
    { world, calls: Array(6).fill(flight) },
    { world, groups: [{ ...group, world: naming({ id }) }] },
    { world: naming({}), groups: [group] },
    { world, groups: [{ ...group, world: naming({ id: "1".repeat(64), data }) }, group] },
    { world, calls: [{ lob: { world: naming({ data: data.subarray(1) }) } }] },
    {
      world: naming({ id: id.toUpperCase() }),
      groups: [group, { ...group, world: naming({ data }) }],
    },
    {
      calls: [
        {
          bounce: {
            world: naming({ id }),
            target,
            weapon: { ...weapon, projectile: { bounce: {} } },
          },
        },
      ],
    },
    { world: naming({ id: (await loadSolver()).addLevel({}).id }), groups: [group] },
  ];
  for (const batch of batches) await expectSame("SolveInterceptBatch", batch);
});
