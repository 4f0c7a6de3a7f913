import type { ChannelCredentials, ChannelOptions } from "@grpc/grpc-js";
import type { LoadOptions } from "../loading.js";
import { Fault, mustBe, quote } from "../error.js";

export interface ClientOptions extends LoadOptions {
  /**
   * HOST:PORT, or another gRPC target such as "ipv4:10.0.0.1:50051,10.0.0.2:50051". Without one,
   * everything is solved in process.
   */
  server?: string;
  /** For TLS, as from `credentials.createSsl` of @grpc/grpc-js. Default: plain text. */
  credentials?: ChannelCredentials;
  /** The server's token, or a function that gives the current one. Beyond loopback it needs TLS. */
  token?: string | (() => string);
  /** For gRPC, such as "grpc.ssl_target_name_override". */
  channelOptions?: ChannelOptions;
  /** For a call that gives no `timeoutMs`, and for the first connection. Default 1,000. */
  timeoutMs?: number;
  /** How long a replica may stay silent before it counts as frozen. Default 500. */
  stallTimeoutMs?: number;
  /** The longest pause between attempts to connect, or after a refusal. Default 1,000. */
  maxBackoffMs?: number;
  /** How long a replica may take to receive and build a level. Default 60,000. */
  uploadTimeoutMs?: number;
}

export interface CallOptions {
  /** The answer is wanted this long from now, whoever gives it. */
  timeoutMs?: number;
}

const DEFAULTS = {
  timeoutMs: 1000,
  stallTimeoutMs: 500,
  maxBackoffMs: 1000,
  uploadTimeoutMs: 60_000,
};
const OTHERS = ["wasm", "server", "credentials", "token", "channelOptions"];
const DAY_MS = 86_400_000;

function checkNames(options: unknown, known: string[]): void {
  if (typeof options !== "object" || options === null) throw mustBe(options, "an object");
  const unknown = Object.keys(options).find((name) => !known.includes(name));
  if (unknown !== undefined)
    throw new Fault(`holds ${quote(unknown)}; it may hold ${known.join(", ")}`);
}

function checkTime(name: string, value: unknown, least: number): number {
  if (typeof value === "number" && value >= least && value <= DAY_MS) return value;
  return Fault.within(name, mustBe(value, `from ${least} to ${DAY_MS}`));
}

export function isLocal(server: string): boolean {
  if (server.startsWith("unix:")) return true;
  const addresses = server.replace(/^(dns:(\/\/\/)?|ipv[46]:)/, "").split(",");
  return addresses.every((address) => /^(localhost|\[::1\]|127(\.\d+){3}):\d+$/.test(address));
}

/** With their defaults. Throws a VorhaltError for one that is bad or unknown. */
export function checkOptions(options: ClientOptions): ClientOptions & typeof DEFAULTS {
  return Fault.refusing("options", () => {
    checkNames(options, [...OTHERS, ...Object.keys(DEFAULTS)]);
    const { server, token, credentials } = options;
    if (server !== undefined && typeof server !== "string") {
      Fault.within("server", mustBe(server, "HOST:PORT"));
    }
    if (token !== undefined && server && !credentials?._isSecure() && !isLocal(server)) {
      const problem = `needs credentials for TLS, since ${quote(server)} is not a loopback address`;
      Fault.within("token", new Fault(problem));
    }
    const time = (name: keyof typeof DEFAULTS, least: number) =>
      checkTime(name, options[name] ?? DEFAULTS[name], least);
    return {
      ...options,
      timeoutMs: time("timeoutMs", 0),
      stallTimeoutMs: time("stallTimeoutMs", 1),
      maxBackoffMs: time("maxBackoffMs", 100),
      uploadTimeoutMs: time("uploadTimeoutMs", 1),
    };
  });
}

export function timeoutOf(options: CallOptions, otherwise: number): number {
  return Fault.refusing("options", () => {
    checkNames(options, ["timeoutMs"]);
    return checkTime("timeoutMs", options.timeoutMs ?? otherwise, 0);
  });
}
