import { Vector3 } from "three";

/** A way through the world, in the form of a TimedPath. Times count from the request's state. */
export interface Track {
  times: number[];
  /** x, y, z for each time. */
  positions: number[];
}

export const pointOf = (track: Track, index: number) =>
  new Vector3().fromArray(track.positions, 3 * index);

export const pointsOf = (track: Track) => track.times.map((_, index) => pointOf(track, index));

export const endTimeOf = (track: Track) => track.times[track.times.length - 1];

export function trackOf(times: number[], points: Vector3[]): Track {
  return { times, positions: points.flatMap((point) => point.toArray()) };
}

/** It stays at its ends. */
export function positionAt(track: Track, time: number): Vector3 {
  const next = track.times.findIndex((t) => t > time);
  if (next <= 0) return pointOf(track, next === 0 ? 0 : track.times.length - 1);
  const share = (time - track.times[next - 1]) / (track.times[next] - track.times[next - 1]);
  return pointOf(track, next - 1).lerp(pointOf(track, next), share);
}

export function between(track: Track, start: number, end: number): Track {
  const inside = track.times.flatMap((time, index) => (time > start && time < end ? [index] : []));
  return trackOf(
    [start, ...inside.map((index) => track.times[index]), end],
    [
      positionAt(track, start),
      ...inside.map((index) => pointOf(track, index)),
      positionAt(track, end),
    ],
  );
}
