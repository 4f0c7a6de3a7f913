// Some futures of a target with a stated motion, for the eye. The solver does not hand out its own,
// so these are drawn here from the same definitions, those of hit_chance.proto.
import { MathUtils, Vector3 } from "three";
import type * as v1 from "vorhalt";
import { type Request, upOf, vector } from "./scene.js";
import { pointOf, positionAt, type Track, trackOf } from "./track.js";

const COUNT = 80;

type Random = () => number;

function inUnitBall(random: Random, flat: Vector3[]): Vector3 {
  for (;;) {
    const point = new Vector3(random(), random(), random()).multiplyScalar(2).subScalar(1);
    if (point.lengthSq() > 1) continue;
    if (flat.length === 0) return point;
    // The direction is even in the plane or line that is left. So is this length.
    for (const normal of flat) point.projectOnPlane(normal);
    return point.setLength(random() ** (1 / (3 - flat.length)));
  }
}

/** The directions in which a dodger cannot move. */
function flatDirections(request: Request, motion: v1.RandomAcceleration): Vector3[] {
  const { world } = request;
  if (!world?.planar) return motion.airborne ? [] : [upOf(request)];
  const hasUp = world.up || world.groundHeight !== undefined || vector(world.gravity).length() > 0;
  const isSideView = hasUp && !motion.airborne && Math.abs(upOf(request).z) < 0.5;
  return [new Vector3(0, 0, 1), ...(isSideView ? [upOf(request)] : [])];
}

/** It strays from `course`. */
function dodge(
  request: Request,
  motion: v1.RandomAcceleration,
  course: Track,
  random: Random,
): Track {
  const flat = flatDirections(request, motion);
  const hold = motion.holdTime ?? 0.25;
  const start = pointOf(course, 1).sub(pointOf(course, 0)).divideScalar(course.times[1]);
  for (const normal of flat) start.projectOnPlane(normal);
  const limit = motion.maxSpeed ?? 0;

  // The velocity at the hold's two ends, and how far it had strayed when the hold began.
  let [from, to] = [start, start];
  const strayed = new Vector3();
  const strayIn = (time: number) =>
    from
      .clone()
      .lerp(to, time / hold / 2)
      .sub(start)
      .multiplyScalar(time);
  let holds = -1;
  const points = course.times.map((time, index) => {
    for (; holds < Math.floor(time / hold); holds++) {
      strayed.add(strayIn(hold));
      from = to;
      const change = inUnitBall(random, flat).multiplyScalar((motion.maxAcceleration ?? 0) * hold);
      to = change.add(from).clampLength(0, limit);
    }
    return pointOf(course, index)
      .add(strayed)
      .add(strayIn(time - holds * hold));
  });
  return trackOf(course.times, points);
}

function turn(request: Request, motion: v1.SteadyTurn, times: number[], random: Random): Track {
  const normal = Math.sqrt(-2 * Math.log(1 - random())) * Math.cos(2 * Math.PI * random());
  const degrees = (motion.degreesPerSecond ?? 0) + normal * (motion.deviationDegreesPerSecond ?? 0);
  const usual = request.world?.planar
    ? new Vector3(0, 0, Math.sign(upOf(request).z) || 1)
    : upOf(request);
  const axis = motion.axis ? vector(motion.axis).normalize() : usual;
  const position = vector(request.target?.position);
  const points = times.map((time, index) => {
    const before = times[index - 1] ?? 0;
    const angle = (MathUtils.degToRad(degrees) * (before + time)) / 2;
    const velocity = vector(request.target?.velocity).applyAxisAngle(axis, angle);
    return position.addScaledVector(velocity, time - before).clone();
  });
  return trackOf(times, points);
}

/** `share`, from 0 to 1, picks the route. */
function route(request: Request, motion: v1.WeightedPaths, times: number[], share: number): Track {
  const paths = motion.paths ?? [];
  let rest = share * paths.reduce((sum, { weight = 1 }) => sum + weight, 0);
  const path = paths.find(({ weight = 1 }) => (rest -= weight) < 0) ?? paths[0];
  const speed = path.speed ?? vector(request.target?.velocity).length();
  const corners = [request.target?.position, ...(path.waypoints ?? [])].map(vector);
  let time = 0;
  const arrivals = corners.map((corner, i) =>
    i === 0 ? 0 : (time += corner.distanceTo(corners[i - 1]) / speed),
  );
  const way = trackOf(arrivals, corners);
  return trackOf(
    times,
    times.map((t) => positionAt(way, t)),
  );
}

/** At the times of `course`, the way that the target would go without dodging. */
export function sampleFutures(request: Request, course: Track): Track[] {
  const { randomAcceleration, steadyTurn, weightedPaths } = request;
  return Array.from({ length: COUNT }, (_, index) => {
    // Each has its own seed, so that it keeps its shape while the scene is dragged.
    MathUtils.seededRandom(7919 * (index + 1));
    const random = () => MathUtils.seededRandom();
    if (randomAcceleration) return [dodge(request, randomAcceleration, course, random)];
    if (steadyTurn) return [turn(request, steadyTurn, course.times, random)];
    return weightedPaths
      ? [route(request, weightedPaths, course.times, (index + 0.5) / COUNT)]
      : [];
  }).flat();
}
