// Tells what the page says of the case that its link opens, and of cases that it cannot be sure of.

const robot = live().cases.find(({snapshot}) => snapshot.name === 'urgency just inside the margin');
const tampered = (changes) => ({...robot, ...changes});
const effect = (changes) => effectOn(tampered(changes), {margin: 0.16}).effect;

tell({
  said: all('.obstacle').map((note) => note.textContent),
  panels: all('.panel').length,
  otherOutcome: obstacleTo(tampered({outcome: 'help (best)'})),
  lostState: obstacleTo(tampered({snapshot: {...robot.snapshot, memory: {gone: 1}}})),
  effects: [
    {},
    {outcome: 'help (best)'},
    {isMet: false},
    {expect: {novel: 1}},
    {isOverTime: true},
    {isSwept: true},
  ].map(effect),
});
