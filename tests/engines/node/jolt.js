// Jolt, with one layer in which nothing collides.
import loadJolt from "jolt-physics";

/** @import { Body, Shot, Vector } from "./shot.js" */

const Jolt = await loadJolt();

function makeWorld() {
  const settings = new Jolt.JoltSettings();
  const layers = new Jolt.BroadPhaseLayerInterfaceTable(1, 1);
  layers.MapObjectToBroadPhaseLayer(0, new Jolt.BroadPhaseLayer(0));
  const pairs = new Jolt.ObjectLayerPairFilterTable(1);
  settings.mBroadPhaseLayerInterface = layers;
  settings.mObjectLayerPairFilter = pairs;
  settings.mObjectVsBroadPhaseLayerFilter = new Jolt.ObjectVsBroadPhaseLayerFilterTable(
    layers, 1, pairs, 1);
  return new Jolt.JoltInterface(settings);
}

const world = makeWorld();
const bodies = world.GetPhysicsSystem().GetBodyInterface();
// Each call copies it, and JavaScript would never free a new one.
const scratch = new Jolt.Vec3();

/** @param {Vector} vector */
function toJolt(vector) {
  scratch.Set(...vector);
  return scratch;
}

/** @type {(vector: { GetX(): number, GetY(): number, GetZ(): number }) => Vector} */
const fromJolt = (vector) => [vector.GetX(), vector.GetY(), vector.GetZ()];

/**
 * @param {Shot} shot
 * @returns {Body}
 */
export function launch(shot) {
  world.GetPhysicsSystem().SetGravity(toJolt(shot.gravity));

  const settings = new Jolt.BodyCreationSettings(new Jolt.SphereShape(0.1),
    new Jolt.RVec3(...shot.position), Jolt.Quat.prototype.sIdentity(), Jolt.EMotionType_Dynamic, 0);
  settings.mOverrideMassProperties = Jolt.EOverrideMassProperties_CalculateInertia;
  settings.mMassPropertiesOverride.mMass = 1;
  if (shot.damping !== undefined) settings.mLinearDamping = shot.damping;
  const body = bodies.CreateBody(settings);
  bodies.AddBody(body.GetID(), Jolt.EActivation_Activate);
  bodies.SetLinearVelocity(body.GetID(), toJolt(shot.velocity));

  return {
    position: () => fromJolt(body.GetPosition()),
    velocity: () => fromJolt(body.GetLinearVelocity()),
    step(force) {
      body.AddForce(toJolt(force));
      world.Step(shot.frameTime, shot.steps ?? 1);
    },
    free() {
      bodies.RemoveBody(body.GetID());
      bodies.DestroyBody(body.GetID());
    },
  };
}
