// Filters and pages the lists of entries, and follows links to them.

const FIRST_SHOWN = 24;
const MORE = 200;
const COMPARISONS = {
  '=': (value, text) => value === text || (typeof value === 'number' && value === Number(text)),
  '<': (value, text) => value < Number(text),
  '>': (value, text) => value > Number(text),
  '<=': (value, text) => value <= Number(text),
  '>=': (value, text) => value >= Number(text),
};

const itemsById = new Map();
const filter = make('input', {
  id: 'filter',
  type: 'search',
  ariaLabel: 'Filter',
  placeholder: 'Filter: name, action, reason, model, health<0.5',
});
const notice = make('p', {className: 'flag warning', role: 'alert', hidden: true});

// ---- Entries ----

// `source` is the entry, or a script element with its attributes and its markup.
function readItem(source, list) {
  const {words, badge: kind, case: caseId = source.id} = source.dataset;
  const item = {list, source, kind, caseId, words: `${words} ${kind}`.toLowerCase()};
  itemsById.set(source.id, item);
  return item;
}

function entryOf(item) {
  const {source} = item;
  if (source.tagName === 'SCRIPT') {
    item.source = make('details', {
      id: source.id,
      className: 'entry',
      open: source.hasAttribute('open'),
      innerHTML: source.text,
    });
  }
  return item.source;
}

// ---- The filter ----

// Each is [name, value], in lower case. A field is named `enemies.orc.distance`.
function readFacts(recorded) {
  const {world, profile, event, state} = situationOf(recorded);
  const factsIn = (object, prefix) =>
    Object.entries(object).flatMap(([name, value]) =>
      Array.isArray(value)
        ? value.flatMap((target) => factsIn(target, `${prefix}${name}.${target.id}.`))
        : [[(prefix + name).toLowerCase(), typeof value === 'number' ? value : String(value).toLowerCase()]],
    );
  const currents = [state.current ?? []]
    .flat()
    .filter(Boolean)
    .map((current) => ({current: current.action ?? current}));
  return [world, recorded.ownParams, withoutEmpty({profile, event}), ...currents].flatMap((object) =>
    factsIn(object, ''),
  );
}

// A fact is found only by its whole name or value, or "charge" would find every case that has
// chargerReachable. By its name alone, it must not be false or 0.
function factTest(word) {
  const [, name, operator, text] = word.match(/^([^<>=]+)([<>]=?|=)(.+)$/) ?? [word, word];
  const isNamed = (fact) => fact === name || fact.endsWith(`.${name}`);
  return operator
    ? ([fact, value]) => isNamed(fact) && COMPARISONS[operator](value, text)
    : ([fact, value]) => value === word || (isNamed(fact) && value !== 'false' && value !== 0);
}

// An item must have every word, itself or in the case that it is about.
function filterTest() {
  const tests = filter.value
    .toLowerCase()
    .split(/\s+/)
    .filter(Boolean)
    .map((word) => {
      const isFact = factTest(word);
      return ({words, caseId}) => {
        if (words.includes(word) || itemsById.get(caseId)?.words.includes(word)) {
          return true;
        }
        const recorded = casesById().get(caseId);
        return recorded !== undefined && (recorded.facts ??= readFacts(recorded)).some(isFact);
      };
    });
  return (item) => tests.every((test) => test(item));
}

// ---- Lists ----

function makeKindChooser(items) {
  const counts = new Map();
  for (const {kind} of items) {
    counts.set(kind, (counts.get(kind) ?? 0) + 1);
  }
  const options = Array.from(counts, ([kind, number]) => new Option(`${kind} (${number})`, kind));
  return make('select', {ariaLabel: 'Show only', hidden: counts.size < 2}, new Option('all', ''), ...options);
}

// An entry that a link leads to is shown wherever it is in the list. A folded cause shows nothing.
function showList(list) {
  const {element, matches: found, room, linked, tally, more, cause} = list;
  const shown = found.filter((item, place) => place < room || item === linked);
  const entries = !cause || cause.open ? shown.map(entryOf) : [];
  // To put back an entry that is there already would take the keyboard from it.
  if (
    entries.length !== element.childElementCount ||
    entries.some((entry, place) => entry !== element.children[place])
  ) {
    element.replaceChildren(...entries);
  }
  more.hidden = shown.length === found.length;
  tally.value = found.length > 0 ? `${shown.length} of ${found.length} shown` : 'Nothing matches.';
  tally.hidden = shown.length === list.items.length;
}

function filterList(list, passes = filterTest()) {
  const {items, kinds, cause} = list;
  list.matches = items.filter((item) => ['', item.kind].includes(kinds.value) && passes(item));
  list.room = FIRST_SHOWN;
  if (cause) {
    cause.hidden = list.matches.length === 0;
    list.share.textContent = filter.value.trim() ? `${list.matches.length} match the filter` : '';
  }
  showList(list);
}

function makeList(element) {
  const cause = element.closest('.cause');
  const list = {
    element,
    cause,
    tally: make('output'),
    more: make('button', {}, 'Show more'),
    share: make('small'),
  };
  list.items = Array.from(element.children, (source) => readItem(source, list));
  list.kinds = makeKindChooser(list.items);
  list.kinds.oninput = () => filterList(list);
  // The button moves far down, or goes, so the keyboard goes on from the first new entry.
  list.more.onclick = () => {
    const firstNew = list.matches[list.room];
    list.room += MORE;
    showList(list);
    entryOf(firstNew).firstElementChild.focus();
  };
  element.after(make('footer', {}, list.tally, list.more));
  if (cause) {
    cause.firstElementChild.append(' ', list.share);
    element.before(list.kinds);
    cause.ontoggle = () => showList(list);
  } else {
    element.previousElementSibling.append(list.kinds);
  }
  return list;
}

// ---- Links ----

function followLink(lists) {
  const id = location.hash.slice(1);
  const item = itemsById.get(id);
  notice.hidden = item !== undefined || !id.includes('=');
  if (!item) {
    notice.textContent = `The link leads to nothing on this page: ${id}`;
    notice.hidden || notice.scrollIntoView({block: 'center'});
    return;
  }
  const {list} = item;
  if (!list.matches.includes(item)) {
    filter.value = list.kinds.value = '';
    lists.forEach((each) => filterList(each));
  }
  list.linked = item;
  list.cause?.setAttribute('open', '');
  showList(list);
  const entry = entryOf(item);
  entry.open = true;
  tryLive(entry);
  entry.scrollIntoView();
  entry.firstElementChild.focus({preventScroll: true});
}

function tryLive(entry) {
  const item = itemsById.get(entry.id);
  if (entry.open && entry.id.startsWith('case=') && !item.hasPanel) {
    item.hasPanel = true;
    addPanel(entry);
  }
}

function start() {
  const lists = Array.from(document.querySelectorAll('.entries'), makeList);
  const header = document.querySelector('header');
  header.querySelector('nav').before(filter);
  const main = document.querySelector('main');
  main.prepend(notice);
  new ResizeObserver(() => main.style.setProperty('--header', `${header.offsetHeight}px`)).observe(header);
  filter.oninput = () => {
    const passes = filterTest();
    lists.forEach((list) => filterList(list, passes));
  };
  filter.oninput();
  addEventListener('toggle', ({target}) => tryLive(target), true);
  addEventListener('hashchange', () => followLink(lists));
  // A link to where the page already is changes nothing, and so is followed here.
  addEventListener('click', ({target}) => target.closest('a')?.hash === location.hash && followLink(lists));
  history.scrollRestoration = itemsById.has(location.hash.slice(1)) ? 'manual' : 'auto';
  followLink(lists);
}

start();
