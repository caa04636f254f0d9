// Uses the report as a reader would, and tells what it saw.

const shown = () => all('#cases details');
const names = () => shown().map((entry) => entry.querySelector('b').textContent);

function enter(selector, value, event) {
  const control = document.querySelector(`#cases ${selector}`);
  control.value = value;
  control.dispatchEvent(new Event(event));
}

function openNeedle() {
  enter('input', 'needle <img', 'input');
  const [entry] = shown();
  if (!entry) {
    return null;
  }
  entry.querySelector('summary').click();
  const track = entry.querySelector('.track').getBoundingClientRect();
  const reach = (part) => Math.round((100 * (part.getBoundingClientRect().right - track.left)) / track.width) / 100;
  return {
    name: names()[0].replace(/[<>]/g, ''),
    bars: all('i', entry).map(reach),
    margin: reach(entry.querySelector('u')),
  };
}

function probe() {
  const [expected, actual] = all('#failures pre').map((side) => side.getBoundingClientRect());
  const seen = {
    tally: document.querySelector('#cases output').value,
    shown: shown().length,
    sideBySide: expected.top === actual.top && expected.bottom === actual.bottom && expected.right <= actual.left + 1,
    overflows: document.documentElement.scrollWidth > innerWidth,
    dark: luminance(backgroundOf(document.body)) < 0.1,
    leastContrast: Math.min(...all('b, a, small, mark, p, td, th, pre, em, text').map(contrast)),
  };
  document.querySelector('#cases button').click();
  seen.afterMore = shown().length;
  enter('select', 'failed', 'change');
  seen.failed = names();
  enter('select', '', 'change');
  enter('input', 'OUTSCORED choices', 'input');
  seen.byWords = names();
  enter('input', 'zebra', 'input');
  seen.noMatch = document.querySelector('#cases output').value;
  seen.needle = openNeedle();
  seen.ran = 'ran' in window;
  tell(seen);
}

probe();
