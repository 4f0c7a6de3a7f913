// Answers a scene, and has the solver fly each aim of the answer so that it can be drawn.
import { Vector3 } from "three";
import type * as v1 from "vorhalt";
import { sampleFutures } from "./futures.js";
import { edited, type Request, type Scene, upOf, vector } from "./scene.js";
import { endTimeOf, type Track, trackOf } from "./track.js";

export type Answer =
  | { call: "intercept"; reply: v1.SolveInterceptResponse }
  | { call: "lob"; reply: v1.SolveLobResponse }
  | { call: "hitChance"; reply: v1.MaximizeHitChanceResponse }
  | { call: "bounce"; reply: v1.SolveBounceResponse }
  | { call: "trajectory"; reply: v1.SimulateTrajectoryResponse };

export interface Arc {
  kind: "shot" | "nearMiss" | "ruledOut";
  track: Track;
  aim?: v1.Aim;
  ruledOut?: v1.RuledOutAim;
  bounces: v1.Impact[];
}

export interface Solution {
  answer: Answer;
  /** Of the call alone. */
  milliseconds: number;
  /** The one to play comes first. */
  arcs: Arc[];
  /** Seconds from the request's state until that one ends. */
  duration: number;
  /** Where the target goes if it does not dodge. */
  course?: Track;
  futures: { track: Track; hit: boolean }[];
}

const ARC_SAMPLES = 240;
const COURSE_SAMPLES = 64;
const MAX_ARCS = 12;

function ask(solver: v1.Solver, { call, request }: Scene): Answer {
  switch (call) {
    case "intercept":
      return { call, reply: solver.solveIntercept(request) };
    case "lob":
      return { call, reply: solver.solveLob(request) };
    case "hitChance":
      return { call, reply: solver.maximizeHitChance(request) };
    case "bounce":
      return { call, reply: solver.solveBounce(request) };
    case "trajectory":
      return { call, reply: solver.simulateTrajectory(request) };
  }
}

/** The simulation of an aim, up to `until` seconds after its launch. */
function replayOf({ call, request }: Scene, aim: v1.Aim, until = aim.flightTime): Scene {
  const { world, shooter, weapon } = request;
  return edited(
    { call: "trajectory", request: { world, shooter, weapon } },
    {
      direction: aim.direction,
      sampleCount: ARC_SAMPLES,
      "weapon.muzzleSpeed": aim.muzzleSpeed,
      "weapon.charge": undefined,
      "weapon.fireDelay": aim.launchTime,
      "weapon.projectile.maxFlightTime": Math.max(until, 1e-6),
      ...(call !== "bounce" && { "weapon.projectile.bounce": undefined }),
    },
  );
}

function arcOf(kind: Arc["kind"], flight: v1.SimulateTrajectoryResponse, launchTime: number): Arc {
  const times = flight.samples.map(({ time }) => launchTime + time);
  const points = flight.samples.map(({ position }) => vector(position));
  return { kind, track: trackOf(times, points), bounces: flight.bounces };
}

function arcsOf(solver: v1.Solver, scene: Scene, { call, reply }: Answer): Arc[] {
  if (call === "trajectory") {
    const { weapon, launchVelocity, sampleCount, sampleInterval } = scene.request;
    const isSampled = sampleCount !== undefined || sampleInterval !== undefined;
    const flight = isSampled
      ? reply
      : solver.simulateTrajectory({ ...scene.request, sampleCount: ARC_SAMPLES });
    return [arcOf("shot", flight, launchVelocity ? 0 : (weapon?.fireDelay ?? 0))];
  }
  const fly = (kind: Arc["kind"], aim?: v1.Aim, ruledOut?: v1.RuledOutAim): Arc[] => {
    if (!aim) return [];
    // Only a bounce needs the cover. Without it a blocked arc shows where it would have gone.
    const bare = {
      "world.obstacles": undefined,
      "world.level": undefined,
      "world.groundHeight": undefined,
      "shooter.ownObstacle": undefined,
    };
    const { request } = edited(replayOf(scene, aim), call === "bounce" ? {} : bare);
    return [{ ...arcOf(kind, solver.simulateTrajectory(request), aim.launchTime), aim, ruledOut }];
  };
  const shots = "aims" in reply ? reply.aims : [reply.aim];
  const ruledOut = "ruledOut" in reply ? reply.ruledOut : [];
  return [
    ...shots.slice(0, MAX_ARCS).flatMap((aim) => fly("shot", aim)),
    ...fly(
      "nearMiss",
      call === "intercept" ? reply.nearMiss?.aim : call === "bounce" ? reply.closest : undefined,
    ),
    ...ruledOut.slice(0, MAX_ARCS).flatMap((entry) => fly("ruledOut", entry.aim, entry)),
  ];
}

/**
 * The solver alone knows how a body lands and stops at walls. It tells where the target is at a
 * time through the closest approach of a probe that races towards it from afar until that time.
 */
function courseOf(solver: v1.Solver, request: Request, duration: number): Track | undefined {
  const { world, target } = request;
  if (!target) return undefined;
  const up = upOf(request);
  const away = world?.planar && Math.abs(up.z) > 0.5 ? new Vector3(1, 0, 0) : up;
  const speed = 1e6;
  const start = vector(target.position).addScaledVector(away, speed * (duration + 100));
  const even = Array.from(
    { length: COURSE_SAMPLES },
    (_, i) => (duration * (i + 1)) / COURSE_SAMPLES,
  );
  const corners = Array.from(target.path?.times ?? []).filter((time) => time < duration);
  const times = [...new Set([...even, ...corners.slice(0, COURSE_SAMPLES)])].sort((a, b) => a - b);
  const { calls } = solver.solveInterceptBatch({
    world: { ...world, stepping: undefined },
    calls: times.map((time) => ({
      trajectory: {
        shooter: { position: start },
        weapon: { projectile: { gravityScale: 0, maxFlightTime: time } },
        target,
        launchVelocity: away.clone().multiplyScalar(-speed),
        sampleCount: 2,
      },
    })),
  });
  const places = calls.map(({ trajectory }) => trajectory?.closestApproach?.targetPosition);
  if (places.includes(undefined)) return undefined;
  return trackOf([0, ...times], [target.position, ...places].map(vector));
}

function futuresOf(
  solver: v1.Solver,
  scene: Scene,
  aim: v1.Aim,
  course: Track,
): Solution["futures"] {
  const tracks = sampleFutures(scene.request, course);
  const { world, ...shot } = replayOf(scene, aim, endTimeOf(course) - aim.launchTime).request;
  const { position, radius, ownObstacle } = scene.request.target ?? {};
  const { calls } = solver.solveInterceptBatch({
    world,
    calls: tracks.map(({ times, positions }) => {
      const path = { times: times.slice(1), positions: positions.slice(3) };
      return {
        trajectory: { ...shot, sampleCount: 2, target: { position, radius, ownObstacle, path } },
      };
    }),
  });
  return tracks.map((track, i) => ({
    track,
    hit: calls[i].trajectory?.endedBy === "FLIGHT_END_TARGET",
  }));
}

/** Throws the solver's VorhaltError for a bad request. */
export function solve(solver: v1.Solver, scene: Scene): Solution {
  const start = performance.now();
  const answer = ask(solver, scene);
  const milliseconds = performance.now() - start;
  const arcs = arcsOf(solver, scene, answer);
  const duration = Math.max(arcs[0] ? endTimeOf(arcs[0].track) : 2, 1e-3);
  const longest = Math.max(duration, ...arcs.map(({ track }) => endTimeOf(track)));
  // A dodger may also be hit a little later than the aim expects.
  const span = Math.min(answer.call === "hitChance" ? 1.5 * longest : longest, 86_400);
  const course = courseOf(solver, scene.request, span);
  const isStated =
    answer.call === "hitChance" && answer.reply.motionBasis === "MOTION_BASIS_STATED";
  const futures =
    isStated && answer.reply.aim && course
      ? futuresOf(solver, scene, answer.reply.aim, course)
      : [];
  return { answer, milliseconds, arcs, duration, course, futures };
}
