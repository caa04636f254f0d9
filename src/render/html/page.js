// Filters and pages the lists. All that the page shows was decided and worded by npcwhy.

const MORE = 200;

function parse(html) {
  return make('template', {innerHTML: html}).content;
}

// Reads an entry's summary without building the entry, which is what makes a long list quick.
function describe(html, element) {
  const parts = Array.from(html.slice(0, html.indexOf('</summary>')).matchAll(/>([^<]*)<\//g), (match) => match[1]);
  const text = parts.join(' ');
  return {html, element, badge: parts.at(-1), text: (text.includes('&') ? parse(text).textContent : text).toLowerCase()};
}

function readItems(list) {
  return Array.from(list.children).flatMap((child) =>
    child.tagName === 'SCRIPT'
      ? child.text.split(/(?=<details class="entry")/).map((html) => describe(html, null))
      : describe(child.outerHTML, child));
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
  const items = readItems(list);
  const firstShown = items.filter(({element}) => element).length;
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
    const matches = items.filter(({text, badge}) =>
      ['', badge].includes(chooser.value) && words.every((word) => text.includes(word)));
    const shown = matches.slice(0, room);
    list.replaceChildren(...shown.map((item) => (item.element ??= parse(item.html).firstElementChild)));
    tally.value = shown.length > 0 ? `${shown.length} of ${matches.length} shown` : 'Nothing matches.';
    more.hidden = shown.length === matches.length;
    tally.hidden = shown.length > 0 && more.hidden;
  }

  search.oninput = chooser.onchange = () => {
    room = firstShown;
    update();
  };
  more.onclick = () => {
    room += MORE;
    update();
  };
  if (items.length > 1) {
    const footer = make('footer');
    footer.append(tally, more);
    list.after(footer);
    section.firstElementChild.append(search, chooser);
    update();
  }
}

document.querySelectorAll('main > section').forEach(setUp);
