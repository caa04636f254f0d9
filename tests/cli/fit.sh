# `fit`: the values, their ranges, conflicts, and what binds it. Each number is worked out by hand.
. tests/support/harness.sh

mkdir robot && cp "$TOP/cases/robot/model.json" robot
# wishes CASE...: the robot is on repair at a leak of 0.8.
wishes() {
    jq --argjson cases "[$(IFS=, && echo "$*")]" '{world, current, cases: $cases}' \
        "$TOP/cases/robot/margin.json" >robot/wishes.json
}
stay='{"name": "stay", "world": {"requestUrgency": 0.97}, "expect": "repair"}'
go='{"name": "go", "world": {"requestUrgency": 1}, "expect": "help"}'
early='{"name": "early", "world": {"requestUrgency": 0.9}, "expect": "help"}'

wishes "$stay" "$go"
run 0 npcwhy fit robot --format json
json '.verdict == "found" and .params == {margin: 0.18} and .ranges.margin == [0.17, 0.2]'
json '.ends.margin == [{case: "stay", inclusive: false, exact: true}, {case: "go", inclusive: true, exact: true}]'
json '.ranges.lowBattery == [null, 0.6] and .written == []'
run 0 npcwhy fit robot
prints 'above 0.17, at most 0.2'
prints 'add --write'
run 0 npcwhy fit robot --format csv
prints 'margin,0.15,0.18,0.17,stay,0.2,go'
run 0 npcwhy fit robot --vary margin=0.19:0.5 --format json
json '.params == {margin: 0.19} and .ranges == {margin: [0.19, 0.2]}'
run 1 npcwhy fit robot --vary margin=0:0.17 --format json
json '.verdict == "impossible" and .conflict == ["stay"]'
run 1 npcwhy fit robot --vary lowBattery --format json
json '.conflict == ["stay"]'
run 0 npcwhy fit robot --set margin=0.19 --format json
json '.verdict == "already" and (.ranges | keys) == ["lowBattery"]'

wishes "$go"
run 0 npcwhy fit robot --format json
json '.verdict == "already" and .params == {} and .ranges.margin[1] == 0.2'

wishes "$stay" "$go" "$early"
run 1 npcwhy fit robot --format json --write
json '.verdict == "impossible" and .conflict == ["stay", "early"] and .params == {} and .written == []'
run 1 npcwhy fit robot
prints 'Bound'

# A case with its own value does not follow the param.
wishes "$stay" "$(jq -c '.params = {margin: 0.05}' <<<"$early")"
run 0 npcwhy fit robot --format json
json '.params == {margin: 0.18}'

# Generated rows do not bind, until someone edits one.
wishes "$stay" "$go"
run 0 npcwhy boundaries robot -o robot/edges.json
run 0 npcwhy fit robot --format json
json '.params == {margin: 0.18} and (.effects | length) > 0 and all(.effects[]; .first | test("margin"))'
run 0 npcwhy fit robot
prints 'of boundaries, such as robot/edges.json:'
edited=$(jq -r 'first(.cases[] | select(.expect.reason == "outscored")).name' robot/edges.json)
jq --arg name "$edited" '(.cases[] | select(.name == $name).expect) |= {action}' robot/edges.json >edited &&
    mv edited robot/edges.json
run 1 npcwhy fit robot --format json
json --arg name "$edited" '.conflict == [$name, "stay"]'
rm robot/edges.json

# An invariant is a wish for every world.
jq '.invariants = {prompt: "eligible(help) and battery >= 0.5 and requestUrgency >= 0.9 and leakSeverity <= 0.725 implies chosen(help)"}' \
    "$TOP/cases/robot/model.json" >robot/model.json
run 0 npcwhy fit robot --format json
json '.params.margin > 0.17 and .params.margin <= 0.175'
sed -i 's/0\.725/0.74/' robot/model.json
run 1 npcwhy fit robot --format json
json '.conflict == ["stay", "prompt"]'
sed -i 's/0\.74/0.8/' robot/model.json
run 0 npcwhy fit robot
prints 'The invariant "prompt" fails, as it does today'
cp "$TOP/cases/robot/model.json" robot

# Later steps of a timeline depend on the earlier ones, so they are run.
wishes '{"name": "shift", "current": null, "steps": [{"at": 0, "world": {"requestUrgency": 0}, "expect": "repair"},
         {"at": 1, "world": {"requestUrgency": 0.97}, "expect": "repair"}, {"at": 2, "world": {"requestUrgency": 1}, "expect": "help"}]}'
run 0 npcwhy fit robot --format json
json '.params == {margin: 0.18} and .ranges.margin == [0.17, 0.2] and .ends.margin[0].exact == false'
# A run that no value can satisfy proves nothing.
wishes '{"name": "torn", "steps": [{"at": 0, "world": {"requestUrgency": 0}},
         {"at": 1, "world": {"requestUrgency": 0.97}, "expect": "repair"}, {"at": 2, "world": {"requestUrgency": 0.9}, "expect": "help"}]}' "$go"
run 3 npcwhy fit robot --format json --effort 0.05 --write
json '.verdict == "not-found" and .conflict == [] and .failing == ["torn"] and .written == []'
run 3 npcwhy fit robot --effort 0.05
prints 'Still failing'

# Urgency rises by 0.01 a second from 0.8, so help takes over after 100 times the margin.
wishes '{"name": "rise", "world": {"requestUrgency": 0.8}, "simulate": {"seconds": 20, "tick": 1, "drift": {"requestUrgency": 0.01}},
         "expect": {"shares": {"help": [0.7, 0.8]}}}'
run 0 npcwhy fit robot --format json
json '.params == {margin: 0.06} or .params == {margin: 0.05}'
json '.ranges.margin == [0.03, 0.06]'

# The fewest params, of every type, and a curve's point.
mkdir guard
cat >guard/model.json <<'END'
{"inputs": {"distance": {"min": 0, "max": 100}, "foes": {"min": 0, "max": 9, "int": true}},
 "params": {"brave": false, "crowd": {"value": 2, "min": 1, "max": 9, "step": 1}, "reach": 20, "idle": 0.4, "spare": 1},
 "curves": {"near": {"points": [[0, 1], ["reach", 0]]}},
 "rules": [{"name": "outnumbered", "when": "foes > crowd", "do": "flee"}],
 "actions": [{"name": "charge", "requires": ["brave", "distance < 5"], "score": 2}, {"name": "watch", "score": "near(distance)"},
             {"name": "rest", "score": "idle"}, {"name": "flee"}]}
END
cat >guard/wishes.json <<'END'
{"world": {"foes": 1}, "cases": [
  {"name": "close", "world": {"distance": 1}, "expect": "charge"},
  {"name": "four", "world": {"distance": 90, "foes": 4}, "expect": "rest"},
  {"name": "five", "world": {"distance": 90, "foes": 5}, "expect": "flee"},
  {"name": "far", "world": {"distance": 30}, "expect": "watch"},
  {"name": "further", "world": {"distance": 36}, "expect": "rest"}]}
END
run 0 npcwhy fit guard --format json
json '(.params | keys) == ["brave", "crowd", "reach"] and .params.brave and .params.crowd == 4 and .ranges.crowd == [4, 5]'
json '.params.reach > 50 and .params.reach < 60 and (.params.reach | . == floor) and (.ranges.reach | map(. * 1000 | round)) == [50000, 60000]'
run 0 npcwhy fit guard
prints 'No case was seen to limit spare.'

# Separate wishes that are run need separate params, and a count stays whole.
mkdir picker
echo '{"inputs": {"stamina": {"min": 0, "max": 1, "default": 1}}, "params": {"tries": 2, "tired": 0.2, "spare": 1}, "choose": "first",
       "actions": [{"name": "pick", "requires": "stamina >= tired", "retry": "tries", "cooldown": "100 * spare"}, {"name": "rest"}]}' >picker/model.json
echo '{"cases": [{"name": "stubborn", "steps": [{"at": 0}, {"at": 1, "status": "failed"}, {"at": 2, "status": "failed"},
                    {"at": 3, "status": "failed", "expect": "pick"}, {"at": 4, "status": "failed", "expect": "rest"}]},
                 {"name": "fresh", "simulate": {"seconds": 20, "during": {"pick": {"stamina": -0.1}}},
                  "expect": {"visits": "pick", "within": {"stamina": [0.6, 1]}}}]}' >picker/wishes.json
run 0 npcwhy fit picker --format json
json '(.params | keys) == ["tired", "tries"] and .params.tries == 4 and .params.tired > 0.6 and .params.tired < 0.7'

# A param that only an invariant reads is its yardstick, and is not moved to loosen it.
mkdir coward
echo '{"inputs": {"health": {"min": 0, "max": 1}}, "params": {"low": 0.3, "limit": 0.2}, "choose": "first",
       "actions": [{"name": "flee", "requires": "health < low"}, {"name": "fight"}],
       "invariants": {"safe": "health < limit implies health < low"}}' >coward/model.json
echo '{"name": "brave", "world": {"health": 0.1}, "expect": "fight"}' >coward/wish.json
run 1 npcwhy fit coward --format json
json '.conflict == ["brave", "safe"]'
run 0 npcwhy fit coward --vary low=0:1:0.05 --set limit=0 --format json
json '.params == {low: 0.05}'

# Among hundreds of cases over eight weights: timelines are fitted, and two that contradict each other are named.
mkdir crowd
jq -n '[range(8)] | {inputs: (map({key: "x\(.)", value: {min: 0, max: 1}}) | from_entries), params: (map({key: "w\(.)", value: 1}) | from_entries),
                     actions: map({name: "a\(.)", score: "x\(.) * w\(.)"})}' >crowd/model.json
jq -n '[2, 1, 0.6, 1, 1, 1.5, 1, 1] as $hidden | {cases: [range(300) as $n | [range(8) | (($n * 8 + .) * 7.31 | sin * 1000 | fabs | . - floor)] as $x
        | ([range(8)] | max_by($x[.] * $hidden[.])) as $best
        | {name: "c\($n)", world: ([range(8) | {key: "x\(.)", value: $x[.]}] | from_entries), expect: "a\($best)"}]}' >many.json
jq '.cases[] |= {name, world, steps: [{at: 0, expect}, {at: 1, expect}]}' many.json >crowd/wishes.json
run 0 npcwhy fit crowd --format json
json '.verdict == "found" and .params.w0 > 1'
jq '.cases += [.cases[5] | .name = "contrary" | .expect = {not: .expect}]' many.json >crowd/wishes.json
run 1 npcwhy fit crowd --format json
json '.conflict == ["c5", "contrary"]'

# A range ends where a NaN would have a say, even at one value alone.
mkdir hole
echo '{"inputs": {"x": {"min": 0, "max": 9}}, "params": {"p": 5}, "choose": "first",
       "actions": [{"name": "odd", "requires": "(x - p) / (x - p) > 2"}, {"name": "rest"}]}' >hole/model.json
echo '{"name": "three", "world": {"x": 3.25}, "expect": "rest"}' >hole/wish.json
run 0 npcwhy fit hole --format json
json '.ranges.p == [3.25, null] and .ends.p[0].case == "three" and (.ends.p[0].inclusive | not)'

# Of two changes that would do, it takes the one with room to spare, and not a smaller one that needs a tie.
# A conflict among many free weights is still a proof.
mkdir ladder
echo '{"inputs": {"near": "bool", "hurt": "bool", "far": "bool"}, "params": {"a": 6, "b": 5, "c": 6, "d": 1, "e": 2},
       "actions": [{"name": "shove", "requires": "near", "score": "a"}, {"name": "walk", "requires": "far", "score": "d"},
                   {"name": "shoot", "score": "b"}, {"name": "wave", "score": "e"}, {"name": "tend", "requires": "hurt", "score": "c"}]}' >ladder/model.json
printf 'name,near,hurt,far,expect\nclose,yes,no,no,shove\nbusy,no,yes,yes,shoot\n' >ladder/wishes.csv
run 0 npcwhy fit ladder --format json
json '.params == {c: 4.9}'
echo 'kind,no,yes,no,tend' >>ladder/wishes.csv
run 1 npcwhy fit ladder --format json
json '.conflict == ["busy", "kind"]'

run 2 npcwhy fit guard --vary distance
complains 'distance is an input, and only params can be fitted'
run 2 npcwhy fit guard --vary raech
complains 'did you mean "reach"'
run 2 npcwhy fit guard --vary reach --vary reach=1:2
complains 'reach is varied twice'
run 2 npcwhy fit guard --vary reach --set reach=3
complains 'reach is both set and varied'
run 2 npcwhy fit guard robot
complains 'more than one model'
run 2 npcwhy fit "$TOP/cases/archer"
complains 'has no params to vary'
wishes '{"name": "plain"}'
run 2 npcwhy fit robot
complains 'there is nothing to fit to'
