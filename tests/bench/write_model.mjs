// Usage: node tests/bench/write_model.mjs MODEL FOLDER [SEED]
// Writes one of the searched models as model.json, and its edit as tuned.model.json.
import { mkdirSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { MODELS, tuned } from "./searched_models.mjs";

const [name, folder, given] = process.argv.slice(2);
if (!folder || !Object.hasOwn(MODELS, name) || !/^[1-9]\d{0,8}$/.test(given ?? "1")) {
  console.error(`Usage: write_model.mjs ${Object.keys(MODELS).join("|")} FOLDER [SEED]`);
  console.error("A seed is a whole number from 1 to 999999999.");
  process.exit(2);
}

const seed = Number(given ?? MODELS[name].seed);
const model = MODELS[name].make(seed);
mkdirSync(folder, { recursive: true });
writeFileSync(join(folder, "model.json"), JSON.stringify(model, null, 1));
writeFileSync(join(folder, "tuned.model.json"), JSON.stringify(tuned(model, seed), null, 1));
