// Sends a level to a replica that lacks it.
import { status } from "@grpc/grpc-js";
import { decode } from "../decode.js";
import { encode } from "../encode.js";
import type { MethodName } from "../engine.js";
import { methods } from "../generated/tables.js";
import type { SolveInterceptBatchRequest, World } from "../generated/types.js";
import type { Link } from "./link.js";

/** What is left of the service's limit on a request, beside the rest of an upload. */
const MAX_UPLOAD_BYTES = (64 << 20) - 256;
const FIRST_PAUSE_MS = 1000;
const LONGEST_PAUSE_MS = 32_000;
/** After this long without an upload, the pauses start anew. */
const MEMORY_MS = 4 * LONGEST_PAUSE_MS;

interface Upload {
  connection: number;
  ended: number;
  pauseMs: number;
  failure?: string;
}

/** A world of the request that names the level, and so is one that the level fits. */
function worldWith(id: string, method: MethodName, request: Uint8Array): World | undefined {
  const message = decode(methods[method].request, request) as SolveInterceptBatchRequest;
  const calls = (message.calls ?? []).flatMap((call) => Object.values(call) as { world?: World }[]);
  const parts = [message, ...(message.groups ?? []), ...calls];
  return parts.find(({ world }) => world?.level?.id?.toLowerCase() === id)?.world;
}

/** One upload runs at a time. A replica that refuses or drops a level is not flooded with it. */
export class Uploads {
  private readonly last = new Map<string, Upload>();
  /** Resolves when the upload that is running has ended. */
  running: Promise<void> | undefined;

  constructor(
    private readonly link: Link,
    private readonly files: ReadonlyMap<string, Uint8Array>,
    private readonly timeoutMs: number,
    private readonly noteFailure: (failure: string) => void,
  ) {}

  /**
   * For a request that was sent at `sent`, and that the replica refused for want of level `id`.
   * Starts the upload if none is running. Returns why the level may not be sent, if it may not.
   */
  supply(id: string, method: MethodName, request: Uint8Array, sent: number): string | undefined {
    if (this.running) return undefined;
    const now = performance.now();
    for (const [key, { ended }] of this.last) if (now > ended + MEMORY_MS) this.last.delete(key);
    let last = this.last.get(id);
    // A replica that has restarted is not to blame for losing what it took.
    if (last && !last.failure && last.connection !== this.link.connections) last = undefined;
    if (last && !last.failure && last.ended > sent) return undefined;

    const refusal = (reason: string) =>
      `the service lacks level ${id}, ${reason}; put its file in the server's --level_dir`;
    const data = this.files.get(id);
    if (!data) return refusal("which was not given to addLevel");
    if (data.length > MAX_UPLOAD_BYTES) {
      return refusal(`whose ${data.length} bytes do not fit into a request of 64 MiB`);
    }
    if (last && now < last.ended + last.pauseMs) {
      return refusal(last.failure ?? "which it took but did not keep within --level_cache_mib");
    }
    const { gravity, up, planar } = worldWith(id, method, request) ?? {};
    const world = { gravity, up, planar, level: { id, data } };
    const pauseMs = Math.min(last ? 2 * last.pauseMs : FIRST_PAUSE_MS, LONGEST_PAUSE_MS);
    this.running = this.upload(id, encode("SolveInterceptBatchRequest", { world }), pauseMs);
    return undefined;
  }

  private async upload(id: string, batch: Uint8Array, pauseMs: number): Promise<void> {
    const deadline = performance.now() + this.timeoutMs;
    const ending = await this.link.call("SolveInterceptBatch", batch, deadline);
    const upload: Upload = { connection: this.link.connections, ended: performance.now(), pauseMs };
    if (ending.code !== status.OK) {
      upload.failure = `whose upload failed with ${status[ending.code]}: ${ending.message}`;
      this.noteFailure(`the service lacks level ${id}, ${upload.failure}`);
    }
    this.last.set(id, upload);
    this.running = undefined;
  }
}
