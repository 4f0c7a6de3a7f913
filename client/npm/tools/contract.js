// The contract, from the descriptor set that protoc writes.
import { readFileSync } from "node:fs";
import { createFileRegistry, fromBinary, ScalarType } from "@bufbuild/protobuf";
import { FeatureSet_FieldPresence, FileDescriptorSetSchema } from "@bufbuild/protobuf/wkt";

/** @import { DescEnum, DescEnumValue, DescField, DescMessage, DescMethod } from "@bufbuild/protobuf" */

/** @param {string} path */
export function readContract(path) {
  const registry = createFileRegistry(fromBinary(FileDescriptorSetSchema, readFileSync(path)));
  const service = registry.getService("vorhalt.v1.AimingService");
  const level = registry.getMessage("vorhalt.v1.Level");
  if (!service || !level) throw new Error(`${path} is not vorhalt's contract`);
  const methods = service.methods.filter((method) => method.methodKind === "unary");
  return {
    service,
    methods,
    level,
    // What goes to the solvers, and what comes from them.
    inputs: reachedFrom([...methods.map((method) => method.input), level]),
    outputs: reachedFrom(methods.map((method) => method.output)),
    messages: [...registry].filter((type) => type.kind === "message"),
    enums: [...registry].filter((type) => type.kind === "enum"),
  };
}

/** @typedef {ReturnType<typeof readContract>} Contract */

/**
 * These messages and all that they hold, each after its parts.
 * @param {DescMessage[]} roots
 * @returns {DescMessage[]}
 */
export function reachedFrom(roots) {
  const parts = (/** @type {DescMessage} */ root) => root.fields.flatMap((f) => f.message ?? []);
  return [...new Set(roots.flatMap((root) => [...reachedFrom(parts(root)), root]))];
}

/**
 * "message", "enum", or a scalar's name in the proto.
 * @param {DescField} field
 */
export function typeOf(field) {
  if (field.fieldKind === "map") throw new Error(`${field} is a map, which is not supported`);
  if (field.scalar !== undefined) return ScalarType[field.scalar].toLowerCase();
  return field.message ? "message" : "enum";
}

/** @param {DescField} field */
export const isRepeated = (field) => field.fieldKind === "list";

/**
 * Whether it differs from its default to be unset.
 * @param {DescField} field
 */
export const hasPresence = (field) =>
  !isRepeated(field) && field.presence !== FeatureSet_FieldPresence.IMPLICIT;

/**
 * Whether every reply has this field. The C++ does not compile if the core may leave it unset.
 * @param {DescField} field
 */
export function isAlwaysSet(field) {
  if (!hasPresence(field)) return true;
  if (["Vec3", "Angles", "FlightState"].includes(field.message?.name ?? "")) return true;
  return field.name === "aim" && ["NearMiss", "RuledOutAim"].includes(field.parent.name);
}

/** @typedef {DescMessage | DescEnum | DescField | DescEnumValue} Part */

/**
 * The place of a part in its file, as descriptor.proto numbers it.
 * @param {Part} part
 * @returns {number[]}
 */
function sourcePath(part) {
  switch (part.kind) {
    case "field":
      return [...sourcePath(part.parent), 2, part.parent.proto.field.indexOf(part.proto)];
    case "enum_value":
      return [...sourcePath(part.parent), 2, part.parent.values.indexOf(part)];
    case "enum":
      return [5, part.file.enums.indexOf(part)];
    case "message":
      return part.parent
        ? [...sourcePath(part.parent), 3, part.parent.nestedMessages.indexOf(part)]
        : [4, part.file.messages.indexOf(part)];
  }
}

/**
 * The lines of the comment above it. A field of a oneof also gets the oneof's.
 * @param {Part} part
 */
export function commentOf(part) {
  const { file } = part.kind === "field" || part.kind === "enum_value" ? part.parent : part;
  const paths = [sourcePath(part)];
  if (part.kind === "field" && part.oneof) {
    paths.push([...sourcePath(part.parent), 8, part.proto.oneofIndex]);
  }
  return paths.flatMap((path) => {
    const place = file.proto.sourceCodeInfo?.location.find((at) => at.path.join() === path.join());
    return (place?.leadingComments ?? "").split("\n").flatMap((line) => line.slice(1) || []);
  });
}
