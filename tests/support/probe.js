// What browser.sh puts before every probe.
'use strict';

const all = (selector, within = document) => Array.from(within.querySelectorAll(selector));
const texts = (selector) => all(selector).map((element) => element.textContent);

function setValue(control, value) {
  control.value = value;
  control.dispatchEvent(new Event('input'));
}

// Replaces the page with JSON, in which nothing is left that Chromium would print as an entity.
function tell(seen) {
  const escape = (character) => `\\u${character.charCodeAt(0).toString(16).padStart(4, '0')}`;
  document.documentElement.removeAttribute('lang');
  document.documentElement.textContent = JSON.stringify(seen).replace(/[<>&\u00a0]/g, escape);
}

addEventListener('error', (event) => tell({error: event.error?.stack ?? event.message}));
addEventListener('unhandledrejection', (event) => tell({error: event.reason.stack}));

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
