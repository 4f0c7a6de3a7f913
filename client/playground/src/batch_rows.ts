// The shots of a batch, each as a scene of its own.
import type * as v1 from "vorhalt";
import { CALL_NAMES, edited, type Scene } from "./scene.js";

type Column = {
  [Key in keyof v1.ShotGroup]-?: v1.Numbers extends v1.ShotGroup[Key] ? Key : never;
}[keyof v1.ShotGroup];
type Cell = (figures: number[], batch: v1.SolveInterceptBatchRequest) => unknown;

const VECTOR: [number, Cell] = [3, ([x, y, z]) => ({ x, y, z })];
const NUMBER: [number, Cell] = [1, ([value]) => value];
const INDEX: [number, Cell] = [1, ([index]) => (index === -1 ? undefined : index)];

/** The field that each column stands for, its figures in a row, and what they make. */
const COLUMNS: Record<Column, [string, number, Cell]> = {
  shooterPositions: ["shooter.position", ...VECTOR],
  shooterVelocities: ["shooter.velocity", ...VECTOR],
  shooterAccelerations: ["shooter.acceleration", ...VECTOR],
  shooterOwnObstacles: ["shooter.ownObstacle", ...INDEX],
  hullOrientations: ["shooter.hullOrientation", 4, ([x, y, z, w]) => ({ x, y, z, w })],
  hullTurns: ["shooter.hullDegreesPerSecond", ...VECTOR],
  mountOffsets: ["shooter.mountOffset", ...VECTOR],
  presentAims: [
    "shooter.presentAim",
    2,
    ([elevationDegrees, yawDegrees]) => ({ elevationDegrees, yawDegrees }),
  ],
  targetPositions: ["target.position", ...VECTOR],
  targetVelocities: ["target.velocity", ...VECTOR],
  targetAccelerations: ["target.acceleration", ...VECTOR],
  targetOwnObstacles: ["target.ownObstacle", ...INDEX],
  targetTurns: ["target.turnDegreesPerSecond", ...VECTOR],
  targetPaths: [
    "target.path",
    1,
    ([index], { paths = [] }) => {
      if (index === -1 || paths[index]) return paths[index];
      throw new Error(`target_paths holds ${index}; the batch has ${paths.length} paths`);
    },
  ],
  charges: ["weapon.charge", ...NUMBER],
  fireDelays: ["weapon.fireDelay", ...NUMBER],
};

const rowsOf = (group: v1.ShotGroup) => Math.floor((group.targetPositions?.length ?? 0) / 3);

/** The rows of all groups, and then the calls. */
export function shotCountOf({ groups = [], calls = [] }: v1.SolveInterceptBatchRequest): number {
  return groups.reduce((sum, group) => sum + rowsOf(group), calls.length);
}

function sceneOfRow(batch: v1.SolveInterceptBatchRequest, group: v1.ShotGroup, row: number): Scene {
  const changes: Record<string, unknown> = {
    selection: group.selection,
    "target.radius": group.targetRadius,
    "target.standingHeight": group.targetStandingHeight,
    "target.aimPoints": group.targetAimPoints,
    "target.anyPart": group.targetAnyPart,
  };
  for (const [column, [path, width, cell]] of Object.entries(COLUMNS)) {
    const figures = group[column as Column] ?? [];
    if (figures.length === 0) continue;
    if (figures.length !== width * rowsOf(group)) {
      throw new Error(
        `${column} holds ${figures.length} figures; ${rowsOf(group)} rows need ${width * rowsOf(group)}`,
      );
    }
    changes[path] = cell(Array.from(figures.slice(width * row, width * (row + 1))), batch);
  }
  return edited(
    { call: "intercept", request: { world: group.world ?? batch.world, weapon: group.weapon } },
    changes,
  );
}

/** The scene, and its place in the batch. */
export function shotOf(batch: v1.SolveInterceptBatchRequest, index: number): [Scene, string] {
  for (const [number, group] of (batch.groups ?? []).entries()) {
    if (index < rowsOf(group))
      return [sceneOfRow(batch, group, index), `groups[${number}], row ${index}`];
    index -= rowsOf(group);
  }
  const entry = batch.calls?.[index] ?? {};
  const call = CALL_NAMES.find((name) => entry[name]);
  if (!call) throw new Error(`calls[${index}] holds no request`);
  return [{ call, request: { world: batch.world, ...entry[call] } }, `calls[${index}]`];
}
