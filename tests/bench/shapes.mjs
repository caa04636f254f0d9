// Seeded models of the kinds that games ship. Each that has a peer in contenders/ comes with a
// table, which says the same in numbers, and with the rows of its worlds.
import {
  UTILITY_INPUTS,
  byName,
  fraction,
  range,
  seeded,
  targetsModel,
  utilityModel,
} from "./workloads.mjs";

const flags = (prefix, count) => byName(prefix, Array(count).fill("bool"));
const bits = (positions) => positions.reduce((set, position) => set | (1 << position), 0);
const chance = (below, percent) => Number(below(100) < percent);

// `count` different whole numbers below the limit.
function pick(below, count, limit) {
  const unused = range(limit, (number) => number);
  return range(count, () => unused.splice(below(unused.length), 1)[0]);
}

// ---- A state table ----

export function stateTable(states) {
  const below = seeded(states);
  const rows = range(states, (from) =>
    pick(below, 3, UTILITY_INPUTS).map((input, row) => ({
      from,
      input,
      threshold: (70 + below(26)) / 100,
      // The first rows make a ring, so that every state is visited.
      to: (from + 1 + (row === 0 ? 0 : below(states - 1))) % states,
    })),
  ).flat();
  const model = {
    inputs: utilityModel([]).inputs,
    choose: "states",
    actions: range(states, (state) => ({ name: `s${state}` })),
    transitions: rows.map(({ from, input, threshold, to }) => ({
      from: `s${from}`,
      when: `x${input} > ${threshold}`,
      to: `s${to}`,
    })),
  };
  return { model, table: rows.map(({ input, threshold, to }) => [input, threshold, to + 1]) };
}

// ---- Questions over a list ----

// Among 1,000 enemies, one is too close about half of the time.
export function questions() {
  const tooClose = "any(enemies, each.distance < 0.05 and each.visible)";
  const actions = [
    { name: "rest", score: "x0" },
    { name: "flee", requires: tooClose, score: "x1" },
    { name: "stalk", score: "10 * lowest(enemies, each.distance, 50)" },
  ];
  return { model: { ...targetsModel(), actions } };
}

// ---- A companion: flags, thresholds and constant weights, with many exact ties ----

const WORD_BITS = 8;
const FARTHEST = 60;
const OWN = {
  prefix: "",
  word: "order",
  words: ["none", "stay", "guard", "follow", "fetch"],
  numbers: ["threat", "stamina"],
  flags: 13,
};
const OTHER = {
  prefix: "target.",
  word: "side",
  words: ["enemy", "neutral", "leader", "ally"],
  numbers: ["distance", "health"],
  flags: 8,
};
// The first two flags are usually true, as "in sight" is, and the rest seldom, as "stunned" is.
const USUAL_FLAGS = 2;

const declare = (subject) => ({
  [subject.word]: subject.words,
  [subject.numbers[0]]: { min: 0, max: FARTHEST },
  [subject.numbers[1]]: { min: 0, max: 1 },
  ...flags("flag", subject.flags),
});

const describe = (below, subject) => [
  below(subject.words.length),
  FARTHEST * fraction(below),
  fraction(below),
  ...range(subject.flags, (flag) => chance(below, flag < USUAL_FLAGS ? 80 : 15)),
];

// One test of each kind, as text and as its part of a filter in companion_by_hand.c.
function tests(below, { prefix, word, words, numbers, flags: flagCount }) {
  const flag = (number) => `${prefix}flag${number}`;
  const flagBits = (positions) => bits(positions) << WORD_BITS;
  const is = (chosen) => ({
    text: chosen.map((index) => `${prefix}${word} == '${words[index]}'`).join(" or "),
    none: bits(range(words.length, (index) => index)) & ~bits(chosen),
  });
  const rare = pick(below, 5, flagCount - USUAL_FLAGS).map((number) => number + USUAL_FLAGS);
  const [wanted, unwanted] = [rare.slice(0, 2), rare.slice(2, 3 + below(3))];
  const [usual, limit, share] = [below(USUAL_FLAGS), 3 + below(28), (40 + below(50)) / 100];
  return {
    is: is(pick(below, 1 + below(2), words.length)),
    isNot: { text: `${prefix}${word} != '${words[1]}'`, none: bits([1]) },
    usual: { text: flag(usual), all: flagBits([usual]) },
    some: { text: wanted.map(flag).join(" or "), some: flagBits(wanted) },
    none: { text: `not (${unwanted.map(flag).join(" or ")})`, none: flagBits(unwanted) },
    far: { text: `${prefix}${numbers[0]} > ${limit}`, above: limit },
    near: { text: `${prefix}${numbers[0]} < ${limit}`, below: limit },
    low: { text: `${prefix}${numbers[1]} < ${share}`, share },
  };
}

function filter(chosen) {
  const mask = (key) => chosen.reduce((set, test) => set | (test[key] ?? 0), 0);
  const bound = (key, otherwise) => chosen.find((test) => key in test)?.[key] ?? otherwise;
  const above = [bound("above", -Infinity), -Infinity];
  const below = [bound("below", Infinity), bound("share", Infinity)];
  return [mask("all"), mask("none"), mask("some"), above, below];
}

// The first action can always run. Three in four have targets. One in twelve fades with distance.
function companionAction(below, index) {
  const some = (count, choices) => pick(below, count, choices.length).map((at) => choices[at]);
  const [own, other] = [tests(below, OWN), tests(below, OTHER)];
  const idles = index === 0;
  const targeted = index % 4 !== 0;
  const fadesAt = index % 12 === 5 ? 10 + below(20) : 0;
  const [lightest, weights] = targeted ? [3, 4] : [1, 3];
  const weight = idles ? 0.5 : lightest + below(weights);
  const ownTests = idles
    ? []
    : [...some(1, [own.is, own.is, own.isNot]), ...some(1, [own.none, own.far, own.low])];
  const reach = fadesAt ? [] : some(1, [other.far, other.near]);
  const otherTests = targeted
    ? [...reach, ...some(1 + below(2), [other.usual, other.some, other.none, other.low])]
    : [];
  const texts = [...ownTests, ...otherTests].map((test) => test.text);
  if (fadesAt) {
    texts.push(`norm(target.distance, ${fadesAt}, 0)`);
  }
  const node = {
    name: `a${index}`,
    ...(targeted && { targets: "others", requires: other.is.text }),
    ...(texts.length > 0 ? { considerations: byName("c", texts) } : { score: 1 }),
    weight,
  };
  const filters = [filter(ownTests), filter([other.is, ...otherTests])];
  return { node, row: [weight, Number(targeted), fadesAt, filters] };
}

// Only what companion_by_hand.c can play.
export function plainCompanion(count, seed) {
  const below = seeded(seed);
  const actions = range(count, (index) => companionAction(below, index));
  const inputs = { ...declare(OWN), others: { each: declare(OTHER) } };
  return {
    model: { inputs, cutoff: 0, actions: actions.map(({ node }) => node) },
    table: actions.map(({ row }) => row),
  };
}

// The same, with the rest of what a designer writes: a whole number for the tool in hand, bands
// between two thresholds, a param that several actions share, and distances that fade on a curve.
// A larger model has more tools, so that the heaviest actions do not hide all the others.
export function companion(count, seed) {
  const { model } = plainCompanion(count, seed);
  const below = seeded(seed + count);
  const tools = Math.ceil(count / 7);
  const enrich = (text) =>
    text
      .replace(/^norm\((\S+), (\d+)/, (_, distance, end) => `norm(${distance}^2, ${end ** 2}`)
      .replace(/^target\.health < .*/, (test) => `target.health > 0.0${1 + below(9)} and ${test}`)
      .replace(/^target\.distance < .*/, (test) => (below(3) ? test : "target.distance <= reach"));
  const actions = model.actions.map((action) => {
    if (!action.targets) {
      return action;
    }
    const texts = Object.values(action.considerations).map(enrich);
    const tool = chance(below, 60) ? [`tool ${below(5) ? "==" : "!="} ${below(tools)}`] : [];
    return { ...action, considerations: byName("c", [...texts, ...tool]) };
  });
  const inputs = { tool: { min: 0, max: tools - 1, int: true }, ...model.inputs };
  return { ...model, inputs, params: { reach: 1.5 }, actions };
}

// From 4 to 8 targets, in a row with room for 8.
export const companionRow = (below) =>
  describe(below, OWN).concat(4 + below(5), ...range(8, () => describe(below, OTHER)));

// ---- A fighter: six curved, compensated scores over two lists ----

export function fighter(seed) {
  const below = seeded(seed);
  const between = (least, most) =>
    Math.round(100 * (least + (most - least) * fraction(below))) / 100;
  const unit = { min: 0, max: 1 };
  const distance = { min: 0, max: FARTHEST };
  // Each curve takes a share from 0 to 1, and gives one.
  const rising = (share) =>
    [
      `logistic(${share}, ${between(0.3, 0.7)}, ${between(6, 12)})`,
      `pow(${share}, ${between(1.3, 3)})`,
      `pow(${share}, ${between(0.4, 0.8)})`,
    ][below(3)];
  const falling = (share) => `1 - ${rising(share)}`;
  const near = () => falling(`target.distance / ${FARTHEST}`);
  const action = (name, keys, ...considerations) => ({
    name,
    ...keys,
    combine: "compensated",
    considerations: byName("c", considerations),
    weight: keys.targets ? between(0.8, 1) : between(0.3, 0.5),
  });
  const enemy = (...requires) => ({ targets: "enemies", requires });
  const loaded = enemy("target.seen", "arrows > 0");
  const item = (kind) => ({ targets: "items", requires: `target.kind == '${kind}'` });
  const within = (least, most) => `target.distance < ${least + below(most - least)}`;
  const inputs = {
    health: unit,
    stamina: unit,
    arrows: { min: 0, max: 20, int: true },
    enemies: { each: { distance, health: unit, danger: unit, seen: "bool" } },
    items: { each: { distance, size: unit, kind: ["arrows", "potion"] } },
  };
  const actions = [
    action("wander", {}, rising("stamina"), rising("health")),
    action("fire", loaded, near(), falling("target.health"), rising("arrows / 20")),
    action("slash", enemy(within(4, 10)), near(), rising("stamina"), rising("target.danger")),
    action("retreat", enemy(within(30, 50)), near(), falling("health"), rising("target.danger")),
    action("drink", item("potion"), near(), falling("health"), rising("target.size")),
    action("refill", item("arrows"), near(), falling("arrows / 20"), rising("target.size")),
  ];
  return { inputs, margin: between(0.05, 0.1), actions };
}

// ---- A behaviour tree ----

const TREE_FLAGS = 12;
const BRANCHES = 4;
const KINDS = { sequence: 1, try: 2, first: 2 };

// The first flags are alarms, one for each branch. The others guard single actions.
export function behaviourTree() {
  const below = seeded(31);
  let names = 0;
  const node = (keys) => ({ name: `n${names++}`, ...keys });
  const leaf = () => node({});
  const guarded = () => node({ requires: `f${BRANCHES + below(TREE_FLAGS - BRANCHES)}` });
  const group = (choose, ...actions) => node({ choose, actions });
  const branches = [
    group("sequence", leaf(), group("try", guarded(), guarded(), leaf()), leaf()),
    group("try", group("sequence", guarded(), leaf(), leaf()), group("sequence", leaf(), leaf())),
    group("sequence", group("try", guarded(), group("sequence", leaf(), guarded())), leaf()),
    group("sequence", guarded(), leaf(), leaf()),
  ].map((branch, alarm) => ({ ...branch, requires: `f${alarm}` }));
  const actions = [...branches, group("sequence", leaf(), leaf(), leaf())];
  const model = { inputs: flags("f", TREE_FLAGS), choose: "first", actions };
  const rows = ({ choose, requires, actions: children = [] }) => {
    const within = children.flatMap(rows);
    const guard = requires ? Number(requires.slice(1)) : -1;
    return [[KINDS[choose] ?? 0, guard, within.length], ...within];
  };
  return { model, table: rows(model) };
}

// Flags last for some ticks, or no sequence would reach its end. The last number is how the current
// action stands: it is done in a quarter of the ticks, and fails in one of twenty.
export function treeRow(below, last) {
  const flag = (input) =>
    last && below(10) > 0 ? last[input] : chance(below, input < BRANCHES ? 30 : 70);
  const [RUNNING, DONE, FAILED] = [0, 1, 2];
  const ending = below(6) === 0 ? FAILED : DONE;
  return [...range(TREE_FLAGS, flag), chance(below, 30) ? ending : RUNNING];
}

// ---- A planner ----

const FACTS = 12;
const GOAL = [FACTS - 2, FACTS - 1];

// Each fact has a step that makes it from earlier facts, and may use one of them up. The last four
// have a second way. So every world has a plan.
export function planner() {
  const below = seeded(FACTS);
  const steps = range(FACTS + 4, (index) => {
    const sets = index < FACTS ? index : index - 4;
    const needs = sets < 3 ? [] : pick(below, 1 + below(2), Math.min(sets, GOAL[0]));
    const clears = needs.slice(0, chance(below, 30));
    // Costs that are far from round leave no ties but between orders of the same steps.
    return { sets, needs, clears, cost: 1000 + below(4000) };
  });
  const names = (facts) => facts.map((fact) => `f${fact}`);
  const actions = steps.map(({ sets, needs, clears, cost }, index) => ({
    name: `a${index}`,
    ...(needs.length > 0 && { requires: names(needs) }),
    effects: { [`f${sets}`]: true, ...Object.fromEntries(names(clears).map((f) => [f, false])) },
    cost: cost / 1000,
  }));
  const inputs = { ...flags("f", FACTS), clock: { min: 0, max: 1 } };
  const row = ({ sets, needs, clears, cost }) => [bits(needs), bits([sets]), bits(clears), cost];
  return {
    model: { inputs, choose: "plan", goal: names(GOAL), actions },
    table: [bits(GOAL), steps.map(row)],
  };
}

// One cost moves by too little to change a plan, so that no search can be recalled.
export function restlessPlanner() {
  const made = planner();
  made.model.actions[0].cost += " + clock / 1e12";
  return made;
}

// The facts change once in `period` decisions, and never meet the goal. The last input changes
// every time, and only the restless planner reads it.
export const factsRow = (period) => (below, last) => {
  const kept = last?.slice(0, FACTS);
  const changes = !kept || below(period) === 0;
  let facts = kept;
  while (changes && facts?.join() === kept?.join()) {
    facts = range(FACTS, (fact) => (GOAL.includes(fact) ? 0 : chance(below, 30)));
  }
  return [...facts, fraction(below)];
};
