// The log as replay.c wrote it, and the questions that the page asks of it. Times are whole
// microseconds from the log's origin, so that they compare exactly.

const SECOND = 1e6;

// The first four are in the order of RowMark, in recorder.h. `ink` is a colour of shell.css.
const ROW_MARKS = [
  {name: 'disagree', title: 'Disagreements', mood: 'bad', ink: '--bad', shape: 'triangle', key: 'd'},
  {name: 'close', title: 'Close rows', mood: 'plain', ink: '--faint', shape: 'triangle'},
  {name: 'bad', title: 'Bad rows', mood: 'bad', ink: '--bad', shape: 'cross'},
  {name: 'flip', title: 'Flips', mood: 'warning', ink: '--warning', shape: 'diamond', key: 'f', isSwitch: true},
];
const CYCLE_MARK = {name: 'cycle', title: 'Cycles', mood: 'plain', ink: '--accent', shape: 'bracket', key: 'c'};
const MARKS = [...ROW_MARKS, CYCLE_MARK];

const microseconds = (seconds) => Math.round(seconds * SECOND);
const sum = (items, amountOf) => items.reduce((total, item) => total + amountOf(item), 0);

// How many items at the start of a sorted list pass the test.
function countWhile(items, passes) {
  let low = 0;
  for (let high = items.length; low < high;) {
    const middle = (low + high) >> 1;
    if (passes(items[middle])) low = middle + 1;
    else high = middle;
  }
  return low;
}

function readStrip(written) {
  let to = 0;
  return written.map(([gap, length, count, ...actions]) => {
    const from = to + microseconds(gap);
    to = from + microseconds(length);
    return {from, to, count, actions};
  });
}

function readTrack({npc, word, run, rows, strips, cycles}) {
  const read = strips.map(readStrip);
  const marks = new Map(ROW_MARKS.map((mark, strip) => [mark, read[strip]]));
  marks.set(CYCLE_MARK, cycles.map(([from, to, line, times, actions]) =>
    ({from: microseconds(from), to: microseconds(to), count: 1, line, times, actions})));
  const machines = read.slice(ROW_MARKS.length);
  return {
    word, rows, marks, machines, moments: [],
    title: run > 1 ? `${npc}, run ${run}` : npc,
    from: machines[0][0].from,
    to: machines[0].at(-1).to,
  };
}

function readLog(written) {
  const tracks = written.tracks.map(readTrack);
  const phrases = [];
  for (const [track, row, line, seconds, lasts, counts, actions, code, ...fresh] of written.moments) {
    const time = microseconds(seconds);
    const marks = ROW_MARKS.filter((mark, index) => counts[index] > 0);
    tracks[track].moments.push({row, line, time, until: time + microseconds(lasts), marks, actions, code});
    fresh.forEach((phrase) => phrases.push(phrase));
  }
  tracks.forEach((track) => track.moments.sort((left, right) => left.row - right.row));
  const from = tracks.reduce((least, track) => Math.min(least, track.from), Infinity);
  const to = tracks.reduce((most, track) => Math.max(most, track.to), -Infinity);
  const {origin, command, actions, machines, colours} = written;
  return {origin, command, actions, machines, colours, tracks, phrases, from, to};
}

const log = readLog(JSON.parse(document.getElementById('log').textContent));

// A moment's HTML, in which replay_moment.c has escaped all of the user's text.
function expand(moment) {
  const digit = (letter) => parseInt(letter, 36) - 10;
  const phrase = (letters) => log.phrases[[...letters].reduceRight((rest, letter) => rest * 26 + digit(letter), 0)];
  return Object.assign(document.createElement('template'),
                       {innerHTML: moment.code.replace(/[a-z]*[A-Z]/g, phrase)}).content;
}

// As the log has it.
const secondsOf = (time) => Number((log.origin + time / SECOND).toFixed(6));
const timeText = (time) => `${secondsOf(time)} s`;
const actionName = (action) => action < 0 ? 'nothing' : log.actions[action];
const markCount = (track, mark) => sum(track.marks.get(mark), (stretch) => stretch.count);

// A place is a track and a time, with the `moment` of the row in force there if the page has it.
const placeOf = (track, moment) => moment && {track, time: moment.time, moment};
const momentsUpTo = (track, time) => countWhile(track.moments, (moment) => moment.time <= time);

// A kept row stands only until its NPC's next row, whether or not that one is kept.
function placeAt(track, time) {
  const moment = track.moments[momentsUpTo(track, time) - 1];
  return moment && (time < moment.until || time === moment.time) ? placeOf(track, moment) : {track, time};
}

// The nearest kept row within `reach` of the time that passes the test.
function placeNear(track, time, reach, passes = () => true) {
  const near = track.moments.slice(momentsUpTo(track, time - reach), momentsUpTo(track, time + reach));
  const distance = (moment) => Math.abs(moment.time - time);
  return placeOf(track, near.filter(passes).sort((left, right) => distance(left) - distance(right))[0]);
}

// The kept row after the place, or before it if `step` is -1.
function placeBeside({track, time, moment}, step) {
  const index = moment ? countWhile(track.moments, (other) => other.row < moment.row) + step
                       : momentsUpTo(track, time) - (step < 0 ? 1 : 0);
  return placeOf(track, track.moments[index]);
}

// Its first row that is kept, or else its start.
function placeOfCycle(track, cycle) {
  const moment = track.moments[countWhile(track.moments, (other) => other.line < cycle.line)];
  return moment?.time <= cycle.to ? placeOf(track, moment) : placeAt(track, cycle.from);
}

// In order. A mark that lasts for many rows of one action counts once, where it starts.
function placesOfMark(track, mark) {
  if (mark === CYCLE_MARK) return track.marks.get(mark).map((cycle) => placeOfCycle(track, cycle));
  const marked = track.moments.filter((moment) => moment.marks.includes(mark));
  const goesOn = (moment, last) =>
    !mark.isSwitch && last?.row === moment.row - 1 && `${last.actions}` === `${moment.actions}`;
  return marked.filter((moment, index) => !goesOn(moment, marked[index - 1])).map((moment) => placeOf(track, moment));
}

function placeOfLine(line) {
  for (const track of log.tracks) {
    const moment = track.moments.find((other) => other.line === line);
    const cycle = track.marks.get(CYCLE_MARK).find((other) => other.line === line);
    if (moment || cycle) return moment ? placeOf(track, moment) : placeAt(track, cycle.from);
  }
  return undefined;
}

// Negative if `left` comes first. Rows of one NPC may have the same time.
function comparePlaces(left, right) {
  return left.time - right.time || (left.moment && right.moment ? left.moment.row - right.moment.row : 0);
}

function stretchAt(strip, time) {
  const stretch = strip[countWhile(strip, (other) => other.from <= time) - 1];
  return stretch && time <= stretch.to ? stretch : undefined;
}
