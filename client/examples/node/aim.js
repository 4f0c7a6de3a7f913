// Sends one tick's shots to a vorhalt-server: node aim.js [HOST:PORT].
import console from "node:console";
import process from "node:process";
import { fileURLToPath, URL } from "node:url";

import { credentials, loadPackageDefinition } from "@grpc/grpc-js";
import { loadSync } from "@grpc/proto-loader";

// `npm run check` generates these types. Running needs none of them.
/** @import { ProtoGrpcType } from "./types/aiming.js" */
/** @import { ShotGroupResult__Output } from "./types/vorhalt/v1/ShotGroupResult.js" */

/** @type {unknown} */
const loaded = loadPackageDefinition(
  loadSync("vorhalt/v1/aiming.proto", {
    includeDirs: [fileURLToPath(new URL("../../../proto", import.meta.url))],
    defaults: true,
    enums: String,
    longs: Number,
  }),
);
const { AimingService } = /** @type {ProtoGrpcType} */ (loaded).vorhalt.v1;

/** @param {string} message */
function fail(message) {
  console.error(message);
  process.exitCode = 1;
}

/** @param {ShotGroupResult__Output} result */
function report({ error, outcomes, directions, flightTimes }) {
  if (error) return fail(error.message);
  outcomes.forEach((outcome, row) => {
    if (outcome !== "OUTCOME_HIT") return console.log(`shot ${row}: ${outcome}`);
    const direction = directions.slice(3 * row, 3 * row + 3).map((x) => x.toFixed(4));
    const time = flightTimes[row].toFixed(4);
    console.log(`shot ${row}: aim along ${direction.join(", ")}, hit after ${time} s`);
  });
}

// A game opens its client once and keeps it.
const service = new AimingService(
  process.argv[2] ?? "127.0.0.1:50051",
  credentials.createInsecure(),
);
service.solveInterceptBatch(
  {
    tick: 1,
    world: { gravity: { y: -9.81 } },
    groups: [
      {
        // The loader wants camelCase, and drops a name that it does not know.
        weapon: { muzzleSpeed: 30 },
        // x, y, z for each shot in turn.
        targetPositions: [60, 0, 0, 200, 0, 0],
        targetVelocities: [0, 0, 4, 0, 0, 0],
      },
    ],
  },
  { deadline: Date.now() + 10_000 },
  (error, reply) => {
    service.close();
    if (error) fail(error.message);
    reply?.groups.forEach(report);
  },
);
