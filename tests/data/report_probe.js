// Uses the report as a reader would, then replaces the page with what it saw, as JSON.
'use strict';

const all = (selector, within = document) => Array.from(within.querySelectorAll(selector));
const shown = () => all('#cases details');
const names = () => shown().map((entry) => entry.querySelector('b').textContent);

function enter(selector, value, event) {
  const control = document.querySelector(`#cases ${selector}`);
  control.value = value;
  control.dispatchEvent(new Event(event));
}

function luminance(colour) {
  const [red, green, blue] = colour.match(/[\d.]+/g).map((part) => ((part / 255 + 0.055) / 1.055) ** 2.4);
  return 0.2126 * red + 0.7152 * green + 0.0722 * blue;
}

function backgroundOf(element) {
  const colour = getComputedStyle(element).backgroundColor;
  return colour === 'rgba(0, 0, 0, 0)' ? backgroundOf(element.parentElement) : colour;
}

function contrast(element) {
  const style = getComputedStyle(element);
  const pair = [element.tagName === 'text' ? style.fill : style.color, backgroundOf(element)].map(luminance);
  return (Math.max(...pair) + 0.05) / (Math.min(...pair) + 0.05);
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
  document.documentElement.removeAttribute('lang');
  document.documentElement.textContent = JSON.stringify(seen);
}

probe();
