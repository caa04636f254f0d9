// Exported models beside the same rules by hand, and beside npm's packages; and their time to load.
// HOSTS_WANTED and GAMES in the environment narrow it.
//
// Each language has one harness, exports/play.*.in, whose @WORDS@ are filled in for a game. Its sides
// are the export, the peer, and the peer after a check of ranges. They take turns at the frames of
// the tape that contenders/play.c describes. For each frame it prints the side, the nanoseconds of
// its thinking, a digest of its actions' nodes and, in C#, the bytes that it allocated.
import { execFileSync } from "node:child_process";
import { readFileSync, statSync } from "node:fs";
import { join } from "node:path";
import { TOOLCHAINS, build } from "../hosts/toolchains.mjs";
import { writeGame } from "./decisions.mjs";
import { LANGUAGES } from "./exports/languages.mjs";
import { GAMES } from "./games.mjs";
import { built, count, duration, npcwhy, printTable, scratch, times, top } from "./harness.mjs";
import { verdict, versus, wanted, within, write } from "./harness.mjs";
import { seeded } from "./workloads.mjs";

// The most that an export's time may be over the peer's.
const TARGETS = {
  c: 1.3,
  mono: 1.5,
  dotnet: 1.5,
  node: 1.5,
  "lua5.4": 2.5,
  luajit: 2.5,
  godot: 2.5,
};
const STATES_TARGET = 3;
const BY_HAND = ["robot", "32x4", "levels", "states"];
const PACKAGES = [
  ["robot", "yuka"],
  ["32x4", "yuka"],
  ["states", "yuka"],
  ["states", "xstate"],
  ["tree", "mistreevous"],
];
const LOADED = "300x4";

const source = (name) => join(top, "tests/bench/exports", name);
const languageOf = (host) => LANGUAGES[TOOLCHAINS[host].extension];

// Writes the game's files, and its export for the host.
const written = new Set();
function prepare(host, name) {
  const folder = join(scratch, "exports", name);
  if (!written.has(name)) {
    writeGame(GAMES[name], folder);
    written.add(name);
  }
  const file = `npc${TOOLCHAINS[host].extension}`;
  execFileSync(npcwhy, ["export", "model.json", "-o", file, "--name", "npc"], {
    cwd: folder,
    stdio: "pipe",
  });
  return { folder, file, ...GAMES[name].make() };
}

const nodeNames = (node) => [node.name, ...(node.actions ?? []).flatMap(nodeNames)];

// The model's inputs, each with the expression that reads it from a row.
function readings(language, model) {
  return Object.entries(model.inputs).map(([name, type], index) => {
    const number = `row[${index + language.firstIndex}]`;
    return [name, type === "bool" ? `${number} ${language.unequal} 0` : number];
  });
}

const assignments = (language, pairs) => pairs.map((pair) => language.assign(...pair));

// A list becomes a line for each item, at the indentation of its word.
function fillIn(template, words) {
  return template.replace(/([ \t]*)@([A-Z_]+)@/g, (_, indent, word) =>
    [words[word]]
      .flat()
      .map((line) => indent + line)
      .join("\n"),
  );
}

function buildHarness(host, name) {
  const [game, language] = [GAMES[name], languageOf(host)];
  const { folder, file, model } = prepare(host, name);
  const inputs = readings(language, model);
  const nodes = nodeNames(model).map((node, number) => [node, number]);
  const fields = (pairs) => pairs.map((pair) => pair.join(language.pairing)).join(", ");
  const main = `play${language.extension}`;
  const harness = fillIn(readFileSync(source(`${main}.in`), "utf8"), {
    PEER: game.peer,
    // GDScript compiles the loops over rows even for the robot, which does not call them.
    ROW_PEER: name === "robot" ? "lines" : game.peer,
    NPCS: game.npcs,
    WIDTH: game.world(seeded(1)).length,
    FILL: assignments(language, inputs),
    FIELDS: fields(inputs),
    NODES: fields(nodes.slice(1)),
    TURN_FRAMES: 5,
    MILLISECONDS: 1500,
    DIGEST_PRIME: 16777213,
  });
  write(join(folder, main), harness);
  const flags = host === "c" ? [`-I${top}/tests`, `-I${top}/include`] : [];
  return build(host, folder, [main, file], flags);
}

// For each side, the seconds and the bytes of a decision. The first half of the frames warms up.
function play(host, name, operands) {
  const sides = [];
  for (const line of buildHarness(host, name)(operands).trim().split("\n")) {
    const [side, nanoseconds, digest, bytes] = line.split(" ").map(Number);
    (sides[side] ??= []).push({ nanoseconds, digest, bytes });
  }
  const { npcs } = GAMES[name];
  return sides.map((frames, side) => {
    const wrong = sides[0].findIndex(({ digest }, frame) => digest !== frames[frame].digest);
    if (wrong >= 0) {
      throw new Error(`${name} on ${host}: the export and side ${side} differ in frame ${wrong}`);
    }
    const warm = frames.slice(frames.length >> 1).sort((a, b) => a.nanoseconds - b.nanoseconds);
    return {
      seconds: warm[warm.length >> 1].nanoseconds / npcs / 1e9,
      bytes: warm.reduce((sum, { bytes }) => sum + bytes, 0) / warm.length / npcs,
    };
  });
}

function byHandRow(host, name) {
  const [ours, peer, checked] = play(host, name);
  const target = name === "states" ? STATES_TARGET : TARGETS[host];
  return [
    host,
    `\`${name}\``,
    duration(ours.seconds),
    duration(peer.seconds),
    times(ours.seconds / peer.seconds),
    verdict(times(target), ours.seconds / peer.seconds <= target),
    duration(checked.seconds),
    times(ours.seconds / checked.seconds),
    Number.isNaN(ours.bytes) ? "" : count(ours.bytes),
  ];
}

function packageRow([name, peer]) {
  const [ours, theirs] = play("node", name, [source("packages.mjs"), peer, built(".")]);
  return versus(`\`${name}\``, ours.seconds, peer, theirs.seconds, 2);
}

// The quickest of three times from source to exit.
function buildAndRun(host, folder, text, others) {
  const main = `first${languageOf(host).extension}`;
  write(join(folder, main), text);
  let [seconds, output] = [Infinity, ""];
  for (let round = 0; round < 3; round++) {
    const start = performance.now();
    output = build(host, folder, [main, ...others])().trim();
    seconds = Math.min(seconds, (performance.now() - start) / 1e3);
  }
  return { seconds, output };
}

// The node that wins when every input is a half.
function bestAtHalf(table) {
  const line = ([, , slope, offset]) => Math.min(Math.max(slope / 2 + offset, 0), 1);
  const scores = table.map((lines) => lines.reduce((score, row) => score * line(row), 1));
  return 1 + scores.indexOf(Math.max(...scores));
}

function loadRow(host) {
  const language = languageOf(host);
  const { folder, file, model, table } = prepare(host, LOADED);
  const halves = Object.keys(model.inputs).map((name) => [name, 0.5]);
  const program = fillIn(language.firstDecision, { FILL: assignments(language, halves) });
  const { seconds, output } = buildAndRun(host, folder, program, [file]);
  const best = bestAtHalf(table);
  if (output !== `${best}` && output !== nodeNames(model)[best]) {
    throw new Error(`${LOADED} on ${host}: the export chose ${output}, and not node ${best}`);
  }
  return [
    host,
    `${count(Math.round(statSync(join(folder, file)).size / 1e3))} kB`,
    duration(seconds),
    duration(buildAndRun(host, folder, language.trivial, []).seconds),
    within(seconds, 1),
  ];
}

export function exports() {
  const hosts = wanted("HOSTS_WANTED", Object.keys(TARGETS));
  const games = wanted("GAMES", [...BY_HAND, "tree", LOADED]);
  const print = (headings, rows) => rows.length > 0 && printTable(headings, rows);
  const byHand = BY_HAND.filter((name) => games.includes(name));
  print(
    ["Host", "Game", "Export", "By hand", "Over it", "Target", "Checked", "Over it", "Bytes"],
    hosts.flatMap((host) => byHand.map((name) => byHandRow(host, name))),
  );
  print(
    ["JavaScript", "Export", "Package", "Speed", "Target"],
    PACKAGES.filter(([name]) => hosts.includes("node") && games.includes(name)).map(packageRow),
  );
  print(
    ["Host", `Size of \`${LOADED}\``, "Build, load and decide", "A trivial program", "Target"],
    games.includes(LOADED) ? hosts.map(loadRow) : [],
  );
}
