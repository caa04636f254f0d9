# diff on tasks, groups with targets, questions over a list, finer cooldowns and typed params.
. tests/support/harness.sh

# edits STATUS FILTER [OPTION...]: compares model.json with an edit of it.
edits() {
    jq "$2" model.json >new.model.json
    run "$1" npcwhy diff model.json new.model.json --format json "${@:3}"
}
# Each example of a changed decision is a case that the new model decides as the change says.
examples_hold() {
    output | jq '{model: "new.model.json", cases: [.changes[] | select(.value | not) | .case + {expect: .to}]}' >examples.json
    run 0 npcwhy test examples.json --update
}

cat >model.json <<'END'
{"inputs": {"rooms": {"each": {"nice": "bool"}}}, "choose": "first",
 "actions": [{"name": "go", "targets": "rooms", "requires": "target.nice", "cooldown": {"seconds": 50, "after": "failed", "per": "target"}},
             {"name": "knock", "retry": 3, "repeat": 2}, {"name": "idle"}]}
END
edits 1 '.actions[0].cooldown.seconds = 40'
json '.changes | length == 1 and (.[0].state | test("^the cooldown of go(:a| for its last target) becomes 40, not 50$"))'
examples_hold
edits 1 '.actions[0].cooldown.after = ["failed", "interrupted"]'
json '.changes | length == 1'
examples_hold
edits 1 '.actions[0].cooldown |= del(.per)'
examples_hold
edits 1 '.actions[1].retry = 4'
json '.complete and (.changes | map([.from, .to, .case.retries]) == [["idle", "knock", {knock: 2}]])'
examples_hold
edits 1 'del(.actions[1].retry)'
json '.changes | map([.from, .to]) == [["knock", "idle"]]'
edits 1 '.actions[1].repeat = 3'
json '[.changes[].state] | any(. == "the count of repeats of knock becomes 2, not 0")'
examples_hold

# Each room is nice and not resting a quarter of the time, and the running one needs only to be nice.
# Over the 22 pairs of a list of up to 3 rooms and a current action, go has 8.97 of them.
edits 1 '.rules = [{when: "true", do: "idle"}]'
json '.changes[] | select(.from == "go" and .to == "idle") | (.share - 8.97 / 22 | fabs) < 0.01'

# A case that fits only the old model keeps its resting targets and its counts.
cat >old.json <<'END'
{"world": {"rooms": [{"id": "a", "nice": true}], "unused": true}, "cooldowns": {"go:a": 5},
 "current": {"action": "knock", "status": "failed"}, "retries": {"knock": 2}}
END
jq '.inputs.unused = "bool"' model.json >old.model.json
run 0 npcwhy diff old.model.json model.json --on old.json
prints 'Nothing changes in 1 decision.'

cat >model.json <<'END'
{"inputs": {"foods": {"each": {"taste": {"min": 0, "max": 1}}}},
 "actions": [{"name": "dine", "targets": "foods", "score": "target.taste", "choose": "sequence", "actions": [{"name": "walk"}, {"name": "eat"}]}]}
END
edits 1 '.actions[0] |= (del(.targets) | .score = 1 | .actions[] += {targets: "foods", score: "target.taste"})'
json '.changes | any(.from == "walk" and .to == "eat")'
examples_hold
edits 1 '.actions[0] |= (del(.targets) | .score = 1)'
examples_hold

cat >model.json <<'END'
{"inputs": {"foes": {"each": {"far": {"min": 0, "max": 99}}}},
 "params": {"near": {"value": 30, "min": 5, "max": 60}, "brave": false, "free": 1}, "choose": "first",
 "actions": [{"name": "panic", "requires": "near > 70"},
             {"name": "flee", "requires": "any(foes, each.far < near) and not brave"}, {"name": "idle"}]}
END
asks() { edits "$1" ".actions[1].requires = \"$2 and not brave\""; }
asks 0 'count(foes, each.far < near) > 0'
asks 0 'not all(foes, each.far >= near)'
asks 0 'lowest(foes, each.far, 99) < near'
asks 1 'count(foes, each.far < near) > 0 and count(foes) < 500'
examples_hold
asks 1 'any(foes, each.far < near) and count(foes, each.far < near) != 40'
examples_hold

edits 1 '.params.near.max = 50'
json '.changes | map([.to, .value]) == [["refused", "near = 60"]]'
json '[.edits[].edit] == ["param near: max 60 -> 50"]'
edits 0 '.params.near.max = 50' --set near=20
edits 1 '.params.free = {value: 1, min: 0, max: 2}'
json '.changes | map(.value) == ["free = 3"]'
edits 1 '.params.free = true'
json '.changes[0].to == "refused" and [.edits[].edit] == ["param free: 1 -> true"]'
edits 1 '.params.brave = 0 | .actions[1].requires |= sub("not brave"; "brave == 0")'
json '.changes | map(.value) == ["brave = false"]'
edits 0 '.params.near.max = 70'
for range in '.params.near.max = 80' '.params.near = 30'; do
    edits 1 "$range"
    json '.changes | length == 1 and (.[0] | .from == "refused" and .to == "panic" and .case.params.near > 70)'
done

# Options may use the new names.
RENAME='.params |= {radius: (.near + {was: "near"}), brave, free} | .actions[].requires |= (values | gsub("near"; "radius"))'
jq '.profiles = {shy: {near: 50}}' model.json >with.json && mv with.json model.json
edits 0 "$RENAME"' | .profiles = {timid: {was: "shy", radius: 50}}' --set radius=10
edits 0 "$RENAME"' | .profiles = {timid: {was: "shy", radius: 50}}' --profile timid

for npc in farmer healer watchman; do
    run 0 npcwhy export "$TOP/cases/village/$npc" -o flat.model.json
    run 0 npcwhy diff "$TOP/cases/village/$npc" flat.model.json
    prints 'Proved'
done
