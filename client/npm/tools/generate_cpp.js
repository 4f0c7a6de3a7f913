// Writes fields.h: for each message, the calls to wasm/binary.h that read or write its fields.
import { hasPresence, isAlwaysSet, isRepeated, typeOf } from "./contract.js";

/** @import { DescField, DescMessage } from "@bufbuild/protobuf" */

/**
 * The C++ types that are not named as their messages are.
 * @type {Record<string, string>}
 */
const TYPES = {
  World: "WorldMessage",
  ShotGroup: "GroupMessage",
  LeastSpeed: "LobLeastSpeed",
  SolveInterceptRequest: "Single<InterceptRequest>",
  SolveInterceptResponse: "InterceptAnswer",
  SimulateTrajectoryRequest: "Single<TrajectoryRequest>",
  SimulateTrajectoryResponse: "Trajectory",
  SolveLobRequest: "Single<LobRequest>",
  SolveLobResponse: "LobAnswer",
  MaximizeHitChanceRequest: "Single<HitChanceRequest>",
  MaximizeHitChanceResponse: "HitChanceAnswer",
  SolveBounceRequest: "Single<BounceRequest>",
  SolveBounceResponse: "BounceAnswer",
  SolveInterceptBatchRequest: "BatchRequest",
  SolveInterceptBatchResponse: "BatchResponse",
};

/**
 * The alternatives of oneofs that the core wraps in a struct, with that struct's member.
 * @type {Record<string, [string, string]>}
 */
const WRAPPED = {
  "launch.direction": ["LaunchDirection", ".direction"],
  "launch.launch_velocity": ["LaunchVelocity", ".velocity"],
  "sampling.sample_count": ["SampleCount", ".count"],
  "sampling.sample_interval": ["SampleInterval", ".seconds"],
  "shape.flight_time": ["LobFlightTime", ".seconds"],
  "shape.apex_height": ["LobApexHeight", ".height"],
  "shape.elevation_degrees": ["LobElevation", ".degrees"],
  "shape.horizontal_speed": ["LobHorizontalSpeed", ".speed"],
};

/** @type {Record<string, string>} */
const KINDS = {
  double: "kDouble",
  float: "kFloat",
  int32: "kVarint",
  uint32: "kVarint",
  int64: "kVarint",
  bool: "kVarint",
  enum: "kVarint",
  sint32: "kZigzag",
  string: "kBytes",
  bytes: "kBytes",
  message: "kMessage",
};

const cppType = (/** @type {DescMessage} */ message) => TYPES[message.name] ?? message.name;
const kindOf = (/** @type {DescField} */ field) => `Kind::${KINDS[typeOf(field)]}`;

/** @param {DescField} field */
function alternativeOf(field) {
  if (field.message && !WRAPPED[`${field.oneof?.name}.${field.name}`]) {
    return [cppType(field.message), ""];
  }
  const wrapped = WRAPPED[`${field.oneof?.name}.${field.name}`];
  if (!wrapped) throw new Error(`${field} needs an entry in WRAPPED`);
  return wrapped;
}

/** @param {DescField} field */
function readCase(field) {
  let member = `m.${field.name}`;
  if (field.oneof) {
    const [type, part] = alternativeOf(field);
    member = `Choose<${type}>(m.${field.oneof.name})${part}`;
  }
  return `    case ${field.number}: return in.Read<${kindOf(field)}>("${field.name}", ${member});`;
}

/** @param {DescMessage} message */
function reader(message) {
  // A field without presence is 0 unless it is sent. Any other keeps the core's default.
  const zeroed = message.fields.filter((field) => !hasPresence(field) && !isRepeated(field));
  const parameter = `[[maybe_unused]] ${cppType(message)}& m`;
  return [
    `inline void Clear(Decoder&, ${parameter}) {`,
    ...zeroed.map((field) => `  m.${field.name} = {};`),
    "}",
    `inline void ReadField(Decoder& in, ${parameter}) {`,
    "  switch (in.number()) {",
    ...message.fields.map(readCase),
    `    default: return in.Unknown("${message.typeName}");`,
    "  }",
    "}",
  ];
}

/** @param {DescField} field */
function writeCall(field) {
  const how = isRepeated(field) ? "WriteAll" : isAlwaysSet(field) ? "Write" : "WriteIfSet";
  const value = field.oneof
    ? `std::get_if<${alternativeOf(field)[0]}>(&m.${field.oneof.name})`
    : `m.${field.name}`;
  return `  out.${how}<${kindOf(field)}>(${field.number}, ${value});`;
}

/** @param {DescMessage} message */
const writer = (message) => [
  `inline void WriteFields(Encoder& out, const ${cppType(message)}& m) {`,
  ...message.fields.map(writeCall),
  "}",
];

/** @param {import("./contract.js").Contract} contract */
export function generateCpp({ methods, inputs, outputs }) {
  const calls = inputs.find((message) => message.name === "Call")?.fields ?? [];
  return [
    "#pragma once",
    '#include "binary.h"',
    '#include "messages.h"',
    "namespace vorhalt::wasm {",
    `enum class Method { ${methods.map((method) => `k${method.name}`).join(", ")} };`,
    ...calls.map(
      (field) =>
        `inline const char* NameInCall(const ${alternativeOf(field)[0]}&) { return "${field.name}"; }`,
    ),
    ...inputs.flatMap(reader),
    ...outputs.flatMap(writer),
    "}  // namespace vorhalt::wasm",
  ];
}
