// What the engines under Node share: the shot that tests/engines/real_engines.cc hands them.

/** @typedef {[number, number, number]} Vector */

/**
 * A body of mass 1, in metres and seconds.
 * @typedef {object} Shot
 * @property {number} frameTime
 * @property {number} frames How many to fly.
 * @property {number} [steps] Sub-steps of a frame. Unset: the engine's default.
 * @property {number} [damping] Unset: the engine's default.
 * @property {number} drag
 * @property {Vector} gravity
 * @property {Vector} wind
 * @property {Vector} position
 * @property {Vector} velocity
 */

/**
 * A shot in an engine's world.
 * @typedef {object} Body
 * @property {() => Vector} position
 * @property {() => Vector} velocity
 * @property {(force: Vector) => void} step Advances the world by a frame, under this force.
 * @property {() => void} free
 */

/**
 * The game's own part: none of these engines has drag.
 * @param {Shot} shot
 * @param {Vector} velocity
 * @returns {Vector}
 */
export function dragForce({ drag, wind }, velocity) {
  const [x, y, z] = wind.map((speed, axis) => speed - velocity[axis]);
  const factor = drag * Math.hypot(x, y, z);
  return [factor * x, factor * y, factor * z];
}
