// What the script of every page starts with.
'use strict';

// A child that is a string becomes text, never markup, so it may be the user's own.
function make(tag, properties, ...children) {
  const element = Object.assign(document.createElement(tag), properties);
  element.append(...children);
  return element;
}

const badge = (mood, text) => make('mark', {className: mood}, text);
const countText = (count) => count.toLocaleString('en');
const counted = (count, noun) => `${countText(count)} ${noun}${count === 1 ? '' : 's'}`;
