# The figures depend on the machine, so only their form and their relations are checked.
. tests/support/harness.sh
robot=$TOP/cases/robot/model.json

run 0 npcwhy bench "$robot" --format json
json '.worlds == 1000000 or .singleNs > 1000'
json '.singleNs > 0 and .batchNs > 0 and (.vectors | type) == "string"'
json '(.singlePerMs * .singleNs / 1e6 - 1 | fabs) < 0.01'

run 0 npcwhy bench "$robot" --worlds 1000 --set margin=0.2
prints 'NPCs a millisecond'
prints 'on 1000 random worlds and current actions'
omits 'Each list'

run 0 npcwhy bench "$robot" --worlds 1 --format csv
check 'CSV is a heading and two rows' test "$(output | wc -l)" = 3

for targets in 0 1 300; do
    run 0 npcwhy bench "$TOP/cases/tower-guard" --worlds 100 --targets $targets
    prints "Each list held $targets target"
    prints 'one at a time.'
done

for model in "$TOP"/cases/*/model.json; do
    run 0 npcwhy bench "$model" --worlds 200 --format json
    json '.worlds == 200'
done

echo '{"inputs": {}, "choose": "first", "actions": [{"name": "idle"}]}' >empty.json
run 0 npcwhy bench empty.json --worlds 100

run 2 npcwhy bench "$robot" --worlds 0
complains '--worlds'
run 2 npcwhy bench "$robot" --targets 100001
complains '100000'
run 2 npcwhy bench missing.json
complains 'missing.json'
