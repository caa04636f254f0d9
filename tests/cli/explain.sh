# The table that a designer reads: its layout, its wording and its formats.
. tests/support/harness.sh
robot=$TOP/cases/robot/margin.json

# explain STATUS MODEL CASE [OPTION...], with both files given as text.
explain() {
    echo "$2" >model.json
    echo "$3" >case.json
    run "$1" npcwhy explain case.json "${@:4}"
}
fits_page() { output | grep -vE '^(Start|Switch|Continue) ' | awk 'length > 100 { exit 1 }'; }

run 0 npcwhy explain "$robot" --set chargerReachable=false
cat >expected <<'END'
== urgency just inside the margin: repair (within-margin)

Input             Value
battery           0.6
leakSeverity      0.8
requestUrgency    0.94
chargerReachable  false
partsAvailable    true
pumpReachable     true
requestActive     true
doorReachable     true
current action    repair, running

Rule         Condition             Result
low battery  battery < lowBattery  no: 0.6 is not below 0.1

  Action  Score  From            Verdict
  help    0.94   requestUrgency  leads by 0.14, needs 0.15
> repair  0.8    leakSeverity    kept: within the margin
  charge  -                      excluded: chargerReachable is false
  wait    -                      the fallback, not needed

Continue repair: help leads by 0.14, less than the margin of 0.15.
END
check "the reference table" diff expected <(output)

run 0 npcwhy explain "$robot" --set chargerReachable=false --format json
json '.action == "repair" and .target == null and .reason == "within-margin"'
json '.change == "continue" and .released == null and .scores == {repair: 0.8, help: 0.94}'
json '.excluded == {charge: "chargerReachable is false"} and .next.current.action == "repair"'

run 0 npcwhy explain "$robot" --set requestUrgency=0.95
prints "Switch to help: it leads by 0.15, exactly the margin of 0.15."
run 0 npcwhy explain "$robot" --set battery=0.09 --set chargerReachable=no
prints 'Switch to wait: the rule "low battery" calls for charge, but chargerReachable is false.'
run 0 npcwhy explain "$robot" --set partsAvailable=0 --set pumpReachable=0
prints "excluded: partsAvailable is false; pumpReachable is false"
run 0 npcwhy explain "$robot" --set margin=0.1 --current help
prints "0.1 (param; the model has 0.15)"
prints "Continue help"

# Four decimals, unless the comparison would then look wrong.
run 0 npcwhy explain "$robot" --set requestUrgency=0.949999999
prints "leads by 0.149999999, needs 0.15"
run 0 npcwhy explain "$robot" --set requestUrgency=0.9123456
prints "requestUrgency    0.9123456"
prints "leads by 0.1123, needs 0.15"
explain 0 '{"inputs": {"x": {"min": 0, "max": 1}}, "actions": [
    {"name": "a", "requires": "x * 3 >= 1", "score": 1}, {"name": "b", "score": "x / 3"}]}' \
    '{"world": {"x": 0.33333}}'
prints "excluded: x * 3 (0.99999) is below 1"
prints "0.1111 "

run 0 npcwhy explain "$robot" --format csv
prints "case,section,name,value,from,verdict"
prints "urgency just inside the margin,action,repair,0.8,leakSeverity,kept: within the margin"
run 0 npcwhy explain "$robot" --format md
prints "| requestUrgency | 0.94 |"
run 2 npcwhy explain "$robot" --format svg
complains "no picture"

# Wide and combining characters take their real width.
explain 0 '{"actions": [{"name": "修理", "score": 0.5}, {"name": "café", "score": 0.25}]}' '{}'
prints "> 修理    0.5"
prints "  café    0.25"

# A score that is not finite is reported, but not one that a requirement keeps out of play.
ratio='{"inputs": {"n": {"min": 0, "max": 9}}, "actions": [{"name": "b", "score": 0.1},
    {"name": "a", "score": "n / n", "requires": "REQUIREMENT"}]}'
explain 1 "${ratio/REQUIREMENT/true}" '{"world": {"n": 0}}'
prints "excluded: its score is NaN, not a finite number"
explain 0 "${ratio/REQUIREMENT/n > 0}" '{"world": {"n": 0}}'
omits NaN
explain 1 "${ratio/REQUIREMENT/n / n > 0}" '{"world": {"n": 0}}'
prints "n / n (NaN) cannot be compared with 0"

# Each step of a score, and the factor that made it 0.
steps='{"inputs": {"d": {"min": 0, "max": 50}, "ammo": {"min": 0, "max": 9}, "calm": "bool"},
    "curves": {"near": {"points": [[0, 1], [1, 0]]}},
    "modifiers": [{"name": "truce", "when": "calm", "on": "shoot", "multiply": 0}],
    "actions": [{"name": "idle", "score": 0.1}, {"name": "shoot", "weight": 2, "bonus": 0.25,
        "considerations": {"range": "near(d / 50)", "loaded": "min(ammo, 1)"}}]}'
explain 0 "$steps" '{"world": {"d": 10, "ammo": 3, "calm": false}, "current": "shoot"}' --format csv
prints 'action,shoot,1.85,'
prints 'factor,range,0.8,near(d / 50),"d is 10, so the curve reads 0.2"'
prints 'factor,weight,x2,'
prints "factor,bonus,'+0.25,"
explain 0 "$steps" '{"world": {"d": 10, "ammo": 0, "calm": false}}'
prints "zeroed by loaded"
explain 0 "$steps" '{"world": {"d": 10, "ammo": 3, "calm": true}}'
prints "zeroed by truce"

# A long list is folded, but never the winner, the runner-up or the current target.
crowd='{"inputs": {"foes": {"each": {"d": {"min": 0, "max": 1000}}}},
    "actions": [{"name": "hit", "targets": "foes", "requires": "target.d < 900", "score": "1 - target.d / 1000"}]}'
foes=$(jq -nc '{world: {foes: [range(1000) | {id: "f\(.)", d: .}]}, current: "hit:f500"}')
explain 0 "$crowd" "$foes"
prints "> hit:f0 "
prints "  hit:f1 "
prints "  hit:f500 "
prints "896 score 0.997 or less, 100 excluded"
check "a short table" test "$(output | wc -l)" -lt 25
output >forwards
explain 0 "$crowd" "$(jq -c '.world.foes |= reverse' <<<"$foes")"
check "the list's order does not show" diff forwards <(output)
explain 0 "$crowd" "$foes" --format json
json '(.scores | length) == 900 and (.excluded | length) == 100 and .target == "f0"'

wide=$(jq -nc '{inputs: {distanceToTheEnemy: {min: 0, max: 50}}, actions: [range(30) | {
    name: "a rather long action \(.)", requires: "distanceToTheEnemy > \(.) and distanceToTheEnemy < 45",
    considerations: {first: "smoothstep(distanceToTheEnemy, 0, 50) * logistic(distanceToTheEnemy, \(.), 2)"}}]}')
explain 0 "$wide" '{"world": {"distanceToTheEnemy": 20}}'
check "30 actions fit in 100 columns" fits_page

# Neither the scores nor the exclusions look inside a group that its own condition stops.
explain 0 '{"actions": [{"name": "idle", "score": 0.1},
    {"name": "fight", "score": 1, "requires": "false", "actions": [{"name": "hit", "score": 1}]}]}' \
    '{"current": "hit"}' --format json
json '.scores == {idle: 0.1} and (.excluded | keys) == ["fight"] and .released == "ineligible"'
json '.exits == ["hit", "fight"] and .enters == ["idle"]'

run 0 npcwhy explain "$TOP/cases/woodcutter/boundaries.json" --case "nothing provides flint"
prints "lightFire needs hasFlint, which nothing provides"

explain 1 '{"inputs": {"x": {"min": 0, "max": 1}}, "cutoff": "x / x", "actions": [{"name": "a", "score": 1}]}' \
    '{"world": {"x": 0}}'
prints "NaN, from x / x"

# An idle step is no way round a cooldown.
explain 0 '{"inputs": {"g": "bool", "h": "bool"}, "choose": "plan", "goal": "g", "actions": [
    {"name": "a", "cooldown": 99, "effects": {"g": true}}, {"name": "b", "effects": {"h": true}}]}' \
    '{"world": {"g": false, "h": false}, "cooldowns": {"a": 50}}' --format json
json '.action == null and .reason == "no-plan"'

# A state keeps its target, though another scores higher.
explain 0 "$(jq -c '.choose = "states"' <<<"$crowd")" "$foes" --format json
json '.target == "f500" and .reason == "stay" and .change == "continue"'

explain 0 '{"inputs": {"wood": {"min": 0, "max": 999}}, "choose": "plan", "goal": "wood >= 100",
    "actions": [{"name": "chop", "effects": {"wood": "wood + 1"}}]}' '{"world": {"wood": 0}}'
prints "no plan found"
prints "stopped at its caps (maxDepth 32, maxNodes 10000)"
