// The commands that search all worlds.
import assert from "node:assert/strict";
import { existsSync, readdirSync } from "node:fs";
import { dirname, join } from "node:path";
import {
  VERSUS,
  count,
  duration,
  megabytes,
  npcwhy,
  printTable,
  time,
  timeAtMost,
  top,
  verdict,
  versus,
  within,
  write,
  wanted,
} from "./harness.mjs";
import { MODELS, tuned } from "./searched_models.mjs";
import * as work from "./workloads.mjs";

const ANY_VERDICT = { statuses: [0, 1, 3] };
const HEADINGS = ["Work", "npcwhy", "Target"];
const robotModel = join(top, "cases/robot/model.json");

function limited(label, operands, limit) {
  const { seconds } = time([npcwhy, ...operands], ANY_VERDICT);
  return [label, duration(seconds), within(seconds, limit)];
}

export function edges() {
  write("edges/model.json", work.utilityModel(work.utilityTable(32)));
  const subject = write("edges/case.json", {
    world: work.utilityWorld(work.seeded(4)),
    current: "a0",
  });
  printTable(HEADINGS, [
    limited("`boundaries`, robot", ["boundaries", robotModel], 0.05),
    limited("`why`, robot", ["why", join(top, "cases/robot/margin.json"), "help"], 0.05),
    limited("`why`, 32 x 4", ["why", subject, "a1"], 2),
  ]);
}

const undecided = (results) => results.filter(({ verdict }) => verdict === "undecided").length;

function timeCheck(model) {
  const run = time([npcwhy, "check", model, "--format", "json"], ANY_VERDICT);
  const { results } = JSON.parse(run.output);
  return {
    ...run,
    results,
    undecided: undecided(results),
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
  printTable(HEADINGS, [limited("`check`, robot", ["check", robotModel], 0.1), checkShipped()]);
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

// The rows on the sides of one boundary have one name but for these words.
const SIDE = /\b(just |exactly )?(below|at|above)\b| is (false|true)$/g;

// Each command's operands, and what its JSON says was left open. `isSettled` is given the share of
// edits or boundaries that may stay open. `mutate` reads the table that `boundaries` left.
const SEARCHES = {
  boundaries: {
    operands: ["model.json"],
    read({ note = "", cases }) {
      const open = Number(note.match(/^Unfinished: (\d+) not found/)?.[1] ?? 0);
      const untried = Number(note.match(/^Unfinished: .*?(\d+) not tried/)?.[1] ?? 0);
      assert.equal(open + untried > 0, note.startsWith("Unfinished"), "boundaries' note has a new form");
      const all = open + untried + new Set(cases.map(({ name }) => name.replace(SIDE, ""))).size;
      return {
        text: `${count(open)} of ${count(all)} not found${untried ? `, ${count(untried)} not tried` : ""}`,
        isSettled: (share) => open + untried <= share * all,
      };
    },
  },
  mutate: {
    operands: ["boundaries.json"],
    read({ caught, equivalent, missed, undecided: { length: open } }) {
      const all = caught + equivalent + missed.length + open;
      return {
        text: `${count(open)} of ${count(all)} undecided, ${count(missed.length)} missed`,
        isSettled: (share) => open <= share * all,
        isFaulty: missed.length > 0,
      };
    },
  },
  diff: {
    operands: ["model.json", "tuned.model.json", "--no-z3"],
    read: ({ complete, changes }) => ({
      text: `${complete ? "complete" : "incomplete"}, ${count(changes.length)} changes`,
      isSettled: () => complete,
    }),
  },
  check: {
    operands: ["model.json", "--no-z3"],
    read: ({ results }) => ({
      text: `${count(undecided(results))} of ${count(results.length)} undecided`,
      isSettled: () => undecided(results) === 0,
    }),
  },
};

// The cells of one run: time, memory, what is left open, and the targets that it misses.
function judge(run, left, target) {
  const misses = Object.entries({
    time: run.processorSeconds >= target.seconds,
    memory: run.megabytes >= (target.megabytes ?? Infinity),
    "left open": "openShare" in target && !left.isSettled(target.openShare),
    "edits missed": left.isFaulty,
  }).flatMap(([name, isMissed]) => (isMissed ? [name] : []));
  const result = verdict(`under ${duration(target.seconds)}`, misses.length === 0);
  return [
    duration(run.processorSeconds),
    target.megabytes ? megabytes(run) : "",
    left.text,
    misses.length > 0 ? `${result} (${misses.join(", ")})` : result,
  ];
}

// The cells for one command in a model's folder. Its output stays there, as COMMAND.json.
function search(command, cwd, target) {
  const { operands, read } = SEARCHES[command];
  const unfinished = (why) => [why, "", "", verdict(`under ${duration(target.seconds)}`, false)];
  if (!existsSync(join(cwd, operands[0]))) {
    return unfinished("no table");
  }
  const limit = Math.max(20, 3 * target.seconds);
  const line = [npcwhy, command, ...operands, "--format", "json"];
  const run = timeAtMost(limit, line, { ...ANY_VERDICT, cwd });
  if (!run) {
    return unfinished(`stopped at ${limit} s`);
  }
  write(join(cwd, `${command}.json`), run.output);
  return judge(run, read(JSON.parse(run.output)), target);
}

export function searches() {
  const names = wanted("MODELS", Object.keys(MODELS));
  const rows = names.flatMap((name) => {
    const { label, make, seed, target } = MODELS[name];
    const model = make(seed);
    const cwd = dirname(write(`searches/${name}/model.json`, model));
    write(join(cwd, "tuned.model.json"), tuned(model, seed));
    return Object.keys(SEARCHES).map((command, row) => [
      row === 0 ? `${label} (\`${name}\`)` : "",
      `\`${command}\``,
      ...search(command, cwd, target),
    ]);
  });
  printTable(["Model", "Command", "Processor time", "Peak memory", "Left open", "Target"], rows);
}
