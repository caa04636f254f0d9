// The charts: rows that each have a label and a canvas, on one axis of time. The cursor is no part
// of a canvas (see replay.css), so scrubbing repaints nothing.

const INSET = 7; // pixels at each end of a plot, so that a mark there is whole
const MARK_RADIUS = 4.5;

// The times at the two ends of every plot.
const view = {from: 0, to: SECOND};

const fractionOf = (time) => (time - view.from) / (view.to - view.from);
const inkOf = (name) => getComputedStyle(document.documentElement).getPropertyValue(name);

// The actions that fill most of the log get the plain colours. The rest get stripes as well.
function rankActions() {
  const times = new Map();
  for (const {from, to, actions} of log.tracks.flatMap((track) => track.machines.flat())) {
    actions.forEach((action) => times.set(action, (times.get(action) ?? 0) + (to - from) / actions.length));
  }
  times.delete(-1);
  const ranked = [...times.keys()].sort((left, right) => times.get(right) - times.get(left) || left - right);
  return new Map(ranked.map((action, rank) => [action, rank]));
}

const actionRanks = rankActions();

// The last colour is a grey that a dark page would swallow.
const palette = () => [...log.colours.slice(0, -1), inkOf('--faint')];

// What a row's `paint` draws with. Lengths are CSS pixels.
function openCanvas(canvas, width, height) {
  canvas.width = Math.round(width * devicePixelRatio);
  canvas.height = Math.round(height * devicePixelRatio);
  const context = canvas.getContext('2d');
  context.scale(devicePixelRatio, devicePixelRatio);
  const xOf = (time) => Math.max(-INSET, Math.min(width + INSET, INSET + fractionOf(time) * (width - 2 * INSET)));
  return {context, width, height, xOf, paper: inkOf('--card'), idle: inkOf('--line'), colours: palette()};
}

// Calls `paint` with the pixels of each stretch in view, but not twice for the same ones.
function eachVisible({xOf}, stretches, paint) {
  let paintedTo = -Infinity;
  for (const stretch of stretches) {
    if (stretch.to < view.from || stretch.from > view.to) continue;
    const left = Math.round(xOf(stretch.from));
    const right = Math.max(left + 1, Math.round(xOf(stretch.to)));
    if (right > paintedTo) paint(left, right, stretch);
    paintedTo = Math.max(paintedTo, right);
  }
}

function fillAction({context, paper, idle, colours}, action, left, top, width, height) {
  const rank = actionRanks.get(action) ?? actionRanks.size;
  const stripes = action < 0 || height < 8 ? 0 : Math.floor(rank / colours.length) % 4;
  context.fillStyle = action < 0 ? idle : colours[rank % colours.length];
  context.fillRect(left, top, width, height);
  context.fillStyle = paper;
  for (let stripe = 1; stripe <= stripes; stripe++) {
    context.fillRect(left, Math.round(top + height * stripe / (stripes + 1)) - 1, width, 1.5);
  }
}

// A blend is pale, with a band for each of its actions. A gap shows where a long stay ends, even if
// only the target changes there.
function paintActions(canvas, stretches, top, height) {
  eachVisible(canvas, stretches, (left, right, {count, actions}) => {
    const width = right - left > 5 ? right - left - 1 : right - left;
    const band = height / actions.length;
    canvas.context.clearRect(left, top, width, height);
    canvas.context.globalAlpha = count > 1 ? 0.45 : 1;
    actions.forEach((action, index) => fillAction(canvas, action, left, top + index * band, width, band));
  });
  canvas.context.globalAlpha = 1;
}

// Each outline reaches from `left` to `right`, which are apart for a blend of marks or a cycle.
const OUTLINES = {
  triangle: (left, right, r) => [[left - r, -r], [right + r, -r], [right, r], [left, r]],
  diamond: (left, right, r) => [[left - r, 0], [left, -r], [right, -r], [right + r, 0], [right, r], [left, r]],
  cross: (left, right, r) => [[left - r, -r], [right + r, r], [right + 1, 0], [right + r, -r], [left - r, r], [left - 1, 0]],
  bracket: (left, right, r) => [[left, -r], [left, 1], [right + 1, 1], [right + 1, -r]],
};

function paintMark({context}, {shape}, left, right, y, radius) {
  context.beginPath();
  OUTLINES[shape](left, right, radius).forEach(([x, down]) => context.lineTo(x, y + down));
  if (shape === 'triangle' || shape === 'diamond') context.fill();
  else context.stroke();
}

function useInk({context}, mark) {
  Object.assign(context, {fillStyle: inkOf(mark.ink), strokeStyle: inkOf(mark.ink), lineWidth: 1.5, lineJoin: 'round'});
}

function paintMarks(canvas, track, mark, y, radius = MARK_RADIUS) {
  useInk(canvas, mark);
  eachVisible(canvas, track.marks.get(mark), (left, right) => paintMark(canvas, mark, left, right - 1, y, radius));
}

// The mark alone, for a legend.
function markSample(mark) {
  const element = make('canvas', {className: 'sample'});
  const canvas = openCanvas(element, 14, 14);
  const reach = mark === CYCLE_MARK ? 5 : 0;
  useInk(canvas, mark);
  paintMark(canvas, mark, 7 - reach, 7 + reach, mark === CYCLE_MARK ? 9 : 7, MARK_RADIUS);
  return element;
}

// The kept rows of one machine, as stretches. They are exact even inside a blend.
function keptStretches(track, machine) {
  const isBlended = (moment) => stretchAt(track.machines[machine], moment.time)?.count > 1;
  return track.moments.filter(isBlended)
    .map(({time, until, actions}) => ({from: time, to: until, count: 1, actions: [actions[machine]]}));
}

// ---- Rows ----
// A row has a `label`, a `height` and a `paint`. If it can be scrubbed it has a `track`, and the
// pointer is drawn to its `marks` while it is in the top `markHeight` pixels.

// The least of 1, 2 and 5 times a power of ten that leaves room between the labels.
function tickStep({context, width}) {
  for (let power = 1; ; power *= 10) {
    for (const step of [power, 2 * power, 5 * power]) {
      const labels = [view.from, view.to].map((time) => timeText(Math.ceil(time / step) * step + step));
      const room = Math.max(...labels.map((label) => context.measureText(label).width)) + 28;
      if (step / (view.to - view.from) * Math.max(width, 1) >= room) return step;
    }
  }
}

function paintAxis(canvas) {
  const {context, width, height, xOf} = canvas;
  Object.assign(context, {font: '12px system-ui, sans-serif', fillStyle: inkOf('--faint'), textAlign: 'center'});
  const step = tickStep(canvas);
  const offset = microseconds(log.origin) % step;
  const first = Math.ceil((view.from + offset) / step) * step - offset;
  for (let tick = 0; first + tick * step <= view.to; tick++) {
    const time = first + tick * step;
    const half = context.measureText(timeText(time)).width / 2;
    context.fillRect(Math.round(xOf(time)), height - 5, 1, 5);
    context.fillText(timeText(time), Math.max(half, Math.min(width - half, xOf(time))), 13);
  }
}

const axisRow = () => ({kind: 'axis', label: [], height: 22, paint: paintAxis});

function overviewRow(track) {
  const [markHeight, band] = [12, track.machines.length > 1 ? 9 : 14];
  const bottom = markHeight + track.machines.length * (band + 1);
  const label = [make('button', {className: 'name'}, track.title)];
  const paint = (canvas) => {
    track.machines.forEach((strip, machine) => paintActions(canvas, strip, markHeight + machine * (band + 1), band));
    ROW_MARKS.toReversed().forEach((mark) => paintMarks(canvas, track, mark, 6));
    paintMarks(canvas, track, CYCLE_MARK, bottom + 3, 3);
  };
  return {kind: 'npc', track, label, height: bottom + 7, paint, marks: ROW_MARKS, markHeight};
}

function markRow(track, mark) {
  const label = [mark.title, ' ', make('small', {}, countText(markCount(track, mark)))];
  const paint = (canvas) => paintMarks(canvas, track, mark, mark === CYCLE_MARK ? 12 : 10);
  return {kind: 'mark', track, label, height: 20, paint, marks: [mark], markHeight: Infinity};
}

function keptRow(track) {
  const label = ['Rows kept ', make('small', {}, `${countText(track.moments.length)} of ${countText(track.rows)}`)];
  const paint = (canvas) => {
    canvas.context.fillStyle = inkOf('--good');
    eachVisible(canvas, track.moments.map(({time, until}) => ({from: time, to: until})),
                (left, right) => canvas.context.fillRect(left, 6, right - left, 8));
  };
  return {kind: 'kept', track, label, height: 20, paint};
}

// A lane for each action that the machine ran, in the model's order.
function actionRows(track, machine) {
  const lanes = new Map();
  [track.machines[machine], keptStretches(track, machine)].forEach((stretches, layer) => {
    for (const stretch of stretches) {
      for (const action of stretch.actions) {
        if (!lanes.has(action)) lanes.set(action, [[], []]);
        lanes.get(action)[layer].push({...stretch, actions: [action]});
      }
    }
  });
  const idle = log.machines.length > 1 ? `nothing in ${log.actions[log.machines[machine]]}` : 'nothing';
  return [...lanes.keys()].sort((left, right) => left - right).map((action) => ({
    kind: 'action', track, machine, action, height: 20,
    label: [action < 0 ? idle : actionName(action)],
    paint: (canvas) => lanes.get(action).forEach((layer) => paintActions(canvas, layer, 3, 14)),
  }));
}

function laneRows(track) {
  return [
    axisRow(),
    ...MARKS.filter((mark) => track.marks.get(mark).length > 0).map((mark) => markRow(track, mark)),
    ...track.moments.length < track.rows ? [keptRow(track)] : [],
    ...track.machines.flatMap((strip, machine) => actionRows(track, machine)),
  ];
}

// ---- Charts ----

class Chart {
  rows = [];

  constructor(element) {
    this.element = element;
  }

  fill(rows) {
    this.rows = rows;
    for (const row of rows) {
      row.canvas = make('canvas', {style: `height: ${row.height}px`});
      row.plot = make('div', {className: 'plot'}, row.canvas);
      row.element = make('div', {className: `row ${row.kind}`}, make('div', {className: 'label'}, ...row.label), row.plot);
    }
    this.element.replaceChildren(...rows.map((row) => row.element));
    this.paint();
  }

  paint() {
    const width = this.rows[0]?.plot.clientWidth;
    this.rows.forEach((row) => row.paint(openCanvas(row.canvas, width, row.height)));
  }

  rowOf(target) {
    return this.rows.find((row) => row.element.contains(target));
  }

  // The time under a pointer, and how much time one pixel is.
  read(clientX) {
    const box = this.rows[0].plot.getBoundingClientRect();
    const pixel = (view.to - view.from) / (box.width - 2 * INSET);
    const time = Math.round(view.from + (clientX - box.left - INSET) * pixel);
    return {time: Math.max(view.from, Math.min(view.to, time)), pixel};
  }
}
