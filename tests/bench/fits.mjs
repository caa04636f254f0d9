// `fit`, against a random search over `test --set`.
import assert from "node:assert/strict";
import { spawnSync } from "node:child_process";
import { join } from "node:path";
import { count, duration, npcwhy, printTable, scratch, timeOnce, times, verdict } from "./harness.mjs";
import { SHAPES, writeTrial } from "./wishes.mjs";
import { fraction, range, seeded } from "./workloads.mjs";

const TRIALS = Number(process.env.TRIALS ?? 25); // of each shape
const FIRST_SEED = Number(process.env.SEED ?? 910001);
const LIMIT = 2;
const LEAST_RATIO = 100;
const folder = join(scratch, "fit");

function meetsAll(params) {
  const sets = Object.entries(params).flatMap(([name, value]) => ["--set", `${name}=${value}`]);
  const { stdout } = spawnSync(npcwhy, ["test", folder, ...sets, "--format", "json"], { maxBuffer: Infinity });
  return JSON.parse(stdout).findings.every(({ kind }) => kind === "golden");
}

function trial(shape, seed) {
  const { answer, start } = writeTrial(npcwhy, shape, seed, folder);
  const run = timeOnce([npcwhy, "fit", folder, "--format", "json"], { statuses: [0, 3] });
  const { params } = JSON.parse(run.output);
  assert(run.status !== 0 || meetsAll(params), `the values for seed ${seed} fail a case`);
  return { ...run, changed: Object.keys(params).length, names: Object.keys(answer), start };
}

// It draws each param from half to twice its start, which always takes in the hidden value. It is
// stopped once the target is met, so the ratio may be far higher.
function randomSearch({ names, start, seconds }) {
  const below = seeded(FIRST_SEED);
  const begun = performance.now();
  const elapsed = () => (performance.now() - begun) / 1000;
  let [tries, found] = [0, false];
  while (!found && elapsed() < 1.05 * LEAST_RATIO * seconds) {
    tries++;
    found = meetsAll(Object.fromEntries(names.map((name) => [name, start[name] * (0.5 + 1.5 * fraction(below))])));
  }
  return { tries, found, ratio: elapsed() / seconds };
}

const median = (numbers) => numbers.toSorted((left, right) => left - right)[numbers.length >> 1];

export function fits() {
  let met = 0;
  const rows = Object.keys(SHAPES).map((shape, number) => {
    const runs = range(TRIALS, (index) => trial(shape, FIRST_SEED + 1000 * number + index));
    const seconds = runs.map((run) => run.seconds);
    const inTime = runs.filter((run) => run.status === 0 && run.seconds < LIMIT).length;
    const peer = randomSearch(runs.at(-1));
    met += inTime;
    return [
      shape,
      `${inTime} of ${TRIALS}`,
      duration(median(seconds)),
      duration(Math.max(...seconds)),
      count(median(runs.map((run) => run.changed))),
      `${peer.found ? "found" : "nothing"} in ${count(peer.tries)} tries`,
      `${peer.found ? "" : "over "}${times(peer.ratio)}`,
      verdict(times(LEAST_RATIO), peer.ratio >= LEAST_RATIO),
    ];
  });
  printTable(["Model", `Found in ${LIMIT} s`, "Median", "Slowest", "Params changed", "Random search", "Speed", "Target"], rows);
  const total = TRIALS * rows.length;
  console.log(`In all, ${met} of ${total}. ${verdict("95%", met >= 0.95 * total)}\n`);
}
