// Filters and pages the lists. All that the page shows was decided and worded by npcwhy.
'use strict';

const MORE = 200;

function make(tag, properties) {
  return Object.assign(document.createElement(tag), properties);
}

// A body that was left as text becomes part of the page when it is first seen.
function reveal(entry) {
  const deferred = entry.lastElementChild;
  if (deferred.tagName === 'SCRIPT' && entry.open && !entry.hidden) {
    deferred.outerHTML = deferred.textContent;
  }
}

function describe(entry) {
  const parts = Array.from(entry.firstElementChild.children, (part) => part.textContent);
  return {entry, text: parts.join(' ').toLowerCase(), badge: parts[parts.length - 1]};
}

function makeBadgeChooser(items) {
  const counts = new Map();
  for (const {badge} of items) {
    counts.set(badge, (counts.get(badge) ?? 0) + 1);
  }
  const chooser = make('select', {ariaLabel: 'Show only', hidden: counts.size < 2});
  chooser.add(new Option('all', ''));
  for (const [badge, count] of counts) {
    chooser.add(new Option(`${badge} (${count})`, badge));
  }
  return chooser;
}

function setUp(section) {
  const list = section.querySelector('.entries');
  const items = Array.from(list.children, describe);
  const firstShown = items.filter(({entry}) => !entry.hidden).length;
  const search = make('input', {
    type: 'search',
    placeholder: 'Filter by name, action, reason or file',
    ariaLabel: 'Filter',
  });
  const chooser = makeBadgeChooser(items);
  const tally = make('output');
  const more = make('button', {textContent: 'Show more'});
  let room = firstShown;

  function update() {
    const words = search.value.toLowerCase().split(/\s+/);
    let matches = 0;
    for (const {entry, text, badge} of items) {
      const matched = ['', badge].includes(chooser.value) && words.every((word) => text.includes(word));
      const hidden = !matched || ++matches > room;
      if (entry.hidden !== hidden) {
        entry.hidden = hidden;
        reveal(entry);
      }
    }
    tally.value = matches === 0 ? 'Nothing matches.' : `${Math.min(matches, room)} of ${matches} shown`;
    more.hidden = matches <= room;
    tally.hidden = matches > 0 && more.hidden;
  }

  search.oninput = chooser.onchange = () => {
    room = firstShown;
    update();
  };
  more.onclick = () => {
    room += MORE;
    update();
  };
  list.addEventListener('toggle', (event) => reveal(event.target), true);
  if (items.length > 1) {
    const footer = make('footer');
    footer.append(tally, more);
    list.after(footer);
    section.firstElementChild.append(search, chooser);
    update();
  }
}

document.querySelectorAll('main > section').forEach(setUp);
