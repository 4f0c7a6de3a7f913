// Times calls as a game makes them, from a JavaScript object to a JavaScript object: in process,
// and through a real server on loopback.
import assert from "node:assert/strict";
import { loadSolver } from "vorhalt";
import { createClient } from "vorhalt/client";
import { LEAD, startServer } from "./support.js";

const endings = [];
const server = await startServer({ after: (end) => endings.push(end) });
const [solver, client] = [await loadSolver(), await createClient({ server: server.address })];

const column = (size) => Float64Array.from({ length: 3000 }, (_, i) => size * Math.sin(i * i));
function batch(projectile, convert = (values) => values) {
  const [targetPositions, targetVelocities] = [convert(column(50)), convert(column(5))];
  const weapon = { muzzleSpeed: 80, projectile };
  return { world: LEAD.world, groups: [{ weapon, targetPositions, targetVelocities }] };
}

const workloads = {
  "One shot in vacuum": ["solveIntercept", LEAD],
  "1,000 in vacuum": ["solveInterceptBatch", batch()],
  "The same in plain arrays": ["solveInterceptBatch", batch(undefined, Array.from)],
  "1,000 with drag": ["solveInterceptBatch", batch({ mass: 1, dragFactor: 0.002 })],
};

/** The median of a second's calls, after as long to warm up. */
async function microseconds(call) {
  const times = [];
  for (const end = performance.now() + 2000; performance.now() < end;) {
    const start = performance.now();
    await call();
    times.push(1000 * (performance.now() - start));
  }
  const warm = times.slice(times.length / 2).sort((a, b) => a - b);
  return Number(warm[warm.length >> 1].toPrecision(2));
}

const table = {};
try {
  for (const [name, [call, request]] of Object.entries(workloads)) {
    const answer = await client[call](request);
    assert.deepEqual(answer, { source: "service", reply: solver[call](request) });
    table[name] = {
      "in process, µs": await microseconds(() => solver[call](request)),
      "service, µs": await microseconds(() => client[call](request)),
    };
  }
  console.table(table);
} finally {
  client.close();
  await Promise.all(endings.map((end) => end()));
}
