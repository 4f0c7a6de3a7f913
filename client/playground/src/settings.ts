// What the panel offers. Any other field of a request can be pasted, and is kept.
import type { Integrator, Selection } from "vorhalt";
import { type CallName, type Scene, valueAt, vector } from "./scene.js";

interface Common {
  label: string;
  /** In the request. */
  path: string;
  when?: (scene: Scene) => boolean;
  /** What else must change with it. */
  also?: (value: unknown, scene: Scene) => Record<string, unknown>;
}

export type Setting = Common &
  (
    | { kind: "number"; unset?: string; step?: number; slider?: boolean }
    | { kind: "vector" }
    | { kind: "choice"; options: Record<string, string> }
  );

export const number = (label: string, path: string, more: Partial<Setting> = {}) =>
  ({ kind: "number", label, path, ...more }) as Setting;
export const vec3 = (label: string, path: string, more: Partial<Setting> = {}) =>
  ({ kind: "vector", label, path, ...more }) as Setting;

const during = (...calls: CallName[]) => ({ when: (scene: Scene) => calls.includes(scene.call) });
const having = (path: string) => ({ when: (scene: Scene) => valueAt(scene, path) !== undefined });

const ENGINES: Record<Exclude<Integrator, "INTEGRATOR_UNSPECIFIED"> | "", string> = {
  "": "None: exact flight",
  INTEGRATOR_PHYSX: "Unity 3D, PhysX",
  INTEGRATOR_UNITY_2D: "Unity 2D",
  INTEGRATOR_UNREAL: "Unreal projectile movement",
  INTEGRATOR_CHAOS: "Unreal Chaos",
  INTEGRATOR_GODOT: "Godot",
  INTEGRATOR_GODOT_JOLT: "Godot on Jolt",
  INTEGRATOR_JOLT: "Jolt",
  INTEGRATOR_BULLET: "Bullet",
  INTEGRATOR_RAPIER: "Rapier",
  INTEGRATOR_HAVOK: "Havok",
  INTEGRATOR_BOX2D_V2: "Box2D 2",
  INTEGRATOR_BOX2D_V3: "Box2D 3",
  INTEGRATOR_SEMI_IMPLICIT_EULER: "Semi-implicit Euler",
  INTEGRATOR_EXPLICIT_EULER: "Explicit Euler",
};

const ARCS: Partial<Record<Selection | "", string>> = {
  "": "The earliest",
  SELECTION_LATEST: "The latest",
};

const LOB_SHAPES = {
  apexHeight: "Apex height",
  flightTime: "Flight time, s",
  elevationDegrees: "Elevation, °",
  horizontalSpeed: "Horizontal speed",
};

/** A lob has one shape. With none of these it is the slowest. */
const lobShapes = Object.entries(LOB_SHAPES).map(([path, label]) =>
  number(label, path, {
    ...during("lob"),
    unset: "any",
    also: (value) => ({
      ...Object.fromEntries(Object.keys(LOB_SHAPES).map((other) => [other, undefined])),
      [path]: value,
      leastSpeed: value === undefined ? {} : undefined,
    }),
  }),
);

const PROJECTILE = "weapon.projectile";

export const SECTIONS: Record<string, Setting[]> = {
  call: [
    {
      kind: "choice",
      label: "Arc",
      path: "selection",
      options: { ...ARCS, SELECTION_ALL: "All" },
      ...during("intercept"),
    },
    { kind: "choice", label: "Arc", path: "selection", options: ARCS, ...during("lob") },
    ...lobShapes,
    number("Dodges at up to", "randomAcceleration.maxAcceleration", having("randomAcceleration")),
    number("Top speed", "randomAcceleration.maxSpeed", having("randomAcceleration")),
    number("Wanted chance", "wantedHitChance", {
      ...during("hitChance"),
      unset: "best",
      step: 0.05,
    }),
    number("Least charge", "minCharge", { ...during("bounce"), unset: "full", step: 0.1 }),
    number("Least bounces", "minBounces", during("bounce")),
    number("Elevation, °", "angles.elevationDegrees", having("angles")),
    number("Yaw, °", "angles.yawDegrees", having("angles")),
    vec3("Direction", "direction", having("direction")),
    vec3("Launch velocity", "launchVelocity", having("launchVelocity")),
  ],
  weapon: [
    number("Muzzle speed", "weapon.muzzleSpeed", { slider: true }),
    number("Drag factor", `${PROJECTILE}.dragFactor`, {
      step: 0.001,
      also: (_, scene) => ({ [`${PROJECTILE}.mass`]: valueAt(scene, `${PROJECTILE}.mass`) || 1 }),
    }),
    number("Mass", `${PROJECTILE}.mass`, { step: 0.1 }),
    number("Lowest elevation, °", "weapon.minElevationDegrees", { unset: "-90" }),
    number("Highest elevation, °", "weapon.maxElevationDegrees", { unset: "90" }),
    number("Fire delay, s", "weapon.fireDelay", { step: 0.1 }),
    number("Spread, °", "weapon.spreadDegrees", { ...during("hitChance", "bounce"), step: 0.1 }),
  ],
  projectile: [
    number("Radius", `${PROJECTILE}.radius`, { step: 0.05 }),
    number("Motor's acceleration", `${PROJECTILE}.motor.acceleration`, {
      unset: "none",
      also: (value) => (value ? {} : { [`${PROJECTILE}.motor`]: undefined }),
    }),
    number("Burn time, s", `${PROJECTILE}.motor.burnTime`, {
      ...having(`${PROJECTILE}.motor`),
      unset: "endless",
      step: 0.1,
    }),
    number("Backspin, rad/s", `${PROJECTILE}.spin.backspin`, { step: 0.05 }),
    number("Sidespin, rad/s", `${PROJECTILE}.spin.sidespin`, { step: 0.05 }),
    number("Restitution", `${PROJECTILE}.bounce.restitution`, {
      ...during("bounce", "trajectory"),
      step: 0.1,
    }),
    number("Friction", `${PROJECTILE}.bounce.friction`, {
      ...during("bounce", "trajectory"),
      step: 0.1,
    }),
    number("Fuse, s", `${PROJECTILE}.fuseTime`, { unset: "none", step: 0.1 }),
    number("Blast radius", `${PROJECTILE}.blastRadius`, { step: 0.5 }),
  ],
  world: [
    {
      kind: "choice",
      label: "Engine",
      path: "world.stepping.integrator",
      options: ENGINES,
      also: (value) =>
        value ? {} : { "world.stepping": undefined, [`${PROJECTILE}.maxSpeed`]: undefined },
    },
    number("Frame time, s", "world.stepping.frameTime", {
      ...having("world.stepping"),
      unset: "engine's",
      step: 0.005,
    }),
    number("Damping, 1/s", `${PROJECTILE}.linearDamping`, { unset: "engine's", step: 0.05 }),
    vec3("Wind", "world.wind"),
    vec3("Gravity", "world.gravity"),
  ],
  cover: [number("Ground height", "world.groundHeight", { unset: "none" })],
  places: [
    vec3("Shooter", "shooter.position"),
    vec3("Its velocity", "shooter.velocity"),
    vec3("Target", "target.position"),
    vec3("Velocity", "target.velocity", { when: ({ request }) => !request.target?.path }),
    vec3("Acceleration", "target.acceleration", { when: ({ request }) => !request.target?.path }),
    number("Target's radius", "target.radius", { step: 0.1 }),
  ],
};

export function isWindIdle({ request: { world, weapon } }: Scene): boolean {
  const { dragFactor, spin } = weapon?.projectile ?? {};
  return vector(world?.wind).lengthSq() > 0 && !dragFactor && !spin?.backspin && !spin?.sidespin;
}
