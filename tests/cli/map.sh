# Two inputs: who wins where.
. tests/support/harness.sh
robot=("$TOP/cases/robot/margin.json" --set chargerReachable=true)
fine=(leakSeverity=0:1:0.001 requestUrgency=0:1:0.001)

run 0 npcwhy sweep "${robot[@]}" "${fine[@]}" --format json
json '.counts == {charge: 100651, repair: 570450, help: 330900}'
json '.heldByMargin == {repair: 149149} and .x.count == 1001'
run 0 npcwhy sweep "${robot[@]}" "${fine[@]}"
prints ': 100651 charge, 570450 repair, 330900 help'
prints '     0 |ccccccccccccccccRRRRRRRRrrrrrrrrrrrrrrrrrrrrrrrrrrrrrrrrrrrrr'
prints 'held only by the margin'
omits $'\033'
run 0 npcwhy sweep "${robot[@]}" "${fine[@]}" -o map.svg
check "the picture is XML" xmllint --noout map.svg
check "the picture is small" test "$(wc -c <map.svg)" -lt 60000
check "it has a legend" grep -q 'held only by the margin (149149)' map.svg
run 0 npcwhy sweep "${robot[@]}" "${fine[@]}" -o map.csv
check "the CSV has every cell" test "$(grep -c ',help,' map.csv) $(wc -l <map.csv)" = '330900 1002002'
check "exactly the margin switches" grep -qx '0.8,0.95,help,false' map.csv
check "just inside it does not" grep -qx '0.8,0.949,repair,true' map.csv

run 0 npcwhy sweep "${robot[@]}" pumpReachable margin=0:0.2:0.1 --format csv
check "bools and params" test "$(output | tail -n 3 | tr '\n' ' ')" = \
    'true,0.1,help,false false,0.2,help,false true,0.2,repair,true '
run 0 npcwhy sweep "${robot[@]}" battery=0.5:0.5 pumpReachable --format md
prints '```text'

run 0 npcwhy sweep "$TOP/cases/woodcutter/boundaries.json" --case 'three cheap steps beat two dear ones' \
    forestDistance hasFlint --format json
json '.counts == {fetchAxe: 71, gatherBranches: 30, rest: 101}'
run 0 npcwhy sweep "$TOP/cases/tower-guard/boundaries.json" --case 'the nearest enemy is picked' \
    enemies.orc.distance=1:10 enemies.wolf.distance=1:10:1 --format json --set enemies.orc.visible=true
json '.counts | keys == ["attack:orc", "attack:wolf"]'

echo '{"inputs": {"x": {"min": 0, "max": 9, "int": true}, "y": "bool"},
    "memory": {"near": {"on": "x >= 6", "dwell": 2}}, "choose": "all", "actions": [
    {"name": "legs", "choose": "first", "actions": [{"name": "run", "requires": "near"}, {"name": "walk"}]},
    {"name": "aim", "requires": "y"}]}' >model.json
echo '{"world": {"x": 0, "y": false}}' >case.json
run 0 npcwhy sweep case.json x y --format json
json '.counts == {run: 8, walk: 12, aim: 10, nothing: 10}'

jq -n '{inputs: {x: {min: 0, max: 59, int: true}, y: "bool"}, choose: "first",
    actions: [range(60) | {name: "<a\(.)>", requires: "x == \(.)"}]}' >model.json
run 0 npcwhy sweep case.json x y -o many.svg
check "patterns follow the colours" test "$(xmllint --xpath 'count(//*[local-name()="pattern"])' many.svg)" = 40
check "the legend says what it leaves out" grep -q '>12 more<' many.svg

run 2 npcwhy sweep "${robot[@]}" leakSeverity=0:1:0.0001 requestUrgency=0:1:0.0001
complains '100020001 cells, more than the limit of 100 million'
