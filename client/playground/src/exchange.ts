// Scenes as text and files: proto JSON, grpcurl commands, links and a server's captures.
import { decodeMessage, encodeMessage, type Messages } from "vorhalt";
import type * as v1 from "vorhalt";
import { CALL_NAMES, CALLS, edited, type LevelFiles, type Request, type Scene } from "./scene.js";

export type Opened = Scene | { batch: v1.SolveInterceptBatchRequest };

/** As in a capture, a larger level goes into a link as its id alone. */
export const MAX_LINKED_LEVEL_BYTES = 64 << 10;
const LINK_MARK = "#scene=";

const METHODS = [
  ...CALL_NAMES.map((call) => CALLS[call].method),
  "SolveInterceptBatch",
  "StreamIntercepts",
] as const;
type Method = (typeof METHODS)[number];

/** The method whose name a text holds, followed by `after`. */
const methodIn = (text: string, before: string, after: string) =>
  METHODS.find((method) => new RegExp(before + method + after).test(text));

function fromBytes(method: Method, bytes: Uint8Array): Opened {
  const request = decodeMessage(`${method}Request`, bytes, { omitDefaults: true });
  const call = CALL_NAMES.find((name) => CALLS[name].method === method);
  if (call) return { call, request: request as Request };
  const stream = request as v1.StreamInterceptsRequest;
  return { batch: stream.batch ?? (request as v1.SolveInterceptBatchRequest) };
}

/** Plain JSON does not say which call it is for, but its fields do. */
function guessMethod(json: Record<string, unknown>): Method {
  const keys = Object.keys(json).map((key) => key.replaceAll("_", "").toLowerCase());
  const has = (names: string) => names.split(" ").some((name) => keys.includes(name));
  if (has("batch")) return "StreamIntercepts";
  if (has("groups calls")) return "SolveInterceptBatch";
  if (has("direction angles launchvelocity sampleinterval")) return "SimulateTrajectory";
  if (has("flighttime apexheight elevationdegrees horizontalspeed leastspeed")) return "SolveLob";
  if (
    has(
      "history seed randomacceleration steadyturn weightedpaths samplecount wantedhitchance velocityknown",
    )
  ) {
    return "MaximizeHitChance";
  }
  if (has("mincharge minbounces")) return "SolveBounce";
  const bounces = (json as Request).weapon?.projectile?.bounce && !has("selection skipnearmiss");
  return bounces ? "SolveBounce" : "SolveIntercept";
}

function fromJson(json: unknown, method?: Method): Opened {
  const entry = Object(json) as Record<string, unknown>;
  // A test case, with its call's name beside the request.
  if (entry.request)
    return fromJson(
      entry.request,
      METHODS.find((name) => name === entry.call),
    );
  method ??= guessMethod(entry);
  // The way through the binary format checks the names, and gives each one spelling.
  return fromBytes(method, encodeMessage(`${method}Request`, json as Messages[`${Method}Request`]));
}

export const isLink = (text: string) => text.includes(LINK_MARK);

function fromLink(link: string): Scene {
  let bytes: Uint8Array;
  try {
    const letters = atob(link.split(LINK_MARK)[1].replaceAll("-", "+").replaceAll("_", "/"));
    bytes = Uint8Array.from(letters, (letter) => letter.charCodeAt(0));
  } catch {
    throw new Error("The link is damaged or cut short.");
  }
  const entry = decodeMessage("Call", bytes, { omitDefaults: true });
  const call = CALL_NAMES.find((name) => entry[name]);
  if (!call) throw new Error("The link holds no scene.");
  return { call, request: entry[call] as Request };
}

/** Takes JSON, a grpcurl command or a link. Throws what is wrong with it. */
export function fromText(text: string): Opened {
  if (isLink(text) && !text.includes("{")) return fromLink(text.trim());
  const isCommand = /^\s*(\$ *)?grpcurl\b/.test(text);
  let json: unknown;
  try {
    json = JSON.parse(
      isCommand ? text.slice(text.search(/\{\s*["}]/), text.lastIndexOf("}") + 1) : text,
    );
  } catch (cause) {
    throw new Error(`That is no request in JSON: ${(cause as Error).message}`, { cause });
  }
  return fromJson(json, isCommand ? methodIn(text, "AimingService[/.]", "\\b") : undefined);
}

/** A capture's name ends with the type of its message. */
export function fromCapture(name: string, bytes: Uint8Array): Opened {
  const method = methodIn(name, "", "Request\\b");
  if (!method) throw new Error("A capture's name must end as in -SolveLobRequest.binpb.");
  return fromBytes(method, bytes);
}

/** The request with its level's data, if that is at most `limit` bytes. */
function withLevel(scene: Scene, files: LevelFiles, limit = Infinity): Request {
  const file = files.get(scene.request.world?.level?.id ?? "");
  return file && file.length <= limit
    ? edited(scene, { "world.level.data": file }).request
    : scene.request;
}

export function toJson(scene: Scene, files: LevelFiles): string {
  const name = `${CALLS[scene.call].method}Request` as const;
  const request = decodeMessage(name, encodeMessage(name, withLevel(scene, files)), {
    omitDefaults: true,
  }) as Request;
  // These say which call it is for, and change nothing.
  if (scene.call === "hitChance" && guessMethod({ ...request }) !== "MaximizeHitChance")
    request.seed = "0";
  if (scene.call === "intercept" && request.weapon?.projectile?.bounce)
    request.skipNearMiss ??= false;
  // Vectors and lists of numbers go on one line.
  return JSON.stringify(request, null, 2).replace(/[[{][^[\]{}]*[\]}]/g, (leaf) =>
    leaf.replace(/,\n */g, ", ").replace(/\n */g, ""),
  );
}

export function toGrpcurl(scene: Scene, files: LevelFiles): string {
  const method = `vorhalt.v1.AimingService/${CALLS[scene.call].method}`;
  return `grpcurl -plaintext -d @ 127.0.0.1:50051 ${method} <<'END'\n${toJson(scene, files)}\nEND\n`;
}

export function toLink(scene: Scene, files: LevelFiles): string {
  const bytes = encodeMessage("Call", {
    [scene.call]: withLevel(scene, files, MAX_LINKED_LEVEL_BYTES),
  });
  const base64 = btoa(Array.from(bytes, (byte) => String.fromCharCode(byte)).join(""));
  return (
    location.href.split("#")[0] +
    LINK_MARK +
    base64.replaceAll("+", "-").replaceAll("/", "_").replaceAll("=", "")
  );
}
