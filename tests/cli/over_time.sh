# The faults that only show over time: as check, a simulation and a log each name them.
. tests/support/harness.sh
pitfalls=$TOP/cases/pitfalls

# lints FOLDER KIND TEXT: the fault is found, with that in its message or advice; and its fix is clean.
lints() {
    run 1 npcwhy check "$pitfalls/$1" --strict --format json
    json --arg kind "$2" --arg text "$3" 'any(.results[]; .kind == $kind and .verdict == "fails" and (.message + " " + .advice | contains($text)))'
    output | jq --arg kind "$2" '.results[] | select(.kind == $kind and .verdict == "fails").case' >witness.json
    run 0 npcwhy check "$pitfalls/$1/fixed.model.json" --strict
    jq --arg kind "$2" '. + {allow: $kind}' "$pitfalls/$1/model.json" >waived.json
    run 0 npcwhy check waived.json --format json
    json --arg kind "$2" 'all(.results[]; .kind != $kind)'
    run 0 npcwhy explain witness.json --model "$pitfalls/$1" --format json
}
lints restart-loop restart-loop 'The row "* -> reload when empty" fires at every decision'
json '.change == "restart"'
lints no-plan no-plan 'that takes unlock, which requires hasKey; that takes take key, which requires safeOpen; and that takes unlock'
json '.reason == "no-plan"'
lints overshot-goal no-plan 'From 0, steps of 5 pass over 12. Make the goal litres >= 12'
lints lost-event lost-event 'Put "closing, shut -> open on press" above this row'
json '.action == "shut" and .event.ignored'
lints locked-in dead-end 'tidy never gives way'
json '.action == "shelve" and .reason == "first"'

# Higher limits are advised only where they could help.
for goal in '105:steps of 10 pass over 105' '5000:Raise "maxDepth"' '100000:Raise "maxDepth"'; do
    echo '{"inputs": {"coins": {"min": 0, "max": 100000, "int": true}}, "choose": "plan", "goal": "coins == '${goal%%:*}'",
        "actions": [{"name": "earn", "effects": {"coins": "coins + 10"}}, {"name": "win", "effects": {"coins": "30 + coins"}}]}' >coins.json
    run 0 npcwhy check coins.json --set coins=0 --format json
    json --arg text "${goal#*:}" '[.results[] | select(.kind | IN("no-plan", "no-decision")) | .message + .advice | contains($text)] == [true, true]'
done

# A while that cannot turn false; and the advice for an event that an inner table drops.
echo '{"inputs": {"near": "bool"}, "choose": "first", "actions": [
    {"name": "hunt", "choose": "first", "requires": "near", "while": true, "actions": [{"name": "run"}]}, {"name": "rest"}]}' >while.json
run 1 npcwhy check while.json --strict
prints 'Tighten its "while"'
run 1 npcwhy check "$TOP/cases/pause-menu" --strict --format json
json 'any(.results[]; .advice | values | test("^Move this row into the table of .* add swing to that"))'
jq '.transitions[0].from = ["playing", "swing"] | .transitions += [.actions[0].transitions[1]] | del(.actions[0].transitions[1])' \
    "$TOP/cases/pause-menu/model.json" >advised.json
run 0 npcwhy check advised.json --strict

# The dog is 9 m out after 3 s, and back after 3 more.
run 0 npcwhy explain "$pitfalls/tug-of-war/cases.json" --case 'runs to and fro'
check "the first line" test "$(output | head -n 1)" = \
    '== runs to and fro: fetch starts 10 times and never finishes, in a cycle of 6 s (fetch, heel); 19 switches, no flips'
run 0 npcwhy explain "$pitfalls/tug-of-war/cases.json" --format json
json -s '.[0] | .cycles == [{actions: ["fetch", "heel"], seconds: 6, times: 10, fault: true}] and .neverDone == ["fetch"] and .stuck == []'
json -s '.[0].faults[0].why | test("^At 9 s, it has run for 3 s. Switch to heel.*fromOwner >= 9 \\(fromOwner is 9 m\\)")'
json -s '.[1] | .faults == [] and .neverDone == []'
run 0 npcwhy explain "$pitfalls/tug-of-war/cases.json" --case 'runs to and fro' --format svg
prints '>fetch starts 10 times and never finishes<'
prints '>a cycle of 6 s (fetch, heel)<'
run 0 npcwhy explain "$pitfalls/restart-loop/cases.json" --format json
json -s '.[0].neverDone == ["reload"] and (.[0].faults[0].why | contains("Restart reload"))'

# Thirst needs 45 s from 0.1 to 1. In the fixed model it takes 30 s to 0.7, and 6 s back.
run 0 npcwhy explain "$pitfalls/starving/cases.json" --format json
json -s '.[0].stuck == [{input: "thirst", value: 1, from: 45, fault: true}] and (.[0].faults[0].why | contains("no row leads from wait to drink"))'
json -s '.[1] | .faults == [] and .stuck == [] and (.cycles | map([.seconds, .fault]) == [[36, false]])'
run 0 npcwhy explain "$pitfalls/starving/cases.json" --case fixed
prints 'A routine of 36 s'

# Health that has grown back, and a clock that has run down, are no faults. A need that is shut out is.
echo '{"inputs": {"health": {"min": 0, "max": 1}, "light": {"min": 0, "max": 1}, "hunger": {"min": 0, "max": 1}, "foe": "bool", "food": "bool"},
    "actions": [{"name": "flee", "score": "1 - health", "requires": "foe"}, {"name": "fight", "score": 0.5, "requires": "foe"},
        {"name": "eat", "score": "hunger", "requires": "food"}, {"name": "roam", "score": 0.1}]}' >model.json
echo '{"world": {"health": 0.5, "light": 1, "hunger": 0, "foe": false, "food": false}, "simulate": {"seconds": 100,
    "drift": {"health": 0.1, "light": -0.1}, "during": {"fight": {"health": -0.3}, "eat": {"hunger": -0.5}}}}' >calm.json
run 0 npcwhy explain calm.json --format json
json '.faults == [] and (.stuck | map([.input, .from, .fault]) == [["health", 5, false], ["light", 10, false]])'
jq '.simulate.drift.hunger = 0.05' calm.json >hungry.json
run 0 npcwhy explain hungry.json --format json
json '.faults | length == 1 and .[0].fault == "hunger is stuck at 1 from 20 s" and (.[0].why | startswith("eat would lower it, but at the end it is excluded: food is false."))'

# The test of an edit that brings a fault names it first.
mkdir -p project/cases && cd project || exit 1
jq '.cases = [{name: "shift"}]' "$pitfalls/starving/cases.json" >cases/shift.json
cp "$pitfalls/starving/fixed.model.json" cases/model.json
run 0 npcwhy test --update
cp "$pitfalls/starving/model.json" cases/model.json
run 1 npcwhy test
check "the first line" grep -q '^1 case: thirst is stuck at 1 from 45 s' <(output | head -n 1)
cd .. || exit 1

# A log of the dog, a row a second: two that run to and fro, and one that gets its stick.
log() { jq -rn --argjson npcs "$1" '"time,npc,action,status,fromOwner,stickThrown", (range(60) as $time | ($time % 6) as $phase | $npcs[]
    | if . == "lucky" then "\($time),lucky,\(if $time < 2 then "fetch" else "sit" end),\(if $time == 2 then "done" else "" end),0,\($time < 2)"
      else "\($time),\(.),\(if $phase < 3 then "fetch" else "heel" end),,\(3 * ([$phase, 6 - $phase] | min)),true" end)'; }
for npcs in '["rex", "fido", "lucky"]' '["rex", "fido"]'; do
    log "$npcs" >dogs.csv
    run 0 npcwhy replay "$pitfalls/tug-of-war" dogs.csv --format json
    json '.neverDone == ["fetch"] and .cycles == [{actions: ["fetch", "heel"], seconds: 6, times: 20, npc: "rex", line: 2}]'
    json '.faults[0] | .npcs == 2 and .npc == "rex" and (.why | contains("at 9 s, it has run for 3 s. Switch to heel"))'
done
run 0 npcwhy replay "$pitfalls/tug-of-war" dogs.csv
check "the first line" grep -q 'but fetch starts 10 times and never finishes$' <(output | head -n 1)
# With no statuses, a log cannot say that anything is unfinished.
cut -d, -f1-3,5- dogs.csv >bare.csv
run 0 npcwhy replay "$pitfalls/tug-of-war" bare.csv --format json
json '.neverDone == [] and (.cycles | length == 1)'

# A guard whose stamina is full for 26 s of each round is not stuck, wherever the run ends.
mkdir more && cd more || exit 1
echo '{"inputs": {"stamina": {"min": 0, "max": 1}}, "choose": "states", "actions": [{"name": "patrol"}, {"name": "sit"}],
    "transitions": [{"from": "patrol", "after": 20, "to": "sit"}, {"from": "sit", "after": 30, "to": "patrol"}]}' >model.json
echo '{"world": {"stamina": 1}, "simulate": {"seconds": 149, "during": {"patrol": {"stamina": -0.02}, "sit": {"stamina": 0.1}}}}' >case.json
run 0 npcwhy explain case.json --format json
json '.faults == [] and .stuck == [{input: "stamina", value: 1, from: 124, fault: false}]'

# The first forging is done at 5 s. Each later one has 2 s, until a margin of 0.5 gives it 5.
echo '{"inputs": {"heat": {"min": 0, "max": 1}}, "params": {"margin": 0.2}, "margin": "margin",
    "actions": [{"name": "forge", "score": "heat"}, {"name": "pump", "score": "1 - heat"}]}' >model.json
echo '{"world": {"heat": 1}, "simulate": {"seconds": 100, "duration": {"forge": 5},
    "during": {"forge": {"heat": -0.1}, "pump": {"heat": 0.1}}}}' >case.json
run 0 npcwhy explain case.json --format json
json '.neverDone == ["forge"] and (.faults[0].fault | startswith("forge starts 24 times and never finishes after 5 s"))'
run 0 npcwhy sweep case.json margin=0.2:0.6:0.1
prints 'There is no flip, fault or unmet expect at margin 0.5, 0.6.'
jq '.simulate.seconds = 30' case.json >short.json
run 0 npcwhy explain short.json --format json
json '.faults == []'

# A fallback may be interrupted, and a failure is no dithering.
echo '{"inputs": {"orders": {"min": 0, "max": 10}}, "choose": "first", "fallback": "sweep",
    "actions": [{"name": "cook", "requires": "orders >= 1", "cooldown": {"seconds": 5, "after": "failed"}}, {"name": "sweep"}]}' >model.json
echo '{"world": {"orders": 0}, "simulate": {"seconds": 120, "drift": {"orders": 0.1}, "duration": {"cook": 4, "sweep": 30},
    "whenDone": {"cook": {"orders": "orders - 1"}}}}' >case.json
run 0 npcwhy explain case.json --format json
json '.faults == []'
echo '{"world": {"orders": 1}, "simulate": {"seconds": 52, "fails": {"cook": 0.2}}}' >case.json
run 0 npcwhy explain case.json
prints 'cook fails 10 times, and is tried again.'
omits dithers
echo '{"world": {"orders": 1}, "simulate": {"seconds": 1, "drift": {"orders": "1 / (orders - 1)"}}}' >case.json
run 1 npcwhy explain case.json
check "the first line" grep -q 'for orders, is not a finite number' <(output | head -n 1)

# A sequence is done with its last step, even as the run ends.
echo '{"actions": [{"name": "job", "score": 1, "choose": "sequence", "actions": [{"name": "one"}, {"name": "two"}]}]}' >model.json
echo '{"simulate": {"seconds": 2, "duration": {"one": 1, "two": 1}}, "expect": {"finishes": "job"}}' >case.json
run 0 npcwhy test case.json --update --golden golden

# Two states that lead only to each other; and a row that ends a sequence with its first step.
echo '{"inputs": {"alarm": "bool"}, "choose": "states", "actions": [{"name": "calm"}, {"name": "combat", "actions": [{"name": "aim"}, {"name": "fire"}]}],
    "transitions": [{"from": "calm", "when": "alarm", "to": "combat"}, {"from": "aim", "after": 1, "to": "fire"}, {"from": "fire", "after": 1, "to": "aim"}]}' >model.json
run 1 npcwhy check model.json --strict --format json
json '[.results[] | select(.verdict == "fails") | [.kind, .name]] == [["dead-end", "combat"]]'
jq '.actions[1].choose = "sequence" | .transitions[1:] = [{from: "combat", on: "done", to: "calm"}]' model.json >steps.json
run 1 npcwhy check steps.json --strict
prints 'Its turn never comes'
jq '.transitions[1].from = "fire"' steps.json >last.json
run 0 npcwhy check last.json --format json
json 'all(.results[]; .kind != "never-chosen" or .verdict == "proved")'
