// How time grows with the size of the model.
import {
  count,
  duration,
  megabytes,
  npcwhy,
  printTable,
  time,
  timeAtMost,
  write,
} from "./harness.mjs";
import { timeSuite } from "./processes.mjs";
import * as work from "./workloads.mjs";

const LONGEST_SECONDS = 5;

function cost(label, model, world, options = []) {
  const path = write("sized/model.json", model);
  const explain = time([npcwhy, "explain", write("sized/case.json", { world })]);
  const { singleNs, batchNs } = JSON.parse(
    time([npcwhy, "bench", path, "--format", "json", ...options]).output,
  );
  return [
    label,
    duration(explain.seconds),
    megabytes(explain),
    duration(singleNs / 1e9),
    duration(batchNs / 1e9),
  ];
}

export function sizes() {
  const below = work.seeded(6);
  const actions = [30, 300, 3000].map((size) =>
    cost(
      `${count(size)} actions x 4`,
      work.utilityModel(work.utilityTable(size)),
      work.utilityWorld(below),
      [`--worlds=${3e6 / size}`],
    ),
  );
  const targets = [10, 100, 1000, 1e4, 1e5].map((size) =>
    cost(`${count(size)} targets`, work.targetsModel(), work.targetsWorld(below, size), [
      `--worlds=${2e6 / size}`,
      `--targets=${size}`,
    ]),
  );
  printTable(
    ["Model", "Load and `explain`", "Peak memory", "One decision", "In a crowd"],
    [...actions, ...targets],
  );
}

const COMMANDS = {
  explain: ["explain", "case.json"],
  "sweep, one input": ["sweep", "case.json", "x0"],
  "sweep, two inputs": ["sweep", "case.json", "x0", "x1"],
  why: ["why", "case.json", "a1"],
  "test (20 cases)": ["test"],
  "test --coverage": ["test", "--coverage"],
  "mutate (20 cases)": ["mutate"],
  report: ["report", "-o", "report.html"],
};

// The commands' times on one project.
function timeCommands(name, model, makeWorld) {
  const below = work.seeded(7);
  const cases = work.range(20, (index) => ({
    name: `case ${index}`,
    world: makeWorld(below),
    current: "a0",
  }));
  const { cwd } = timeSuite(name, model, cases);
  write(`${name}/case.json`, { model: "cases/model.json", ...cases[0] });
  return Object.values(COMMANDS).map((operands) => {
    const run = timeAtMost(LONGEST_SECONDS, [npcwhy, ...operands], { cwd, statuses: [0, 1, 3] });
    return run ? duration(run.seconds) : `over ${LONGEST_SECONDS} s`;
  });
}

export function commands() {
  const flat = (size) => [
    `${size} actions`,
    work.utilityModel(work.utilityTable(size)),
    work.utilityWorld,
  ];
  const deep = (size) => [`${size} levels`, work.deepModel(size), work.utilityWorld];
  const listed = (size) => [
    `${count(size)} targets`,
    work.targetsModel(0.05),
    (below) => work.targetsWorld(below, size),
  ];
  const projects = [flat(30), flat(300), deep(3), deep(30), listed(100), listed(1000)];
  const columns = projects.map((project) => timeCommands(...project));
  printTable(
    ["Command", ...projects.map(([name]) => name)],
    Object.keys(COMMANDS).map((command, row) => [command, ...columns.map((column) => column[row])]),
  );
}
