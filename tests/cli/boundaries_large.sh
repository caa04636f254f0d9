# Boundary tables of models with many rivals.
. tests/support/harness.sh

# Actions of four considerations each, over 24 inputs, from the Lehmer generator.
utility='def draws: [limit(16 * $count; 7 | recurse(. * 48271 % 2147483647))];
    def consideration($draws; $input): (50 + $draws[0] % 150) as $slope | ($draws[1] % 30) as $offset
        | if $draws[2] % 2 == 0 then "clamp(\($slope / 100) * x\($input) + \($offset / 100), 0, 1)"
          else "clamp(\((100 + $offset) / 100) - \($slope / 100) * x\($input), 0, 1)" end;
    draws as $all
    | [range($count) as $action | {name: "a\($action)", considerations: ([range(4) as $part
        | $all[16 * $action + 4 * $part:] as $draws
        | {"c\($part)": consideration($draws; 6 * $part + $draws[3] % 6)}] | add)}]'
inputs='[range(24) | {"x\(.)": {min: 0, max: 1}}] | add'

# Twenty levels, each with five actions and the next level.
mkdir cases
jq -n --argjson count 100 "($utility)"' as $actions
    | def level($depth): {margin: 0.05, actions: ($actions[5 * $depth:5 * $depth + 5] +
        if $depth == 19 then [] else [{name: "g\($depth)", score: "x\($depth)"} + level($depth + 1)] end)};
    level(0) + {inputs: ('"$inputs"')}' >cases/model.json
run 0 npcwhy boundaries cases/model.json -o cases/table.json
run 0 cat cases/table.json
json '[.cases[].expect.action] | unique | length == 100'
json '[.cases[].name | select(endswith("exactly at the margin"))] | length >= 115'
json '[.cases[].name | select(endswith("exactly at a tie"))] | length >= 95'
json '[.cases[] | select(.name | test("^a[0-9]+ takes over from a.*: exactly")) | (.name | split(" ")[0]) == .expect.action] | all'
json '[.cases[] | select(.name | test("^a[0-9]+ against a.*: exactly")) | .expect.reason == "tie"] | all'

# A search leaves some edits of these scores undecided, and a scan beside each switch shows them.
jq -n --argjson count 24 "{inputs: ($inputs), margin: 0.05, actions: ($utility)}" >flat.model.json
run 0 npcwhy boundaries flat.model.json
omits "not found"
omits "not tried"

# Every swap of neighbours is searched. The second action runs only when the first has failed, and
# no later one ever does, so only the first two of the 499 swaps change a decision.
mkdir wide
jq -n '{choose: "first", actions: [range(500) | {name: "a\(.)"}]}' >wide/model.json
echo '{"expect": "a0"}' >wide/case.json
run 1 npcwhy mutate wide --format json
json '.caught == 1 and (.missed | length) == 1 and .equivalent == 497 and .undecided == []'
