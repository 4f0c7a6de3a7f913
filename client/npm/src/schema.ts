// The generated tables, linked and indexed for the encoder and the decoder.
import { enums, messages } from "./generated/tables.js";
import type { Messages } from "./generated/types.js";

type Scalar =
  "double" | "float" | "int32" | "uint32" | "sint32" | "int64" | "bool" | "string" | "bytes";

export interface MessageEntry {
  name: string;
  /** By rising number. */
  fields: {
    number: number;
    name: string;
    json: string;
    type: Scalar | "enum" | "message";
    /** The name of the enum or message. */
    of?: string;
    repeated?: boolean;
    presence?: boolean;
    oneof?: string;
  }[];
}

export const Wire = { VARINT: 0, FIXED64: 1, LENGTH: 2, FIXED32: 5 } as const;

export interface Field extends Required<MessageEntry["fields"][number]> {
  /** Its place in MessageType.fields. */
  index: number;
  /** The wire type of one value. */
  wire: number;
  /** For an enum. */
  numbers: Map<string, number>;
  names: Map<number, string>;
}

export interface MessageType {
  name: string;
  fields: Field[];
  /** By both spellings. */
  byName: Map<string, Field>;
  byNumber: (Field | undefined)[];
}

function wireOf(type: Field["type"]): number {
  if (type === "double") return Wire.FIXED64;
  if (type === "float") return Wire.FIXED32;
  return type === "message" || type === "string" || type === "bytes" ? Wire.LENGTH : Wire.VARINT;
}

function link({ name, fields: entries }: MessageEntry): MessageType {
  const type: MessageType = { name, fields: [], byName: new Map(), byNumber: [] };
  for (const [index, entry] of entries.entries()) {
    const values = entry.type === "enum" ? Object.entries(enums[entry.of ?? ""]) : [];
    // Every field has every property, so that the engine sees one shape.
    const field: Field = {
      number: entry.number,
      name: entry.name,
      json: entry.json,
      type: entry.type,
      of: entry.of ?? "",
      repeated: entry.repeated ?? false,
      presence: entry.presence ?? false,
      oneof: entry.oneof ?? "",
      index,
      wire: wireOf(entry.type),
      numbers: new Map(values),
      names: new Map(values.map(([word, number]) => [number, word])),
    };
    type.fields.push(field);
    type.byName.set(field.name, field).set(field.json, field);
    type.byNumber[field.number] = field;
  }
  return type;
}

const types = new Map(Object.entries(messages).map(([name, entry]) => [name, link(entry)]));

export type MessageName = keyof Messages;

export function messageType(name: string): MessageType {
  const type = types.get(name);
  if (!type) throw new TypeError(`vorhalt.v1 has no message named ${name}`);
  return type;
}
