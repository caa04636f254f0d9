// A case, decided again by its model's exported code. No script of the page knows a rule of selection.
//
// live.c writes the models and the `cases`. A situation is all that one decision depends on:
// {model, world, profile, params, state, event, intent}, with every input and param filled in, and
// the state as a game saves it.

const STATE_KEYS = ['current', 'memory', 'cooldowns', 'timers', 'stack', 'retries', 'repeats'];

function once(compute) {
  let result;
  return () => (result ??= compute());
}

const live = once(() => JSON.parse(document.getElementById('live').text));
const casesById = once(() => new Map(live().cases.map((recorded) => [recorded.id, recorded])));

// The page's policy forbids eval, but not a script element.
function loadBrainClass(code) {
  const text = `document.currentScript.Brain = (() => {\n'use strict';\n${code}\nreturn Brain;\n})();`;
  const script = document.head.appendChild(make('script', {text}));
  script.remove();
  return script.Brain;
}

// An input may be named "constructor" or "__proto__", so objects are asked and built with care.
function withDefaults(types, given) {
  return Object.fromEntries(
    types.map((type) => {
      const value = Object.hasOwn(given, type.name) ? given[type.name] : type.default;
      const fill = (target) => ({id: target.id, ...withDefaults(type.fields, target)});
      return [type.name, type.kind === 'list' ? (value ?? []).map(fill) : value];
    }),
  );
}

function profileParams(model, profile) {
  return model.profiles.find(({name}) => name === profile)?.params ?? {};
}

function paramsUnder(model, profile, ownParams = {}) {
  const declared = Object.fromEntries(model.params.map(({name, value}) => [name, value]));
  return {...declared, ...profileParams(model, profile), ...ownParams};
}

function situationOf({model: number, snapshot, ownParams}) {
  const model = live().models[number];
  const {profile = null, event = null, intent = null} = snapshot;
  return {
    model,
    profile,
    event,
    intent,
    world: withDefaults(model.inputs, snapshot.world),
    params: paramsUnder(model, profile, ownParams),
    state: Object.fromEntries(STATE_KEYS.filter((key) => key in snapshot).map((key) => [key, snapshot[key]])),
  };
}

// This and all that decides throw a RangeError for what the model refuses.
function brainIn({model, params, state, intent}) {
  model.Brain ??= loadBrainClass(model.code);
  const brain = new model.Brain();
  if (brain.restore(state) > 0) {
    throw new RangeError('a part of the state does not fit the exported code');
  }
  Object.assign(brain.params, params);
  brain.propose?.(intent);
  return brain;
}

// Gives [result, null], or [null, why the model refuses].
function attempt(action) {
  try {
    return [action(), null];
  } catch (error) {
    if (error instanceof RangeError) {
      return [null, error.message];
    }
    throw error;
  }
}

function targetId({model, world}, node, row) {
  return row < 0 ? null : world[model.nodes[node].list][row].id;
}

// `attack:orc`, as npcwhy writes it.
function optionName(action, target) {
  return (action ?? 'nothing') + (target === null ? '' : `:${target}`);
}

function named(situation, decision) {
  const {node, row} = decision;
  return {
    ...decision,
    action: situation.model.nodes[node]?.name ?? null,
    target: targetId(situation, node, row),
  };
}

function outcomeText(decisions) {
  return decisions.map(({action, target, reason}) => `${optionName(action, target)} (${reason})`).join(', ');
}

// The decision of each machine; and, only if `inside` is called, what became of each node.
function decide(situation) {
  const {world, event} = situation;
  const brain = brainIn(situation);
  const decisions = brain.preview(world, event).map((decision) => named(situation, decision));
  return {
    situation,
    decisions,
    outcome: outcomeText(decisions),
    inside: once(() => brain.inspect(world, event)),
  };
}

// The NPC acts on its decision, and so many seconds pass. An event and a proposal happen only once.
function carriedOn(situation, seconds) {
  const brain = brainIn(situation);
  brain.decide(situation.world, situation.event);
  brain.advance(seconds);
  return {...situation, state: brain.save(), event: null, intent: null};
}

function contains(model, group, node) {
  return node >= group && node < model.nodes[group].end;
}

function isChosen({situation, decisions}, node) {
  return decisions.some((decision) => contains(situation.model, node, decision.node));
}

// The root has a say in every decision, even one to do nothing.
function isOnPath(decided, node) {
  return node === 0 || isChosen(decided, node);
}

// Inside a group with targets that is not chosen, the exported code may have any target in mind.
function isInspectable(decided, node) {
  const owner = decided.situation.model.nodes[node].targetOwner ?? node;
  return owner === node || isChosen(decided, owner);
}

function differences(params, others) {
  return Object.fromEntries(Object.entries(params).filter(([name, value]) => value !== others[name]));
}

function isEmpty(value) {
  return (
    value === null || value === undefined || (typeof value === 'object' && Object.keys(value).length === 0)
  );
}

function withoutEmpty(object) {
  return Object.fromEntries(Object.entries(object).filter(([, value]) => !isEmpty(value)));
}

// A case file that expects this decision. It belongs beside the file of the case that it came from.
function asCase({situation, decisions}, {name, model: modelPath}) {
  const {model, world, profile, params, event, intent} = situation;
  const {format, ...state} = brainIn(situation).save();
  const [{action, target, reason}] = decisions;
  const expect =
    decisions.length > 1
      ? {actions: decisions.map((decision) => decision.action)}
      : {action, ...withoutEmpty({target}), reason};
  const ownParams = differences(params, paramsUnder(model, profile));
  return withoutEmpty({
    name: `${name}, as tried`,
    model: modelPath,
    world,
    profile,
    params: ownParams,
    ...state,
    event,
    intent,
    expect,
  });
}
