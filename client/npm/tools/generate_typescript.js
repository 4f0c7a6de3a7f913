// Writes the types of the messages, with the contract's comments, and the tables for the codec.
import {
  commentOf,
  hasPresence,
  isAlwaysSet,
  isRepeated,
  reachedFrom,
  typeOf,
} from "./contract.js";

/** @import { DescEnum, DescField, DescMessage } from "@bufbuild/protobuf" */
/** @import { Contract } from "./contract.js" */

/**
 * Each scalar's type in a request and in a reply.
 * @type {Record<string, [string, string]>}
 */
const SCALARS = {
  double: ["number", "number"],
  float: ["number", "number"],
  int32: ["number", "number"],
  uint32: ["number", "number"],
  sint32: ["number", "number"],
  int64: ["number | bigint | string", "string"],
  bool: ["boolean", "boolean"],
  string: ["string", "string"],
  bytes: ["Uint8Array | string", "string"],
};

/** Its targetPositions decide whether a batch's reply has typed arrays. */
const isGeneric = (/** @type {DescMessage} */ message) =>
  reachedFrom([message]).some(({ name }) => name === "ShotGroup" || name === "ShotGroupResult");

const nameOf = (/** @type {DescMessage} */ message) =>
  message.name + (isGeneric(message) ? "<Column>" : "");

/**
 * @param {string[]} lines
 * @param {string} indent
 */
function doc(lines, indent = "") {
  if (lines.length === 0) return [];
  const body = lines.map((line) => ` * ${line.replaceAll("*/", "* /")}`);
  return ["/**", ...body, " */"].map((line) => indent + line);
}

/**
 * @param {DescField} field
 * @param {DescMessage[]} outputs
 */
function requestType(field, outputs) {
  let type = field.enum?.name ?? SCALARS[typeOf(field)]?.[0];
  if (field.message) {
    type = outputs.includes(field.message)
      ? `Partial<${field.message.name}>`
      : nameOf(field.message);
  }
  if (!isRepeated(field)) return type;
  if (field.name === "target_positions") return "Column";
  return type === "number" ? "Numbers" : `readonly ${type}[]`;
}

/** @param {DescField} field */
function replyType(field) {
  const type = field.message
    ? nameOf(field.message)
    : (field.enum?.name ?? SCALARS[typeOf(field)][1]);
  if (!isRepeated(field)) return type;
  if (type !== "number") return `${type}[]`;
  if (!isGeneric(field.parent)) return "number[]";
  const typed = typeOf(field) === "double" ? "Float64Array" : "Int32Array";
  return `Column extends readonly number[] ? number[] : ${typed}`;
}

/**
 * @param {DescMessage} message
 * @param {DescMessage[]} outputs
 */
function messageType(message, outputs) {
  const isReply = outputs.includes(message);
  const members = message.fields.flatMap((field) => {
    const others = field.oneof?.fields.filter((other) => other !== field) ?? [];
    const comment = commentOf(field);
    if (others.length > 0) comment.push(`Not with ${others.map((f) => f.jsonName).join(", ")}.`);
    const optional = isReply && isAlwaysSet(field) ? "" : "?";
    const type = isReply ? replyType(field) : requestType(field, outputs);
    return [...doc(comment, "  "), `  ${field.jsonName}${optional}: ${type};`];
  });
  const parameter = isGeneric(message) ? "<Column extends Numbers = Numbers>" : "";
  const body =
    members.length > 0
      ? [`export interface ${message.name}${parameter} {`, ...members, "}"]
      : [`export type ${message.name} = Record<string, never>;`];
  return [...doc(commentOf(message)), ...body, ""];
}

/** @param {DescEnum} type */
function enumType(type) {
  const notes = type.values.flatMap((value) => {
    const comment = commentOf(value);
    return comment.length > 0 ? [`- ${value.name}: ${comment.join(" ")}`] : [];
  });
  const values = type.values.map((value) => `  | "${value.name}"`).join("\n");
  return [...doc([...commentOf(type), ...notes]), `export type ${type.name} =\n${values};`, ""];
}

/** @param {Contract} contract */
export function generateTypes({ service, messages, enums }) {
  const outputs = reachedFrom(service.methods.map((method) => method.output));
  return [
    "/** A list of numbers in a request. A Float64Array is the fastest. */",
    "export type Numbers = readonly number[] | Float64Array | Float32Array | Int32Array |",
    "  Uint32Array | Int16Array | Uint16Array | Int8Array | Uint8Array;",
    "",
    ...enums.flatMap(enumType),
    ...messages.flatMap((message) => messageType(message, outputs)),
    "/** Every message, by its name. */",
    "export interface Messages {",
    ...messages.map(({ name }) => `  ${name}: ${name};`),
    "}",
  ];
}

/**
 * @param {Contract} contract
 * @param {string} version
 */
export function generateSchema({ service, methods, messages, enums }, version) {
  const field = (/** @type {DescField} */ f) =>
    JSON.stringify({
      number: f.number,
      name: f.name,
      json: f.jsonName,
      type: typeOf(f),
      of: (f.message ?? f.enum)?.name,
      repeated: isRepeated(f) || undefined,
      presence: hasPresence(f) || undefined,
      oneof: f.oneof?.name,
    });
  return [
    'import type { MessageEntry } from "../schema.js";',
    'import type { Messages } from "./types.js";',
    "/** The release of vorhalt that this package was built from. */",
    `export const version: string = "${version}";`,
    `export const serviceName = "${service.typeName}";`,
    "export const methods = {",
    ...methods.map(
      ({ name, input, output }, index) =>
        `  ${name}: { index: ${index}, request: "${input.name}", response: "${output.name}" },`,
    ),
    "} as const;",
    "export const enums: Record<string, Record<string, number>> = {",
    ...enums.map(
      ({ name, values }) =>
        `  ${name}: { ${values.map((v) => `${v.name}: ${v.number}`).join(", ")} },`,
    ),
    "};",
    "export const messages: Record<keyof Messages, MessageEntry> = {",
    ...messages.flatMap(({ name, typeName, fields }) => [
      `  ${name}: { name: "${typeName}", fields: [`,
      ...fields.toSorted((a, b) => a.number - b.number).map((f) => `    ${field(f)},`),
      "  ] },",
    ]),
    "};",
  ];
}
