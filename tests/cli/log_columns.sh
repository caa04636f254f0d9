# The columns that written logs have: lists under an `all` root, params, clocks and states.
. tests/support/harness.sh
counts='[.rows, .agree, .close, .disagree, .bad]'

cat >model.json <<'END'
{"inputs": {"threat": {"min": 0, "max": 1}},
 "params": {"calm": {"value": 0.5, "min": 0, "max": 1}, "spare": 1}, "profiles": {"lazy": {"calm": 0.9}},
 "intents": {"wave": {}},
 "actions": [{"name": "dash", "score": "threat", "cooldown": 2, "requires": "not rejected()"},
             {"name": "walk", "score": "calm"}]}
END

# row TIME ACTION THREAT [MORE MEMBERS]
row() { echo "{\"time\": $1, \"npc\": \"a\", \"action\": \"$2\", \"threat\": $3${4:+, $4}}"; }
# state TIME STATE [MORE MEMBERS]
state() { echo "{\"time\": $1, \"npc\": \"a\", \"npc.state\": $2${3:+, $3}}"; }
# replays STATUS COUNTS [OPTION...]
replays() {
    run "$1" npcwhy replay "${model:-model.json}" "${log:-log.jsonl}" --format json "${@:3}"
    json "$counts == $2"
}
quiet() { check 'there is a notice' test ! -s "$scratch/err"; }

# A param's column is for its row alone, lies on top of the profile, and yields to --set.
{
    row 0 walk 0.7 '"params.calm": 0.8'
    row 1 walk 0.7 '"profile": "lazy", "params.calm": null, "params.spare": 2'
    row 2 dash 0.7 '"profile": "lazy", "PARAMS.Calm": 0.1'
    row 3 dash 0.7
} >log.jsonl
replays 0 '[4, 4, 0, 0, 0]'
quiet
replays 1 '[4, 2, 0, 2, 0]' --set calm=0.8
run 0 npcwhy replay model.json log.jsonl --line 3
json '.profile == "lazy" and .params == {calm: 0.1}'
printf '%s\n' time,npc,action,threat,params.calm,params.gone,calm 0,a,walk,0.7,0.8,1,0 1,a,dash,0.7,,1,1 \
    2,a,dash,0.7,2,, >log.csv
log=log.csv replays 2 '[3, 2, 0, 0, 1]'
complains 'ignoring the columns params.gone, calm;'
complains 'log.csv:4: calm is 2, outside its range of 0 to 1'

# Timers run by the clock, which is the time where a row has none, unless it goes backwards.
cools() { row 0 dash 1 "${1:-}" && row 1 walk 0 "${2:-}"; }
{ cools && row 3 walk 1 '"npc.clock": 2.9' && row 3.1 dash 1; } >log.jsonl
replays 0 '[4, 4, 0, 0, 0]'
quiet
{ cools '"npc.clock": 50' '"npc.clock": 51' && row 2 walk 1 '"npc.clock": 0' &&
    row 2.1 dash 1 '"npc.clock": 1'; } >log.jsonl
replays 0 '[4, 4, 0, 0, 0]'
{ cools && row 2 walk 1 '"npc.clock": "soon"' && row 3 dash 1; } >log.jsonl
replays 2 '[4, 3, 0, 0, 1]'
complains 'log.jsonl:3: npc.clock must be a number of seconds'

# A state is no decision. It may come first, rewind the time, and have parts that do not fit.
{
    state 10 '{"cooldowns": {"dash": 1, "gone": 1}}'
    row 10.5 walk 1
    row 11 dash 1
    state 5 '{"current": "walk", "cooldowns": {"dash": 1}}' '"npc.clock": 7'
    row 5.1 walk 1 '"npc.clock": 7.9'
    row 5.2 dash 1 '"npc.clock": 8'
} >log.jsonl
replays 0 '[4, 4, 0, 0, 0]'
quiet
run 2 npcwhy replay model.json log.jsonl --line 4
complains 'log.jsonl:4: this row gives a state, not a decision'
run 0 npcwhy replay model.json log.jsonl --line 5
json '.current == {action: "walk", elapsed: 0.9}'
cp log.jsonl game.log
run 0 npcwhy shares model.json --on game.log --set spare=2 --format json
json '.count == 4 and .shares == {dash: 0.5, walk: 0.5} and .before == .shares'
sed 's/"cooldown": 2/"cooldown": 3/' model.json >slow.model.json
run 0 npcwhy diff model.json slow.model.json --on game.log
quiet

# Its jump is no flip, and no step of a cycle.
for time in 0 1 2 3 4 5 6; do
    row "$time" walk 0 && row "$time.1" dash 1 && state "$time.2" '{"current": "walk"}'
done >log.jsonl
replays 0 '[14, 14, 0, 0, 0]'
json '.switches == 7 and .flips == 0 and .cycles == []'

{ state 0 '{"format": 2}' | sed 's/"a"/"b"/' && state 0 '"idle"' && state 0 '{"current": 1}' &&
    state 0 '{}' '"threat": 1' && row 0 dash 1; } >log.jsonl
replays 2 '[5, 1, 0, 0, 4]'
complains 'log.jsonl:1: in npc.state: this state was saved in format 2'
complains 'log.jsonl:2: npc.state must be a saved state'
complains 'log.jsonl:3: in npc.state: '
complains 'log.jsonl:4: this row has no "action"'
state 0 '{}' >log.jsonl
run 2 npcwhy replay model.json log.jsonl
complains 'this log has states, and no decisions'
printf '%s\n' time,npc,action,threat,npc.state '0,a,,,"{""cooldowns"": {""dash"": 1}}"' 0,a,walk,1, >log.csv
log=log.csv replays 0 '[1, 1, 0, 0, 0]'
quiet
# On a decision the column is a game's own. An empty reply is none, and a blank one is rejected.
{ row 0 dash 1 '"npc.state": "idle", "intent": ""' && row 1 walk 1 '"intent": " "'; } >log.jsonl
replays 0 '[2, 2, 0, 0, 0]'
complains 'ignoring the column npc.state'

cat >pair.model.json <<'END'
{"inputs": {"foes": {"each": {"far": "bool"}}}, "choose": "all", "actions": [
  {"name": "legs", "actions": [{"name": "chase", "targets": "foes", "score": "target.far"}]},
  {"name": "arms", "actions": [{"name": "hit", "targets": "foes", "score": "not target.far", "cooldown": 5}]}]}
END
pair() { echo "{\"time\": 0, \"npc\": \"a\", $1, \"foes\": [{\"id\": \"[1]\", \"far\": true}, {\"id\": 2, \"far\": false}]}"; }
{
    pair '"action": ["chase", "hit"], "target": ["[1]", 2], "status": [null, "running"]'
    pair '"action": "chase:[1],hit:2", "status": ","'
    pair '"action": ["chase", null], "target": "[1]", "status": ["running", "done"]'
    pair '"action": ["chase", null], "target": [2, null]'
    pair '"action": ["chase", {}]'
    pair '"action": ["chase", null], "status": ["over", "done"]'
} >log.jsonl
model=pair.model.json replays 2 '[6, 3, 0, 1, 2]'
complains 'log.jsonl:5: in action: '
complains 'log.jsonl:6: unknown status "over"'
