// What a panel shows of its decision: the winner, the bars, what is excluded, and the cases that its
// params would break. The bars have the markup of bars.c.

const MOST_BARS = 12;
const MOST_LINKS = 12;

// Gives each winner a colour of its own, in the order that they are first asked for.
function makePalette() {
  const colours = new Map([
    ['nothing', 'var(--bar)'],
    ['refused', 'transparent'],
  ]);
  return (winner) => {
    const index = colours.size - 2;
    if (!colours.has(winner)) {
      colours.set(winner, live().colours[index] ?? `oklch(${index % 2 ? 50 : 72}% 0.13 ${(index * 137.5) % 360})`);
    }
    return colours.get(winner);
  };
}

// Four places, or as many more as it takes to tell apart numbers that npcwhy would.
function numberFormat(numbers) {
  const distinct = (places) => new Set(numbers.map((number) => number.toFixed(places))).size;
  const places = [4, 5, 6, 7, 8].find((tried) => distinct(tried) === distinct(9)) ?? 9;
  return (number) => String(Number(number.toFixed(places)));
}

function drawVerdict(panel, decided) {
  const {decisions} = decided;
  const rules = decided.inside().nodes.filter((group, node) => group?.rule && isOnPath(decided, node));
  const story = [...decisions.map(({change}) => change), ...rules.map(({rule}) => `rule "${rule}"`)].join(
    ', ',
  );
  return [
    make('i', {style: `background: ${panel.colourOf(winnerOf(decisions))}`}),
    make('b', {}, decided.outcome),
    make('small', {}, story),
  ];
}

// ---- Bars ----

// The options of a group's children that are not excluded.
function rowsOf(decided, group, currents) {
  const {
    situation,
    situation: {model},
    decisions,
  } = decided;
  const rows = [];
  for (let node = group + 1; node < model.nodes[group].end; node = model.nodes[node].end) {
    for (const {row, score} of decided.inside().nodes[node]?.options ?? []) {
      const target = targetId(situation, node, row);
      const isIt = (other) => contains(model, node, other.node) && [null, other.target].includes(target);
      const name = optionName(model.nodes[node].name, target);
      const hasBar = model.nodes[group].choose === 'best' && Number.isFinite(score);
      rows.push({
        name,
        score: hasBar ? score : null,
        isChosen: decisions.some(isIt),
        current: currents.find(isIt),
      });
    }
  }
  return rows.filter(
    (row) => model.nodes[group].choose !== 'best' || row.score !== null || row.isChosen || row.current,
  );
}

// A few stay in the model's order, so that they hold still under a slider.
function foremost(rows) {
  if (rows.length <= MOST_BARS) {
    return rows;
  }
  const ranked = rows.toSorted(
    (left, right) => (right.score ?? -Number.MAX_VALUE) - (left.score ?? -Number.MAX_VALUE),
  );
  return ranked.filter((row, place) => place < MOST_BARS || row.isChosen || row.current);
}

function runningBadge(current) {
  return current ? [badge('plain', current.status === 'running' ? 'running' : 'ended')] : [];
}

// Gives a function that draws the stretch between two scores. A group's scale only ever grows, so
// that a bar that keeps its score keeps its length.
function scaleFor(panel, group, scores) {
  const ends = [...(panel.scales.get(group) ?? [0, 1]), ...scores];
  const [low, high] = [Math.min(...ends), Math.max(...ends)];
  panel.scales.set(group, [low, high]);
  const percent = (length) => `${(100 * length) / (high - low)}%`;
  return (tag, from, to) =>
    make(tag, {style: `left: ${percent(Math.min(from, to) - low)}; width: ${percent(Math.abs(to - from))}`});
}

// Its three cells. `band` runs from the running score to what a rival needs, or is null.
function drawRow({name, score, isChosen: wins, current}, {stretch, format, band, colour}) {
  const className = wins ? 'chosen' : '';
  const label = make('span', {className}, name, ...runningBadge(current));
  if (score === null) {
    return [label, make('div'), make('span', {className}, wins ? 'chosen' : 'can run')];
  }
  const bar = stretch('i', 0, score);
  bar.style.background = wins ? colour : '';
  const track = make('div', {className: `track ${className}`}, bar, band ? stretch('u', ...band) : '');
  return [label, track, make('span', {className}, format(score))];
}

function drawGroup(panel, decided, group, currents) {
  const {runningScore, margin} = decided.inside().nodes[group];
  const rows = rowsOf(decided, group, currents);
  const shown = foremost(rows);
  const needed = runningScore + margin;
  const band = margin > 0 && Number.isFinite(needed) ? [runningScore, needed] : null;
  const scores = [...shown.map(({score}) => score ?? 0), ...(band ?? [])];
  const format = numberFormat(scores);
  const colour = panel.colourOf(winnerOf(decided.decisions));
  const style = {stretch: scaleFor(panel, group, scores), format, band, colour};
  const bars = make('div', {className: 'bars'}, ...shown.flatMap((row) => drawRow(row, style)));
  if (group > 0) {
    bars.prepend(make('small', {}, decided.situation.model.nodes[group].name));
  }
  if (rows.length > shown.length) {
    bars.append(make('small', {}, `and ${rows.length - shown.length} more`));
  }
  if (band) {
    const text = `margin ${format(margin)}: a rival needs ${format(needed)} to outscore what is running`;
    bars.append(make('small', {}, make('span', {className: 'key'}), text));
  }
  return bars;
}

function currentNodes(situation) {
  const nodeOf = (action) => situation.model.nodes.findLastIndex(({name}) => name === action);
  return currentActions(situation)
    .filter(Boolean)
    .map((current) => ({...current, node: nodeOf(current.action)}));
}

function drawBars(panel, decided) {
  const currents = currentNodes(decided.situation);
  return decided.situation.model.nodes.flatMap(({choose}, node) =>
    choose && isOnPath(decided, node) ? [drawGroup(panel, decided, node, currents)] : [],
  );
}

// Of a node with targets, what keeps it from each of the first few.
function causeOf({model, world}, node, {cause, rowCauses}) {
  if (rowCauses.length === 0 || rowCauses.includes(null)) {
    return cause;
  }
  const targets = world[model.nodes[node].list];
  const unknown = targets.length - rowCauses.length;
  const causes = [...new Set(rowCauses)];
  if (causes.length === 1 && unknown === 0) {
    return causes[0];
  }
  const idsWith = (wanted) => targets.filter((target, row) => rowCauses[row] === wanted).map(({id}) => id);
  const parts = causes.map((each) => `${idsWith(each).join(', ')}: ${each}`);
  return [...parts, ...(unknown > 0 ? [`and ${counted(unknown, 'other target')}`] : [])].join('; ');
}

// A line for each cause. Gives how many nodes are excluded, and the lines.
function drawExcluded(decided) {
  const {model} = decided.situation;
  const currents = currentNodes(decided.situation);
  const byCause = new Map();
  let total = 0;
  decided.inside().nodes.forEach((row, node) => {
    if (row?.cause && isInspectable(decided, node)) {
      const cause = causeOf(decided.situation, node, row);
      const names = byCause.get(cause) ?? [];
      const current = currents.find((action) => contains(model, node, action.node));
      names.push(names.length > 0 ? ', ' : '', model.nodes[node].name, ...runningBadge(current));
      byCause.set(cause, names);
      total++;
    }
  });
  return [
    total,
    Array.from(byCause, ([cause, names]) => make('li', {}, ...names, ' ', make('small', {}, cause))),
  ];
}

function inWords(value) {
  if (value === null || typeof value !== 'object') {
    return String(value);
  }
  const parts = Array.isArray(value)
    ? value.map((item) => (typeof item === 'object' ? `(${inWords(item)})` : inWords(item)))
    : Object.entries(value).map(([name, part]) => `${name} ${inWords(part)}`);
  return parts.join(', ');
}

// All of the state that has no control.
function describeMemory(situation) {
  const {format, current, ...rest} = situation.state;
  const timed = currentActions(situation).filter((action) => action?.elapsed > 0);
  return [
    ...timed.map(({action, elapsed}) => `${action} has run for ${elapsed} s`),
    ...Object.entries(withoutEmpty(rest)).map(([key, value]) => `${key}: ${inWords(value)}`),
  ].join('; ');
}

function drawOwnExpect(decided, {expect, isOverTime}) {
  if (isOverTime) {
    return ['This is where the case starts. What follows, and what it expects, is not run here.'];
  }
  if (!expect) {
    return [];
  }
  const {verdict, doubts} = judge(decided, expect);
  if (verdict === UNKNOWN) {
    return [badge('warning', 'not judged'), ` The page cannot evaluate the case's ${doubts}`];
  }
  return verdict
    ? [badge('good', "meets the case's expect")]
    : [badge('bad', 'unmet'), ` The case expects ${doubts}`];
}

// ---- The other cases ----

const EFFECTS = {
  breaks: ['bad', 'would break an expect'],
  unjudged: ['warning', 'cannot be judged here: run npcwhy test'],
  unmet: ['warning', 'would go on failing an expect'],
  mends: ['good', 'would come to meet an expect'],
  changes: ['warning', 'would decide otherwise, with no expect against it'],
  stands: ['plain', 'would decide as before, and break no expect'],
  apart: ['plain', 'would not take the change, having own params or another profile'],
};

function drawEffect(effect, cases) {
  const [mood, text] = EFFECTS[effect];
  const lines = cases
    .slice(0, MOST_LINKS)
    .map(({recorded, detail}) =>
      make(
        'li',
        {},
        make('a', {href: `#${recorded.id}`}, recorded.snapshot.name),
        ' ',
        make('small', {}, detail),
      ),
    );
  const rest = cases.length > MOST_LINKS ? [make('li', {}, `and ${cases.length - MOST_LINKS} more`)] : [];
  return make(
    'details',
    {className: effect, open: effect === 'breaks'},
    make('summary', {}, badge(mood, counted(cases.length, 'case')), ` ${text}`),
    make('ul', {}, ...lines, ...rest),
  );
}

// Where each change is taken to be made, which decides the cases that it reaches.
function describeEdit({model, profile}, changes) {
  const edits = Object.entries(changes).map(([name, value]) => {
    const source = sourceOf(model, profile, name);
    const place = source === null ? 'in the model' : `in the profile ${source}`;
    return isSet(model, name) ? `--set ${name}=${value} instead` : `${name} = ${value} ${place}`;
  });
  const {overrides} = live();
  return `With ${edits.join(', ')}${overrides ? `, under ${overrides.trim()}` : ''}`;
}

// `results` has {recorded, effect, detail} for each case that the changes may reach.
function drawImpact(situation, changes, results) {
  const {unlisted} = live();
  const groups = Object.keys(EFFECTS).map((effect) => [
    effect,
    results.filter((result) => result.effect === effect),
  ]);
  const beyond = unlisted > 0 ? `, and not the ${counted(unlisted, 'case')} that it has no room for` : '';
  return [
    make('h3', {}, describeEdit(situation, changes)),
    ...groups.filter(([, cases]) => cases.length > 0).map((group) => drawEffect(...group)),
    make('small', {}, `Only the cases on this page are tried${beyond}. Goldens and invariants are left out.`),
  ];
}
