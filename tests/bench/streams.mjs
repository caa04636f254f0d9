// Simulations, logs and long case files.
import assert from "node:assert/strict";
import { appendFileSync, rmSync, statSync } from "node:fs";
import { join } from "node:path";
import {
  count,
  duration,
  megabytes,
  millions,
  npcwhy,
  printTable,
  time,
  top,
  verdict,
  write,
} from "./harness.mjs";
import * as work from "./workloads.mjs";

const HEADINGS = ["Work", "npcwhy", "Peak memory", "Target"];
const model = join(top, "cases/robot/model.json");
const NPCS = 1000;

function rated(label, items, run, least) {
  const rate = items / run.seconds;
  return [label, millions(rate), megabytes(run), verdict(millions(least), rate >= least)];
}

export function ticks() {
  const simulate = {
    seconds: 2e5,
    tick: 0.1,
    drift: { battery: -0.004, leakSeverity: 0.01, requestUrgency: 0.008 },
    during: {
      charge: { battery: 0.05 },
      repair: { leakSeverity: -0.06 },
      help: { requestUrgency: -0.08 },
    },
    duration: { repair: 8 },
    noise: { requestUrgency: 0.05 },
    seed: 1,
  };
  const subject = write("shift.json", { world: work.robotCase.world, simulate });
  const run = time([npcwhy, "explain", subject, "--model", model, "--format", "json"]);
  assert.equal(JSON.parse(run.output).ticks, 2e6);
  printTable(HEADINGS, [rated("2 million simulated ticks", 2e6, run, 5e6)]);
}

// The rule in whole millionths, which is exact.
function choose([battery, leak, urgency, charger, parts, pump, request, door], current) {
  if (battery < 0.1) {
    return charger ? 0 : 3;
  }
  const scores = [
    charger ? 1 - battery : -1,
    parts && pump ? leak : -1,
    request && door ? urgency : -1,
  ];
  const units = scores.map((score) => Math.round(score * 1e6));
  const highest = Math.max(...units);
  return highest < 0
    ? 3
    : units[current] >= 0 && highest - units[current] < 150000
      ? current
      : units.indexOf(highest);
}

const FORMATS = {
  csv: {
    name: "CSV",
    least: 1e6,
    rest: (fields) => `,${Object.values(fields)}\n`,
    start: (at) => at,
  },
  jsonl: {
    name: "JSON Lines",
    least: 5e5,
    rest: (fields) => `,${JSON.stringify(fields).slice(1)}\n`,
    start: (at) => `{"time":${at}`,
  },
};

// A hundred ticks of every NPC, but for the time. The first has low batteries, whose outcome does
// not depend on the action before, so the stretch can be repeated.
function stretch() {
  const below = work.seeded(5);
  const current = [];
  return work.range(100 * NPCS, (index) => {
    const row = work.robotRow(below);
    const npc = index % NPCS;
    row[0] = index < NPCS ? 0.05 : row[0];
    current[npc] = choose(row, current[npc]);
    return {
      npc: `robot-${npc}`,
      action: work.robotActions[current[npc]],
      ...work.robotWorld(row),
    };
  });
}

function drawn(log, size, plain) {
  const page = write("game.html", "");
  const run = time([npcwhy, "replay", model, log, "-o", page]);
  const ratio = (run.seconds / plain.seconds).toFixed(2);
  const bytes = statSync(page).size;
  return [
    `The same as a page, of ${(bytes / 1e6).toFixed(1)} MB`,
    `${ratio} times as long`,
    megabytes(run),
    verdict("a page under 10 MB", bytes < 1e7),
  ];
}

function replay(extension, rows, sizes) {
  const { name, least, start, rest } = FORMATS[extension];
  const tails = rows.map(rest);
  const path = write(
    `log.${extension}`,
    extension === "csv" ? `time,${Object.keys(rows[0])}\n` : "",
  );
  let written = 0;
  const results = sizes.flatMap((size) => {
    for (; written < size; written += NPCS) {
      const head = start(written / NPCS / 10);
      const first = written % rows.length;
      appendFileSync(path, head + tails.slice(first, first + NPCS).join(head));
    }
    const run = time([npcwhy, "replay", model, path, "--format", "json"]);
    assert.equal(JSON.parse(run.output).agree, size);
    const timed = [rated(`\`replay\`, ${count(size)} rows of ${name}`, size, run, least)];
    return extension === "csv" ? [...timed, drawn(path, size, run)] : timed;
  });
  rmSync(path);
  return results;
}

export function logs() {
  const rows = stretch();
  printTable(
    HEADINGS,
    Object.keys(FORMATS).flatMap((extension) => replay(extension, rows, [1e6, 1e7])),
  );
}

const MOST_MEGABYTES = 100;

export function long() {
  const fraction = { min: 0, max: 1 };
  const actions = [
    { name: "a", score: "x" },
    { name: "b", score: "y" },
  ];
  write("long/cases/model.json", { inputs: { x: fraction, y: fraction }, actions, margin: 0.1 });
  const below = work.seeded(9);
  const rows = work.range(1e6, () => `0.${10 + below(90)},0.${10 + below(90)}\n`);
  const table = write("long/cases/million.csv", `x,y\n${rows.join("")}`);
  const commands = [["test", "--update"], ["test"], ["test", "--junit", "long/npcwhy.xml"]];
  const results = commands.map(([command, ...options]) => {
    const run = time([npcwhy, command, table, ...options]);
    assert.match(run.output, /^1000000 passed, 0 failed$/m);
    return [
      `\`${[command, ...options.slice(0, 1)].join(" ")}\`, a million cases in 10 MB of CSV`,
      duration(run.seconds),
      megabytes(run),
      verdict(`under ${MOST_MEGABYTES} MB`, run.megabytes < MOST_MEGABYTES),
    ];
  });
  printTable(HEADINGS, results);
}
