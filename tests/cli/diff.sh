. tests/support/harness.sh

robot=$TOP/cases/robot/model.json

# edit FILTER [MODEL]: the robot, edited, in new.json.
edit() { jq "$1" "${2:-$robot}" >new.json; }
compare() { run "$1" npcwhy diff "${old:-$robot}" new.json --no-z3 --format json "${@:2}"; }

# Every example gives its two decisions.
examples_hold() {
    output >diff.json
    for index in $(jq '.changes | keys[]' diff.json); do
        for side in "${old:-$robot}|.oldCase // .case|.from" "new.json|.case|.to"; do
            IFS='|' read -r model example action <<<"$side"
            jq ".changes[$index] | $example" diff.json >example.json
            run 0 npcwhy explain example.json --model "$model" --format json
            json --argjson action "$(jq ".changes[$index] | $action" diff.json)" '(.action // "nothing") == $action'
        done
    done
}

edit .
compare 0
json '.verdict == "same" and .changes == []'
edit '.rules[0].when = "not (battery >= 0.1)" | .actions[1].requires |= reverse | .actions[2].score = "2 * requestUrgency - requestUrgency"'
compare 0

edit '.params.margin = 0.2'
compare 1
json '.verdict == "differs" and .estimated and .complete and (.changes | length == 6)'
json '.changes | all(.to == .case.current and .share > 0 and .share < 0.02)'
examples_hold
run 1 npcwhy diff - new.json --format md <"$robot"
prints "| Old "
prints "so shares are estimates"

edit '.rules[0].when = "battery <= lowBattery"'
compare 1
json '.changes | all(.case.world.battery == 0.1 and .share == 0) and any(.from == "repair" and .to == "charge")'
examples_hold
compare 0 --set battery=0.5

# Added and removed inputs and actions.
edit '.inputs.alarm = "bool" | .actions = [{"name": "hide", "requires": "alarm", "score": 1}] + .actions'
compare 1
json '.changes | all(.to == "hide" and .case.world.alarm and (.oldCase.world | has("alarm") | not))'
json '[.edits[].edit] == ["input alarm added", "action hide added"] and all(.changes[]; .edits == [1])'
examples_hold
edit 'del(.actions[2], .inputs.requestActive, .inputs.doorReachable, .inputs.requestUrgency)'
compare 1
json '.changes | any(.from == "help" and .to == "wait")'
edit '.inputs.spare = {"min": 0, "max": 9} | .inputs |= (to_entries | reverse | from_entries)'
compare 0

# With few worlds, shares are exact: 2 x 2 inputs, with each of 2 actions or none current.
echo '{"inputs": {"p": "bool", "q": "bool"}, "choose": "first", "actions": [{"name": "a", "requires": "p"}, {"name": "b"}]}' >old.json
edit '.actions[0].requires = "p and q"' old.json
old=old.json compare 1
json '(.estimated | not) and .compared == 12 and (.changes | map([.from, .to, .share]) == [["a", "b", 0.25], ["a", "nothing", 0]])'

# Each profile that both have is compared. With few worlds, shares are exact: 10 for x, 3 currents.
echo '{"inputs": {"x": {"min": 0, "max": 9, "int": true}}, "params": {"p": 5}, "profiles": {"bold": {"p": 2}, "shy": {"p": 7}},
       "choose": "first", "actions": [{"name": "a", "requires": "x >= p"}, {"name": "b"}]}' >old.json
edit '.profiles.shy.p = 9' old.json
old=old.json compare 1 --set x=8
json '.changes | all(.profile == "shy" and .case.profile == "shy") and .[0].from == "a" and .[0].share == 1'
old=old.json examples_hold
run 1 npcwhy diff old.json new.json
prints "a -> b, with the profile shy"
old=old.json compare 0 --profile bold
old=old.json compare 0 --set p=5
edit '.params.p = 4 | .profiles.shy.p = 9' old.json
old=old.json compare 1
json '.changes | map(select(.share > 0) | [.profile, .from, .to, .share]) == [[null, "b", "a", 0.1], ["shy", "a", "b", 0.2]]'
edit '.profiles = {"bold": {"p": 2}, "timid": {"p": 8}}' old.json
old=old.json compare 1
json '.changes | map([.to, .value]) == [["refused", "the profile shy"]]'
json '[.edits[].edit] == ["profile shy removed", "profile timid added"] and .changes[0].edits == [0]'
json '.notes == ["Params are as declared, and as in each profile that both models have: bold."]'
echo '{"world": {"x": 8}, "profile": "shy"}' >shy.json
old=old.json compare 3 --on shy.json
prints "its profile does not fit the new model"

# A cooldown changes no one decision, but it is a change.
edit '.actions[1].cooldown = 40' "$TOP/cases/tower-guard/model.json"
old=$TOP/cases/tower-guard/model.json compare 1
json '.changes[0].state == "the cooldown of soundAlarm becomes 40, not 30"'
edit '.margin = 0.2' "$TOP/cases/tower-guard/model.json"
run 1 npcwhy diff "$TOP/cases/tower-guard" new.json
prints "attack, with another target"
for shipped in "$TOP"/cases/*/model.json; do
    cp "$shipped" new.json
    old=$shipped compare 0
done

# The same world is the same to both, but the same file or reply may not be the same world.
jq '.inputs.battery.default = 1' "$robot" >old.json
edit '.inputs.battery.default = 0'
old=old.json compare 3
json '.notes == ["The default of battery has changed."]'
edit '.intents.sell.fields.reasoning.text = 5' "$TOP/cases/shopkeeper/model.json"
old=$TOP/cases/shopkeeper/model.json compare 3
edit '.actions[1].requires = "count(enemies) >= 3 and count(enemies) * 0.1 < 2"' "$TOP/cases/tower-guard/model.json"
old=$TOP/cases/tower-guard/model.json compare 1
json '.changes[0].case.world.enemies | length == 20'

# Two that differ only where a trace is infinite are not the same.
echo '{"inputs": {"p": "bool", "x": {"min": 0, "max": 1}}, "memory": {"t": {"when": "p", "set": "1 / x", "keep": 5}},
       "choose": "first", "actions": [{"name": "a", "requires": "not p and t - t != 0"}, {"name": "b"}]}' >old.json
edit '.actions[0].requires = "false"' old.json
old=old.json compare 3
json '.obstacle | startswith("It depends on t,")'

# On cases, and on a log.
mkdir cases
jq '.world.requestUrgency = 0.96 | del(.expect)' "$TOP/cases/robot/margin.json" | jq 'del(.cases, .sweep)' >cases/past.json
jq '.world.requestUrgency = 0.5' cases/past.json >cases/short.json
edit '.params.margin = 0.2'
compare 1 --on cases
json '.compared == 2 and (.changes | map([.from, .to, .share]) == [["help", "repair", 0.5]])'
json '.changes[0].where[0] | startswith("cases/past.json")'
edit '.params.margin = 0.16'
compare 0 --on cases
edit '.params.margin = 0.2 | del(.inputs.doorReachable) | .actions[2].requires = "requestActive"'
compare 1 --on cases
json '.changed == 1'
edit '.inputs.alarm = "bool"'
compare 3 --on cases
prints "its alarm does not fit the new model"
{
    echo time,npc,action,battery,leakSeverity,requestUrgency,chargerReachable,partsAvailable,pumpReachable,requestActive,doorReachable
    echo 0,r1,repair,0.6,0.8,0.5,1,1,1,1,1
    echo 1,r1,help,0.6,0.8,0.96,1,1,1,1,1
} >log.csv
edit '.params.margin = 0.2'
compare 1 --on log.csv
json '.compared == 2 and (.changes | map([.from, .to, .where]) == [["help", "repair", ["line 3"]]])'
printf 'time,npc,action,battery,leakSeverity,chargerReachable,partsAvailable,pumpReachable,requestActive,doorReachable,requestUrgency
0,r1,repair,0.6,0.8,1,1,1,1,1,0.5' >open.csv
compare 0 --on open.csv
prints "Line 2 has no line ending"
echo 2,r1,help,7,0.8,0.96,1,1,1,1,1 >>log.csv
compare 2 --on log.csv
complains "log.csv:4"
json '.compared == 2 and .changed == 1 and (.complete | not)'
mkdir empty
compare 2 --on empty
run 2 npcwhy diff "$robot" missing.json
