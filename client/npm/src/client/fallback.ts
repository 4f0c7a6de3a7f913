// The same request, solved in this process for when the service does not answer.
import type { Engine, Job, MethodName } from "../engine.js";

/** How long it works before it lets the event loop turn, and so a reply come in. */
const SLICE_MS = 1;
/** Node's timers may fire about this much late. */
const TIMER_SLACK_MS = 1.5;

/** Learns how many times longer batches take here than the core estimates. */
export class Pace {
  // Sums that favour recent work, in ms. They start from a guess.
  private taken = 3;
  private estimated = 1;

  note(takenMs: number, estimatedMs: number): void {
    const kept = 0.5 ** (takenMs / 20);
    this.taken = kept * this.taken + takenMs;
    this.estimated = kept * this.estimated + estimatedMs;
  }

  /** The time to leave for this much work. */
  reserveMs(estimatedMs: number): number {
    return 1.5 * estimatedMs * (this.taken / this.estimated) + TIMER_SLACK_MS;
  }
}

export class Fallback {
  private job: Job;

  /** Throws what the service would refuse the request for as a whole, if it is a batch. */
  constructor(
    private readonly engine: Engine,
    private readonly pace: Pace,
    private readonly method: MethodName,
    private readonly request: Uint8Array,
  ) {
    this.job = engine.start(method, request);
  }

  get reserveMs(): number {
    return this.pace.reserveMs(1000 * this.job.secondsLeft);
  }

  /** Works for a short while. Returns the reply once it is whole, good until the next call. */
  work(): Uint8Array | undefined {
    if (this.job.spoilt) this.job = this.engine.start(this.method, this.request);
    const start = performance.now();
    const before = this.job.secondsLeft;
    let more = true;
    while (more && performance.now() - start < SLICE_MS) more = this.job.step();
    const estimated = before - this.job.secondsLeft;
    if (estimated > 0) this.pace.note(performance.now() - start, 1000 * estimated);
    return more ? undefined : this.job.reply();
  }

  delete(): void {
    this.job.delete();
  }
}
