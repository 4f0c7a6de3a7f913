// A game loop that aims through the service at the address in its first argument.
import { setTimeout as sleep } from "node:timers/promises";
import { hasAim } from "vorhalt";
import { createClient } from "vorhalt/client";

const client = await createClient({ server: process.argv[2] });

const level = client.addLevel({
  obstacles: [{ box: { center: { x: 30 }, halfExtents: { x: 1, y: 12, z: 20 } } }],
});
const world = { gravity: { y: -9.81 }, level };
const targetPositions = new Float64Array([60, 0, 0, 0, 0, 40]);
const targetVelocities = new Float64Array([0, 0, 2, 3, 0, 0]);

for (let tick = 0; tick < 60; tick++) {
  const pending = client.solveInterceptBatch(
    { tick, world, groups: [{ weapon: { muzzleSpeed: 30 }, targetPositions, targetVelocities }] },
    { timeoutMs: 15 },
  );
  // The request has been copied, so the rest of the tick may change its arrays.
  targetPositions.forEach((x, i) => (targetPositions[i] = x + targetVelocities[i] / 60));

  const { reply, source } = await pending;
  const hits = reply.groups[0].outcomes.filter(hasAim).length;
  console.log(`tick ${tick}: ${hits} aims, ${source}`);
  await sleep(10);
}
client.close();
