# boundaries, test --coverage and mutate.
. tests/support/harness.sh
robot=$TOP/cases/robot/model.json

row() { json --arg name "$1" ".cases[] | select(.name == \$name) | $2"; }

run 0 npcwhy boundaries "$robot"
prints "help takes over from repair: exactly at the margin"
prints "Unless a row says otherwise: battery 0.6,"
prints "Plain float (!f) or double (!d) code"
omits "Not reached"
run 0 npcwhy boundaries "$robot" --format md
prints "| Case"

run 0 npcwhy boundaries "$robot" --format json
json '.cases | length < 70'
json '[.cases[].world[] | numbers | . * 100 | . - round | fabs] | max < 1e-9'
lead='(.world.requestUrgency - .world.leakSeverity) * 100 | round'
row "help takes over from repair: just below the margin" "($lead) == 14 and .expect.action == \"repair\""
row "help takes over from repair: exactly at the margin" "($lead) == 15 and .expect.action == \"help\""
row "help takes over from repair: just above the margin" "($lead) == 16 and .expect.action == \"help\""
row "rule low battery: battery just below lowBattery" '.world.battery == 0.09 and .expect == {action: "charge", reason: "rule"}'
row "rule low battery: battery exactly at lowBattery" '.world.battery == 0.1 and .expect.action != "charge"'
row "rule low battery: charge cannot run" '.expect == {action: "wait", reason: "rule-blocked"}'
row "no candidate" '.expect.reason == "fallback"'
row "help against repair: exactly at a tie" '.expect == {action: "repair", reason: "tie"}'
row "repair has failed" '.current.status == "failed" and .expect.action != "repair"'

# jq computes in plain doubles, so it shows which margins they get wrong.
json 'def score($name): {charge: (1 - .battery), repair: .leakSeverity, help: .requestUrgency}[$name];
    [.cases[] | select(.name | endswith("exactly at the margin")) | . as $case
        | [(.world | score($case.expect.action) - score($case.current) < 0.15),
           (.note // "" | contains("plain double code chooses " + $case.current))]]
    | length == 6 and all(.[0] == .[1])'
# Here only one world is at the margin, and in doubles 0.95 - 0.8 is less than 0.15.
echo '{"inputs": {"x": {"min": 0.9, "max": 1}}, "margin": 0.15,
       "actions": [{"name": "a", "score": 0.8}, {"name": "b", "score": "x"}]}' >rounding.json
run 0 npcwhy boundaries rounding.json --format json
row "b takes over from a: exactly at the margin" '.world.x == 0.95 and (.note | contains("plain double code chooses a"))'

run 0 npcwhy boundaries "$robot" --set margin=0.2 --format json
row "help takes over from repair: exactly at the margin" "($lead) == 20 and .params.margin == 0.2"

run 0 npcwhy boundaries "$TOP/cases/character" --format json
json '[.cases[] | select(.name | contains(" + "))] | length == 6 * 9'
row "idle + jump: jump" '.event == "jump" and .expect.action == "jump"'
row "jump + attack: stays" '.expect == {action: "jump", reason: "stay"}'
row "transition from attack to idle: just before swingTime" '.current.elapsed == 0.39 and .expect.action == "attack"'
row "transition from attack to idle: exactly at swingTime" '.current.elapsed == 0.4 and .expect.action == "idle"'
run 0 npcwhy boundaries "$TOP/cases/shopkeeper"
prints "defaultLine (rejected)"
run 0 npcwhy boundaries "$TOP/cases/tower-guard" --format json
row "attack loses its target" '.current.target == "gone"'

cat >shadow.model.json <<'END'
{"inputs": {"x": {"min": 0, "max": 10, "int": true}},
 "rules": [{"name": "wide", "when": "x < 5.5", "do": "a"}, {"name": "hidden", "when": "x < 2", "do": "b"}],
 "choose": "first",
 "actions": [{"name": "b", "requires": "x < 20"}, {"name": "a"}]}
END
run 0 npcwhy boundaries shadow.model.json
check "a hidden rule" grep -qE '^rule hidden: x below or exactly at 2 +something else always decides there' <(output)
check "a threshold out of range" grep -qE '^b can run: x exactly at or above 20 +no world gets there' <(output)
run 0 npcwhy boundaries shadow.model.json --format json
row "rule wide: x just below 5.5" '.world.x == 5'
row "rule wide: x just above 5.5" '.world.x == 6'
json '.note | contains("rule hidden")'

# An action that is chosen only when another has just failed never carries on, but it can end.
echo '{"actions": [{"name": "rest", "score": "0.5"}, {"name": "idle"}], "fallback": "idle"}' >idle.model.json
run 0 npcwhy boundaries idle.model.json --format json
row "idle is done" '.current == {action: "idle", status: "done"} and .expect.action == "rest"'

cat >alarm.model.json <<'END'
{"inputs": {"distance": {"min": 0, "max": 100}, "noise": "bool"},
 "memory": {"near": {"on": "distance <= 10", "off": "distance > 15", "dwell": 0.4},
            "heard": {"when": "noise", "keep": 5}},
 "choose": "first",
 "actions": [{"name": "fight", "requires": "near"}, {"name": "look", "requires": "heard > 0"}, {"name": "idle"}]}
END
run 0 npcwhy boundaries alarm.model.json --format json
row "near turns off: distance exactly at 15" '.expect.action == "fight"'
row "near turns off: distance just above 15" '.world.distance == 16 and .expect.action != "fight"'
json '[.cases[] | select(.name | test("^(dwell of near|heard runs out): "))] | length == 6'

# Each table is a case file that passes, reaches everything and leaves mutate nothing.
for format in json csv; do
    mkdir -p $format/cases
    for model in "$TOP"/cases/{,village/}*/model.json alarm.model.json; do
        name=$(basename "$(dirname "$model")")
        run 0 npcwhy boundaries "$model" -o "$format/cases/table-${name#.}.$format"
    done
    run 0 npcwhy test $format/cases --update --coverage
    omits "no case reaches"
done
run 0 npcwhy mutate csv/cases --format json
json '.caught > 250 and .missed == [] and .undecided == []'

# A thin suite.
mkdir -p thin/cases && cd thin && cp "$robot" cases/
cat >cases/one.json <<'END'
{"world": {"battery": 0.6, "leakSeverity": 0.8, "requestUrgency": 0.94, "chargerReachable": true,
           "partsAvailable": true, "pumpReachable": true, "requestActive": true, "doorReachable": true},
 "current": "repair"}
END
run 0 npcwhy test --update --coverage
prints "1 of 4 actions; no case reaches:"
prints "    help is chosen"
prints "    rule low battery decides"
prints "    repair is excluded: not partsAvailable"
prints "    help takes over from repair: exactly at the margin"
omits "help takes over from repair: below the margin"

run 1 npcwhy mutate
prints "missed  rule low battery: battery < lowBattery becomes battery <= lowBattery"
prints "missed  param margin: 0.15 becomes 0.16"
omits "param margin: 0.15 becomes 0.14"
run 1 npcwhy mutate --equivalent --format json
json '.caught == 1 and .equivalent == 1 and (.missed | length) == 14'
json '.equivalents[0].edit == "help and wait swap places"'
output >missed.json

# The ready case passes with the model as it is, and fails with the edit made by hand.
jq '.missed[] | select(.edit | contains("<=")) | .case | del(.model)' missed.json >cases/strict.json
sed 's/battery < lowBattery/battery <= lowBattery/' "$robot" >edited.model.json
run 0 npcwhy test cases/strict.json --update
run 1 npcwhy test cases/strict.json --update --model edited.model.json
jq '{cases: [.missed[].case | del(.model)]}' missed.json >cases/ready.json
run 0 npcwhy mutate
prints "15 caught, 0 missed, 1 equivalent"

# Each step of a timeline counts.
cd .. && mkdir -p steps/cases && cd steps && cp "$TOP/cases/character/model.json" cases/
echo '{"current": "idle", "steps": [{"at": 0, "event": "attack"}, {"at": 0.4}]}' >cases/swing.json
run 0 npcwhy test --update --coverage
prints "2 of 10 transitions; no case reaches:"
prints "    transition from idle to run on move fires"
omits "transition from attack to idle fires"
run 1 npcwhy mutate
prints "param swingTime: 0.4 becomes 0.39"
omits "param swingTime: 0.4 becomes 0.41"

# What only a long list would show is not called equivalent.
cd .. && cat >horde.model.json <<'END'
{"inputs": {"foes": {"each": {"near": "bool"}}}, "choose": "first",
 "actions": [{"name": "flee", "requires": "count(foes) >= 50"}, {"name": "stand"}]}
END
echo '{"model": "horde.model.json", "world": {"foes": []}}' >horde.json
run 1 npcwhy mutate horde.json --format json
json '.equivalent == 0 and .undecided == [] and any(.missed[]; .case.world.foes | length == 50)'

# A table that is redirected into the suite finds its model.
mkdir -p saved/cases && cp "$robot" saved/cases/
npcwhy boundaries saved/cases/model.json --format csv >saved/cases/table.csv
run 0 npcwhy test saved/cases --update

# The shipped suites, whose timelines hold proposals and targets.
run 0 npcwhy mutate "$TOP/cases/robot"
run 1 npcwhy mutate "$TOP/cases/shopkeeper" --format json
json '.equivalent == 4 and .missed[0].edit == "greet and haggle swap places"'

mkdir empty
run 2 npcwhy mutate empty
run 2 npcwhy boundaries missing.json

# Only a remembered value past the search's reach tells this edit apart, so nothing is proved.
mkdir runaway
echo '{"inputs": {"x": {"min": 0, "max": 1}, "seen": "bool"},
    "memory": {"trace": {"when": "seen and x < 0.001", "set": "1 / x", "keep": 5}},
    "actions": [{"name": "a", "score": 1, "requires": ["not seen", "trace > 1e10"]},
        {"name": "b", "score": 0.5}]}' >runaway/model.json
echo '{"world": {"x": 1, "seen": false}}' >runaway/case.json
run 1 npcwhy mutate runaway --format json
json 'any(.undecided[]; .why | contains("a trace that can be NaN"))'
run 0 npcwhy boundaries runaway
prints "a trace that can be NaN"
