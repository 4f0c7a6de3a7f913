// From Protobuf's binary format to proto JSON.
import { toBase64 } from "./base64.js";
import { Fault } from "./error.js";
import { version } from "./generated/tables.js";
import { type Field, type MessageName, type MessageType, messageType, Wire } from "./schema.js";

export interface DecodeOptions {
  /** Give lists of numbers as typed arrays, and bytes as a Uint8Array in place of base64. */
  typedArrays?: boolean;
  /** Leave out the zeros and empty lists that the bytes leave out. */
  omitDefaults?: boolean;
  /** Skip fields that this release does not know, as in a newer server's reply. */
  skipUnknown?: boolean;
}

type Json = Record<string, unknown>;

const utf8 = new TextDecoder();
const damaged = () => new Fault("is damaged, or is another kind of message");

function typedArrayOf(field: Field) {
  if (field.type === "double") return Float64Array;
  if (field.type === "float") return Float32Array;
  if (field.type === "uint32") return Uint32Array;
  return field.type === "int32" || field.type === "sint32" ? Int32Array : undefined;
}

class Decoder {
  private readonly view: DataView;
  private at = 0;

  constructor(
    private readonly bytes: Uint8Array,
    private readonly options: DecodeOptions,
  ) {
    this.view = new DataView(bytes.buffer, bytes.byteOffset, bytes.byteLength);
  }

  /** Reads up to `end`. A message that comes twice is merged into its first copy. */
  message(type: MessageType, end: number, json: Json = this.blank(type)): Json {
    while (this.at < end) {
      const tag = this.varint();
      const field = type.byNumber[tag >>> 3];
      if (!field) {
        this.unknown(type, tag);
        continue;
      }
      try {
        this.field(type, field, tag & 7, json);
      } catch (error) {
        Fault.within(field.name, error);
      }
    }
    if (this.at !== end) throw damaged();
    if (this.options.typedArrays) {
      for (const field of type.fields) {
        const TypedArray = field.repeated && typedArrayOf(field);
        const list = json[field.json];
        if (TypedArray && Array.isArray(list)) json[field.json] = new TypedArray(list);
      }
    }
    return json;
  }

  private blank(type: MessageType): Json {
    const json: Json = {};
    if (this.options.omitDefaults) return json;
    for (const field of type.fields) {
      if (!field.presence) json[field.json] = field.repeated ? [] : this.defaultOf(field);
    }
    return json;
  }

  private defaultOf(field: Field): unknown {
    if (field.type === "enum") return field.names.get(0);
    if (field.type === "int64") return "0";
    if (field.type === "bool") return false;
    if (field.type === "bytes" && this.options.typedArrays) return new Uint8Array();
    return field.wire === Wire.LENGTH ? "" : 0;
  }

  private field(type: MessageType, field: Field, wire: number, json: Json): void {
    const packed = field.repeated && wire === Wire.LENGTH && field.wire !== Wire.LENGTH;
    if (wire !== field.wire && !packed) throw damaged();
    if (!field.repeated) {
      const value = this.value(field, json[field.json]);
      if (field.oneof) {
        for (const other of type.fields) if (other.oneof === field.oneof) delete json[other.json];
      }
      json[field.json] = value;
      return;
    }
    const before = (json[field.json] ?? []) as ArrayLike<unknown>;
    const end = packed ? this.end() : 0;
    const isFixed = field.wire === Wire.FIXED64 || field.wire === Wire.FIXED32;
    if (packed && isFixed && this.options.typedArrays && before.length === 0) {
      const TypedArray = field.type === "double" ? Float64Array : Float32Array;
      if ((end - this.at) % TypedArray.BYTES_PER_ELEMENT !== 0) throw damaged();
      json[field.json] = new TypedArray(this.copyTo(end).buffer);
      return;
    }
    const list: unknown[] = Array.isArray(before) ? before : Array.from(before);
    json[field.json] = list;
    try {
      if (!packed) list.push(this.value(field));
      while (this.at < end) list.push(this.value(field));
    } catch (error) {
      Fault.within(`[${list.length}]`, error);
    }
    if (packed && this.at !== end) throw damaged();
  }

  private value(field: Field, before?: unknown): unknown {
    switch (field.type) {
      case "double":
        return this.view.getFloat64(this.skip(8), true);
      case "float":
        return this.view.getFloat32(this.skip(4), true);
      case "int32":
        return this.varint() | 0;
      case "uint32":
        return this.varint();
      case "sint32": {
        const zigzag = this.varint();
        return (zigzag >>> 1) ^ -(zigzag & 1);
      }
      case "int64": {
        const start = this.at;
        this.varint();
        const groups = this.bytes.subarray(start, this.at);
        const value = groups.reduceRight((high, byte) => (high << 7n) | BigInt(byte & 0x7f), 0n);
        return String(BigInt.asIntN(64, value));
      }
      case "bool":
        return this.varint() !== 0;
      case "enum": {
        const number = this.varint() | 0;
        return field.names.get(number) ?? number;
      }
      case "string":
        return utf8.decode(this.copyTo(this.end()));
      case "bytes": {
        const bytes = this.copyTo(this.end());
        return this.options.typedArrays ? bytes : toBase64(bytes);
      }
      case "message":
        return this.message(messageType(field.of), this.end(), before as Json | undefined);
    }
  }

  private unknown(type: MessageType, tag: number): void {
    if (tag >>> 3 === 0) throw damaged();
    const wire = tag & 7;
    if (wire === Wire.VARINT) this.varint();
    else if (wire === Wire.LENGTH) this.at = this.end();
    else if (wire === Wire.FIXED64) this.skip(8);
    else if (wire === Wire.FIXED32) this.skip(4);
    else throw damaged();
    if (this.options.skipUnknown) return;
    Fault.within(
      `#${tag >>> 3}`,
      new Fault(`is not a field of ${type.name} in vorhalt ${version}`),
    );
  }

  /** The low 32 bits, unsigned. */
  private varint(): number {
    let value = 0;
    for (let shift = 0; shift < 64; shift += 7) {
      const byte = this.bytes[this.skip(1)];
      if (shift < 32) value |= (byte & 0x7f) << shift;
      if (byte < 0x80) return value >>> 0;
    }
    throw damaged();
  }

  /** Reads a length, and returns where that many bytes end. */
  private end(): number {
    const length = this.varint();
    if (length > this.bytes.length - this.at) throw damaged();
    return this.at + length;
  }

  /** Returns where the skipped bytes start. */
  private skip(count: number): number {
    if (count > this.bytes.length - this.at) throw damaged();
    this.at += count;
    return this.at - count;
  }

  private copyTo(end: number): Uint8Array<ArrayBuffer> {
    // A Buffer's slice would be no copy.
    const copy = new Uint8Array(this.bytes.subarray(this.at, end));
    this.at = end;
    return copy;
  }
}

/** The result shares no memory with `bytes`. */
export function decode(name: MessageName, bytes: Uint8Array, options: DecodeOptions = {}): unknown {
  const decoder = new Decoder(bytes, options);
  return Fault.refusing(name, () => decoder.message(messageType(name), bytes.length));
}
