// The panel in which a case is tried live. It holds one situation, and shows it afresh after each change.

const TRACK_KEY =
  'A track has the colour of what would win there. Thin strips above and below it show where ' +
  'a rising and a falling value give different winners.';

function startOf(recorded) {
  const situation = situationOf(recorded);
  return {...situation, state: brainIn(situation).save()};
}

function changedParams({situation: {model, profile, params}, recorded}) {
  return differences(params, paramsUnder(model, profile, recorded.ownParams));
}

// A result is never left standing beside params that it is not for.
function makeImpactView(panel) {
  const element = make('div', {className: 'impact'});
  // Params that the model refuses cannot be put in it.
  const changesNow = () => (panel.decided ? changedParams(panel) : {});
  const keyOf = () => JSON.stringify([panel.situation.profile, changesNow()]);
  let shownKey = null;
  function* assess() {
    const [key, changes, situation] = [shownKey, changesNow(), {...panel.situation}];
    const results = [];
    for (const recorded of isEmpty(changes) ? [] : live().cases) {
      const effect = effectOfEdit(recorded, situation, changes);
      if (effect) {
        results.push({recorded, ...effect});
      }
      yield;
      if (key !== shownKey) {
        return;
      }
    }
    element.replaceChildren(...(results.length > 0 ? drawImpact(situation, changes, results) : []));
  }
  function show() {
    if (shownKey !== keyOf()) {
      shownKey = keyOf();
      element.replaceChildren(isEmpty(changesNow()) ? '' : make('h3', {}, 'Trying the other cases…'));
      later(assess);
    }
  }
  return {element, show};
}

// The text is shown too, since a browser may refuse the clipboard.
function makeCopier() {
  const status = make('small', {role: 'status'});
  const text = make('textarea', {readOnly: true, rows: 8, ariaLabel: 'What was copied'});
  const element = make('div', {className: 'copied', hidden: true}, status, text);
  async function copy(json, advice) {
    text.value = `${JSON.stringify(json, null, 2)}\n`;
    element.hidden = false;
    element.scrollIntoView({block: 'nearest'});
    try {
      await navigator.clipboard.writeText(text.value);
      status.textContent = `Copied. ${advice}`;
    } catch {
      text.select();
      status.textContent = `The browser has refused to copy it: copy it from here. ${advice}`;
    }
  }
  return {element, copy};
}

function makeToolbar(panel) {
  const copier = makeCopier();
  const button = (name, onclick) => make('button', {onclick}, name);
  const carries = make('input', {type: 'checkbox', role: 'switch', ariaLabel: 'Carry the decision along'});
  carries.oninput = () => {
    panel.carries = carries.checked;
  };
  const wait = button('Wait 1 s', () => panel.change(() => panel.carryOn(1)));
  const copyCase = button('Copy as a case', () =>
    copier.copy(asCase(panel.decided, panel.recorded.snapshot), 'Save it in the folder of this case.'),
  );
  const copyParams = button('Copy changed params', () =>
    copier.copy(asModelEdit(panel.situation, changedParams(panel)), 'Put these values in the model.'),
  );
  const reset = button('Reset', () =>
    panel.change(() => {
      panel.situation = startOf(panel.recorded);
      panel.scales.clear();
    }),
  );
  const title =
    'The NPC acts on each decision before the next change, so that dragging up and back shows the loop';
  const carrying = make('label', {className: 'switch', title}, carries, carries.ariaLabel);
  function show() {
    copier.element.hidden = true;
    wait.disabled = copyCase.disabled = !panel.decided;
    copyParams.disabled = !panel.decided || isEmpty(changedParams(panel));
  }
  return {
    element: make('div', {className: 'toolbar'}, carrying, wait, reset, copyCase, copyParams),
    copied: copier.element,
    show,
  };
}

function makeDecisionViews(panel) {
  const verdict = make('output', {className: 'winner'});
  const [bars, memory, own, causes, tally] = ['div', 'small', 'p', 'ul', 'summary'].map((tag) => make(tag));
  const excluded = make('details', {className: 'excluded', open: true}, tally, causes);
  const element = make('div', {}, bars, memory, own);
  function show() {
    const {decided, fault} = panel;
    element.hidden = excluded.hidden = !decided;
    if (!decided) {
      verdict.replaceChildren(make('span', {className: 'fault'}, `No decision: ${fault}`));
      return;
    }
    const [total, lines] = drawExcluded(decided);
    verdict.replaceChildren(...drawVerdict(panel, decided));
    bars.replaceChildren(...drawBars(panel, decided));
    own.replaceChildren(...drawOwnExpect(decided, panel.recorded));
    memory.textContent = describeMemory(decided.situation);
    // The list is long and seldom changes, so the browser is spared laying it out again.
    if (lines.map((line) => line.textContent).join('') !== causes.textContent) {
      causes.replaceChildren(...lines);
    }
    tally.textContent = `${total} excluded`;
    excluded.hidden = total === 0;
  }
  return {verdict, element, excluded, show};
}

function makePanel(recorded) {
  const views = [];
  const panel = {
    recorded,
    situation: startOf(recorded),
    carries: false,
    colourOf: makePalette(),
    scales: new Map(),
    change(edit) {
      edit(panel.situation);
      [panel.decided, panel.fault] = attempt(() => decide(panel.situation));
      views.forEach((view) => view.show());
    },
    carryOn(seconds) {
      panel.situation = carriedOn(panel.situation, seconds);
    },
    // A change in the world, which comes after the last decision if that is carried along.
    move(edit) {
      if (panel.carries && panel.decided) {
        panel.carryOn(0);
      }
      panel.change(edit);
    },
    // A param stays as it was tuned, unless either profile sets it.
    setProfile(profile) {
      const {model, profile: earlier} = panel.situation;
      const kept = Object.entries(changedParams(panel)).filter(([name]) =>
        [earlier, profile].every((either) => sourceOf(model, either, name) === null),
      );
      const params = {...paramsUnder(model, profile, recorded.ownParams), ...Object.fromEntries(kept)};
      panel.change((situation) => Object.assign(situation, {profile, params}));
    },
  };
  const [decision, impact, toolbar] = [makeDecisionViews, makeImpactView, makeToolbar].map((makeView) =>
    makeView(panel),
  );
  const controls = allControls(panel);
  views.push(decision, impact, toolbar, ...controls);
  panel.change(() => {});
  return make(
    'div',
    {className: 'panel'},
    decision.verdict,
    make(
      'div',
      {className: 'settings'},
      toolbar.element,
      ...controls.map(({element}) => element),
      make('p', {className: 'note'}, TRACK_KEY),
    ),
    make('div', {className: 'results'}, toolbar.copied, decision.element, impact.element, decision.excluded),
  );
}

// The panel's bars take the place of those that npcwhy drew. Its tables stay as they are.
function addPanel(entry) {
  const recorded = casesById().get(entry.id);
  const written = entry.querySelector('.written');
  const obstacle = obstacleTo(recorded);
  if (obstacle) {
    written.before(make('p', {className: 'flag warning obstacle'}, obstacle));
    return;
  }
  written.querySelectorAll(':scope > .bars').forEach((bars) => bars.remove());
  written.before(makePanel(recorded), make('h3', {}, 'The case as it is written'));
}
