// Whether the service's reply answers the request, or this process must.
import type { MethodName } from "../engine.js";
import { Code } from "../error.js";
import type * as v1 from "../generated/types.js";
import { targetPositionsOf } from "../replies.js";

/** A part of the batch that an older or busier server refused, but that can be solved here. */
const isSolvable = (error?: v1.Refusal) =>
  error !== undefined &&
  (error.code !== Code.INVALID_ARGUMENT || /^\S*#\d+ is not a field of /.test(error.message));

/**
 * Notes the request's shape now, since the caller may reuse it. The result says what is wrong with
 * a reply, if anything is.
 */
export function misfitFinder(
  method: MethodName,
  request: unknown,
): (reply: unknown) => string | undefined {
  if (method !== "SolveInterceptBatch") return () => undefined;
  const batch = request as v1.SolveInterceptBatchRequest;
  const tick = String(BigInt(batch.tick ?? 0));
  const rows = (batch.groups ?? []).map((group) => targetPositionsOf(group).length / 3);
  const callCount = batch.calls?.length ?? 0;
  return (reply) => {
    const { groups, calls, ...rest } = reply as v1.SolveInterceptBatchResponse;
    const refusal = [...groups, ...calls].find(({ error }) => isSolvable(error))?.error;
    if (refusal) return refusal.message;
    const isWhole = ({ outcomes, directions, flightTimes, error }: v1.ShotGroupResult, i: number) =>
      (error !== undefined && error.row === undefined) ||
      [outcomes.length, directions.length / 3, flightTimes.length].every((n) => n === rows[i]);
    const fits = rest.tick === tick && groups.length === rows.length && calls.length === callCount;
    return fits && groups.every(isWhole) ? undefined : "the reply does not fit the batch";
  };
}
