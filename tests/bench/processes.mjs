// Whole processes, from start to exit, beside their peers.
import assert from "node:assert/strict";
import { dirname, join } from "node:path";
import {
  VERSUS,
  built,
  megabytes,
  npcwhy,
  printTable,
  time,
  top,
  verdict,
  versus,
  write,
} from "./harness.mjs";
import * as work from "./workloads.mjs";

const robotCase = join(top, "cases/robot/margin.json");

export function map() {
  const axes = ["leakSeverity=0:1:0.001", "requestUrgency=0:1:0.001"];
  const ours = time([npcwhy, "sweep", robotCase, ...axes, "--format", "json"]);
  const exact = { charge: 100651, repair: 570450, help: 330900 };
  const wrong = (run) => {
    const { counts } = JSON.parse(run.output);
    return (
      Object.keys(exact).reduce((sum, name) => sum + Math.abs(counts[name] - exact[name]), 0) / 2
    );
  };
  assert.equal(wrong(ours), 0);
  const row = (peer, command, least) => {
    const theirs = time([...command, "1000", "0.6"]);
    assert(wrong(theirs) < 1000, `${peer} is wrong by more than the cells on the margin`);
    return versus(
      "1001 x 1001 map",
      ours.seconds,
      `${peer} (${wrong(theirs)} cells off)`,
      theirs.seconds,
      least,
    );
  };
  printTable(VERSUS, [
    row("hand-written C", [built("contenders/map_by_hand")], 1),
    row("LuaJIT", ["luajit", join(top, "tests/bench/contenders/map.lua")], 2),
  ]);
}

export function startup() {
  const ours = time([npcwhy, "explain", robotCase]);
  assert.match(ours.output, /within-margin/);
  const node = time(["node", write("empty.js", "")]);
  printTable(VERSUS, [versus("Cold `explain`", ours.seconds, "Node's start-up", node.seconds, 10)]);
}

// Times `npcwhy test` on a project of these cases, a thousand to a file, once it has goldens.
export function timeSuite(name, model, cases, golden = "table") {
  const cwd = dirname(dirname(write(`${name}/cases/model.json`, model)));
  for (let first = 0; first < cases.length; first += 1000) {
    write(`${name}/cases/from-${first}.json`, { golden, cases: cases.slice(first, first + 1000) });
  }
  time([npcwhy, "test", "--update"], { cwd });
  return { ...time([npcwhy, "test"], { cwd }), cwd };
}

export function robotCases(count) {
  const below = work.seeded(3);
  return work.range(count, (index) => {
    const row = work.robotRow(below);
    return {
      name: `case ${index}`,
      world: work.robotWorld(row),
      current: work.robotActions[row[8]] ?? null,
    };
  });
}

export function goldens() {
  const usual = timeSuite("usual", work.robotModel, robotCases(1e4));
  const lines = timeSuite("lines", work.robotModel, robotCases(1e4), "decisions");
  const large = timeSuite("large", work.robotModel, robotCases(1e5));
  const script = `const { test } = require("node:test"), assert = require("node:assert");
    for (let index = 0; index < 1e4; index++) test("case " + index, () => assert.equal(index, index));`;
  const node = time(["node", "--test", write("trivial.test.js", script)]);
  printTable(VERSUS, [
    versus("10,000 cases, goldens of decisions", lines.seconds, "`node --test`", node.seconds, 100),
    versus("10,000 cases, goldens of tables", usual.seconds, "`node --test`", node.seconds, 50),
    [
      "Their peak memory",
      megabytes(usual),
      `\`node --test\` ${megabytes(node)}`,
      "",
      verdict("under 100 MB", usual.megabytes < 100),
    ],
    versus(
      `100,000 cases with tables, in ${megabytes(large)}`,
      large.seconds,
      "10 x `node --test`",
      node.seconds * 10,
    ),
  ]);
}
