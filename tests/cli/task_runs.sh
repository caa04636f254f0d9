# Tasks, groups with targets and questions over a list, in logs, simulations, tables and reports.
. tests/support/harness.sh

# ---- replay: one departure from the model is one disagreement ----

# replays DISAGREEING HEADER ROW...
replays() {
    printf '%s\n' "time,npc,action,$2" "${@:3}" >log.csv
    run $(($1 > 0)) npcwhy replay model.json log.csv --format json
    json ".disagree == $1 and .close == 0"
}
# state_at LINE FILTER: of the state that the row on that line was decided in.
state_at() {
    run 0 npcwhy replay model.json log.csv --line "$1" --format json
    json "$2"
}

cat >model.json <<'END'
{"inputs": {"rooms": {"each": {"comfort": {"min": 0, "max": 1}}}}, "margin": 0.2,
 "actions": [{"name": "stay", "targets": "rooms", "score": "target.comfort", "choose": "sequence",
              "cooldown": {"seconds": 50, "after": "failed", "per": "target"},
              "actions": [{"name": "walk", "retry": 2}, {"name": "sleep"}]}]}
END
ROOMS=status,rooms.a.comfort,rooms.b.comfort,rooms.c.comfort
# The game takes the worst room when the best fails, which rests all the same.
replays 1 $ROOMS 0,n,walk:a,,0.9,0.5,0.4 1,n,walk:a,failed,0.9,0.5,0.4 2,n,walk:c,failed,0.9,0.5,0.4 \
    3,n,walk:c,failed,0.9,0.5,0.4 4,n,sleep:c,done,0.9,0.5,0.4 51,n,sleep:c,,0.9,0.5,0.4 52,n,walk:a,,0.9,0.5,0.4
state_at 5 '.cooldowns == {stay: [{target: "a", seconds: 49}]} and (has("retries") | not) and .current.elapsed == 1'
# Leaving a room is no failure, and its attempts are forgotten.
replays 1 $ROOMS 0,n,walk:a,,0.9,0.5,0.4 1,n,walk:a,failed,0.9,0.5,0.4 2,n,walk:b,,0.9,0.5,0.4 \
    3,n,walk:a,,0.9,0.5,0.4 4,n,walk:a,failed,0.9,0.5,0.4
# A log with no targets: the group keeps its own.
replays 1 $ROOMS 0,n,walk,,0.9,0.5,0.4 1,n,sleep,,0.9,0.5,0.4 2,n,sleep,,0.9,0.5,0.4
state_at 4 '.current == {action: "sleep", target: "a", elapsed: 1, groups: {stay: 2}}'

cat >model.json <<'END'
{"inputs": {"far": {"min": 0, "max": 9}}, "choose": "first", "actions": [
  {"name": "lap", "choose": "sequence", "repeat": 2, "cooldown": {"seconds": 9, "after": "done"}, "actions": [
    {"name": "run", "doneWhen": "far > 5", "cooldown": {"seconds": 99, "reset": true}}, {"name": "drink"}, {"name": "pant"}]},
  {"name": "idle"}]}
END
# The game runs a little further than the model, so the action has not ended.
replays 1 status,far 0,n,run,,0 1,n,run,,6 2,n,drink,,7
state_at 4 '.current.elapsed == 2 and (has("cooldowns") | not)'
# It starts the second lap at another step, which is still the second lap.
replays 1 status,far 0,n,run,,0 1,n,drink,,6 2,n,pant,done,0 3,n,drink,done,0 4,n,pant,done,0 5,n,idle,done,0 6,n,idle,,0
state_at 6 '.repeats == {lap: 1} and (has("cooldowns") | not)'

cat >model.json <<'END'
{"inputs": {"x": "bool"}, "choose": "states", "actions": [
  {"name": "dig", "repeat": 2}, {"name": "rest"},
  {"name": "alarm", "choose": "first", "actions": [{"name": "hide"}, {"name": "shout"}]}],
 "transitions": [{"from": "dig", "when": "x", "push": "alarm"}, {"from": "alarm", "when": "not x", "pop": true},
                 {"from": "dig", "on": "done", "to": "rest"}]}
END
# It follows a push to another action, and what was suspended keeps its count.
replays 1 status,x 0,n,dig,,no 1,n,dig,done,no 2,n,shout,,yes 3,n,dig,,no 4,n,rest,done,no

cat >model.json <<'END'
{"inputs": {"x": "bool"}, "choose": "all", "actions": [
  {"name": "legs", "choose": "try", "actions": [{"name": "leap", "retry": 2}, {"name": "climb"}]},
  {"name": "mouth", "choose": "first", "actions": [{"name": "sing", "requires": "x", "cooldown": {"seconds": 9, "after": "interrupted"}}, {"name": "hum"}]}]}
END
# One machine's departure leaves the other's count alone.
replays 1 status,x '0,n,"leap,sing",,yes' '1,n,"leap,hum","failed,running",yes' '2,n,"climb,hum","failed,running",yes'

# An element that no action has as its target may be what makes a near miss.
cat >model.json <<'END'
{"inputs": {"foes": {"each": {"far": {"min": 0, "max": 99}}}}, "choose": "first",
 "actions": [{"name": "flee", "requires": "count(foes, each.far < 30) >= 2"}, {"name": "idle"}]}
END
printf '%s\n' time,npc,action,foes.a.far,foes.b.far,foes.c.far 0,n,flee,30,30.04,80 1,n,flee,30,30.2,80 2,n,idle,29.96,3,80 >log.csv
run 1 npcwhy replay model.json log.csv --tolerance 0.05 --format json
json '.close == 2 and .disagree == 1'

# ---- simulations ----

cat >model.json <<'END'
{"inputs": {"foods": {"each": {"far": {"min": 0, "max": 9}, "taste": {"min": 0, "max": 1}}}},
 "params": {"reach": {"value": 1, "min": 0, "max": 2}}, "margin": 0.25,
 "actions": [{"name": "get food", "targets": "foods", "score": "target.taste", "choose": "sequence", "actions": [
   {"name": "walk", "doneWhen": "target.far <= reach"}, {"name": "eat", "repeat": 2, "timeout": "3", "retry": 2}, {"name": "nap"}]}]}
END
# simulates SETTINGS
simulates() {
    echo '{"world": {"foods": [{"id": "apple", "far": 4, "taste": 0.5}, {"id": "bread", "far": 9, "taste": 0}]},
           "simulate": {"tick": 1, '"$1"'}}' >run.json
    run "${2:-0}" npcwhy explain run.json --format json
}
WALKS='"during": {"get food:apple": {"foods.apple.far": -1}}'
# Three seconds of walking, ended by doneWhen long before the duration, and two helpings.
simulates '"seconds": 10, "duration": {"walk": 60, "eat": 2}, '"$WALKS"
json '.actions.walk == {seconds: 3, starts: 1, done: 1, interrupted: 0, lostWork: 0}'
json '.actions.eat == {seconds: 4, starts: 2, done: 2, interrupted: 0, lostWork: 0} and .switches == 2 and .lostWork == 0'
# Each attempt starts from nothing, so neither lasts for the duration.
simulates '"seconds": 10, "duration": {"eat": 4}, '"$WALKS"
json '.actions.eat == {seconds: 6, starts: 2, done: 0, interrupted: 2, lostWork: 6} and .actions.walk.done == 1'
run 0 npcwhy explain run.json --format csv
prints 'walk,0.4,4,2,1,,'
# The bread is the better from 5 s, and leads by the margin at 7 s, a second into the second helping.
simulates '"seconds": 9, "duration": {"eat": 3}, "drift": {"foods.bread.taste": 0.11}, '"$WALKS"
json '.firstSwitches[1] | .at == 7 and .from == "eat:apple" and .to == "walk:bread"'
json '.actions.eat.done == 1 and .lostWork == 1 and .totalDelay == 2 and .flips == 0'
simulates '"seconds": 1, "drift": {"reach": 1}' 2
complains 'reach is a param'

cat >plan.model.json <<'END'
{"inputs": {"wood": {"int": true, "min": 0, "max": 9}, "trees": {"each": {"logs": {"int": true, "min": 1, "max": 3}}}},
 "actions": [{"name": "stock", "targets": "trees", "score": "target.logs", "choose": "plan", "goal": "wood >= 6",
              "actions": [{"name": "chop", "effects": {"wood": "wood + target.logs"}}]}]}
END
echo '{"model": "plan.model.json", "world": {"wood": 0, "trees": [{"id": "oak", "logs": 3}, {"id": "yew", "logs": 1}]},
       "simulate": {"seconds": 5, "tick": 1, "duration": {"chop": 1}}}' >run.json
run 0 npcwhy explain run.json --format json
json '.actions.chop.done == 2 and .last.world.wood == 6'

# ---- expectations, and the table ----

jq -n '{world: {foods: [range(8) | {id: "f\(.)", far: (if . == 7 then 0 else 5 end), taste: (. / 10)}]}, current: "nap:f2"}' >many.json
expects() {
    jq ".expect = $2" many.json >expected.json
    run "$1" npcwhy test expected.json --update
}
expects 0 '{action: "get food:f7", target: "f7", excluded: ["walk", "walk:f7"], scores: {"get food": 0.7, "get food:f1": 0.1}}'
expects 1 '"get food:f6"'
expects 1 '{excluded: "walk:f6"}'
prints 'the table shows the inside of get food for one target, and has walk:f7'
# The targets that are folded come after the inside of the one that is kept, wherever it ranks.
jq '.margin = 0.9' model.json >stubborn.model.json
run 0 npcwhy explain many.json --model stubborn.model.json
check 'the order of the rows' test "$(output | grep -oE '^[> ] +([a-z ]+:f[0-9]|[0-9] more)' | tr -d ' >' | xargs)" = \
    'getfood:f7 getfood:f6 getfood:f5 getfood:f2 walk:f2 eat:f2 nap:f2 4more'

# ---- report and bench ----

run 0 npcwhy report "$TOP/cases/village/farmer" --quick -o page.html
for setting in 'doneWhen</small><code>target.distance &lt;= 1' 'retry</small><code>2' 'repeat</small><code>3' \
    'after</small><code>failed' 'per</small><code>target' 'brave</td><td>false' '0.15</td><td>the model</td><td>0 to 0.5'; do
    check "the tree shows $setting" grep -qF "$setting" page.html
done
check 'only the two groups have targets' test "$(grep -o '<small>targets</small>' page.html | wc -l)" = 2
for targets in 0 1 40; do
    run 0 npcwhy bench "$TOP/cases/village/healer" --targets $targets --worlds 50 --format json
    json '.worlds == 50'
done
