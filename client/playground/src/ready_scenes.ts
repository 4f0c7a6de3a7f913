import type { Obstacle } from "vorhalt";
import type { Scene } from "./scene.js";

const EARTH = { gravity: { y: -9.81 }, groundHeight: 0 };

/** It stands on the ground. */
const wall = (x: number, z: number, width: number, height: number, depth: number): Obstacle => ({
  box: {
    center: { x, y: height / 2, z },
    halfExtents: { x: width / 2, y: height / 2, z: depth / 2 },
  },
});

export const READY_SCENES: Record<string, Scene> = {
  Lead: {
    call: "intercept",
    request: {
      world: { ...EARTH, wind: { x: -4, z: -3 } },
      shooter: { position: { y: 1.5 } },
      weapon: { muzzleSpeed: 28, projectile: { mass: 1, dragFactor: 0.003 } },
      target: { position: { x: 42, y: 1, z: -6 }, velocity: { z: 7 }, radius: 0.6 },
    },
  },
  "Mortar over a wall": {
    call: "intercept",
    request: {
      world: { ...EARTH, obstacles: [wall(24, 0, 1.5, 11, 24)] },
      shooter: { position: { y: 1 } },
      weapon: { muzzleSpeed: 23.5, projectile: { radius: 0.1 } },
      target: { position: { x: 46, y: 1, z: -8 }, velocity: { z: 4 }, radius: 0.6 },
    },
  },
  "Out of reach": {
    call: "intercept",
    request: {
      world: EARTH,
      shooter: { position: { y: 1.5 } },
      weapon: { muzzleSpeed: 20 },
      target: { position: { x: 42, y: 9, z: -3 }, velocity: { z: 3 }, radius: 0.6 },
    },
  },
  Path: {
    call: "intercept",
    request: {
      world: { ...EARTH, obstacles: [wall(36, 2, 6, 3, 7)] },
      shooter: { position: { y: 1.5 } },
      weapon: { muzzleSpeed: 20, fireDelay: 0.8 },
      target: {
        position: { x: 38, y: 1, z: -12 },
        path: { times: [1, 3, 4.5], positions: [29, 1, -10, 29, 1, 9, 42, 1, 11] },
        radius: 0.6,
      },
    },
  },
  Dodger: {
    call: "hitChance",
    request: {
      world: EARTH,
      shooter: { position: { y: 1.5 } },
      weapon: { muzzleSpeed: 19, spreadDegrees: 0.3 },
      target: { position: { x: 20, y: 1, z: -3 }, velocity: { z: 6 }, radius: 0.9 },
      randomAcceleration: { maxAcceleration: 18, maxSpeed: 6 },
    },
  },
  "Grenade round a corner": {
    call: "bounce",
    request: {
      world: {
        ...EARTH,
        obstacles: [wall(8.5, -5, 5, 3.5, 6), wall(17.5, -3, 0.6, 3, 9)],
      },
      shooter: { position: { y: 1.6, z: 1 } },
      weapon: {
        muzzleSpeed: 20,
        minElevationDegrees: 0,
        maxElevationDegrees: 25,
        projectile: {
          radius: 0.05,
          bounce: { restitution: 0.6, friction: 0.1 },
          fuseTime: 1.6,
          blastRadius: 1.5,
        },
      },
      target: { position: { x: 13, y: 0.9, z: -5 }, radius: 0.4 },
      minCharge: 0.4,
      minBounces: 1,
    },
  },
};
