// What the playground shows: one request to one of the service's single calls.
import { Vector3 } from "three";
import type * as v1 from "vorhalt";

/** By their names in a batch's `calls`. */
export const CALLS = {
  intercept: { method: "SolveIntercept", title: "Intercept" },
  lob: { method: "SolveLob", title: "Lob" },
  hitChance: { method: "MaximizeHitChance", title: "Best hit chance" },
  bounce: { method: "SolveBounce", title: "Bouncing throw" },
  trajectory: { method: "SimulateTrajectory", title: "Flight of a given shot" },
} as const;

export type CallName = keyof typeof CALLS;
export const CALL_NAMES = Object.keys(CALLS) as CallName[];

/** In lowerCamelCase. It holds only its own call's fields, and of a level only the id. */
export type Request = v1.SolveInterceptRequest &
  v1.SolveLobRequest &
  v1.MaximizeHitChanceRequest &
  v1.SolveBounceRequest &
  v1.SimulateTrajectoryRequest;

/** Never changed in place, so a part that is the same object has the same content. */
export interface Scene {
  call: CallName;
  request: Request;
}

/** The content of .level files, by their ids. */
export type LevelFiles = Map<string, Uint8Array>;

type Tree = Record<string, unknown>;

/** The value at a path such as "world.obstacles.0.box". */
export function valueAt(scene: Scene, path: string): unknown {
  return path
    .split(".")
    .reduce<unknown>((part, key) => (part as Tree | undefined)?.[key], scene.request);
}

/** A copy with these paths set. Undefined unsets one. */
export function edited(scene: Scene, changes: Tree): Scene {
  const set = (part: unknown, [key, ...rest]: string[], value: unknown): unknown => {
    if (part === undefined && value === undefined) return undefined;
    const copy = (Array.isArray(part) ? [...part] : { ...(part as Tree) }) as Tree;
    copy[key] = rest.length > 0 ? set(copy[key], rest, value) : value;
    if (copy[key] === undefined) delete copy[key];
    return copy;
  };
  let request: unknown = scene.request;
  for (const [path, value] of Object.entries(changes))
    request = set(request, path.split("."), value);
  return { call: scene.call, request: request as Request };
}

export const vector = (v?: Partial<v1.Vec3>) => new Vector3(v?.x ?? 0, v?.y ?? 0, v?.z ?? 0);

/** To the nearest multiple of a power of ten that is at most `grain`, for figures that read well. */
export function rounded(v: Vector3, grain: number): v1.Vec3 {
  const digits = -Math.floor(Math.log10(grain));
  const round = (x: number) => Number(x.toFixed(Math.min(Math.max(digits, 0), 100))) + 0;
  return { x: round(v.x), y: round(v.y), z: round(v.z) };
}

/** As the solver takes it. */
export function upOf({ world }: Request): Vector3 {
  const up = world?.up ? vector(world.up) : vector(world?.gravity).negate();
  return up.lengthSq() > 0 ? up.normalize() : new Vector3(0, 1, 0);
}

/** The same world, shooter, weapon and target for another call, with what that call needs. */
export function withCall(scene: Scene, call: CallName, aim?: v1.Aim): Scene {
  const { world, shooter, weapon, target } = scene.request;
  const next = {
    call,
    request: { world, shooter, weapon, target: target ?? { position: { x: 30 } } },
  };
  const distance = vector(next.request.target.position).distanceTo(vector(shooter?.position));
  const radius = target?.radius || Number((distance / 50).toPrecision(1));
  const speed = Number((vector(target?.velocity).length() || distance / 8).toPrecision(2));
  const needs: Record<CallName, Tree> = {
    intercept: {},
    lob: { leastSpeed: {} },
    hitChance: {
      "target.radius": radius,
      randomAcceleration: { maxAcceleration: 2 * speed, maxSpeed: speed },
    },
    bounce: {
      "target.radius": radius,
      "weapon.projectile.bounce": weapon?.projectile?.bounce ?? { restitution: 0.6, friction: 0.2 },
      minCharge: 0.3 * (weapon?.charge ?? 1),
    },
    trajectory: { angles: aim?.angles ?? { elevationDegrees: 30, yawDegrees: 90 } },
  };
  // Only a lob, a simulation and a rocket can do without a muzzle speed.
  const lacksSpeed = !weapon?.muzzleSpeed && !weapon?.projectile?.motor && call !== "lob";
  return edited(next, {
    ...needs[call],
    ...(lacksSpeed && { "weapon.muzzleSpeed": aim?.muzzleSpeed || 30 }),
  });
}
