# Questions of diff and check that no one plain search settles.
. tests/support/harness.sh

compare() { run 1 npcwhy diff model.json edited.json --no-z3 --format json; }
# becomes FROM FIRST END [OTHER]: the changes are just those from FROM to each of aFIRST to before aEND, and to OTHER.
becomes() {
    json --arg from "$1" --argjson first "$2" --argjson last "$3" --arg other "${4:-}" \
        '.complete and ([.changes[] | [.from, .to]] | sort)
            == ([(range($first; $last) | "a\(.)"), ($other | select(. != ""))] | map([$from, .]) | sort)'
}

# Action n weighs n + 1, and each can run alone, in worlds too rare to be sampled.
jq -n '{inputs: {foes: {each: {kind: {min: 0, max: 1000000, int: true}, seen: "bool"}}}, cutoff: 0,
        actions: [range(24) | {name: "a\(.)", targets: "foes", weight: (. + 1),
            considerations: {kind: "target.kind == \(1000 * . + 7)", seen: "target.seen"}}]}' >model.json
jq '.actions[14].weight = 9.5' model.json >edited.json
compare
becomes a14 9 14
# This renumbers all the later actions, which must not make them suspects.
jq 'del(.actions[4])' model.json >edited.json
compare
becomes a4 0 4 nothing

# The slope of a logistic curve is small where the exponential in it is huge, and a root is defined
# at the very end of its input's range. No nudge moves a score by anything near the margin.
echo '{"inputs": {"x": {"min": 0, "max": 1}, "y": {"min": 0, "max": 1}, "z": {"min": 0, "max": 1}}, "margin": 0.05,
       "actions": [{"name": "a", "score": "logistic(x, 0.2, -25) * sqrt(y)"},
                   {"name": "b", "score": "logistic(y, 0.8, 25) * pow(z, 0.7)"},
                   {"name": "c", "score": "logistic(z, 0.3, -25) * pow(x, 1.5)"}]}' >model.json
run 0 npcwhy check model.json --no-z3 --format json
json '[.results[] | select(.kind == "chatter") | .verdict] == ["proved", "proved", "proved"]'

# A search that is cut short says so first.
jq '.margin = 0.06' model.json >edited.json
run 1 npcwhy diff model.json edited.json --no-z3 --effort 0.001
check "the shortfall is not in the first lines" grep -q "There may be other changes" <(output | head -4)

# Among many actions, one that moves changes only its exact ties with those that it passes.
jq -n '{inputs: ([range(30) | {key: "f\(.)", value: "bool"}] | from_entries),
        actions: [range(30) | {name: "a\(.)", requires: "f\(.)", score: (1 + . % 10)}]}' >tiers.json
jq '.actions = [.actions[25]] + .actions[:25] + .actions[26:]' tiers.json >moved.json
run 1 npcwhy diff tiers.json moved.json --no-z3 --format json
json '.complete and ([.changes[] | [.from, .to]] | sort) == [["a15", "a25"], ["a5", "a25"]]'
# Two children of a first group whose requirements exclude each other can swap places freely.
jq -n '{inputs: {slot: {min: 0, max: 99, int: true}}, choose: "first",
        actions: [range(100) | {name: "a\(.)", requires: "slot == \(.)"}]}' >slots.json
echo '{"model": "slots.json", "world": {"slot": 0}}' >slot.json
run 1 npcwhy mutate slot.json --equivalent --format json
json '.undecided == [] and ([.equivalents[] | select(.edit | endswith("swap places"))] | length) == 99'
