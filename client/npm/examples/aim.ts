// Aims a shot over a wall of a level, and then a tick's shots at once. All of it is in process.
import { hasAim, loadSolver, VorhaltError } from "vorhalt";

const solver = await loadSolver();

const { outcome, aims } = solver.solveIntercept({
  world: { gravity: { y: -9.81 } },
  weapon: { muzzleSpeed: 30 },
  target: { position: { x: 60 }, velocity: { z: 4 } },
});
if (hasAim(outcome)) console.log("lead", aims[0].launchVelocity);

// A wall of two triangles. The bytes of a .level file will do as well.
const level = solver.addLevel({
  meshes: [
    {
      vertices: new Float32Array([30, -1, -20, 30, -1, 20, 30, 12, 20, 30, 12, -20]),
      triangles: new Uint16Array([0, 1, 2, 0, 2, 3]),
    },
  ],
});
const world = { gravity: { y: -9.81 }, level };

const over = solver.solveIntercept({
  world,
  weapon: { muzzleSpeed: 30 },
  target: { position: { x: 60 } },
});
console.log(over.ruledOut[0].hindrance, over.aims[0].angles.elevationDegrees.toFixed(2));

const targetPositions = new Float64Array([60, 0, 0, 0, 0, 40, 200, 0, 0]);
const { groups } = solver.solveInterceptBatch({
  world,
  groups: [{ weapon: { muzzleSpeed: 30 }, targetPositions }],
});
const { outcomes, directions } = groups[0];
outcomes.forEach((outcome, row) => {
  if (hasAim(outcome)) console.log("row", row, ...directions.subarray(3 * row, 3 * row + 3));
});

try {
  solver.solveLob({ world, target: { position: { x: 20 } }, flightTime: -1 });
} catch (error) {
  if (error instanceof VorhaltError) console.log(error.field, "|", error.message);
}
