// Judges every case that the page can run, and tells how that compares with npcwhy's own verdicts.

const tally = {met: 0, unmet: 0, unknown: 0, wrong: []};
for (const recorded of live().cases.filter(({model}) => !live().models[model].refusal)) {
  const obstacle = obstacleTo(recorded);
  const {verdict} = obstacle || !recorded.expect ? {} : judge(decide(situationOf(recorded)), recorded.expect);
  if (obstacle || verdict === !recorded.isMet && recorded.expect) {
    tally.wrong.push([recorded.id, obstacle ?? recorded.expect]);
  } else if (verdict !== undefined) {
    tally[verdict === UNKNOWN ? 'unknown' : verdict ? 'met' : 'unmet']++;
  }
}
tell(tally);
