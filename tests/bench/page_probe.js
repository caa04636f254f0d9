// Times a report from inside the browser: see "Pages" in README.md.

// With the styles and the layout that it calls for, but not the painting.
function seconds(action) {
  const start = performance.now();
  action();
  document.body.getBoundingClientRect();
  return (performance.now() - start) / 1000;
}

function finishChores() {
  while (chores.inHand || chores.waiting.size > 0) {
    doChores();
  }
}

function probe() {
  const STEPS = 100;
  seconds(() => {});
  const times = {open: performance.now() / 1000};
  const entry = all('#cases .entry').at(-1);
  times.panel = seconds(() => {
    entry.open = true;
    tryLive(entry);
  });
  finishChores();
  const [input] = all('input[type=range]', entry);
  const param = all(
    'input[type=range]',
    all('.fold', entry).find((fold) => fold.firstChild.textContent === 'Params'),
  ).at(-1);
  const drags = Array.from({length: STEPS}, (_, step) =>
    seconds(() => setValue(input, (input.max * step) / STEPS)),
  );
  drags.sort((left, right) => left - right);
  [times.drag, times.worstDrag] = [drags[STEPS / 2], drags.at(-1)];
  times.tracks = seconds(finishChores);
  times.impact = seconds(() => {
    setValue(param, 0.75 * param.max);
    finishChores();
  });
  times.judged = all('.impact summary', entry).reduce((sum, line) => sum + parseInt(line.textContent.replace(',', '')), 0);
  times.filter = seconds(() => setValue(document.getElementById('filter'), 'zebra'));
  tell(times);
}

probe();
