. tests/support/harness.sh

mkdir cases
cat >base.json <<'END'
{"inputs": {"hunger": {"min": 0, "max": 1, "default": 0}, "tired": {"type": "bool", "default": false}},
 "values": {"walking": "running(walk)"},
 "invariants": {"rests": "tired implies not chosen(walk)"},
 "actions": [
  {"name": "get food", "score": "hunger", "choose": "sequence",
   "actions": [{"name": "walk", "requires": ["not tired", "elapsed(walk) < 5"]}, {"name": "eat"}]},
  {"name": "get water", "score": 0.5, "choose": "sequence",
   "actions": [{"name": "walk", "requires": ["not tired", "elapsed(walk) < 9"], "cooldown": 3}, {"name": "drink"}]},
  {"name": "sit", "score": 0.1, "requires": "not walking"}]}
END
model() { jq "$1" base.json >cases/model.json; }
explain() { echo "$2" >one.json; run "$1" npcwhy explain one.json --model cases/model.json --format json "${@:3}"; }
refuse() { model "$1"; run 2 npcwhy check cases; complains "$2"; }

model .
explain 0 '{"world": {"hunger": 1}}'
json '.action == "get food/walk" and .does == "walk"'
explain 0 '{"current": "get water/drink"}'
json '.action == "drink" and .does == "drink"'
explain 2 '{"current": "walk"}'
complains 'one.json:1:13: "walk" is ambiguous; write "get food/walk" or "get water/walk"'
explain 2 '{"cooldowns": {"walk": 1}}'
explain 2 '{"current": "get food/drink"}'
run 2 npcwhy why - walk --model cases/model.json <<<{}
complains "is ambiguous"
explain 0 '{"current": {"action": "walk", "elapsed": 1, "groups": {"get water": 2}}}'
json '.action == "get water/walk" and .change == "continue"'

# Each elapsed(walk) is about its own node, and running(walk) in a value about either.
explain 0 '{"current": {"action": "get water/walk", "elapsed": 7}}'
json '.action == "get water/walk" and (.excluded | has("sit") and (has("get food/walk") | not))'
explain 0 '{"current": {"action": "get food/walk", "elapsed": 1}}'
json '.excluded | has("sit")'
explain 0 '{"current": "eat"}'
json '.excluded | has("sit") | not'
npcwhy check cases --no-z3 --format json >"$scratch/out"
json '[.. | objects | select(.name == "rests")] | length == 1 and (tostring | contains("proved"))'
model 'del(.actions[1].actions[0].requires)'
run 1 npcwhy check cases --no-z3

# In an expect, the bare name is any of them.
model .
expect() { echo "{\"world\": $2, \"expect\": $3}" >cases/a.json; run "$1" npcwhy test --update; }
expect 0 '{"hunger": 1}' '"walk"'
expect 0 '{}' '{"action": "walk", "not": "get food/walk"}'
expect 1 '{}' '"get food/walk"'
expect 1 '{}' '{"not": "walk"}'
expect 0 '{"tired": true}' '{"excluded": "walk"}'
expect 1 '{}' '{"excluded": "walk"}'
echo '{"simulate": {"seconds": 3, "duration": {"get water/walk": 2, "walk": 1}, "during": {"walk": {"hunger": 0.01}}},
       "expect": {"visits": ["walk", "drink"], "never": "get food/walk"}}' >cases/a.json
run 0 npcwhy test --update
run 0 npcwhy explain cases/a.json --format json
json '[.. | objects | select(.to == "drink")][0] | (.time // .at) == 2'
rm cases/a.json

# A log may give what the game dispatches on. In the last rows the game walks on though it is
# tired, and that is the walk that it was on: one that ends starts a cooldown.
printf 'time,npc,action,status,hunger,tired\n0,a,walk,,0,no\n1,a,drink,done,0,no\n0,b,walk,,1,no\n1,b,eat,done,1,no\n' >log.csv
run 0 npcwhy replay cases log.csv
printf 'time,npc,action,hunger,tired\n0,a,walk,0,no\n1,a,walk,0,yes\n2,a,walk,0,no\n' >log.csv
run 1 npcwhy replay cases log.csv --format json
json '.agree == 2 and .switches == 0'

# A child of the root has its bare name for a path. A slash before it singles it out.
model '.actions += [{"name": "walk", "score": 0.05}]'
explain 0 '{"current": "walk", "world": {"tired": true}}'
json '.action == "walk" and .change == "continue"'
expect 0 '{}' '"walk"'
expect 1 '{}' '"/walk"'
rm cases/a.json
run 0 npcwhy boundaries cases -o cases/table.csv
check "a generated case expects just the one" grep -q ',/walk,' cases/table.csv
run 0 npcwhy test --update --prune
rm cases/table.csv golden/table.txt

# Keys of a group name its own children, and a modifier acts on all.
cat >cases/model.json <<'END'
{"inputs": {"go": "bool"}, "choose": "all",
 "modifiers": [{"on": "move", "multiply": 0.5}, {"on": "arms/move", "multiply": 0.5}],
 "actions": [
  {"name": "legs", "rules": [{"when": "go", "do": "move", "else": "rest"}], "fallback": "rest",
   "actions": [{"name": "move", "score": 1}, {"name": "rest"}]},
  {"name": "arms", "actions": [{"name": "move", "score": 1}, {"name": "rest", "score": 0.3}]},
  {"name": "head", "choose": "states", "transitions": [{"from": "rest", "when": "go", "to": "move"}],
   "actions": [{"name": "rest"}, {"name": "move"}]}]}
END
explain 0 '{"world": {"go": true}, "current": "head/rest"}'
json '.actions == ["legs/move", "arms/rest", "head/move"] and .scores["legs/move"] == 0.5 and .scores["arms/move"] == 0.25'
expect 0 '{"go": true}' '["move", "rest", "rest"]'
expect 1 '{"go": true}' '["move", "move", "rest"]'
expect 0 '{"go": true}' '{"scores": {"move": 0.25}}'
expect 1 '{"go": true}' '{"scores": {"move": 1}}'
rm cases/a.json
printf 'time,npc,action,go\n0,a,"move,rest,rest",yes\n1,a,"move,rest,move",yes\n' >log.csv
run 0 npcwhy replay cases log.csv

refuse '.actions[0].actions[1].name = "Walk"' 'duplicate name "Walk": no two children of "get food" may share one'
refuse '.actions[2].requires = "running(walk)"' '"walk" is ambiguous'
refuse '.values.walking = "elapsed(walk) > 1"' '"walk" is ambiguous'
refuse '.actions[2].name = "get food/walk"' 'this is written "get food/walk", and so is another'
refuse '.actions[0].name = "x" * 5000' "longer than the limit of 4096 bytes"

# A name with a slash in it is that name first.
model '.actions[2].name = "get food/eat"'
explain 0 '{"current": "get food/eat", "world": {"tired": true}}'
json '.does == "get food/eat" and .change == "continue"'

# Across the edit that repeats a name, diff goes by the path, and `was` keeps the old meaning.
jq '.actions[1].actions[0] |= (.name = "stroll" | .requires = "not tired") | del(.values, .invariants, .actions[2].requires)' base.json >once.json
jq '.actions += [{"name": "walk", "score": 0, "requires": "false"}]' once.json >twice.json
run 0 npcwhy diff once.json twice.json --no-z3
prints "Edit: action walk added"
jq '.actions[1].actions[0] += {"name": "walk", "was": "stroll"} | .actions[0].actions[0].was = "walk"' once.json >twice.json
run 0 npcwhy diff once.json twice.json --no-z3
run 0 npcwhy diff twice.json once.json --no-z3
cp once.json cases/model.json
echo '{"cases": [{"current": "walk", "world": {"hunger": 1}}, {"current": "stroll"}]}' >cases/a.json
run 0 npcwhy test --update --prune
cp twice.json cases/model.json
run 0 npcwhy test

# A renamed group, and a rename that leaves the other name unique.
model .
echo '{"cases": [{"current": "get water/walk", "cooldowns": {"get water/walk": 1}},
       {"steps": [{"at": 0, "world": {"hunger": 1}}]}]}' >cases/a.json
run 0 npcwhy test --update
model '.actions[1] += {"name": "fetch water", "was": "get water"}'
run 0 npcwhy test
run 0 npcwhy diff cases base.json --no-z3
model '.actions[1].actions[0] += {"name": "wade", "was": "get water/walk", "requires": ["not tired", "elapsed(wade) < 9"]}
       | .values.walking = "running(walk) or running(wade)"'
echo '{"steps": [{"at": 0, "world": {"hunger": 1}}]}' >cases/b.json
run 0 npcwhy test cases/b.json --update --model base.json
run 0 npcwhy test cases/b.json
run 0 npcwhy diff base.json cases --no-z3
