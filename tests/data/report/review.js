// Uses a long report as a reviewer would, and tells what it saw.

const shown = (section = '#cases') => all(`${section} .entry`);
const nameOf = (entry) => entry.querySelector('b').textContent;

function found(words) {
  setValue(document.getElementById('filter'), words);
  return shown().map(nameOf);
}

function probe() {
  const seen = {
    linked: [nameOf(document.activeElement.parentElement), all('.panel').length],
    tally: document.querySelector('#cases footer output').value,
    causes: all('.cause > summary b').map((sentence) => sentence.textContent),
    unfolded: all('#failures [open]').length,
  };
  document.querySelector('#cases footer button').click();
  seen.afterMore = [shown().length, shown().indexOf(document.activeElement.parentElement)];
  setValue(document.querySelector('#cases .heading select'), 'failed');
  seen.failed = shown().map(nameOf);
  setValue(document.querySelector('#cases .heading select'), '');
  seen.byWords = found('OUTSCORED choices');
  seen.byInput = found('noise>0.69 noise<=0.7 enemyseen');
  seen.byOldAction = found('patrol many.csv');
  seen.failuresMatching = all('.cause:not([hidden]) > summary small').map((share) => share.textContent);
  found('zebra');
  seen.noMatch = [document.querySelector('#cases footer output').value, all('.cause:not([hidden])').length];

  location.hash = 'failure=cases/guard/many.csv:row+77';
  dispatchEvent(new Event('hashchange'));
  const [expected, actual] = all('#failures [open] pre').map((side) => side.getBoundingClientRect());
  seen.sideBySide =
    expected.top === actual.top && expected.bottom === actual.bottom && expected.right <= actual.left + 1;
  location.hash = 'case=gone';
  dispatchEvent(new Event('hashchange'));
  seen.deadLink = document.querySelector('[role=alert]:not([hidden])')?.textContent;
  seen.ran = 'ran' in window;
  tell(seen);
}

probe();
