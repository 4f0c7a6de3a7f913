// Rapier, in three dimensions.
import * as Rapier from "@dimforge/rapier3d-compat";

/** @import { Body, Shot, Vector } from "./shot.js" */

await Rapier.init();

/** @type {(vector: Vector) => Rapier.Vector} */
const toRapier = ([x, y, z]) => ({ x, y, z });
/** @type {(vector: Rapier.Vector) => Vector} */
const fromRapier = ({ x, y, z }) => [x, y, z];

/**
 * @param {Shot} shot
 * @returns {Body}
 */
export function launch(shot) {
  const world = new Rapier.World(toRapier(shot.gravity));
  world.timestep = shot.frameTime;
  if (shot.steps !== undefined) world.numSolverIterations = shot.steps;

  const body = world.createRigidBody(
    Rapier.RigidBodyDesc.dynamic().setTranslation(...shot.position).setLinvel(...shot.velocity),
  );
  world.createCollider(Rapier.ColliderDesc.ball(0.1).setMass(1), body);
  if (shot.damping !== undefined) body.setLinearDamping(shot.damping);

  return {
    position: () => fromRapier(body.translation()),
    velocity: () => fromRapier(body.linvel()),
    step(force) {
      body.resetForces(true);
      body.addForce(toRapier(force), true);
      world.step();
    },
    free: () => world.free(),
  };
}
