// Leads an NPC of each model through seeded worlds. Tells, for each model, a case for each step as
// the page would copy it, what the page made of that, and the same case with a random `expect`.

const STEPS = 60;

let seed = 1;
function random() {
  seed = (seed * 48271) % 2147483647;
  return seed / 2147483647;
}

const pick = (items) => items[Math.floor(random() * items.length)];

// Coarse values make ties, and land on thresholds.
function randomValue(type, old) {
  if (type.kind === 'list') {
    const randomTarget = (id) => ({
      id,
      ...Object.fromEntries(type.fields.map((field) => [field.name, randomValue(field, 0)])),
    });
    return ['d', 'a', 'c', 'b', 'e'].filter(() => random() < 0.6).map(randomTarget);
  }
  if (type.kind !== 'number') {
    return pick(type.words ?? [false, true]);
  }
  const stride = pick([1, 10, 25]);
  return pick(samplesOf(rangeOf(type, old)).filter((_, index) => index % stride === 0));
}

function varied(types, values, chance) {
  return Object.fromEntries(
    types.map((type) => [
      type.name,
      random() < chance ? randomValue(type, values[type.name]) : values[type.name],
    ]),
  );
}

function nextSituation(last, intents) {
  const {model, world, state} = carriedOn(last, pick([0, 0.5, 3]));
  const profile = pick([null, ...model.profiles.map(({name}) => name)]);
  const current = [state.current]
    .flat()
    .map((action) => action && {...action, status: pick(['running', 'running', 'done', 'failed'])});
  return {
    model,
    profile,
    world: varied(model.inputs, world, 0.35),
    params: varied(model.params, paramsUnder(model, profile), 0.2),
    state: {...state, current},
    event: pick([null, ...model.events]),
    intent: pick(intents),
  };
}

// In the terms of `explain --format json`.
function claimsOf(decided) {
  const {
    situation,
    situation: {model},
    decisions,
  } = decided;
  const {nodes, releases} = decided.inside();
  const known = nodes.flatMap((row, node) =>
    row && node > 0 && isInspectable(decided, node) ? [{...row, ...model.nodes[node], node}] : [],
  );
  const scores = known
    .filter(({parent}) => model.nodes[parent].choose === 'best')
    .flatMap(({name, node, options}) =>
      options
        .filter(({score}) => Number.isFinite(score))
        .map(({row, score}) => ({name, target: targetId(situation, node, row), score})),
    );
  return {
    machines: decisions.map(({action, target, reason, change}, machine) => ({
      action,
      target,
      reason,
      change,
      released: releases[machine] === 'none' ? null : releases[machine],
    })),
    scores,
    excluded: known.filter(({cause}) => cause).map(({name, cause}) => ({name, cause})),
    targets: known.flatMap(({name, node, rowCauses}) =>
      rowCauses.map((cause, row) => ({name: optionName(name, targetId(situation, node, row)), cause})),
    ),
    eligible: known
      .filter(({cause, targetOwner, node}) => !cause && targetOwner !== node)
      .map(({name}) => name),
  };
}

function randomExpect(decided, claims) {
  const {model, world} = decided.situation;
  const anyOption = () => {
    const {name, list} = pick(model.nodes.slice(1));
    return list && random() < 0.5 ? `${name}:${pick([...world[list], {id: 'gone'}]).id}` : name;
  };
  const reasons = decided
    .inside()
    .nodes.map((row) => row?.reason)
    .filter(Boolean);
  const scored = pick(claims.scores) ?? {name: anyOption(), target: null, score: 0};
  return pick([
    {action: anyOption()},
    {not: [anyOption(), null]},
    {target: pick([null, 'a', 'b'])},
    {reason: pick([...reasons, 'best', 'none'])},
    {change: pick(['start', 'continue', 'switch'])},
    {released: pick([null, 'done', 'failed'])},
    {intent: pick(['none', 'accepted', 'rejected'])},
    {excluded: anyOption()},
    {excluded: anyOption()},
    {scores: {[pick([optionName(scored.name, scored.target), scored.name, anyOption()])]: scored.score}},
  ]);
}

function walk(number) {
  const cases = live().cases.filter((recorded) => recorded.model === number);
  const intents = [null, ...new Set(cases.map(({snapshot}) => snapshot.intent ?? null))];
  let situation = situationOf(cases[0]);
  const steps = Array.from({length: STEPS}, (_, step) => {
    situation = nextSituation(situation, intents);
    const decided = decide(situation);
    const copy = asCase(decided, {...cases[0].snapshot, name: `step ${step}`});
    const claims = claimsOf(decided);
    return {copy, claims, guess: {...copy, expect: randomExpect(decided, claims)}};
  });
  return {folder: decodeURIComponent(cases[0].id.match(/=(.*)\/[^/]*:/)[1]), number, steps};
}

tell(live().models.flatMap(({refusal}, number) => (refusal ? [] : [walk(number)])));
