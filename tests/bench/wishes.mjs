// Trials for `fit`. Ten numbers of a model become params. Cases are made from its decisions, and
// then the params are given other values, so that some values are known to meet every case.
import { execFileSync } from "node:child_process";
import { mkdirSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { companion, fighter } from "./shapes.mjs";
import { fraction, range, seeded, utilityModel, utilityTable } from "./workloads.mjs";

const HIDDEN = 10;
const CASES = 300;

export const SHAPES = {
  "6 curved actions": fighter,
  "27 actions of flags": (seed) => companion(27, seed),
  "32 x 4": (seed) => utilityModel(utilityTable(32, false, seed)),
  "83 actions of flags": (seed) => companion(83, seed),
};

const rounded = (number) => Number(number.toPrecision(3));

function valueOf(below, type) {
  if (type === "bool") {
    return below(10) < 4;
  }
  if (Array.isArray(type)) {
    return type[below(type.length)];
  }
  if (type.each) {
    return range(1 + below(6), (row) => ({ id: `t${row}`, ...worldOf(below, type.each) }));
  }
  const width = type.max - type.min;
  return type.min + (type.int ? below(width + 1) : Math.round(1000 * width * fraction(below)) / 1000);
}

const worldOf = (below, inputs) =>
  Object.fromEntries(Object.entries(inputs).map(([name, type]) => [name, valueOf(below, type)]));

// In half of them, an action is running.
function situations(below, model) {
  return range(CASES, (number) => {
    const world = worldOf(below, model.inputs);
    const { name, targets } = model.actions[below(model.actions.length)];
    const current = targets ? `${name}:t0` : name;
    return { name: `c${number}`, world, ...(below(2) && { current }) };
  });
}

// A threshold, a curve's number, or a line's slope or offset. Each has its value, and a way to put a
// name in its place.
const TUNABLE = /(?<=[<>] |, |\* |\+ )(?!0\b(?!\.)|1\))\d+(?:\.\d+)?/g;

function numbersOf(action) {
  const weight = { value: action.weight ?? 1, hide: (name) => (action.weight = name) };
  const inTexts = Object.entries(action.considerations ?? {}).flatMap(([key, text]) =>
    [...text.matchAll(TUNABLE)].slice(0, 1).map(({ 0: digits, index }) => ({
      value: Number(digits),
      hide: (name) =>
        (action.considerations[key] = text.slice(0, index) + name + text.slice(index + digits.length)),
    })),
  );
  return [weight, ...inTexts];
}

// Only actions that the cases pick have numbers worth hiding. Each is 30% to 50% off.
function hideNumbers(below, model, picked) {
  const margin = { value: model.margin, hide: (name) => (model.margin = name) };
  const numbers = model.actions.filter(({ name }) => picked.has(name)).flatMap(numbersOf);
  const answer = {};
  model.params ??= {};
  for (let count = 0; count < HIDDEN; count++) {
    const { value, hide } = count === 0 && model.margin ? margin : numbers.splice(below(numbers.length), 1)[0];
    const name = `p${count}`;
    hide(name);
    answer[name] = value;
    model.params[name] = rounded(value * (1 + (below(2) ? 1 : -1) * (0.3 + 0.2 * fraction(below))));
  }
  return answer;
}

// Writes model.json and wishes.json, and gives the params as they were hidden and as they start.
export function writeTrial(npcwhy, shape, seed, folder) {
  const below = seeded(seed);
  range(3, () => below(2));
  const model = SHAPES[shape](seed);
  const cases = situations(below, model);
  const save = (name, json) => writeFileSync(join(folder, name), JSON.stringify(json));
  mkdirSync(folder, { recursive: true });
  save("model.json", model);
  save("wishes.json", { cases });
  const output = execFileSync(npcwhy, ["explain", join(folder, "wishes.json"), "--format", "json"], {
    maxBuffer: Infinity,
  });
  const decisions = `${output}`.trim().split("\n").map((line) => JSON.parse(line));
  decisions.forEach(({ action, target }, index) => {
    cases[index].expect = target ? `${action}:${target}` : (action ?? "nothing");
  });
  const answer = hideNumbers(below, model, new Set(decisions.map(({ action }) => action)));
  save("model.json", model);
  save("wishes.json", { golden: "decisions", cases });
  return { answer, start: model.params };
}
