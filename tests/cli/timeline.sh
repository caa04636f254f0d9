. tests/support/harness.sh
sentry=$TOP/cases/sentry/model.json

cat >model.json <<'END'
{"inputs": {"threat": {"min": 0, "max": 1}, "bang": {"type": "bool", "default": false}},
 "params": {"margin": 0},
 "memory": {"wary": {"on": "threat > 0.5", "dwell": 0.3},
            "heard": {"when": "bang", "halfLife": 2}, "seen": {"when": "bang", "keep": 0.5}},
 "actions": [{"name": "dash", "score": "threat", "cooldown": 0.8, "hold": 0.2},
             {"name": "walk", "score": "0.5"}],
 "margin": "margin"}
END

# Eight steps of 0.1 s end a cooldown of 0.8 s, though their sum in doubles falls short.
jq -n '{world: {threat: 1}, current: "dash",
        steps: ([{at: 0, status: "done"}] + [foreach range(8) as $_ (0; . + 0.1; {at: .})])}' >cooldown.json
run 0 npcwhy explain cooldown.json --format json
json -s 'map(.action) == [range(8) | "walk"] + ["dash"]'
json -s 'map(.at)[7:] == [0.7, 0.8] and .[0].released == "done" and .[1].released == null'
json -s '.[7].next.cooldowns.dash == 0.1'

run 0 npcwhy explain cooldown.json
prints '== cooldown: walk, dash at 0.8 s'
prints 'dash done'
check 'a full table for each switch, and no other' test "$(output | grep -c '^-- at ')" = 2
run 0 npcwhy explain cooldown.json --format csv
prints 'at,action,change,reason,wary,heard,seen,given'
prints '0.3,walk,continue,still-best,true,0,0,'
run 0 npcwhy explain cooldown.json --format md
prints '### at 0.8 s: dash (outscored)'
run 0 npcwhy explain cooldown.json --format svg
check 'the picture is XML' xmllint --noout "$scratch/out"

# The case's own timers run from time 0.
echo '{"world": {"threat": 1}, "cooldowns": {"dash": 2}, "steps": [{"at": 1.999999}, {"at": 2}]}' >late.json
run 0 npcwhy explain late.json --format json
json -s 'map(.action) == ["walk", "dash"]'

# Each step's `next`, with `dt`, gives the step after it: in a hold, a dwell, a cooldown and a fade.
cat >resume.json <<'END'
{"steps": [{"at": 0,    "world": {"threat": 0.9, "bang": true}},
           {"at": 0.1,  "world": {"threat": 0.6, "bang": false}},
           {"at": 0.15, "world": {"threat": 0.1, "bang": false}},
           {"at": 0.2,  "world": {"threat": 0.1, "bang": false}},
           {"at": 0.4,  "world": {"threat": 0.9, "bang": false}},
           {"at": 0.6,  "world": {"threat": 0.9, "bang": false}},
           {"at": 0.7,  "world": {"threat": 0.9, "bang": false}},
           {"at": 1,    "world": {"threat": 0.9, "bang": false}}]}
END
run 0 npcwhy explain resume.json --format json
json -s 'map(.reason)[2] == "held" and map(.action) == ["dash", "dash", "dash", "walk", "walk", "walk", "walk", "dash"]'
json -s 'map(.next.memory.wary) == [false, false, false, false, false, false, true, true]'
output >whole.jsonl
jq -s --slurpfile line resume.json '. as $results | $line[0].steps as $steps |
    {cases: [range(1; length) | $results[. - 1].next +
             {name: "step \(.)", world: $steps[.].world, dt: ($steps[.].at - $steps[. - 1].at)}]}' \
    whole.jsonl >pieces.json
run 0 npcwhy explain pieces.json --format json
json -s --slurpfile whole whole.jsonl 'map(del(.name)) == ($whole[1:] | map(del(.name, .at)))'

# An event and an intent last for one step, and the case's own belong to the first.
cat >door.model.json <<'END'
{"inputs": {}, "choose": "states", "intents": {"knock": {}},
 "actions": [{"name": "shut"}, {"name": "open"}],
 "transitions": [{"from": "shut", "on": "push", "to": "open"}, {"from": "open", "on": "push", "to": "shut"},
                 {"from": "shut", "when": "proposed(knock)", "to": "open"},
                 {"from": "open", "when": "proposed(knock)", "to": "shut"}]}
END
echo '{"model": "door.model.json", "current": "shut", "event": "push",
       "steps": [{"at": 0}, {"at": 1}, {"at": 2, "intent": {"intent": "knock"}}, {"at": 2}]}' >door.json
run 0 npcwhy explain door.json --format json
json -s 'map(.action) == ["open", "open", "shut", "shut"]'

echo '{"current": ["stand", "fire"], "world": {"seesEnemy": true, "rounds": 5},
       "steps": [{"at": 0, "status": [null, "done"]}]}' >machines.json
run 0 npcwhy explain machines.json --model "$TOP/cases/marine/model.json" --format csv
prints '"stand, fire","continue, restart"'

# A step's expect, and the case's own, which is about the last step.
mkdir cases
echo '{"world": {"distance": 5}, "expect": "watch",
       "steps": [{"at": 0, "expect": "challenge"}, {"at": 0.4, "name": "the dwell ends"}]}' >cases/wrong.json
run 1 npcwhy test --model "$sentry"
prints 'at 0 s: expected challenge, got watch'
prints 'at 0.4 s: expected watch, got challenge'

# 0.5 against 0.6, 0.4, 0.6 and then 0.8: a margin above 0.1 waits from 1 s until 3 s.
echo '{"current": "walk", "steps": [{"at": 0, "world": {"threat": 0.6}}, {"at": 0.5, "world": {"threat": 0.4}},
       {"at": 1, "world": {"threat": 0.6}}, {"at": 3, "world": {"threat": 0.8}}]}' >tune.json
run 0 npcwhy sweep tune.json margin=0:0.2:0.1 --format json
json '.rows | map([.value, .switches, .flips, .delay, .totalDelay]) ==
      [[0, 3, 1, 0, 0], [0.1, 3, 1, 0, 0], [0.2, 1, 0, 2, 2.5]]'
json '.smallestWithNoFlips == 0.2'

refuses() {
    echo "{\"world\": {\"threat\": 0}, \"steps\": $1}" >bad.json
    run 2 npcwhy explain bad.json
    complains "$2"
    omits '=='
}
refuses '[]' 'bad.json:1:35: a timeline needs at least one step'
refuses '{"at": 0}' 'a list'
refuses '[3]' 'an object'
refuses '[{}]' 'this step has no "at"'
refuses '[{"at": -1}]' 'bad.json:1:43'
refuses '[{"at": 2}, {"at": 1}]' 'this step is at 1 s, and the one before it at 2 s'
refuses '[{"at": 0, "status": "done"}]' 'the case has no "current"'
refuses '[{"at": 0}, {"at": 1, "status": "dnoe"}]' 'did you mean "done"'
refuses '[{"at": 0}, {"at": 1, "status": ["done", "done"]}]' 'one for each machine: 1, not 2'
refuses '[{"at": 0, "wrold": {}}, {"at": 1, "world": {"threat": 2}}]' 'did you mean "world"'
complains 'threat is 2, outside its range'
