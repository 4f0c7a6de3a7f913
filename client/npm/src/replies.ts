import type { MethodName } from "./engine.js";
import type { SolveInterceptBatchRequest } from "./generated/types.js";

/** A batch with a typed array of target positions gets typed arrays back. */
export function wantsTypedArrays(method: MethodName, request: unknown): boolean {
  if (method !== "SolveInterceptBatch") return false;
  const { groups } = request as SolveInterceptBatchRequest;
  return groups?.some((group) => ArrayBuffer.isView(targetPositionsOf(group))) ?? false;
}

/** Of a group that has been encoded without a fault, in either spelling. */
export function targetPositionsOf(group: object): ArrayLike<number> {
  const columns = group as Record<string, ArrayLike<number> | undefined>;
  return columns.targetPositions ?? columns.target_positions ?? [];
}
