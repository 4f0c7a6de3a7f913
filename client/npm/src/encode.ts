// From proto JSON to Protobuf's binary format. It checks names and types, and leaves the values to
// the core. The bytes are those that Protobuf itself writes, so a level gets the same id.
import { fromBase64 } from "./base64.js";
import { Fault, mustBe, quote } from "./error.js";
import { version } from "./generated/tables.js";
import { type Field, type MessageName, type MessageType, messageType, Wire } from "./schema.js";
import { Writer } from "./writer.js";

const NUMBER_TEXT = /^(-?\d+(\.\d+)?([eE][-+]?\d+)?|NaN|-?Infinity)$/;
// The vector classes of 3D libraries hold more than their components.
const GEOMETRY = new Set(["vorhalt.v1.Vec3", "vorhalt.v1.Quaternion"]);
const utf8 = new TextEncoder();

function toNumber(value: unknown): number {
  if (typeof value === "number") return value;
  if (typeof value === "string" && NUMBER_TEXT.test(value)) return Number(value);
  throw mustBe(value, "a number");
}

function toInteger(value: unknown, least = -(2 ** 31), most = 2 ** 31 - 1): number {
  const number = toNumber(value);
  if (Number.isInteger(number) && number >= least && number <= most) return number + 0;
  throw mustBe(value, `a whole number from ${least} to ${most}`);
}

function toInt64(value: unknown): bigint {
  if (
    typeof value === "bigint" ||
    (typeof value === "number" && Number.isSafeInteger(value)) ||
    (typeof value === "string" && /^-?\d{1,19}$/.test(value))
  ) {
    const integer = BigInt(value);
    if (integer === BigInt.asIntN(64, integer)) return integer;
  }
  throw mustBe(value, "a whole number of 64 bits, and beyond 2^53 a bigint or a string");
}

function toEnum(field: Field, value: unknown): number {
  if (typeof value === "number") return toInteger(value);
  const number = typeof value === "string" ? field.numbers.get(value) : undefined;
  if (number !== undefined) return number;
  throw mustBe(value, `one of ${[...field.numbers.keys()].slice(1).join(", ")}`);
}

function toBytes(value: unknown): ArrayBufferView {
  if (ArrayBuffer.isView(value)) return value;
  if (typeof value !== "string") throw mustBe(value, "a Uint8Array, or a string in base64");
  try {
    return fromBase64(value);
  } catch {
    throw mustBe(value, "in base64");
  }
}

/** Writes a value without its tag. Returns whether it is the default. */
function writeValue(out: Writer, field: Field, value: unknown): boolean {
  switch (field.type) {
    case "double":
    case "float": {
      const number = toNumber(value);
      if (field.type === "double") out.double(number);
      else out.float(number);
      return Object.is(number, 0);
    }
    case "int32":
    case "enum": {
      const number = field.type === "enum" ? toEnum(field, value) : toInteger(value);
      if (number < 0) out.varint64(BigInt(number));
      else out.varint(number);
      return number === 0;
    }
    case "uint32": {
      const number = toInteger(value, 0, 2 ** 32 - 1);
      out.varint(number);
      return number === 0;
    }
    case "sint32": {
      const number = toInteger(value);
      out.varint(((number << 1) ^ (number >> 31)) >>> 0);
      return number === 0;
    }
    case "int64": {
      const integer = toInt64(value);
      out.varint64(integer);
      return integer === 0n;
    }
    case "bool":
      if (typeof value !== "boolean") throw mustBe(value, "true or false");
      out.varint(Number(value));
      return !value;
    case "string":
      if (typeof value !== "string") throw mustBe(value, "a string");
      out.memory(utf8.encode(value));
      return value === "";
    case "bytes": {
      const bytes = toBytes(value);
      out.memory(bytes);
      return bytes.byteLength === 0;
    }
    case "message": {
      const start = out.begin();
      writeMessage(out, messageType(field.of), value);
      out.end(start);
      return false;
    }
  }
}

function writeList(out: Writer, field: Field, value: unknown): void {
  if (!Array.isArray(value) && !(ArrayBuffer.isView(value) && "length" in value)) {
    throw mustBe(value, "a list");
  }
  const list = value as ArrayLike<unknown>;
  if (list.length === 0) return;
  const tag = (field.number << 3) | Wire.LENGTH;
  const packed = field.wire !== Wire.LENGTH;
  if (packed) out.varint(tag);
  if (value instanceof Float64Array || value instanceof Float32Array) {
    if (field.type === "double") {
      return out.memory(value instanceof Float64Array ? value : new Float64Array(value));
    }
    if (field.type === "float" && value instanceof Float32Array) return out.memory(value);
  }
  const start = packed ? out.begin() : 0;
  let i = 0;
  try {
    for (; i < list.length; i++) {
      if (!packed) out.varint(tag);
      writeValue(out, field, list[i]);
    }
  } catch (error) {
    Fault.within(`[${i}]`, error);
  }
  if (packed) out.end(start);
}

/** The keys to read. An instance of a class may keep its fields behind getters. */
function keysOf(type: MessageType, value: object): string[] {
  const prototype: unknown = Object.getPrototypeOf(value);
  if (prototype === null || Object.getPrototypeOf(prototype) === null) return Object.keys(value);
  const known = [...type.byName.keys()].filter((key) => key in value);
  // Such as a Map or a Promise, which would otherwise pass for an empty message.
  if (known.length === 0) throw mustBe(value, `one with the fields of ${type.name}`);
  return GEOMETRY.has(type.name) ? known : [...new Set([...known, ...Object.keys(value)])];
}

function unknownField(type: MessageType, key: string): Fault {
  const fields = type.fields.map(({ json }) => json).join(", ") || "none";
  const fault = new Fault(`is not a field of ${type.name} in vorhalt ${version}; it has ${fields}`);
  fault.path = /^\w{1,80}$/.test(key) ? key : quote(key).replaceAll(" ", "\\u0020");
  return fault;
}

function writeMessage(out: Writer, type: MessageType, value: unknown): void {
  if (typeof value !== "object" || !value || Array.isArray(value) || ArrayBuffer.isView(value)) {
    const example = GEOMETRY.has(type.name)
      ? `, as in {${[...type.byName.keys()].join(", ")}}`
      : "";
    throw mustBe(value, `an object${example}`);
  }
  const values = new Array<unknown>(type.fields.length);
  for (const key of keysOf(type, value)) {
    const field = type.byName.get(key);
    if (!field) throw unknownField(type, key);
    const part = (value as Record<string, unknown>)[key];
    if (part === undefined || part === null) continue;
    if (values[field.index] !== undefined) {
      Fault.within(field.name, new Fault(`is given twice, also as ${field.json}`));
    }
    const rival =
      field.oneof &&
      type.fields.find(({ oneof, index }) => oneof === field.oneof && values[index] !== undefined);
    if (rival) {
      Fault.within(field.name, new Fault(`is given with ${rival.name}; give one ${field.oneof}`));
    }
    values[field.index] = part;
  }
  for (const field of type.fields) {
    const part = values[field.index];
    if (part === undefined) continue;
    try {
      if (field.repeated) {
        writeList(out, field, part);
      } else {
        const before = out.length;
        out.varint((field.number << 3) | field.wire);
        if (writeValue(out, field, part) && !field.presence) out.length = before;
      }
    } catch (error) {
      Fault.within(field.name, error);
    }
  }
}

// Kept for the next message, unless a level has made it large.
const MAX_SPARE_BYTES = 8 << 20;
let spare: Writer | undefined;

/** Encodes a message and lends `use` its bytes, which are overwritten after it returns. */
export function withEncoded<T>(
  name: MessageName,
  value: unknown,
  use: (bytes: Uint8Array) => T,
): T {
  const out = spare ?? new Writer();
  spare = undefined;
  try {
    const isLevel = name === "Level";
    Fault.refusing("request", () => {
      try {
        writeMessage(out, messageType(name), value);
      } catch (error) {
        // The service names a level's fields so.
        if (isLevel) Fault.within("level", error);
        throw error;
      }
    });
    return use(out.written());
  } finally {
    out.length = 0;
    if (out.capacity <= MAX_SPARE_BYTES) spare = out;
  }
}

export function encode(name: MessageName, value: unknown): Uint8Array<ArrayBuffer> {
  return withEncoded(name, value, (bytes) => bytes.slice());
}
