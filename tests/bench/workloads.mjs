// Models, worlds and cases, from fixed seeds.
import { readFileSync } from "node:fs";

const readJson = (path) => JSON.parse(readFileSync(new URL(`../../${path}`, import.meta.url)));

// Several times as fast as Array.from, which tells on a tape of worlds.
export function range(count, make) {
  const items = [];
  for (let index = 0; index < count; index++) {
    items.push(make(index));
  }
  return items;
}

// Whole numbers below a limit, from the Lehmer generator.
export function seeded(seed) {
  let state = seed;
  return (limit) => {
    state = (state * 48271) % 2147483647;
    return Math.floor((state / 2147483647) * limit);
  };
}

// With so many digits that no two scores tie, or differ by exactly a margin.
export const fraction = (below) => below(2 ** 31) / 2 ** 31;

export const robotModel = readJson("cases/robot/model.json");
export const robotCase = readJson("cases/robot/margin.json");
export const robotActions = robotModel.actions.map((action) => action.name);

// Six decimals, with last digits that keep the scores off every tie and margin. So the peers that
// go wrong exactly there can still be checked on these.
export function robotRow(below) {
  const number = (remainder) => (4 * below(250000) + remainder) / 1e6;
  const flags = range(5, () => Number(below(4) > 0));
  return [number(1), number(1), number(2), ...flags, below(5) - 1];
}

export function robotWorld(row) {
  const names = Object.keys(robotModel.inputs);
  return Object.fromEntries(
    names.map((name, input) => [name, input < 3 ? row[input] : !!row[input]]),
  );
}

export const UTILITY_INPUTS = 24;
export const UTILITY_MARGIN = 0.05;
const [LINEAR, LOGISTIC, POWER] = [0, 1, 2];

// For each action, four of [shape, input, slope, offset], each on another input.
export function utilityTable(actions, curved = false, seed = actions) {
  const below = seeded(seed);
  const consideration = (shape, input) => {
    const slope = (50 + below(150)) / 100;
    const offset = below(30) / 100;
    const rises = below(2) === 0;
    return {
      [LINEAR]: [shape, input, rises ? slope : -slope, rises ? offset : (100 + below(30)) / 100],
      [LOGISTIC]: [shape, input, rises ? 8 : -8, (30 + below(40)) / 100],
      [POWER]: [shape, input, slope, 0],
    }[shape];
  };
  const shapes = curved ? [LINEAR, LOGISTIC, POWER, LINEAR] : [LINEAR, LINEAR, LINEAR, LINEAR];
  return range(actions, () => {
    const unused = range(UTILITY_INPUTS, (input) => input);
    return shapes.map((shape) => consideration(shape, unused.splice(below(unused.length), 1)[0]));
  });
}

function expression([shape, input, slope, offset]) {
  return {
    [LINEAR]: `clamp(${slope} * x${input} + ${offset}, 0, 1)`,
    [LOGISTIC]: `logistic(x${input}, ${offset}, ${slope})`,
    [POWER]: `pow(x${input}, ${slope})`,
  }[shape];
}

export const byName = (prefix, items) =>
  Object.fromEntries(items.map((item, index) => [prefix + index, item]));

export function utilityModel(table) {
  return {
    inputs: byName(
      "x",
      range(UTILITY_INPUTS, () => ({ min: 0, max: 1 })),
    ),
    margin: UTILITY_MARGIN,
    actions: table.map((considerations, action) => ({
      name: `a${action}`,
      considerations: byName("c", considerations.map(expression)),
    })),
  };
}

export const utilityWorld = (below) =>
  byName(
    "x",
    range(UTILITY_INPUTS, () => below(101) / 100),
  );

// A spine of groups, each with a few actions and the next group.
export function deepModel(depth, seed = depth * 5) {
  const { inputs, actions } = utilityModel(utilityTable(depth * 5, false, seed));
  const level = (at) => {
    const inner =
      at + 1 < depth
        ? [{ name: `g${at}`, score: `x${at % UTILITY_INPUTS}`, ...level(at + 1) }]
        : [];
    return { margin: UTILITY_MARGIN, actions: [...actions.slice(at * 5, at * 5 + 5), ...inner] };
  };
  return { inputs, ...level(0) };
}

export function targetsModel(margin = 0.1) {
  return {
    inputs: {
      x0: { min: 0, max: 1 },
      x1: { min: 0, max: 1 },
      enemies: { each: { distance: { min: 0, max: 50 }, visible: "bool" } },
    },
    margin,
    actions: [
      { name: "a0", score: "x0" },
      {
        name: "a1",
        targets: "enemies",
        requires: "target.visible",
        score: "x1 * (1 - target.distance / 50)",
      },
    ],
  };
}

export function targetsWorld(below, count) {
  const enemy = (row) => ({ id: `e${row}`, distance: below(5001) / 100, visible: below(4) > 0 });
  return { x0: below(101) / 100, x1: below(101) / 100, enemies: range(count, enemy) };
}
