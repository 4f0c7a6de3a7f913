// Havok, driven as Babylon.js drives it.
import { readFileSync } from "node:fs";
import { createRequire } from "node:module";

import HavokPhysics from "@babylonjs/havok";

/** @import { Body, Shot } from "./shot.js" */

// The package would fetch its WebAssembly as a browser does.
const wasm = createRequire(import.meta.url).resolve("@babylonjs/havok/lib/esm/HavokPhysics.wasm");
const havok = await HavokPhysics({ wasmBinary: new Uint8Array(readFileSync(wasm)).buffer });
const [, sphere] = havok.HP_Shape_CreateSphere([0, 0, 0], 0.1);

/**
 * @param {Shot} shot
 * @returns {Body}
 */
export function launch(shot) {
  const [, world] = havok.HP_World_Create();
  havok.HP_World_SetGravity(world, shot.gravity);
  // Havok takes four sub-steps in its ideal step time.
  havok.HP_World_SetIdealStepTime(world, (shot.frameTime * 4) / (shot.steps ?? 4));

  const [, body] = havok.HP_Body_Create();
  havok.HP_Body_SetShape(body, sphere);
  havok.HP_Body_SetMotionType(body, havok.MotionType.DYNAMIC);
  havok.HP_Body_SetMassProperties(body, [[0, 0, 0], 1, [1, 1, 1], [0, 0, 0, 1]]);
  havok.HP_Body_SetPosition(body, shot.position);
  havok.HP_World_AddBody(world, body, false);
  if (shot.damping !== undefined) havok.HP_Body_SetLinearDamping(body, shot.damping);
  havok.HP_Body_SetLinearVelocity(body, shot.velocity);

  const position = () => havok.HP_Body_GetPosition(body)[1];
  return {
    position,
    velocity: () => havok.HP_Body_GetLinearVelocity(body)[1],
    step([x, y, z]) {
      // It takes no forces, only impulses.
      const time = shot.frameTime;
      havok.HP_Body_ApplyImpulse(body, position(), [x * time, y * time, z * time]);
      havok.HP_World_Step(world, time);
    },
    free() {
      havok.HP_World_RemoveBody(world, body);
      havok.HP_Body_Release(body);
      havok.HP_World_Release(world);
    },
  };
}
