// Judges every case that the page can run, and tells how that compares with npcwhy's own verdicts.

const tally = {met: 0, unmet: 0, unknown: 0, wrong: []};
for (const recorded of live().cases.filter(({model}) => !live().models[model].refusal)) {
  const obstacle = obstacleTo(recorded);
  if (obstacle) {
    tally.wrong.push([recorded.id, obstacle, recorded.expect]);
  } else if (recorded.expect) {
    const {verdict} = judge(decide(situationOf(recorded)), recorded.expect);
    tally[verdict === UNKNOWN ? 'unknown' : verdict ? 'met' : 'unmet']++;
  }
}
tell(tally);
