import type { Scene } from "./scene.js";
import type { Solution } from "./solve.js";
import { inWorker } from "./worker_link.js";

export interface Listener {
  /** It is wanted, and not yet solved. */
  proposed(scene: Scene): void;
  solved(scene: Scene, solution: Solution, anew: boolean): void;
  refused(message: string): void;
  busy(isBusy: boolean): void;
}

/**
 * Holds the last scene that the solver took. A proposal replaces it once it is solved, and of those
 * that come meanwhile only the newest is tried.
 */
export class Editor {
  current?: { scene: Scene; solution: Solution };
  /** What the next edit starts from. */
  wanted?: Scene;
  private next?: { scene: Scene; anew: boolean };
  private working?: Promise<boolean>;

  constructor(private readonly listener: Listener) {}

  /** `anew`: it is no edit of the last scene. Resolves to whether the newest proposal was taken. */
  propose(scene: Scene, anew = false): Promise<boolean> {
    this.next = { scene, anew: anew || (this.next?.anew ?? false) };
    if (!anew) this.want(scene);
    return (this.working ??= this.work());
  }

  edit(change: (scene: Scene) => Scene): void {
    if (this.wanted) void this.propose(change(this.wanted));
  }

  private want(scene?: Scene): void {
    this.wanted = scene;
    if (scene) this.listener.proposed(scene);
  }

  private async work(): Promise<boolean> {
    let taken = false;
    this.listener.busy(true);
    for (let proposal; (proposal = this.next);) {
      this.next = undefined;
      const { scene, anew } = proposal;
      try {
        const solution = await inWorker("solve", scene);
        this.listener.solved(scene, solution, anew);
        this.current = { scene, solution };
        taken = true;
      } catch (error) {
        this.listener.refused((error as Error).message);
        taken = false;
      }
      if (!this.next) this.want(this.current?.scene);
    }
    this.working = undefined;
    this.listener.busy(false);
    return taken;
  }
}
