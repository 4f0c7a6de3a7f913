/** The gRPC status codes that a call can fail with in process. */
export const Code = {
  /** A fault of the request. */
  INVALID_ARGUMENT: 3,
  /** WebAssembly had no memory left for the call. */
  RESOURCE_EXHAUSTED: 8,
  /** The request names a level that was never added. */
  FAILED_PRECONDITION: 9,
} as const;

/** A refused request. The solver is as it was before the call. */
export class VorhaltError extends Error {
  override name = "VorhaltError";
  /** One of `Code`. */
  readonly code: number;
  /** The path of the field at fault, as the service spells it: "weapon.muzzle_speed". */
  readonly field: string;

  /** As the service's, `message` starts with the field's path. */
  constructor(code: number, message: string, options?: ErrorOptions) {
    super(message, options);
    this.code = code;
    this.field = message.split(" ", 1)[0];
  }
}

/** A fault within a message. Its path grows on the way out, so a good request builds none. */
export class Fault extends Error {
  path = "";

  /** Rethrows `error`, as a fault within `part` if it is one. */
  static within(part: string, error: unknown): never {
    if (error instanceof Fault) {
      const dot = error.path === "" || error.path.startsWith("[") ? "" : ".";
      error.path = part + dot + error.path;
    }
    throw error;
  }

  /** Runs `work`, and makes a fault a VorhaltError. `whole` names the outermost message. */
  static refusing<T>(whole: string, work: () => T): T {
    try {
      return work();
    } catch (error) {
      if (!(error instanceof Fault)) throw error;
      throw new VorhaltError(Code.INVALID_ARGUMENT, `${error.path || whole} ${error.message}`);
    }
  }
}

/** A caller's text, short and safe to print. */
export function quote(text: string): string {
  const shown = JSON.stringify(text.slice(0, 80)) + (text.length > 80 ? "..." : "");
  return shown.replace(/[^ -~]/g, (c) => `\\u${c.charCodeAt(0).toString(16).padStart(4, "0")}`);
}

/** The fault of a value that is not what it must be. */
export function mustBe(value: unknown, wanted: string): Fault {
  let shown = Array.isArray(value) || ArrayBuffer.isView(value) ? "a list" : "an object";
  if (typeof value === "string") shown = quote(value);
  else if (typeof value === "function" || typeof value === "symbol") shown = `a ${typeof value}`;
  else if (typeof value !== "object" || value === null) shown = String(value);
  return new Fault(`is ${shown}; it must be ${wanted}`);
}
