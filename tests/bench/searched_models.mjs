// The models that the section `searches` times. Each has:
//   make    gives the model from a seed
//   target  each command's most processor time and memory, and the share of boundaries or edits
//           that may stay open; with no share, what stays open is only reported
import { companion, fighter } from "./shapes.mjs";
import { deepModel, seeded, utilityModel, utilityTable } from "./workloads.mjs";

const SMALL = { seconds: 1, openShare: 0 };
const LARGE = { seconds: 3, openShare: 0.01 };
const HUGE = { seconds: 30, megabytes: 1024 };

const flags = (count) => ({
  label: `${count.toLocaleString("en-US")} actions of flags`,
  make: (seed) => companion(count, seed),
});
const lines = (count) => ({
  label: `${count.toLocaleString("en-US")} x 4`,
  make: (seed) => utilityModel(utilityTable(count, false, seed)),
});

export const MODELS = {
  "companion-27": { ...flags(27), seed: 710001, target: SMALL },
  fighter: { label: "6 curved actions", make: fighter, seed: 720002, target: SMALL },
  "companion-83": { ...flags(83), seed: 730003, target: { ...LARGE, seconds: 5 } },
  "300x4": { ...lines(300), seed: 740004, target: LARGE },
  levels: { label: "30 levels", make: (seed) => deepModel(30, seed), seed: 750005, target: LARGE },
  "companion-1000": { ...flags(1000), seed: 760006, target: HUGE },
  "1000x4": { ...lines(1000), seed: 770007, target: HUGE },
};

const leaves = (node) => node.actions?.flatMap(leaves) ?? [node];
const weightOf = (action) => action.weight ?? 1;
const rounded = (number) => Number(number.toFixed(4));

// The ways to move a number in an expression, of which a model gets the first that it has a place
// for: a threshold, or else the offset of a clamped line.
const NUDGES = [
  [/(?<=(?:distance|threat) [<>] )[\d.]+/, (number) => rounded(1.2 * number)],
  [/(?<=^clamp\(.* \+ )[\d.]+/, (number) => rounded(Number(number) + 0.1)],
];

// Each expression of an action, as the object that holds it and its key there.
const expressions = ({ requires, considerations }) =>
  [requires, considerations]
    .filter((holder) => typeof holder === "object")
    .flatMap((holder) => Object.keys(holder).map((key) => [holder, key]));

// A copy with a designer's usual edit: a weight, and a threshold of another action. The weight is
// one of the heaviest, since a light action may never win.
export function tuned(model, seed) {
  const below = seeded(seed);
  const oneOf = (items) => items[below(items.length)];
  const copy = structuredClone(model);
  const actions = leaves(copy);
  const heaviest = Math.max(...actions.map(weightOf));
  const lightened = oneOf(actions.filter((action) => weightOf(action) === heaviest));
  lightened.weight = rounded(0.75 * heaviest);

  const others = actions.filter((action) => action !== lightened).flatMap(expressions);
  const places = (pattern) => others.filter(([holder, key]) => pattern.test(holder[key]));
  const [pattern, nudge] = NUDGES.find(([pattern]) => places(pattern).length > 0);
  const [holder, key] = oneOf(places(pattern));
  holder[key] = holder[key].replace(pattern, nudge);
  return copy;
}
