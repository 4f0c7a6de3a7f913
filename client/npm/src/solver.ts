import { decode } from "./decode.js";
import { withEncoded } from "./encode.js";
import { Engine, type MethodName } from "./engine.js";
import { methods } from "./generated/tables.js";
import type * as v1 from "./generated/types.js";
import type { LevelHandle, LevelSource, LoadOptions } from "./loading.js";
import { wantsTypedArrays } from "./replies.js";

/**
 * The service's calls, solved in this thread with the service's bits. Each takes and returns proto
 * JSON. A shot that cannot be made is an outcome; a bad request throws a VorhaltError.
 */
export interface Solver {
  /** Where to aim a weapon of fixed muzzle speed so that it hits a moving target. */
  solveIntercept(request: v1.SolveInterceptRequest): v1.SolveInterceptResponse;
  /** Direction and speed for a throw whose shape is given instead of its speed. */
  solveLob(request: v1.SolveLobRequest): v1.SolveLobResponse;
  /** A throw that bounces to the target: down a corridor, through a door, off a wall. */
  solveBounce(request: v1.SolveBounceRequest): v1.SolveBounceResponse;
  /** The aim most likely to hit a target that does not hold its course. */
  maximizeHitChance(request: v1.MaximizeHitChanceRequest): v1.MaximizeHitChanceResponse;
  /** Where a shot goes. */
  simulateTrajectory(request: v1.SimulateTrajectoryRequest): v1.SimulateTrajectoryResponse;
  /**
   * All shots of a tick. Where `targetPositions` is a typed array, so are the reply's columns of
   * numbers. A bad row, group or call has its `error` in the reply, and harms no other.
   */
  solveInterceptBatch<Column extends v1.Numbers = number[]>(
    request: v1.SolveInterceptBatchRequest<Column>,
  ): v1.SolveInterceptBatchResponse<Column>;
  /** Checks and indexes a level, and keeps it until it is removed. Use the result as `world.level`. */
  addLevel(level: LevelSource): LevelHandle;
  /** Frees a level. A request that names it without its data is then refused. */
  removeLevel(level: LevelHandle): void;
}

/** Loads the WebAssembly module. Load one solver for each thread, and keep it. */
export async function loadSolver(options: LoadOptions = {}): Promise<Solver> {
  const engine = await Engine.load(options);
  const call =
    (method: MethodName) =>
    <Response>(request: unknown): Response => {
      const job = withEncoded(methods[method].request, request, (bytes) =>
        engine.start(method, bytes),
      );
      try {
        const typedArrays = wantsTypedArrays(method, request);
        while (job.step());
        return decode(methods[method].response, job.reply(), { typedArrays }) as Response;
      } finally {
        job.delete();
      }
    };
  return {
    solveIntercept: call("SolveIntercept"),
    solveLob: call("SolveLob"),
    solveBounce: call("SolveBounce"),
    maximizeHitChance: call("MaximizeHitChance"),
    simulateTrajectory: call("SimulateTrajectory"),
    solveInterceptBatch: call("SolveInterceptBatch"),
    addLevel: (level) => engine.addLevel(level),
    removeLevel: (level) => engine.removeLevel(level),
  };
}
