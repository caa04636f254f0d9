// Where things are, how a process is timed, and how results are printed.
import { execFileSync } from "node:child_process";
import { mkdirSync, mkdtempSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { dirname, join, resolve } from "node:path";

export const top = process.cwd();
export const built = (path) => resolve(top, process.argv[2], "tests/bench", path);
export const npcwhy = resolve(top, process.argv[2], "npcwhy");
export const scratch = mkdtempSync(built("scratch-"));
process.on("exit", () => rmSync(scratch, { recursive: true }));
process.on("SIGINT", () => process.exit(130));

// Writes text or bytes as they are and anything else as JSON, and gives the full path.
export function write(name, contents) {
  const path = resolve(scratch, name);
  mkdirSync(dirname(path), { recursive: true });
  const plain = typeof contents === "string" || ArrayBuffer.isView(contents);
  writeFileSync(path, plain ? contents : JSON.stringify(contents, null, 1));
  return path;
}

// One run, from start to exit.
export function timeOnce(command, { statuses = [0], cwd = scratch } = {}) {
  const outputPath = join(scratch, "output");
  const run = JSON.parse(
    execFileSync(built("stopwatch"), [outputPath, ...command], { cwd, stdio: "pipe" }),
  );
  if (!statuses.includes(run.status)) {
    throw new Error(`${command.join(" ")} ended with status ${run.status}`);
  }
  return { ...run, output: readFileSync(outputPath, "utf8") };
}

// The quickest of as many runs as fit in about a second.
export function time(command, options) {
  let best = { seconds: Infinity };
  for (let runs = 0, total = 0; runs < 100 && total < 0.7; runs++) {
    const run = timeOnce(command, options);
    total += run.seconds;
    best = run.seconds < best.seconds ? run : best;
  }
  return best;
}

// As `time`, but gives null for a command that had to be stopped after so many seconds.
export function timeAtMost(seconds, command, { statuses = [0], cwd } = {}) {
  const TIMED_OUT = 124;
  const run = time(["timeout", seconds, ...command], { statuses: [...statuses, TIMED_OUT], cwd });
  return run.status === TIMED_OUT ? null : run;
}

const digits = (number) => number.toLocaleString("en-US", { maximumSignificantDigits: 3 });
export const count = (number) => number.toLocaleString("en-US");
export const times = (ratio) => `${digits(ratio)}x`;
export const megabytes = (run) => `${digits(run.megabytes)} MB`;
export const millions = (rate) => `${digits(rate / 1e6)} million/s`;

export function duration(seconds) {
  const [scale, unit] =
    seconds >= 1
      ? [1, "s"]
      : seconds >= 1e-3
        ? [1e3, "ms"]
        : seconds >= 1e-6
          ? [1e6, "µs"]
          : [1e9, "ns"];
  return `${digits(seconds * scale)} ${unit}`;
}

export const verdict = (target, met) => `${target}: ${met ? "met" : "**missed**"}`;

// Our time beside a peer's, with the least ratio that meets the target.
export function versus(work, ours, peer, theirs, least) {
  const target = least ? verdict(times(least), theirs / ours >= least) : "";
  return [work, duration(ours), `${peer} ${duration(theirs)}`, times(theirs / ours), target];
}

export const VERSUS = ["Work", "npcwhy", "Peer", "Speed", "Target"];

export function within(seconds, limit) {
  return verdict(`under ${duration(limit)}`, seconds < limit);
}

// Markdown that lines up, so that it reads in a terminal and pastes into the README.
export function printTable(headings, rows) {
  const widths = headings.map((heading, column) =>
    Math.max(heading.length, ...rows.map((row) => (row[column] ?? "").length)),
  );
  const line = (row) =>
    `| ${widths.map((width, column) => (row[column] ?? "").padEnd(width)).join(" | ")} |`;
  const rule = widths.map((width) => "-".repeat(width));
  console.log([headings, rule, ...rows].map(line).join("\n") + "\n");
}

// The names that an environment variable chooses, or else all that are known.
export function wanted(variable, known) {
  const names = process.env[variable]?.match(/\S+/g) ?? known;
  if (!names.every((name) => known.includes(name))) {
    throw new Error(`${variable} must be one or more of: ${known.join(" ")}`);
  }
  return names;
}
