// The page of `report`, in headless Chromium.
import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import { appendFileSync, readFileSync, statSync } from "node:fs";
import { join } from "node:path";
import { duration, npcwhy, printTable, scratch, timeOnce, top, within } from "./harness.mjs";
import { robotCases, timeSuite } from "./processes.mjs";
import { MODELS } from "./searched_models.mjs";
import { range, seeded } from "./workloads.mjs";

const CASES = 10000;
const FRAME = 1 / 60;
const read = (path) => readFileSync(join(top, path), "utf8");

// Each has four targets, and expects nothing that a change of params could break.
function companionCases(model) {
  const below = seeded(5);
  const valueOf = (type) => {
    const words = Array.isArray(type) ? type : type.oneOf;
    if (words || type === "bool" || type.type === "bool") {
      return words ? words[below(words.length)] : below(4) === 0;
    }
    return type.each
      ? range(4, (row) => ({ id: `t${row}`, ...valuesOf(type.each) }))
      : type.min +
          (type.int ? below(type.max - type.min + 1) : (below(101) * (type.max - type.min)) / 100);
  };
  const valuesOf = (types) =>
    Object.fromEntries(Object.entries(types).map(([name, type]) => [name, valueOf(type)]));
  return range(CASES, (index) => ({
    name: `case ${index}`,
    world: valuesOf(model.inputs),
    expect: { not: null },
  }));
}

// As tests/support/browser.sh, but by the real clock.
function probe(page) {
  appendFileSync(
    page,
    `<script>${read("tests/support/probe.js")}${read("tests/bench/page_probe.js")}</script>`,
  );
  const flags = `--headless --disable-gpu --disable-quic --no-first-run --disable-sync --window-size=1200,800
    --disable-background-networking --disable-component-update ${process.getuid?.() === 0 ? "--no-sandbox" : ""}`;
  const output = execFileSync(
    "chromium",
    [
      ...flags.match(/\S+/g),
      `--user-data-dir=${join(scratch, "profile")}`,
      "--dump-dom",
      `file://${page}`,
    ],
    { encoding: "utf8", stdio: "pipe" },
  );
  return JSON.parse(output.match(/<html>(.*)<\/html>/)[1]);
}

function measure(name, model, cases) {
  const { cwd } = timeSuite(name, model, cases, "decisions");
  const written = timeOnce([npcwhy, "report", "--quick", "-o", "page.html"], { cwd });
  const page = join(cwd, "page.html");
  const megabytes = Math.round(statSync(page).size / 1e6);
  const times = probe(page);
  assert.equal(times.error, undefined);
  assert.equal(times.judged, CASES);
  return { ...times, written: written.seconds, megabytes };
}

export function pages() {
  const { make, seed } = MODELS["companion-83"];
  const companion = make(seed);
  const results = [
    measure("robot-page", read("cases/robot/model.json"), robotCases(CASES)),
    measure("companion-page", companion, companionCases(companion)),
  ];
  const row = (work, key, limit) => [
    work,
    ...results.map((result) => duration(result[key])),
    limit ? within(Math.max(...results.map((result) => result[key])), limit) : "",
  ];
  printTable(
    ["A report of 10,000 cases", "Robot", "83 actions, 4 targets", "Target"],
    [
      ["Size", ...results.map(({ megabytes }) => `${megabytes} MB`)],
      row("`report --quick`", "written"),
      row("Open the page", "open", 2),
      row("Open the first panel", "panel"),
      row("A step of a drag, median", "drag", FRAME),
      row("A step of a drag, slowest", "worstDrag", FRAME),
      row("Colour every track", "tracks"),
      row("Try a param on every case", "impact"),
      row("The first filter", "filter"),
    ],
  );
}
