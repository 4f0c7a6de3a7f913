// Holds the package against the contract as protoc reads it, and against Buf's Protobuf.
import assert from "node:assert/strict";
import { test } from "node:test";
import { fromJson, toBinary, toJson } from "@bufbuild/protobuf";
import { decodeMessage, encodeMessage, loadSolver } from "vorhalt";
import { createClient } from "vorhalt/client";
import { isRepeated, typeOf } from "../../client/npm/tools/contract.js";
import { callOf, contract } from "./support.js";

const SCALARS = {
  double: [-1.1e-7, 0, 1e300],
  float: [0.5, 0, -3],
  int32: [-5, 0, 2 ** 31 - 1],
  sint32: [-1, 0, -(2 ** 31)],
  uint32: [300, 0, 2 ** 32 - 1],
  int64: ["-9223372036854775808", "0", "9007199254740993"],
  bool: [true, false, true],
  string: ["é".repeat(100), "", "a"],
  bytes: ["AP/+", "", "AA=="],
};

/** Sets every field. `turn` chooses the values, and the alternative of each oneof. */
function filled(message, turn) {
  const json = {};
  for (const field of message.fields) {
    if (field.oneof && field.oneof.fields[turn % field.oneof.fields.length] !== field) continue;
    const value = (index) => {
      if (field.message) return filled(field.message, index);
      const values = field.enum?.values.map(({ name }) => name) ?? SCALARS[typeOf(field)];
      return values[index % values.length];
    };
    json[field.jsonName] = isRepeated(field) ? [value(turn), value(turn + 1)] : value(turn);
  }
  return json;
}

test("every field of every message is written and read as Protobuf does it", () => {
  for (const message of contract.messages) {
    for (let turn = 0; turn < 6; turn++) {
      const json = filled(message, turn);
      const reference = fromJson(message, json);
      const bytes = toBinary(message, reference);
      assert.deepEqual(encodeMessage(message.name, json), bytes, message.name);
      assert.deepEqual(
        encodeMessage(message.name, toJson(message, reference, { useProtoFieldName: true })),
        bytes,
      );
      assert.deepEqual(
        decodeMessage(message.name, bytes),
        toJson(message, reference, { alwaysEmitImplicit: true }),
      );
      assert.deepEqual(
        decodeMessage(message.name, bytes, { omitDefaults: true }),
        toJson(message, reference),
      );
    }
  }
});

test("a field of a later release is refused, or skipped in a reply", () => {
  const bytes = Uint8Array.of(
    ...encodeMessage("SolveLobResponse", { maxMuzzleSpeed: 3 }),
    0x78,
    1,
    0x08,
    99,
  );
  assert.throws(() => decodeMessage("SolveLobResponse", bytes), { field: "#15" });
  assert.deepEqual(decodeMessage("SolveLobResponse", bytes, { skipUnknown: true }), {
    outcome: 99,
    ruledOut: [],
    maxMuzzleSpeed: 3,
  });
});

test("the solver and the client have every call but the stream", async () => {
  const [solver, client] = [await loadSolver(), await createClient()];
  for (const { name } of contract.methods) {
    assert.throws(() => solver[callOf(name)]({ world: {} }), { name: "VorhaltError" }, name);
    await assert.rejects(client[callOf(name)]({ world: {} }), { name: "VorhaltError" }, name);
  }
});
