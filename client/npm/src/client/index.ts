// A Node client of the service. What the service does not answer in time is solved in this process,
// with the same bits if both are of one release. It needs @grpc/grpc-js.
import { setImmediate as nextTurn } from "node:timers/promises";
import { decode } from "../decode.js";
import { encode } from "../encode.js";
import { Engine, type MethodName } from "../engine.js";
import type { LevelHandle, LevelSource } from "../loading.js";
import { VorhaltError } from "../error.js";
import { methods } from "../generated/tables.js";
import type * as v1 from "../generated/types.js";
import { wantsTypedArrays } from "../replies.js";
import { Fallback, Pace } from "./fallback.js";
import { misfitFinder } from "./fit.js";
import { type CallOptions, checkOptions, type ClientOptions, timeoutOf } from "./options.js";
import { type Failure, Service } from "./service.js";

export type { CallOptions, ClientOptions } from "./options.js";

/**
 * Who answered. All but "service" mean this process:
 * - "local": the client has no server.
 * - "late": no reply came in time.
 * - "unavailable": no replica answers, so it did not wait.
 * - "refused": the service refused the request or its level, or the client is backing off.
 */
export type Source = "service" | "local" | "late" | "unavailable" | "refused";

export interface Answer<Reply> {
  reply: Reply;
  source: Source;
}

/** The number of answers from each source. A game plays on with a wrong address, so export these. */
export interface Stats extends Record<Source, number> {
  /** Answers that came after their time. */
  overruns: number;
  /** Why the service last gave no answer. Empty: it always has. */
  lastFailure: string;
}

type Call<Request, Reply> = (request: Request, options?: CallOptions) => Promise<Answer<Reply>>;

/**
 * Has the calls of a Solver. Each copies its request at once, and rejects only for a bad request,
 * with a VorhaltError.
 */
export interface Client {
  /** All shots of a tick. */
  solveInterceptBatch<Column extends v1.Numbers = number[]>(
    request: v1.SolveInterceptBatchRequest<Column>,
    options?: CallOptions,
  ): Promise<Answer<v1.SolveInterceptBatchResponse<Column>>>;
  solveIntercept: Call<v1.SolveInterceptRequest, v1.SolveInterceptResponse>;
  solveLob: Call<v1.SolveLobRequest, v1.SolveLobResponse>;
  solveBounce: Call<v1.SolveBounceRequest, v1.SolveBounceResponse>;
  maximizeHitChance: Call<v1.MaximizeHitChanceRequest, v1.MaximizeHitChanceResponse>;
  simulateTrajectory: Call<v1.SimulateTrajectoryRequest, v1.SimulateTrajectoryResponse>;
  /** Indexes a level for this process. It is sent to a replica when that turns out to lack it. */
  addLevel(level: LevelSource): LevelHandle;
  removeLevel(level: LevelHandle): void;
  stats(): Stats;
  /** Ends the connection. Later calls are solved in process. */
  close(): void;
}

/** Waits for `promise`, but no longer than until `time`. */
function waitUntil(time: number, promise: Promise<unknown>): Promise<unknown> {
  let timer: NodeJS.Timeout | undefined;
  const timeUp = new Promise((resolve) => {
    timer = setTimeout(resolve, Math.max(0, Math.floor(time - performance.now())));
  });
  return Promise.race([promise, timeUp]).finally(() => clearTimeout(timer));
}

/** Loads the solvers, and waits briefly for a connection. It succeeds without one too. */
export async function createClient(clientOptions: ClientOptions = {}): Promise<Client> {
  const { server, ...options } = checkOptions(clientOptions);
  const engine = await Engine.load(options);
  const pace = new Pace();
  const stats: Stats = {
    ...{ service: 0, local: 0, late: 0, unavailable: 0, refused: 0 },
    ...{ overruns: 0, lastFailure: "" },
  };
  const noteFailure = (failure: string) => (stats.lastFailure = failure);
  const service = server
    ? new Service({ server, ...options }, engine.levels, noteFailure)
    : undefined;
  await service?.link.settle(options.timeoutMs);

  /** Races the service against the fallback, which starts as late as the deadline allows. */
  async function answer(method: MethodName, request: unknown, deadline: number) {
    const bytes = encode(methods[method].request, request);
    const typedArrays = wantsTypedArrays(method, request);
    const misfitOf = misfitFinder(method, request);
    const read = (reply: Uint8Array) =>
      decode(methods[method].response, reply, { typedArrays, skipUnknown: true });
    const judge = (ending: Uint8Array | Failure): Answer<unknown> | Failure => {
      if (!(ending instanceof Uint8Array)) return ending;
      try {
        const reply = read(ending);
        const reason = misfitOf(reply);
        return reason ? { source: "refused", reason } : { source: "service", reply };
      } catch (error) {
        if (!(error instanceof VorhaltError)) throw error;
        return { source: "refused", reason: `in the reply, ${error.message}` };
      }
    };

    const fallback = new Fallback(engine, pace, method, bytes);
    const heard: { ending?: Uint8Array | Failure } = {};
    let source: Source = service ? "late" : "local";
    try {
      if (service) {
        const asked = service.ask(method, bytes, deadline).then((ending) => {
          heard.ending = ending;
          if ("reason" in ending && ending.reason) noteFailure(ending.reason);
        });
        await waitUntil(deadline - fallback.reserveMs, asked);
        // If the game kept the event loop busy, the reply may be waiting in the socket.
        if (!heard.ending) await nextTurn();
      }
      for (;;) {
        if (heard.ending) {
          const verdict = judge(heard.ending);
          if ("reply" in verdict) return verdict;
          if (verdict.reason) noteFailure(verdict.reason);
          source = verdict.source;
          heard.ending = undefined;
        }
        const reply = fallback.work();
        if (reply) return { reply: read(reply), source };
        await nextTurn();
      }
    } finally {
      fallback.delete();
    }
  }

  const call =
    (method: MethodName) =>
    async <Reply>(request: unknown, callOptions: CallOptions = {}): Promise<Answer<Reply>> => {
      const deadline = performance.now() + timeoutOf(callOptions, options.timeoutMs);
      const result = await answer(method, request, deadline);
      stats[result.source]++;
      if (performance.now() > deadline) stats.overruns++;
      return result as Answer<Reply>;
    };

  return {
    solveInterceptBatch: call("SolveInterceptBatch"),
    solveIntercept: call("SolveIntercept"),
    solveLob: call("SolveLob"),
    solveBounce: call("SolveBounce"),
    maximizeHitChance: call("MaximizeHitChance"),
    simulateTrajectory: call("SimulateTrajectory"),
    addLevel: (level) => engine.addLevel(level),
    removeLevel: (level) => engine.removeLevel(level),
    stats: () => ({ ...stats }),
    close: () => service?.link.close(),
  };
}
