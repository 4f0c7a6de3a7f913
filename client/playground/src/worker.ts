// Solves off the page's thread, so that a long search never holds up a drag.
import { hasAim, loadSolver, type SolveInterceptBatchRequest, type Solver } from "vorhalt";
import type { Scene } from "./scene.js";
import { solve } from "./solve.js";

const tasks = {
  solve: (solver: Solver, scene: Scene) => solve(solver, scene),
  addLevel: (solver: Solver, file: Uint8Array) => solver.addLevel(file).id,
  /** Counts the rows of all groups, and then the calls. */
  firstShotWithoutAim(solver: Solver, batch: SolveInterceptBatchRequest) {
    const { groups, calls } = solver.solveInterceptBatch(batch);
    // A group that is refused whole has no row that could show why.
    const refusal = groups.find(({ error }) => error && error.row === undefined)?.error;
    if (refusal) throw new Error(refusal.message);
    const rows = groups.flatMap(({ outcomes }, index) => {
      const length = Math.floor((batch.groups?.[index].targetPositions?.length ?? 0) / 3);
      return Array.from({ length }, (_, row) => hasAim(outcomes[row]));
    });
    const answered = calls.map(({ trajectory, intercept, lob, hitChance, bounce }) => {
      const reply = intercept ?? lob ?? hitChance ?? bounce;
      return reply ? hasAim(reply.outcome) : trajectory !== undefined;
    });
    return Math.max([...rows, ...answered].indexOf(false), 0);
  },
};

export type Tasks = typeof tasks;

const loading = loadSolver();

self.onmessage = async ({ data }: MessageEvent<{ task: keyof Tasks; argument: never }>) => {
  try {
    self.postMessage({ result: tasks[data.task](await loading, data.argument) });
  } catch (error) {
    self.postMessage({ error: error instanceof Error ? error.message : String(error) });
  }
};
