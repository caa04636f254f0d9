// The controls of a panel: one for each input, field and param, and those for the NPC's state.
//
// A variable is {type, label, holder}, where holder(situation) is the object that has it under its
// type's name. A control is {element, show}, where show() brings it up to date with its panel.

const MOST_SAMPLES = 200;
const OPEN_TARGETS = 3;
const MOST_OPEN_CONTROLS = 100;
const MOST_TARGETS_AT_ONCE = 50;
const SLICE_MILLISECONDS = 5;

// ---- Work that must not hold up a frame ----

const chores = {waiting: new Set(), inHand: null, timer: null};

// Queues a generator function, which yields wherever it may be paused. One that has started runs to
// its end, so that each gets its turn however often it is asked for.
function later(chore) {
  chores.waiting.add(chore);
  chores.timer ??= setTimeout(doChores);
}

function doChores() {
  const isLeft = () => chores.inHand || chores.waiting.size > 0;
  for (const end = performance.now() + SLICE_MILLISECONDS; isLeft() && performance.now() < end;) {
    if (!chores.inHand) {
      const [next] = chores.waiting;
      chores.waiting.delete(next);
      chores.inHand = next();
    }
    // One that the model refuses is dropped, and the others go on.
    const [step] = attempt(() => chores.inHand.next());
    chores.inHand = !step || step.done ? null : chores.inHand;
  }
  chores.timer = isLeft() ? setTimeout(doChores) : null;
}

// ---- Who wins along a slider ----

// A number with no declared range gets one from 0 to about twice its value.
function rangeOf(type, value) {
  const reach = Number((2 * value || 1).toPrecision(2));
  const isBounded = Number.isFinite(type.max - type.min);
  const [min, max] = isBounded ? [type.min, type.max] : [Math.min(reach, 0), Math.max(reach, 0)];
  const exponent = Math.max(Math.floor(Math.log10(max - min)) - 2, type.isWhole ? 0 : -9);
  return {min, max, step: type.step || Number(`1e${exponent}`), isBounded};
}

// Values that the slider can take.
function samplesOf({min, max, step}) {
  const stride = step * Math.max(Math.ceil((max - min) / step / MOST_SAMPLES), 1);
  const count = Math.ceil((max - min) / stride - 1e-6);
  return [...Array.from({length: count}, (_, index) => Number((min + index * stride).toFixed(9))), max];
}

function winnerOf(decisions) {
  return decisions.map(({action, target}) => optionName(action, target)).join(', ');
}

// A copy of the situation in which to try values of one variable. `peek` gives the winner at a value,
// and `carry` also lets the NPC act on it.
function trialOf(situation, {type, holder}) {
  const brain = brainIn(situation);
  const copy = {...situation, world: structuredClone(situation.world), params: brain.params};
  const at = (choose) => (value) => {
    holder(copy)[type.name] = value;
    return attempt(() => winnerOf(choose()))[0] ?? 'refused';
  };
  const carry = () => {
    const decisions = [brain.decide(copy.world, copy.event)].flat();
    copy.event = null;
    return decisions;
  };
  return {
    peek: at(() => brain.preview(copy.world, copy.event).map((decision) => named(copy, decision))),
    carry: at(carry),
  };
}

function* winnersAt(values, winnerAt) {
  const winners = [];
  for (const value of values) {
    winners.push(winnerAt(value));
    yield;
  }
  return winners;
}

// Runs of one winner, each from its first sample to its last.
function stretchesOf(values, winners) {
  const stretches = [];
  winners.forEach((winner, index) => {
    if (stretches.at(-1)?.winner !== winner) {
      stretches.push({winner, from: values[index]});
    }
    stretches.at(-1).to = values[index];
  });
  return stretches;
}

function describeStretches(stretches) {
  return stretches.map(({winner, from, to}) => `${winner} ${from}${to > from ? ` to ${to}` : ''}`).join(', ');
}

function paintStrip(strip, stretches, {min, max}, colourOf) {
  const percent = (value) => `${(100 * (value - min)) / (max - min || 1)}%`;
  const stops = stretches.map(({winner, to}, index) => {
    const next = stretches[index + 1];
    return `${colourOf(winner)} 0 ${next ? percent((to + next.from) / 2) : '100%'}`;
  });
  strip.style.background = `linear-gradient(to right, ${stops.join(', ')})`;
}

// The middle strip has the winners from the NPC's state as it is. Those above and below it carry the
// decision up the range and back down, and are shown only if they differ: that is the hysteresis.
function* paintTrack(panel, variable, range, {track, legend}) {
  const values = samplesOf(range);
  const {peek, carry} = trialOf(panel.situation, variable);
  const here = stretchesOf(values, yield* winnersAt(values, peek));
  const rising = stretchesOf(values, yield* winnersAt(values, carry));
  const falling = stretchesOf(values, (yield* winnersAt(values.toReversed(), carry)).reverse());
  const strips = [rising, here, falling];
  const [up, now, down] = strips.map(describeStretches);
  const loops = up !== down;
  strips.forEach((stretches, index) => paintStrip(track.children[index], stretches, range, panel.colourOf));
  track.classList.toggle('loops', loops);
  track.title = `From here: ${now}${loops ? `\nRising: ${up}\nFalling: ${down}` : ''}`;
  const winners = new Set((loops ? strips.flat() : here).map(({winner}) => winner));
  legend.replaceChildren(...(winners.size > 1 ? Array.from(winners, (winner) => swatch(panel, winner)) : []));
}

function swatch(panel, winner) {
  return make(
    'span',
    {className: 'swatch'},
    make('i', {style: `background: ${panel.colourOf(winner)}`}),
    winner,
  );
}

// ---- Variables ----

// To set a property, even to the value that it has, may make the browser lay the panel out again.
function update(element, properties) {
  for (const [key, value] of Object.entries(properties)) {
    if (String(element[key]) !== String(value)) {
      element[key] = value;
    }
  }
}

function valueIn(panel, {type, holder}) {
  return holder(panel.situation)[type.name];
}

function setVariable(panel, {type, holder}, value) {
  panel.move(() => {
    holder(panel.situation)[type.name] = value;
  });
}

function sliderFor(panel, variable) {
  const {type, label} = variable;
  const slider = make('input', {type: 'range', ariaLabel: label});
  const box = make('input', {type: 'number', step: 'any', ariaLabel: `${label}, exactly`});
  const track = make('div', {className: 'strips'}, make('i'), make('i'), make('i'), slider);
  const legend = make('small', {className: 'legend'});
  const name = make('span', {}, type.name, ' ', make('small', {}, type.unit ?? ''));
  let range = rangeOf(type, valueIn(panel, variable));
  const paint = () => paintTrack(panel, variable, range, {track, legend});
  slider.oninput = () => setVariable(panel, variable, slider.valueAsNumber);
  box.oninput = () => Number.isFinite(box.valueAsNumber) && setVariable(panel, variable, box.valueAsNumber);
  box.onblur = () => {
    box.value = valueIn(panel, variable);
  };
  function show() {
    const value = valueIn(panel, variable);
    range = range.isBounded || (value >= range.min && value <= range.max) ? range : rangeOf(type, value);
    update(slider, {min: range.min, max: range.max, step: range.step, value});
    if (box.valueAsNumber !== value) {
      box.value = value;
    }
    later(paint);
  }
  return {element: make('div', {className: 'slider'}, name, track, box, legend), show};
}

function switchFor(panel, variable) {
  const box = make('input', {type: 'checkbox', role: 'switch', ariaLabel: variable.label});
  const hint = make('small');
  box.oninput = () => setVariable(panel, variable, box.checked);
  function* foresee() {
    const {peek} = trialOf(panel.situation, variable);
    const value = valueIn(panel, variable);
    const [now, flipped] = yield* winnersAt([value, !value], peek);
    update(hint, {textContent: flipped === now ? '' : `→ ${flipped}`, title: `If it is flipped: ${flipped}`});
  }
  function show() {
    update(box, {checked: valueIn(panel, variable)});
    later(foresee);
  }
  return {
    element: make('label', {className: 'switch'}, box, make('span', {}, variable.type.name), hint),
    show,
  };
}

// `choices()` gives what can be picked, where null is shown as `none`. It is hidden if that is nothing.
function chooser({name, label = name, none = 'none', choices, get, set}) {
  const select = make('select', {ariaLabel: label});
  const element = make('label', {className: 'choice'}, make('span', {}, name), select);
  let listed = [];
  select.oninput = () => set(listed[select.selectedIndex]);
  function show() {
    const wanted = choices();
    if (wanted.length !== listed.length || wanted.some((choice, index) => choice !== listed[index])) {
      listed = wanted;
      select.replaceChildren(...listed.map((choice) => new Option(choice ?? none)));
    }
    update(select, {selectedIndex: listed.indexOf(get())});
    update(element, {hidden: listed.length === 0});
  }
  return {element, show};
}

function controlFor(panel, variable) {
  const {type, label} = variable;
  if (type.kind !== 'word') {
    return (type.kind === 'bool' ? switchFor : sliderFor)(panel, variable);
  }
  return chooser({
    name: type.name,
    label,
    choices: () => type.words,
    get: () => valueIn(panel, variable),
    set: (word) => setVariable(panel, variable, word),
  });
}

// Controls that are made only when they are first unfolded, and kept up to date only while they are.
function fold(title, open, makeControls) {
  const element = make('details', {className: 'fold', open}, make('summary', {}, title));
  const controls = once(() => {
    const made = makeControls();
    element.append(make('div', {className: 'controls'}, ...made.map((control) => control.element)));
    return made;
  });
  const show = () => element.open && controls().forEach((control) => control.show());
  element.ontoggle = show;
  return {element, show};
}

// Numbers come first, and then words and switches, which share lines.
function controlsFor(panel, types, holder, prefix = '') {
  return ['number', 'word', 'bool']
    .flatMap((kind) => types.filter((type) => type.kind === kind))
    .map((type) => controlFor(panel, {type, holder, label: prefix + type.name}));
}

function targetFolds(panel, list, first, end) {
  if (end - first > MOST_TARGETS_AT_ONCE) {
    const size = Math.max(Math.ceil((end - first) / MOST_TARGETS_AT_ONCE), MOST_TARGETS_AT_ONCE);
    return Array.from({length: Math.ceil((end - first) / size)}, (_, part) => {
      const [from, to] = [first + part * size, Math.min(first + (part + 1) * size, end)];
      return fold(`${list.name}, ${from + 1} to ${to}`, false, () => targetFolds(panel, list, from, to));
    });
  }
  return panel.situation.world[list.name].slice(first, end).map(({id}, index) => {
    const row = first + index;
    const holder = ({world}) => world[list.name][row];
    return fold(`${list.name}: ${id}`, row < OPEN_TARGETS, () =>
      controlsFor(panel, list.fields, holder, `${list.name}.${id}.`),
    );
  });
}

// ---- The NPC ----

// For each machine: {action, target, status, elapsed}, or null. The state must be as a Brain saves it.
function currentActions({state}) {
  return [state.current].flat();
}

// Another action starts afresh: nothing is suspended under it, and no attempts are counted.
function currentControls(panel, machine) {
  const {model} = panel.situation;
  const actions = model.nodes.filter((node) => !node.choose && node.machine === machine);
  const now = () => currentActions(panel.situation)[machine];
  const idsFor = (action) => {
    const list = actions.find(({name}) => name === action)?.list;
    return list && panel.situation.world[list].map(({id}) => id);
  };
  const replace = (current, kept = {stack: [], retries: {}, repeats: {}}) =>
    panel.change(({state}) => {
      panel.situation.state = {
        ...state,
        ...kept,
        current: currentActions(panel.situation).with(machine, current),
      };
    });
  const start = (action, target) => replace(action && {action, target, status: 'running', elapsed: 0});
  const top = model.nodes.find((node) => node.parent === 0 && node.machine === machine);
  const name = model.machineCount > 1 ? `current in ${top.name}` : 'current';
  const startable = actions.map((action) => action.name).filter((action) => idsFor(action)?.length !== 0);
  return [
    chooser({
      name,
      none: 'nothing',
      choices: () => [...new Set([null, ...startable, now()?.action ?? null])],
      get: () => now()?.action ?? null,
      set: (action) => start(action, idsFor(action)?.[0] ?? null),
    }),
    chooser({
      name: 'target',
      choices: () => (now()?.target ? [...new Set([...idsFor(now().action), now().target])] : []),
      get: () => now()?.target,
      set: (target) => start(now().action, target),
    }),
    chooser({
      name: 'status',
      choices: () => (now() ? ['running', 'done', 'failed'] : []),
      get: () => now()?.status,
      set: (status) => replace({...now(), status}, {}),
    }),
  ];
}

function intentControl(panel) {
  const box = make('input', {ariaLabel: 'intent', placeholder: 'none'});
  box.oninput = () =>
    panel.change((situation) => {
      situation.intent = box.value || null;
    });
  function show() {
    if (box !== document.activeElement) {
      box.value = panel.situation.intent ?? '';
    }
  }
  return {element: make('label', {className: 'choice'}, make('span', {}, 'intent'), box), show};
}

function npcControls(panel) {
  const {model} = panel.situation;
  const orNone = (names) => (names.length > 0 ? [null, ...names] : []);
  return [
    ...Array.from({length: model.machineCount}, (_, machine) => currentControls(panel, machine)).flat(),
    chooser({
      name: 'profile',
      choices: () => orNone(model.profiles.map(({name}) => name)),
      get: () => panel.situation.profile,
      set: panel.setProfile,
    }),
    chooser({
      name: 'event',
      choices: () => orNone(model.events),
      get: () => panel.situation.event,
      set: (event) => panel.move(() => Object.assign(panel.situation, {event})),
    }),
    ...(model.hasIntents ? [intentControl(panel)] : []),
  ];
}

function allControls(panel) {
  const {model, world} = panel.situation;
  const scalars = model.inputs.filter(({kind}) => kind !== 'list');
  const lists = model.inputs.filter(({kind}) => kind === 'list');
  const foldOf = (title, types, holder) =>
    types.length > 0
      ? [fold(title, types.length <= MOST_OPEN_CONTROLS, () => controlsFor(panel, types, holder))]
      : [];
  return [
    fold('The NPC', true, () => npcControls(panel)),
    ...foldOf('Inputs', scalars, (situation) => situation.world),
    ...foldOf('Params', model.params, (situation) => situation.params),
    ...lists.flatMap((list) => targetFolds(panel, list, 0, world[list.name].length)),
  ];
}
