// vorhalt's solvers in WebAssembly, for Node and browsers.
import { decode, type DecodeOptions } from "./decode.js";
import { encode } from "./encode.js";
import type { Messages, Outcome } from "./generated/types.js";
import { type Bytes, bytesOf } from "./loading.js";

export type { DecodeOptions } from "./decode.js";
export type { LevelHandle, LevelSource, LoadOptions } from "./loading.js";
export { Code, VorhaltError } from "./error.js";
export { version } from "./generated/tables.js";
export type * from "./generated/types.js";
export { loadSolver, type Solver } from "./solver.js";

/** Whether this outcome has an aim to fire. One that a later release adds counts as a miss. */
export function hasAim(outcome: Outcome): boolean {
  return outcome === "OUTCOME_HIT" || outcome === "OUTCOME_POINT_BLANK";
}

/** A message in Protobuf's binary format. That of a "Level" is a .level file. */
export function encodeMessage<Name extends keyof Messages>(
  name: Name,
  message: Messages[Name],
): Uint8Array<ArrayBuffer> {
  return encode(name, message);
}

/** The proto JSON of such bytes: of a .level file, or of a request that a server captured. */
export function decodeMessage<Name extends keyof Messages>(
  name: Name,
  bytes: Bytes,
  options?: DecodeOptions,
): Messages[Name] {
  return decode(name, bytesOf(bytes), options) as Messages[Name];
}
