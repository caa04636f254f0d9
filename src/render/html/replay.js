// Moving through the log, and the panel that tells of one moment.

const SNAP_PIXELS = 5;
const SHORTEST_VIEW = SECOND / 1000;

const byId = (id) => document.getElementById(id);
const overview = new Chart(byId('overview'));
const lanes = new Chart(byId('lanes'));

// The pointer can look at a place without choosing it. The page goes back when it leaves.
let chosen;
let shown;
let listed = log.tracks; // those that the filter lets through
let firstListed = 0;

// ---- The panel ----

const note = (...children) => make('p', {className: 'note'}, ...children);
const isBad = (moment) => moment.marks.some((mark) => mark.name === 'bad');
const commandFor = (options) => make('pre', {}, `${log.command ?? 'npcwhy replay MODEL LOG'} ${options}`);

function cycleNotes({track, time}) {
  return track.marks.get(CYCLE_MARK).filter(({from, to}) => from <= time && time <= to).map((cycle) => make(
    'p', {className: 'cycle'}, markSample(CYCLE_MARK),
    ` In a cycle of ${cycle.actions.map(actionName).join(', ')}, which goes round ${countText(cycle.times)} ` +
    `times in all; on this page from ${timeText(cycle.from)} to ${timeText(cycle.to)}.`));
}

function readInputs(body) {
  return new Map(Array.from(body.querySelectorAll('.inputs > div'), (fact) => [fact.firstChild.textContent, fact]));
}

function markChanges(body, earlier) {
  const before = readInputs(expand(earlier));
  for (const [name, fact] of readInputs(body)) {
    const was = before.get(name)?.lastChild.textContent;
    // A row lists only some of its targets and params, so one that it lacks may not have changed.
    if (was !== undefined && was !== fact.lastChild.textContent) {
      fact.classList.add('changed');
      fact.title = `On line ${earlier.line}: ${was}`;
    }
  }
  const key = make('small', {}, `marked where they differ from line ${earlier.line}`);
  body.querySelector('.inputs')?.previousSibling.append(' ', key);
}

function describeMoment(place) {
  const {track, moment} = place;
  const earlier = placeBeside(place, -1)?.moment;
  const skipped = moment.row - (earlier ? earlier.row + 1 : 0);
  const body = expand(moment);
  if (earlier && skipped === 0 && !isBad(earlier)) markChanges(body, earlier);
  return [
    heading(`${track.title} at ${timeText(moment.time)}`,
            ...moment.marks.map((mark) => badge(mark.mood, mark.name))),
    note(`Line ${moment.line}; row ${countText(moment.row + 1)} of its ${countText(track.rows)}.`,
         skipped > 0 ? ` Left out just before it: ${counted(skipped, 'row')}.` : ''),
    body,
    ...cycleNotes(place),
    ...isBad(moment) ? [] : [note('As a case, to explain or to test:'), commandFor(`--line ${moment.line}`)],
  ];
}

function describeStretch({from, to, count, actions}) {
  const names = actions.map(actionName).join(', ');
  const deeds = count > 1 ? `had ${countText(count)} stays. Its actions included ${names}` : `was on ${names}`;
  return make('p', {}, `From ${timeText(from)} to ${timeText(to)} it ${deeds}.`);
}

function nearestButtons(place) {
  const buttons = [[-1, 'Back to'], [1, 'On to']].flatMap(([step, words]) => {
    const near = placeBeside(place, step);
    return near ? [make('button', {onclick: () => goTo(near)}, `${words} ${timeText(near.time)}`)] : [];
  });
  return make('div', {className: 'tools'}, ...buttons);
}

function describeGap(place) {
  const {track, time} = place;
  const stretches = track.machines.map((strip) => stretchAt(strip, time));
  const title = `${track.title} at ${timeText(time)}`;
  if (stretches.includes(undefined)) {
    return [heading(title), make('p', {className: 'verdict'}, 'It has no row at this time.'), nearestButtons(place)];
  }
  const [from, to] = [placeBeside(place, -1)?.time ?? track.from, placeBeside(place, 1)?.time ?? track.to];
  return [
    heading(title, badge('plain', 'left out')),
    make('p', {className: 'verdict'}, 'The inputs and scores of this moment are not on the page.'),
    ...stretches.map(describeStretch), ...cycleNotes(place), nearestButtons(place),
    note('For a page of this stretch:'),
    commandFor(`${track.word ? `--npc ${track.word} ` : ''}--during ${secondsOf(from)}:${secondsOf(to)} -o part.html`),
  ];
}

function heading(title, ...badges) {
  return make('div', {className: 'tools'}, make('h2', {}, title), ...badges);
}

// Words are broken only in a table that would not fit otherwise.
function fitTables() {
  for (const frame of byId('moment').querySelectorAll('.scrolls')) {
    if (frame.scrollWidth > frame.clientWidth) frame.classList.add('tight');
  }
}

// ---- Places ----

function placeCursor() {
  const fraction = fractionOf(shown.time);
  byId('charts').style.setProperty('--cursor', fraction >= 0 && fraction <= 1 ? fraction : -1);
}

function markRows() {
  overview.rows.forEach((row) => row.element.classList.toggle('current', row.track === shown.track));
  for (const {element, kind, machine, action} of lanes.rows) {
    element.classList.toggle('current', kind === 'action' && shown.moment?.actions[machine] === action);
  }
}

// The panel in one line, for a screen reader and for a narrow page.
function announce({track, time}) {
  const parts = byId('moment').querySelectorAll('.tools:first-child > *, p.verdict, p.fault');
  const line = Array.from(parts, (part) => part.textContent).join(' \u00b7 ');
  byId('readout').textContent = line;
  Object.assign(lanes.element, {
    ariaValueMin: secondsOf(track.from), ariaValueMax: secondsOf(track.to), ariaValueNow: secondsOf(time),
    ariaValueText: line,
  });
}

function show(place) {
  const isSame = place.moment && place.moment === shown?.moment;
  if (place.track !== shown?.track) {
    byId('npc').textContent = place.track.title;
    lanes.fill(laneRows(place.track));
  }
  shown = place;
  if (!isSame) byId('moment').replaceChildren(...place.moment ? describeMoment(place) : describeGap(place));
  fitTables();
  announce(place);
  placeCursor();
  markRows();
}

function choose(place) {
  chosen = place;
  show(place);
  rememberPlace(place);
}

// Chooses a place, and brings it into view.
function goTo(place) {
  if (!place) return;
  choose(place);
  if (place.time < view.from || place.time > view.to) {
    setView(place.time - (view.to - view.from) / 2, view.to - view.from);
  }
  const index = listed.indexOf(place.track);
  if (index >= 0 && !overview.rows.some((row) => row.track === place.track)) listFrom(index - index % pageLength());
}

// `aim` is the time that was asked for, so that going down the list does not creep back in time.
function goToNpc(step) {
  const track = listed[listed.indexOf(shown.track) + step];
  const aim = shown.aim ?? shown.time;
  goTo(track && {...placeAt(track, aim), aim});
}

// Through this NPC's marks, then through those of the next in the list, and round again.
function goToMark(mark, step) {
  const start = listed.indexOf(shown.track);
  for (let count = start < 0 ? 1 : 0; count <= listed.length; count++) {
    const track = listed.at((start + count * step) % listed.length);
    const places = placesOfMark(track, mark).filter((place) => count > 0 || comparePlaces(place, shown) * step > 0);
    if (places.length > 0) return goTo(places.at(step > 0 ? 0 : -1));
  }
}

function goToLine(line) {
  const place = placeOfLine(line);
  if (place) return goTo(place);
  shown = {...shown, moment: undefined};
  markRows();
  byId('moment').replaceChildren(
    heading(`Line ${line}`),
    make('p', {className: 'verdict'}, 'The page has no row from this line.'),
    note('If the log has one, this prints it as a case:'), commandFor(`--line ${line}`));
  announce(shown);
}

// ---- The view ----

function setView(from, length) {
  const whole = log.to > log.from ? log.to - log.from : SECOND;
  const kept = Math.round(Math.min(whole, Math.max(SHORTEST_VIEW, length)));
  view.from = Math.round(Math.max(log.from, Math.min(log.from + whole - kept, from)));
  view.to = view.from + kept;
  repaint();
}

// The time stays where it is on the screen.
function zoom(factor, time = shown.time) {
  const length = Math.max(SHORTEST_VIEW, (view.to - view.from) / factor);
  const fraction = fractionOf(time);
  setView(time - (fraction >= 0 && fraction <= 1 ? fraction : 0.5) * length, length);
}

function repaint() {
  overview.paint();
  lanes.paint();
  if (shown) placeCursor();
}

const pageLength = () => innerWidth > 760 ? 8 : 5;

function listFrom(first) {
  const tracks = listed.slice(first, first + pageLength());
  firstListed = first;
  overview.fill([axisRow(), ...tracks.map(overviewRow)]);
  byId('listed').value = tracks.length > 0 ? `${first + 1} to ${first + tracks.length} of ${countText(listed.length)}`
                                           : 'No such NPC';
  byId('earlier-npcs').disabled = first === 0;
  byId('later-npcs').disabled = first + tracks.length === listed.length;
  if (shown) markRows();
}

function fillLegend() {
  const total = (mark) => sum(log.tracks, (track) => markCount(track, mark));
  const button = (mark, step, sign, word) => make('button', {
    ariaLabel: `${mark.title}: ${word}`, onclick: () => goToMark(mark, step)}, sign);
  byId('marks').replaceChildren(...MARKS.filter(total).map((mark) => make(
    'span', {className: `stepper ${mark.name}`}, button(mark, -1, '\u2039', 'previous'), markSample(mark),
    `${mark.title} ${countText(total(mark))}`, button(mark, 1, '\u203a', 'next'))));
}

// ---- Pointer and keyboard ----

// Where a pixel holds many rows, a mark or a kept row could not be hit without some help.
function placeUnder(chart, row, event) {
  const {time, pixel} = chart.read(event.clientX);
  const near = (passes) => placeNear(row.track, time, SNAP_PIXELS * pixel, passes);
  const isOnMarks = event.clientY - row.plot.getBoundingClientRect().top < row.markHeight;
  const marked = isOnMarks && row.marks.map((mark) => near((moment) => moment.marks.includes(mark))).find(Boolean);
  const exact = placeAt(row.track, time);
  return marked || (exact.moment ? exact : near() ?? exact);
}

function followPointer(chart) {
  let drag; // the row in which the button went down, and the time that was under it
  const move = (event) => {
    const row = drag?.row ?? chart.rowOf(event.target);
    if (drag && !row.track) {
      setView(view.from + drag.time - chart.read(event.clientX).time, view.to - view.from);
    } else if (drag) {
      choose(placeUnder(chart, row, event));
    } else if (row?.track && row.plot.contains(event.target) && event.pointerType !== 'touch') {
      show(placeUnder(chart, row, event));
    }
  };
  chart.element.onpointermove = move;
  chart.element.onpointerdown = (event) => {
    const row = chart.rowOf(event.target);
    if (event.button !== 0 || !row?.plot.contains(event.target)) return;
    drag = {row, time: chart.read(event.clientX).time};
    move(event);
    if (event.isTrusted) chart.element.setPointerCapture(event.pointerId);
  };
  chart.element.onpointerup = chart.element.onpointercancel = () => drag = undefined;
  chart.element.onpointerleave = () => shown !== chosen && show(chosen);
  chart.element.onwheel = (event) => {
    const {time, pixel} = chart.read(event.clientX);
    if (event.ctrlKey || event.metaKey) zoom(2 ** (-event.deltaY / 100), time);
    else if (Math.abs(event.deltaX) > Math.abs(event.deltaY)) setView(view.from + event.deltaX * pixel, view.to - view.from);
    else return;
    event.preventDefault();
  };
}

const KEYS = {
  'ArrowLeft': () => goTo(placeBeside(shown, -1)),
  'ArrowRight': () => goTo(placeBeside(shown, 1)),
  '+': () => zoom(2),
  '=': () => zoom(2),
  '-': () => zoom(1 / 2),
  '0': () => setView(log.from, Infinity),
};

// Away from the charts, these scroll the page as usual.
const CHART_KEYS = {
  ArrowUp: () => goToNpc(-1),
  ArrowDown: () => goToNpc(1),
  Home: () => goTo(placeOf(shown.track, shown.track.moments[0])),
  End: () => goTo(placeOf(shown.track, shown.track.moments.at(-1))),
};

function obeyKey(event) {
  if (event.ctrlKey || event.metaKey || event.altKey || event.target.tagName === 'INPUT') return;
  const mark = MARKS.find(({key}) => key === event.key.toLowerCase());
  const isInCharts = byId('charts').contains(document.activeElement);
  const action = mark ? () => goToMark(mark, event.shiftKey ? -1 : 1)
                      : KEYS[event.key] ?? (isInCharts && CHART_KEYS[event.key]);
  if (action) {
    event.preventDefault();
    action();
  }
}

// Once a drag has rested, since browsers limit how often an address may change.
function rememberPlace({moment}) {
  clearTimeout(rememberPlace.timer);
  const address = moment ? `#line=${moment.line}` : location.href.replace(/#.*/, '');
  rememberPlace.timer = setTimeout(() => history.replaceState(null, '', address), 300);
}

function followAddress() {
  const line = /^#line=(\d+)$/.exec(location.hash)?.[1];
  if (line) goToLine(Number(line));
  return line;
}

// ---- The summary ----

// In a narrow space a table's rows fold, and each cell needs its heading beside it.
function labelCells(within) {
  for (const table of within.querySelectorAll('table')) {
    const [headings, ...rows] = table.rows;
    for (const cell of rows.flatMap((row) => [...row.cells])) {
      cell.dataset.heading = headings.cells[cell.cellIndex].textContent.trim();
    }
  }
}

function linkLines(summary) {
  for (const cell of summary.querySelectorAll('td')) {
    const line = /^(First line|From line|First flip)$/.test(cell.dataset.heading) && /\d+/.exec(cell.textContent)?.[0];
    const onclick = () => {
      goToLine(Number(line));
      scrollTo(0, 0);
    };
    if (line && placeOfLine(Number(line))) cell.replaceChildren(make('a', {href: `#line=${line}`, onclick}, cell.textContent));
  }
}

// ---- The start ----

function connectControls() {
  [overview, lanes].forEach(followPointer);
  overview.element.onclick = (event) => {
    const track = event.target.matches('.name') && overview.rowOf(event.target).track;
    if (track) goTo(placeOfInterest(track));
  };
  byId('back').onclick = KEYS.ArrowLeft;
  byId('forward').onclick = KEYS.ArrowRight;
  byId('zoom-in').onclick = KEYS['+'];
  byId('zoom-out').onclick = KEYS['-'];
  byId('earlier-npcs').onclick = () => listFrom(Math.max(0, firstListed - pageLength()));
  byId('later-npcs').onclick = () => listFrom(firstListed + pageLength());
  byId('find').oninput = ({target}) => {
    listed = log.tracks.filter((track) => track.title.toLowerCase().includes(target.value.trim().toLowerCase()));
    listFrom(0);
  };
  byId('find').onchange = () => listed.length > 0 && !listed.includes(shown.track) && goTo(placeOfInterest(listed[0]));
  byId('line').onchange = ({target}) => /^\s*\d+\s*$/.test(target.value) && goToLine(Number(target.value));
  addEventListener('keydown', obeyKey);
  addEventListener('hashchange', followAddress);
  addEventListener('resize', repaint);
  addEventListener('resize', fitTables);
  matchMedia('(prefers-color-scheme: dark)').onchange = () => {
    fillLegend();
    repaint();
  };
}

// Where to start with an NPC: its first disagreement, or the next best thing.
function placeOfInterest(track) {
  return MARKS.map((mark) => placesOfMark(track, mark)[0]).find(Boolean) ??
         placeOf(track, track.moments[0]) ?? placeAt(track, track.from);
}

function start() {
  byId('scrubber').hidden = false;
  byId('cast').hidden = log.tracks.length === 1;
  byId('find').hidden = byId('listed').parentElement.hidden = log.tracks.length <= pageLength();
  fillLegend();
  setView(log.from, Infinity);
  listFrom(0);
  choose(placeOfInterest(log.tracks[0]));
  repaint(); // the page is now long enough for a scroll bar, which takes some width
  connectControls();
  linkLines(byId('summary'));
  followAddress();
  lanes.element.focus({preventScroll: true});
}

labelCells(byId('summary'));
if (log.tracks.length > 0) start();
