// Judges a decision by a case's `expect`, as scenario/expect_check.c does, and finds the cases that
// a change of params would break.
//
// A verdict is true, false, or UNKNOWN where the exported code does not tell enough.

const UNKNOWN = null;
const TOLERANCE = 5e-10;

function anyOf(verdicts) {
  return verdicts.includes(true) || (verdicts.includes(UNKNOWN) ? UNKNOWN : false);
}

function allOf(verdicts) {
  return !verdicts.includes(false) && (verdicts.includes(UNKNOWN) ? UNKNOWN : true);
}

function matches({model}, pattern, decision) {
  return pattern.nodes.some((node) =>
    node < 0 || decision.node < 0
      ? node === decision.node
      : contains(model, node, decision.node) && [null, decision.target].includes(pattern.target),
  );
}

function choosesAny({situation, decisions}, patterns) {
  return patterns.some((pattern) => decisions.some((decision) => matches(situation, pattern, decision)));
}

// Any group on the way to an action may give the reason.
function hasReason(decided, reason) {
  const {
    situation: {model},
    decisions,
  } = decided;
  if (decisions.some((decision) => decision.reason === reason)) {
    return true;
  }
  // The exported code does not work out why an `all` root runs nothing.
  if (model.nodes[0].choose === 'all' && !isChosen(decided, 0)) {
    return UNKNOWN;
  }
  return decided.inside().nodes.some((group, node) => group?.reason === reason && isOnPath(decided, node));
}

function hasIntent({situation, inside}, verdict) {
  if (situation.intent === null || inside().isAccepted) {
    return verdict === (situation.intent === null ? 'none' : 'accepted');
  }
  return verdict === 'rejected' || (['none', 'accepted'].includes(verdict) ? false : UNKNOWN);
}

// Puts a test to the options that stand in `explain` for a node, or for one of its targets. They are
// none if it is excluded. Of a node's targets, only the running one and the two best others are known,
// so where there are two, more may be in play.
function testRow(decided, node, target, test) {
  const {
    situation,
    situation: {model, world},
  } = decided;
  if (node < 0) {
    return false;
  }
  const {list, targetOwner} = model.nodes[node];
  if (!isInspectable(decided, node) || (target !== null && list && targetOwner !== node)) {
    return UNKNOWN;
  }
  const row = decided.inside().nodes[node];
  if (!row || target === null || !list || world[list].length === 0) {
    return row !== null && test(row.options);
  }
  if (!world[list].some(({id}) => id === target)) {
    return false;
  }
  const options = row.options.filter((option) => targetId(situation, node, option.row) === target);
  return options.length > 0 || row.options.length < 2 ? test(options) : UNKNOWN;
}

function isExcluded(decided, {nodes, target}) {
  return anyOf(nodes.map((node) => testRow(decided, node, target, (options) => options.length === 0)));
}

function hasScore(decided, {nodes, target, score, tolerance}) {
  const {model} = decided.situation;
  return anyOf(
    nodes.map((node) =>
      testRow(decided, node, target, (options) => {
        const best = Math.max(...options.map((option) => option.score).filter(Number.isFinite));
        return (
          model.nodes[model.nodes[node].parent]?.choose === 'best' &&
          Math.abs(best - score) - tolerance < TOLERANCE
        );
      }),
    ),
  );
}

const EXPECTATIONS = {
  action: choosesAny,
  actions: ({situation, decisions}, patterns) =>
    patterns.every((pattern) => matches(situation, pattern, decisions[pattern.machine])),
  not: (decided, patterns) => !choosesAny(decided, patterns),
  target: ({decisions}, id) => decisions.some(({target}) => target === id),
  reason: hasReason,
  change: ({decisions}, word) => decisions.some(({change}) => change === word),
  released: ({inside}, word) => inside().releases.includes(word),
  intent: hasIntent,
  excluded: (decided, patterns) => allOf(patterns.map((pattern) => isExcluded(decided, pattern))),
  scores: (decided, patterns) => allOf(patterns.map((pattern) => hasScore(decided, pattern))),
};

function describeExpectation([key, wanted]) {
  const describe = ({name, score}) => (score === undefined ? name : `${name} ${score}`);
  return `${key}: ${Array.isArray(wanted) ? wanted.map(describe).join(', ') : (wanted ?? 'none')}`;
}

// Gives the verdict, and in words the parts of the expectation that keep it from being true.
function judge(decided, expect) {
  const parts = Object.entries(expect);
  const verdicts = parts.map(([key, wanted]) => EXPECTATIONS[key]?.(decided, wanted) ?? UNKNOWN);
  const verdict = allOf(verdicts);
  const doubts = verdict ? [] : parts.filter((part, index) => verdicts[index] === verdict);
  return {verdict, doubts: doubts.map(describeExpectation).join('; ')};
}

// Why the page can say nothing of a case; or null if, as the case is written, it comes to npcwhy's own
// decision and does not contradict its verdict.
function obstacleTo(recorded) {
  const {refusal} = live().models[recorded.model];
  if (refusal) {
    return `The model cannot be run on this page: ${refusal}.`;
  }
  const because = (cause) => `The page cannot reproduce this case: ${cause}.`;
  const [decided, fault] = attempt(() => decide(situationOf(recorded)));
  if (fault || decided.outcome !== recorded.outcome) {
    return because(fault ?? `it decides ${decided.outcome}, and npcwhy does not`);
  }
  const isAtOdds = recorded.expect && judge(decided, recorded.expect).verdict === !recorded.isMet;
  return isAtOdds ? because('it judges the expect otherwise than npcwhy does') : null;
}

// ---- A change of params ----

// Where a case that does not set the param gets it from: a profile's name, or null for the model.
function sourceOf(model, profile, name) {
  return Object.hasOwn(profileParams(model, profile), name) ? profile : null;
}

// The changes as they are to be written in the model: under the profile, for a param that it sets.
function asModelEdit({model, profile}, changes) {
  const from = (source) =>
    Object.fromEntries(Object.entries(changes).filter(([name]) => sourceOf(model, profile, name) === source));
  const profiles = profile === null || isEmpty(from(profile)) ? null : {[profile]: from(profile)};
  return withoutEmpty({params: from(null), profiles});
}

function isSet(model, name) {
  return model.params.some((param) => param.isSet && param.name === name);
}

// Whether another model has one of the changed params, and a file in common with this one.
function mayInherit(other, model, changes) {
  return (
    other.params.some(({name}) => Object.hasOwn(changes, name)) &&
    other.files.some((file) => model.files.includes(file))
  );
}

// Those that the edit would bring to a case. A change to what --set has set stands for another --set.
function changesFor(recorded, {model, profile}, changes) {
  const reaches = (name) =>
    isSet(model, name) ||
    (!Object.hasOwn(recorded.ownParams, name) &&
      sourceOf(model, recorded.snapshot.profile, name) === sourceOf(model, profile, name));
  return Object.fromEntries(Object.entries(changes).filter(([name]) => reaches(name)));
}

// Gives {effect, detail}; or null for a case of a model that has nothing to do with the edit. Whether
// an edit reaches another model depends on the file in which it is made.
function effectOfEdit(recorded, situation, changes) {
  const model = live().models[recorded.model];
  if (model === situation.model) {
    return effectOn(recorded, changesFor(recorded, situation, changes));
  }
  const detail = 'its model shares a file with this one, and may take the change';
  return mayInherit(model, situation.model, changes) ? {effect: 'unjudged', detail} : null;
}

// What the changes do to a case: {effect, detail}, where the effect is a key of EFFECTS in decision.js.
function effectOn(recorded, changes) {
  if (recorded.isOverTime) {
    return {effect: 'unjudged', detail: 'a timeline or a simulation'};
  }
  if (isEmpty(changes)) {
    return {effect: 'apart', detail: ''};
  }
  const situation = situationOf(recorded);
  const [decided, fault] = attempt(() => decide({...situation, params: {...situation.params, ...changes}}));
  recorded.isReproduced ??= obstacleTo(recorded) === null;
  if (fault || !recorded.isReproduced) {
    return {effect: 'unjudged', detail: fault ?? 'the page cannot reproduce it'};
  }
  const {verdict, doubts} = judge(decided, recorded.expect ?? {});
  const isSame = decided.outcome === recorded.outcome;
  const detail = isSame ? `still ${decided.outcome}` : `${recorded.outcome} → ${decided.outcome}`;
  if (verdict === UNKNOWN) {
    return {effect: 'unjudged', detail: `${detail}; the page cannot evaluate ${doubts}`};
  }
  if (!verdict) {
    return {effect: recorded.isMet ? 'breaks' : 'unmet', detail: `${detail}; expects ${doubts}`};
  }
  if (recorded.isMet === false) {
    return {effect: 'mends', detail};
  }
  if (isSame && recorded.isSwept) {
    return {effect: 'unjudged', detail: `${detail}, but its sweep is not run`};
  }
  return {effect: isSame ? 'stands' : 'changes', detail};
}
