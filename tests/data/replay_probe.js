// What tests/cli/replay_page.sh does to the page of a replay. It uses only what a reader has: keys,
// the pointer, text and pixels.

const one = (selector) => document.querySelector(selector);
const facts = (selector) => Object.fromEntries(
  all(`${selector} > div`).map((fact) => [fact.firstChild.textContent, fact.lastChild.textContent]));

function panel() {
  const bars = all('#moment .track').map((bar) => [bar.previousSibling.firstChild.textContent, bar.nextSibling.textContent]);
  return {
    title: one('#moment h2').textContent,
    line: Number(/^Line (\d+);/.exec(one('#moment > .note')?.textContent)?.[1] ?? 0),
    marks: texts('#moment > .tools mark'),
    choices: facts('.choices'),
    inputs: facts('.inputs'),
    changed: texts('.inputs .changed dt'),
    scores: Object.fromEntries(bars),
    text: one('#moment').innerText.replace(/\s+/g, ' '),
  };
}

// Presses each key in turn, and gives the panel after the last. A capital is pressed with Shift.
function press(...keys) {
  for (const key of keys) {
    document.activeElement.dispatchEvent(
      new KeyboardEvent('keydown', {key, shiftKey: /^[A-Z]$/.test(key), bubbles: true, cancelable: true}));
  }
  return panel();
}

const repeat = (times, action) => Array.from({length: times}, (unused, index) => action(index));

function type(selector, value) {
  one(selector).value = value;
  ['input', 'change'].forEach((kind) => one(selector).dispatchEvent(new Event(kind)));
  return panel();
}

const canvasOf = (label) => all('.row').find((row) => row.firstChild.firstChild?.textContent === label).querySelector('canvas');

// A plot's axis starts and ends 7 pixels inside it.
const offsetOf = (canvas, fraction) => 7 + fraction * (canvas.getBoundingClientRect().width - 14);

function pointer(kind, label, fraction) {
  const canvas = canvasOf(label);
  const box = canvas.getBoundingClientRect();
  const clientX = box.left + offsetOf(canvas, fraction);
  canvas.dispatchEvent(new PointerEvent(kind, {clientX, clientY: box.bottom - 9, bubbles: true}));
  return panel();
}

const hover = (label, fraction) => pointer('pointermove', label, fraction);
const click = (label, fraction) => pointer('pointerdown', label, fraction) && pointer('pointerup', label, fraction);

function leave() {
  all('.chart').forEach((chart) => chart.dispatchEvent(new PointerEvent('pointerleave')));
  return panel();
}

// A picture of a row: "#" where there is ink and "." where not, at each of these fractions.
function ink(label, fractions) {
  const canvas = canvasOf(label);
  const column = (fraction) => canvas.getContext('2d').getImageData(offsetOf(canvas, fraction), 0, 1, canvas.height).data;
  return fractions.map((fraction) => column(fraction).some(Boolean) ? '#' : '.').join('');
}

// Chromium opens no window narrower than 500 pixels, where the style is already that of a phone. So
// the page itself is given the width.
function layout(width = document.documentElement.clientWidth) {
  document.body.style.width = `${width}px`;
  dispatchEvent(new Event('resize'));
  const shown = all('header *, main *').filter((element) => element.checkVisibility());
  const worded = shown.filter((element) => !element.disabled && [...element.childNodes].some(
    (node) => node.nodeType === Node.TEXT_NODE && node.data.trim()));
  const isCutOff = (element) => element.getBoundingClientRect().right > width ||
                                element.scrollWidth > element.clientWidth + 1;
  return {
    cutOff: shown.filter(isCutOff).map((element) => element.outerHTML.slice(0, 80)),
    leastFont: Math.min(...worded.map((element) => parseFloat(getComputedStyle(element).fontSize))),
    leastContrast: Math.min(...worded.map(contrast)),
    dark: luminance(backgroundOf(document.body)) < 0.5,
  };
}
