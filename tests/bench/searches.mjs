// The commands that search all worlds.
import assert from "node:assert/strict";
import { existsSync, readdirSync } from "node:fs";
import { join } from "node:path";
import {
  VERSUS,
  duration,
  npcwhy,
  printTable,
  time,
  top,
  verdict,
  versus,
  within,
  write,
} from "./harness.mjs";
import * as work from "./workloads.mjs";

const ANY_VERDICT = { statuses: [0, 1, 3] };
const HEADINGS = ["Work", "npcwhy", "Target"];
const robotModel = join(top, "cases/robot/model.json");

function limited(label, operands, limit) {
  const { seconds } = time([npcwhy, ...operands], ANY_VERDICT);
  return [label, duration(seconds), within(seconds, limit)];
}

export function edges() {
  const model = write("edges/model.json", work.utilityModel(work.utilityTable(32)));
  const subject = write("edges/case.json", {
    world: work.utilityWorld(work.seeded(4)),
    current: "a0",
  });
  printTable(HEADINGS, [
    limited("`boundaries`, robot", ["boundaries", robotModel], 0.05),
    limited("`why`, robot", ["why", join(top, "cases/robot/margin.json"), "help"], 0.05),
    limited("`boundaries`, 32 x 4", ["boundaries", model], 2),
    limited("`why`, 32 x 4", ["why", subject, "a1"], 2),
  ]);
}

function timeCheck(model) {
  const run = time([npcwhy, "check", model, "--format", "json"], ANY_VERDICT);
  const { results } = JSON.parse(run.output);
  return {
    ...run,
    results,
    undecided: results.filter((result) => result.verdict === "undecided").length,
  };
}

function checkShipped() {
  const models = readdirSync(join(top, "cases")).map((folder) =>
    join(top, "cases", folder, "model.json"),
  );
  const runs = models.filter(existsSync).map(timeCheck);
  const total = (key) => runs.reduce((sum, run) => sum + run[key], 0);
  return [
    `\`check\`, ${runs.length} shipped models`,
    `${duration(total("seconds"))}, ${total("undecided")} undecided`,
    verdict("none undecided", total("undecided") === 0),
  ];
}

// For each action: is there a world in which it has the highest score?
function neverChosenScript(table, milliseconds) {
  const number = (value) => (value < 0 ? `(- ${-value})` : `${value}`);
  const line = ([, input, slope, offset]) =>
    `(unit (+ (* ${number(slope)} x${input}) ${number(offset)}))`;
  const wins = (action) => table.map((_, other) => `(>= s${action} s${other})`).join(" ");
  const model = [
    `(set-option :timeout ${milliseconds})`,
    "(define-fun unit ((y Real)) Real (ite (< y 0) 0.0 (ite (> y 1) 1.0 y)))",
    ...work.range(
      work.UTILITY_INPUTS,
      (input) => `(declare-const x${input} Real) (assert (<= 0 x${input} 1))`,
    ),
    ...table.map((row, action) => `(define-fun s${action} () Real (* ${row.map(line).join(" ")}))`),
  ].join("\n");
  return table
    .map((_, action) => `${model}\n(assert (and ${wins(action)})) (check-sat) (reset)`)
    .join("\n");
}

export function proofs() {
  const table = work.utilityTable(32);
  const whole = timeCheck(write("proofs.json", work.utilityModel(table)));
  printTable(HEADINGS, [
    limited("`check`, robot", ["check", robotModel], 0.1),
    checkShipped(),
    [
      "`check`, 32 x 4",
      `${duration(whole.seconds)}, ${whole.undecided} undecided`,
      within(whole.seconds, 5),
    ],
  ]);
  const allow = ["dead-rule", "no-decision", "scale", "chatter"];
  const ours = timeCheck(write("never.json", { ...work.utilityModel(table), allow }));
  const z3 = time(["z3", write("never.smt2", neverChosenScript(table, 1000))]);
  const answers = z3.output.trim().split("\n");
  const neverChosen = (action) =>
    ours.results.some(
      ({ kind, name, verdict }) =>
        kind === "never-chosen" && name === `a${action}` && verdict === "fails",
    );
  answers.forEach((answer, action) =>
    assert(answer === "unknown" || (answer === "unsat") === neverChosen(action)),
  );
  const open = answers.filter((answer) => answer === "unknown").length;
  printTable(VERSUS, [
    versus(
      "`never-chosen`, 32 x 4",
      ours.seconds,
      `Z3 (gave up on ${open} at 1 s each)`,
      z3.seconds,
      100,
    ),
  ]);
}
