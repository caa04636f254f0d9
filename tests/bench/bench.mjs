// Usage: node tests/bench/bench.mjs BUILD [SECTION...], from the top of the project.
// A missed target is only marked. A wrong answer, or a command that fails, fails the run.
import { cpus } from "node:os";
import { games, robot } from "./decisions.mjs";
import { exports } from "./exports.mjs";
import { fits } from "./fits.mjs";
import { commands, sizes } from "./growth.mjs";
import { pages } from "./pages.mjs";
import { goldens, map, startup } from "./processes.mjs";
import { edges, proofs, searches } from "./searches.mjs";
import { logs, long, ticks } from "./streams.mjs";

const sections = {
  games,
  robot,
  exports,
  map,
  startup,
  goldens,
  long,
  edges,
  proofs,
  searches,
  fits,
  ticks,
  logs,
  sizes,
  commands,
  pages,
};
const wanted = process.argv.length > 3 ? process.argv.slice(3) : Object.keys(sections);
const unknown = wanted.filter((name) => !Object.hasOwn(sections, name));
if (unknown.length > 0) {
  console.error(
    `No section is named ${unknown[0]}. The sections: ${Object.keys(sections).join(" ")}`,
  );
  process.exit(2);
}

console.log(`Measured on ${cpus()[0].model}, with Node ${process.versions.node}.\n`);
for (const name of wanted) {
  console.log(`### ${name}\n`);
  try {
    sections[name]();
  } catch (error) {
    console.log(`FAILED: ${error.message}\n`);
    process.exitCode = 1;
  }
}
