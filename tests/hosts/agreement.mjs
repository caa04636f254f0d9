// Usage: node tests/hosts/agreement.mjs BUILD HOST..., from the top of the project.
//
// On each host, the exports of the shipped models, of those in models/, of the benchmarks' and of
// seeded ones must do all that the library does, to the last bit: see tapes.c. SOAK=20 takes twenty
// times as many seeds. SEEDS=FIRST+COUNT and MODELS='PATH...' take others, and KEEP=FOLDER keeps the
// files.
import { deepStrictEqual } from "node:assert";
import { execFileSync } from "node:child_process";
import * as fs from "node:fs";
import { tmpdir } from "node:os";
import { join, resolve } from "node:path";
import * as shapes from "../bench/shapes.mjs";
import * as work from "../bench/workloads.mjs";
import { build } from "./toolchains.mjs";

const [, , built, ...hosts] = process.argv;
const folder = process.env.KEEP ?? fs.mkdtempSync(join(tmpdir(), "npcwhy-"));
const read = (name) => fs.readFileSync(join(folder, name), "utf8");
process.on("exit", () => process.env.KEEP || fs.rmSync(folder, { recursive: true }));
fs.cpSync("tests/hosts/drivers", folder, { recursive: true });

function modelPaths() {
  const large = {
    utility: work.utilityModel(work.utilityTable(32, true)),
    levels: work.deepModel(12),
    states: shapes.stateTable(50).model,
    tree: shapes.behaviourTree().model,
  };
  for (const [name, model] of Object.entries(large)) {
    fs.writeFileSync(join(folder, `${name}.model.json`), JSON.stringify(model));
  }
  const modelsIn = (place) =>
    fs.readdirSync(place).flatMap((name) => (name.endsWith(".model.json") ? [join(place, name)] : []));
  return ["cases", ...["tests/hosts/models", "tests/data/released/states", folder].flatMap(modelsIn)];
}

const seeds = process.env.SEEDS ?? `1+${16 * (process.env.SOAK ?? 1)}`;
const paths = process.env.MODELS?.split(" ").filter(Boolean) ?? modelPaths();
execFileSync(resolve(built, "tests/hosts/tapes"), [folder, seeds, ...paths], { stdio: "inherit" });
const expected = read("expected").trimEnd().split("\n");
const models = [...read("tape").matchAll(/^model (\d+) (\d) (\d)/gm)];

// ---- C has no reflection, so its readers are written from each header's structs. ----

function readersInC([, number, isAll, hasIntents]) {
  const name = `m${number}`;
  const header = read(`${name}.h`);
  const members = (record) => {
    const [, body] = header.match(new RegExp(`typedef struct \\{\\n((?:    .*\\n)*)\\} ${record};`));
    return [...body.matchAll(/^ +(.*) (\w+);/gm)].filter(([, type]) => type !== "char");
  };
  const assign = (place, type) => `${place} = (${type})${type === "double" ? "" : "(int)"}number();`;
  const fill = (record, made) =>
    members(record).map(([, type, member], index, all) => {
      const [, row] = type.match(/^const (m\d\w+) \*/) ?? [];
      if (row) {
        const count = `${made}.${all[index + 1][2]}`;
        return `if (whole()) { ${assign(count, "int")} ${row} *rows = (${row} *)take(sizeof *rows * (size_t)${count});
          for (int at = 0; at < ${count}; at++) { rows[at] = ${row}_defaults(); ${fill(row, "rows[at]")} }
          ${made}.${member} = rows; }`;
      }
      if (/^const m\d/.test(all[index - 1]?.[1])) return "";
      return type.includes("char") ? `${made}.id = text();` : `if (whole()) { ${assign(`${made}.${member}`, type)} }`;
    }).join("\n");
  const params = members(`${name}_params`).map(
    ([, type, member], index) => `if (index == ${index}) { ${assign(`params->${member}`, type)} }`,
  );
  return `#include "${name}.h"
    static ${name}_world ${name}_read_world(void) {
      ${name}_world world = ${name}_world_defaults(); ${fill(`${name}_world`, "world")} return world; }
    static void ${name}_read_param(${name}_params *params, int index) { (void)params, (void)index; ${params.join("\n")} }
    #define M(rest) ${name}_##rest
    #define NODES M${number}_NODES
    #define MACHINES M${number}_MACHINES
    #define IS_ALL ${isAll}
    #define HAS_INTENTS ${hasIntents}
    #include "player.c.in"\n`;
}

function sourcesInC(driver) {
  const players = models.map(([, number]) => `m${number}_play`).join(", ");
  const text = `${models.map(readersInC).join("")}static void (*const players[])(void) = {${players}};\n`;
  fs.writeFileSync(join(folder, "models.c"), text);
  fs.copyFileSync(join(folder, "driver.c.in"), join(folder, driver));
  return [driver];
}

function sourcesFor(host) {
  if (host === "mono" || host === "dotnet") {
    return ["Driver.cs", ...models.map(([, number]) => `m${number}.cs`)];
  }
  const scripts = { node: ["driver.mjs"], godot: ["driver.gd"] };
  return host.startsWith("lua") ? ["driver.lua"] : (scripts[host] ?? sourcesInC(`driver.${host === "c++" ? "cc" : "c"}`));
}

// As C99 and as C++, with the warnings that engines turn on.
function compileStrictly() {
  const includes = models.map(([, number]) => `#include "m${number}.h"\n`).join("");
  const warnings = "-Wall -Wextra -pedantic -Wshadow -Wconversion -Wundef -Wcast-qual -Wdouble-promotion -Werror";
  const compilers = ["gcc -xc -std=c99", "clang -xc -std=c99", "g++ -xc++ -std=c++11", "clang++ -xc++ -std=c++20"];
  for (const compiler of compilers) {
    const [program, ...options] = `${compiler} ${warnings} -fsyntax-only -`.split(" ");
    execFileSync(program, options, { cwd: folder, input: includes, stdio: ["pipe", "inherit", "inherit"] });
  }
}

// ---- Comparing ----

function meaning(line, model) {
  const [tag, ...rest] = line.split(" ");
  if (tag === "json") return JSON.parse(rest.join(" "));
  if (tag === "model") return rest[0];
  if (tag === "decimal") return Number(rest[0]);
  if (tag === "scores") {
    return Object.fromEntries(rest.flatMap((name, at) => (at % 2 ? [] : [[name, Number(rest[at + 1]) + 0]])));
  }
  const others = model.split(" ");
  return line.split(" ").map((word, at) => (others[at]?.split("|").includes(word) ? others[at] : word));
}

function compare(host, lines) {
  let model = "";
  for (const [index, line] of expected.entries()) {
    model = line.startsWith("model") ? line : model;
    try {
      deepStrictEqual(meaning(lines[index] ?? "", line), meaning(line, line));
    } catch {
      const nextLog = expected.slice(index).find((later) => later.startsWith('json {"time'));
      const before = expected.slice(0, index).findLast((earlier) => earlier.startsWith("json"));
      throw new Error(`${host}, ${model}, line ${index + 1}:\n  gave ${lines[index]}\n  not  ${line}\nafter ${before}\nfor ${nextLog}`);
    }
  }
}

// With these, a compiler fuses multiplications and additions unless the header stops it.
const FUSING = ["-std=gnu11", "-march=native"];

for (const host of hosts) {
  if (host === "c++") compileStrictly();
  const run = build(host, folder, sourcesFor(host), host === "c" || host === "clang" ? FUSING : []);
  compare(host, run([], { seconds: 90 * (process.env.SOAK ?? 1), mayComplain: host === "godot" }).trimEnd().split("\n"));
}
const decisions = expected.filter((line) => line.startsWith("scores")).length;
console.log(`${decisions} decisions of ${models.length} models agree on ${hosts.join(", ")}`);
