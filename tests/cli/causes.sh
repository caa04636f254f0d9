# `test` after an edit: causes, goldens of decisions, added inputs and --update=details.
. tests/support/harness.sh

mkdir cases
cp "$TOP/cases/robot/model.json" cases/
cp cases/model.json robot.saved
edit() { jq "$2" "$1" >edited && mv edited "$1"; }
restore() { cp robot.saved cases/model.json && rm -r golden && cp -R golden.saved golden; }

# On repair at a leak of 0.8, help leads by 0.01 to 0.2. Only 0.13 and 0.14 lie between the two margins.
jq -n '{current: "repair", world: {battery: 0.6, leakSeverity: 0.8, chargerReachable: true, partsAvailable: true,
        pumpReachable: true, requestActive: true, doorReachable: true},
    cases: [range(81; 101) | {name: "u\(.)", world: {requestUrgency: (. / 100)}}]}' >cases/tables.json
run 0 npcwhy test --update
check "tables alone are format 1" test "$(head -n 1 golden/tables.txt)" = 'npcwhy golden format 1'
cp -R golden golden.saved

edit cases/model.json '.params.margin = 0.13'
run 1 npcwhy test
check "the first line" test "$(output | head -n 1)" = '20 cases: the margin is 0.13, was 0.15; 2 of them change repair -> help'
check "more than a screen" test "$(output | wc -l)" -le 40
run 1 npcwhy test --format json
json '.causes == [{cause: "the margin is 0.13, was 0.15", cases: 20, accepted: false, changes: [{change: "repair -> help", cases: 2}]}]'
json '[.findings[].cause] | unique == [0]'

run 1 npcwhy test --update=details
prints '18 passed, 2 failed'
run 1 npcwhy test --format json
json '[.findings[] | [.kind, .name]] == [["decision", "u93"], ["decision", "u94"]]'
run 2 npcwhy test --update=everything
run 0 npcwhy test --update
run 0 npcwhy test

# Each kind of edit is named as it was made.
cause_is() {
    restore
    edit cases/model.json "$1"
    run 1 npcwhy test --format json
    json --arg cause "$2" '[.causes[].cause] == [$cause]'
}
cause_is '.params.lowBattery = 0.2' 'lowBattery is 0.2, was 0.1'
cause_is '.actions[0].score = "0.9 - battery"' 'the score of charge is 0.9 - battery, was 1 - battery'
cause_is '.actions += [{name: "dance", score: 0}]' 'dance is new'

# An added input passes only while it is at its default and changes nothing.
restore
edit cases/model.json '.inputs.mood = {min: 0, max: 1, default: 1} | .inputs.crew = {each: {near: "bool"}, default: []}'
run 0 npcwhy test
run 1 npcwhy test --set mood=0.5
edit cases/model.json '.actions[0].score = "mood - battery"'
run 1 npcwhy test
prints 'the score of charge is mood - battery, was 1 - battery'
restore

# A file that comes to ask for decisions is held to its tables until they are dropped, and is told so.
edit cases/tables.json '.golden = "decisions"'
run 0 npcwhy test
run 1 npcwhy test --set lowBattery=0.2
run 0 npcwhy test --update
prints 'For 20 cases the golden now holds only decisions'
check "the format is not raised" test "$(head -n 1 golden/tables.txt)" = 'npcwhy golden format 2'
check "one line each" test "$(grep -c . golden/tables.txt)" = 21
check "the line of a decision" grep -qx '== u95: help (outscored)' golden/tables.txt
run 0 npcwhy test --set lowBattery=0.2
run 1 npcwhy test --set margin=0.13
prints '2 cases change repair -> help'
edit cases/tables.json '.cases[0].golden = "table"'
run 1 npcwhy test
prints '19 passed, 1 failed'
edit cases/tables.json '.cases[0].golden = "lines"'
run 2 npcwhy test
complains 'table or decisions'
rm -r cases/tables.json golden

# What a decision does to the state is pinned too, in CSV as in JSON.
echo '{"inputs": {"near": "bool"}, "actions": [{"name": "hit", "requires": "near", "score": 1, "cooldown": 5}, {"name": "wait", "score": 0.1}]}' >cases/model.json
printf 'name,current,near,golden\nleaves,hit,no,decisions\n' >cases/rows.csv
run 0 npcwhy test --update
check "the aftermath" grep -qx '== leaves: wait (best) | cooldowns.hit 5' golden/rows.txt
edit cases/model.json '.actions[0].cooldown = 6'
run 1 npcwhy test
prints '1 case: the decision leaves another state'
printf 'name,near,remarks\na,no,hello\n' >cases/rows.csv
run 2 npcwhy test
complains 'To keep a column of remarks, head it "note"'
rm -r cases/rows.csv golden

# Files run side by side, and say the same on any number of cores: one fails, one is a timeline, one is broken.
cp robot.saved cases/model.json
for file in 0 1 2 3 4 5 6 7; do
    jq -n --argjson file $file '{current: "repair", world: {battery: 0.6, leakSeverity: 0.8, chargerReachable: true,
            partsAvailable: true, pumpReachable: true, requestActive: true, doorReachable: true, requestUrgency: 0},
        cases: ([range(300) | {world: {requestUrgency: (. / 300)}}] + if $file == 2 then [{steps: [{at: 0}]}] else [] end)}' >cases/f$file.json
done
run 0 npcwhy test --update
edit cases/f4.json '.cases[150].world.requestUrgency = 1'
edit cases/f5.json '.cases[7].expect = "wait"'
edit cases/f6.json '.cases[299].world.speed = 1'
for threads in 1 2 5; do
    run 2 env NPCWHY_THREADS=$threads npcwhy test --format json
    json '.passed == 2099 and [.findings[].kind] == ["decision", "expect", "error"]'
    cat "$scratch/out" "$scratch/err" >said.$threads
done
run 0 cmp said.1 said.2
run 0 cmp said.1 said.5
rm cases/f[456].json
run 2 env NPCWHY_THREADS=2 npcwhy test -o cases/model.json --format json
run 0 cmp robot.saved cases/model.json
