// node fly.js ENGINE FILE: flies the shots in this JSON file in jolt, rapier or havok. For each it
// prints a line: "path", and x y z at the launch and after every frame.
import { readFileSync } from "node:fs";
import { argv, stdout } from "node:process";

import { dragForce } from "./shot.js";

/** @import { Body, Shot } from "./shot.js" */

const [engine, file] = argv.slice(2);
/** @type {{ launch: (shot: Shot) => Body }} */
const { launch } = await import(`./${engine}.js`);
/** @type {Shot[]} */
const shots = JSON.parse(readFileSync(file, "utf8"));

for (const shot of shots) {
  const body = launch(shot);
  const path = body.position();
  for (let frame = 0; frame < shot.frames; ++frame) {
    body.step(dragForce(shot, body.velocity()));
    path.push(...body.position());
  }
  body.free();
  stdout.write(`path ${path.join(" ")}\n`);
}
