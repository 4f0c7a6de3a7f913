// What a solver is loaded with. These types are public, so they name nothing that only a browser has.
import type { Level } from "./generated/types.js";

export type Bytes = Uint8Array | ArrayBuffer;

/** A view of the same memory. */
export function bytesOf(bytes: Bytes): Uint8Array {
  return ArrayBuffer.isView(bytes)
    ? new Uint8Array(bytes.buffer, bytes.byteOffset, bytes.byteLength)
    : new Uint8Array(bytes);
}

export interface LoadOptions {
  /**
   * A `WebAssembly.Module` or the bytes of `vorhalt/vorhalt.wasm`, or a promise of either. By default
   * it comes from a script of this package, which needs no setting in any bundler but is a third
   * larger.
   */
  wasm?: Bytes | object;
}

/** A level that has been added. It goes into `world.level` as it is. */
export interface LevelHandle {
  /** The SHA-256 of its .level file. */
  readonly id: string;
}

/** The content of a .level file, or a level's meshes and obstacles. */
export type LevelSource = Bytes | Level;
