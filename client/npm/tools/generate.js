// node generate.js DESCRIPTOR_SET VERSION FOLDER: writes all that follows from the contract.
import { existsSync, mkdirSync, readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { readContract } from "./contract.js";
import { generateCpp } from "./generate_cpp.js";
import { generateSchema, generateTypes } from "./generate_typescript.js";

const [descriptors, version, folder] = process.argv.slice(2);
const contract = readContract(descriptors);
const files = {
  "fields.h": generateCpp(contract),
  "types.ts": generateTypes(contract),
  "tables.ts": generateSchema(contract, version),
};
mkdirSync(folder, { recursive: true });
for (const [name, lines] of Object.entries(files)) {
  const path = join(folder, name);
  const text = ["// Generated from vorhalt's contract.", ...lines, ""].join("\n");
  // A file that is left alone is not compiled again.
  if (!existsSync(path) || readFileSync(path, "utf8") !== text) writeFileSync(path, text);
}
