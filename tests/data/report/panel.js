// Plays with the robot's panel as a designer would, and tells what it saw.

const winner = () => texts('.winner b')[0] ?? texts('.winner')[0];
const control = (label) => document.querySelector(`.panel [aria-label="${label}"]`);

function enter(label, value) {
  Object.assign(control(label), typeof value === 'boolean' ? {checked: value} : {value}).dispatchEvent(
    new Event('input'),
  );
  return winner();
}

function press(name) {
  all('.toolbar button')
    .find((button) => button.textContent === name)
    .click();
}

function copied(name) {
  press(name);
  return JSON.parse(document.querySelector('.copied textarea').value);
}

async function choresDone() {
  do {
    await new Promise((resolve) => setTimeout(resolve));
  } while (chores.timer !== null);
}

// How far along its track each bar ends, and then the margin.
function bars() {
  const track = document.querySelector('.panel .track').getBoundingClientRect();
  const reach = (part) =>
    Math.round((100 * (part.getBoundingClientRect().right - track.left)) / track.width) / 100;
  return [...all('.panel .track i'), ...all('.panel .track u').slice(0, 1)].map(reach);
}

async function impact() {
  await choresDone();
  return Object.fromEntries(
    all('.impact details').map((group) => [
      group.className,
      {count: parseInt(group.textContent.replace(',', '')), names: all('a', group).map((link) => link.textContent)},
    ]),
  );
}

async function probe() {
  await choresDone();
  const seen = {start: winner(), bars: bars(), track: control('requestUrgency').parentElement.title};
  seen.dragged = [0.95, 0.94].map((urgency) => enter('requestUrgency', urgency));
  enter('Carry the decision along', true);
  seen.carried = [0.95, 0.94, 0.66, 0.65, 0.94].map((urgency) => enter('requestUrgency', urgency));
  enter('Carry the decision along', false);
  press('Reset');
  seen.ruled = [enter('battery', 0.05), texts('.winner small')[0], all('.panel .track u').length];
  press('Reset');
  seen.blocked = [enter('pumpReachable', false), ...texts('.excluded li')];
  press('Reset');
  seen.refused = [enter('battery, exactly', 7), all('.toolbar button:enabled').length];
  press('Reset');
  seen.current = [enter('current', 'nothing'), enter('current', 'repair'), enter('status', 'done')];
  press('Reset');
  enter('margin, exactly', 0.149);
  seen.impact = await impact();
  seen.edit = copied('Copy changed params');
  seen.headings = texts('.impact h3');
  enter('lowBattery, exactly', 0.11);
  seen.profile = enter('profile', 'eager');
  seen.kept = control('lowBattery, exactly').valueAsNumber;
  enter('lowBattery, exactly', 0.1);
  enter('margin, exactly', 0.3);
  seen.profileImpact = await impact();
  seen.headings.push(...texts('.impact h3'));
  seen.profileEdit = copied('Copy changed params');
  enter('leakSeverity', 0.64);
  seen.case = copied('Copy as a case');
  tell(seen);
}

probe();
