// Gets one request answered by the service, or says why it was not.
import { status } from "@grpc/grpc-js";
import type { MethodName } from "../engine.js";
import { Backoff } from "./backoff.js";
import { Link, type LinkOptions } from "./link.js";
import { Uploads } from "./uploads.js";

export interface Failure {
  source: "late" | "unavailable" | "refused";
  /** Unset: nothing new. */
  reason?: string;
}

/** Where replicas stop under a request, as in a rolling restart. */
const MAX_ATTEMPTS = 3;
/** Beyond this many requests without a reply, more would only queue. */
const MAX_WAITING = 64;

export class Service {
  readonly link: Link;
  private readonly uploads: Uploads;
  private readonly backoff: Backoff;
  private waiting = 0;

  constructor(
    options: LinkOptions & { uploadTimeoutMs: number },
    levels: ReadonlyMap<string, Uint8Array>,
    noteFailure: (failure: string) => void,
  ) {
    this.link = new Link(options);
    this.uploads = new Uploads(this.link, levels, options.uploadTimeoutMs, noteFailure);
    this.backoff = new Backoff(options.maxBackoffMs);
  }

  /** `deadline` is on the clock of performance.now(). It never rejects. */
  async ask(
    method: MethodName,
    request: Uint8Array,
    deadline: number,
  ): Promise<Uint8Array | Failure> {
    if (this.backoff.paused) return { source: "refused" };
    if (this.waiting >= MAX_WAITING && method === "SolveInterceptBatch") {
      return { source: "unavailable", reason: `${MAX_WAITING} batches are waiting for a reply` };
    }
    const counted = Number(method === "SolveInterceptBatch");
    this.waiting += counted;
    try {
      return await this.repeat(method, request, deadline);
    } finally {
      this.waiting -= counted;
    }
  }

  private async repeat(
    method: MethodName,
    request: Uint8Array,
    deadline: number,
  ): Promise<Uint8Array | Failure> {
    for (let attempts = 0; ;) {
      if (!this.link.usable) return { source: "unavailable", reason: this.link.trouble };
      const sent = performance.now();
      if (sent >= deadline) return { source: "late" };
      const ending = await this.link.call(method, request, deadline);
      if (ending.code === status.OK) {
        this.backoff.noteAnswer(sent);
        return ending.reply;
      }
      const reason = `${status[ending.code]}: ${ending.message}`;
      const missingLevel = /^world\.level\.id is ([0-9a-f]{64})/.exec(ending.message)?.[1];
      if (ending.code === status.FAILED_PRECONDITION && missingLevel) {
        const refusal = this.uploads.supply(missingLevel, method, request, sent);
        if (refusal) return { source: "refused", reason: refusal };
        await this.uploadEnded(deadline);
      } else if (ending.code === status.UNAVAILABLE || ending.code === status.CANCELLED) {
        if (++attempts === MAX_ATTEMPTS) return { source: "unavailable", reason };
      } else if (ending.code === status.DEADLINE_EXCEEDED) {
        // An upload can fill the connection for longer than a stall takes.
        if (!this.uploads.running) void this.link.checkForStall();
        return { source: "late", reason };
      } else {
        if (ending.message.startsWith("the server is overloaded: ")) {
          this.backoff.noteOverload(sent, ending.pushbackMs ?? 0);
        }
        return { source: "refused", reason };
      }
    }
  }

  private uploadEnded(deadline: number): Promise<void> {
    return new Promise((resolve) => {
      const timer = setTimeout(resolve, Math.ceil(deadline - performance.now()) + 1);
      void Promise.resolve(this.uploads.running).then(() => {
        clearTimeout(timer);
        resolve();
      });
    });
  }
}
