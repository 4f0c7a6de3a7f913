/** About a tick, so that one refusal costs a game little more than that. */
const FIRST_PAUSE_MS = 20;

/**
 * Keeps a caller from sending to an overloaded server, where even a refusal costs time. If the
 * first call after a pause is refused too, the next pause is twice as long.
 */
export class Backoff {
  private pauseMs = FIRST_PAUSE_MS;
  private resume = -Infinity;

  constructor(private readonly maxPauseMs: number) {}

  get paused(): boolean {
    return performance.now() < this.resume;
  }

  // A call that was sent before the last pause ended says nothing of how that worked.

  noteAnswer(sent: number): void {
    if (sent >= this.resume) this.pauseMs = FIRST_PAUSE_MS;
  }

  noteOverload(sent: number, pushbackMs: number): void {
    if (sent < this.resume) return;
    const pause = Math.min(Math.max(this.pauseMs, pushbackMs), this.maxPauseMs);
    // From half of it to all, so that callers who were refused together do not return together.
    this.resume = performance.now() + pause * (1 - Math.random() / 2);
    this.pauseMs = 2 * pause;
  }
}
