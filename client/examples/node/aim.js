// Sends one tick's shots to a vorhalt-server: node aim.js [HOST:PORT [FILE.level]].
import console from "node:console";
import { createHash } from "node:crypto";
import { readFileSync } from "node:fs";
import process from "node:process";
import { fileURLToPath, URL } from "node:url";

import { credentials, loadPackageDefinition, status } from "@grpc/grpc-js";
import { loadSync } from "@grpc/proto-loader";

// `npm run check` generates these types. Running needs none of them.
/** @import { ProtoGrpcType } from "./types/aiming.js" */
/** @import { LevelReference } from "./types/vorhalt/v1/LevelReference.js" */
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

// It also reads and hashes its level once.
const data = process.argv[3] ? readFileSync(process.argv[3]) : undefined;
const id = data && createHash("sha256").update(data).digest("hex");

const bows = {
  // The loader wants camelCase, and drops a name that it does not know.
  weapon: { muzzleSpeed: 30 },
  // x, y, z for each shot in turn.
  targetPositions: [60, 0, 0, 200, 0, 0],
  targetVelocities: [0, 0, 4, 0, 0, 0],
};

/** @param {LevelReference | undefined} level */
function aim(level) {
  const request = { tick: 1, world: { gravity: { y: -9.81 }, level }, groups: [bows] };
  const deadline = Date.now() + (level?.data ? 60_000 : 10_000);
  service.solveInterceptBatch(request, { deadline }, (error, reply) => {
    if (error?.code === status.FAILED_PRECONDITION && level && !level.data) {
      console.log("sending the level");
      return aim({ id, data });
    }
    service.close();
    if (error) fail(error.message);
    reply?.groups.forEach(report);
  });
}

aim(id ? { id } : undefined);
