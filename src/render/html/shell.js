// What the script of every page starts with.
'use strict';

// A child that is a string becomes text, never markup, so it may be the user's own.
function make(tag, properties, ...children) {
  const element = Object.assign(document.createElement(tag), properties);
  element.append(...children);
  return element;
}
