# A table of boundaries follows its model, and can be read at a real game's size.
. tests/support/harness.sh

edit() { jq "$2" "$1" >edited && mv edited "$1"; }
changed_lines() { diff "$1" "$2" | grep -c '^>'; }

for format in csv json; do
    rm -rf cases && mkdir cases && table=cases/edges.$format
    echo '{"inputs": {"heat": {"min": 0, "max": 100}, "thirst": {"min": 0, "max": 1}, "wet": "bool"},
        "params": {"hot": 40}, "margin": 0.1, "rules": [{"name": "burn", "when": "heat > hot", "do": "flee"}],
        "actions": [{"name": "drink", "score": "thirst", "requires": "heat < 30"}, {"name": "rest", "score": 0.5},
            {"name": "flee"}]}' >cases/model.json
    run 0 npcwhy boundaries cases -o $table
    cp $table before
    run 0 npcwhy boundaries cases -o $table
    check "an unchanged model changes its table" cmp before $table
    check "it says more than that" grep -qE ': [0-9]+ boundaries unchanged$' "$scratch/err"
    run 0 npcwhy test --update --prune

    edit cases/model.json '.params.hot = 45 | .margin = 0.2 | .actions[0].requires = "heat < 25"'
    run 1 npcwhy test
    prints "To move the boundaries with the model: npcwhy boundaries cases/model.json -o $table"
    run 0 npcwhy boundaries cases -o $table
    complains 'moved: rule burn: heat at hot (heat 40 -> 45)'
    complains 'moved: drink takes over from rest: at the margin (thirst 0.6 -> 0.7)'
    complains 'moved: rest takes over from drink: at the margin (thirst 0.4 -> 0.3)'
    complains 'moved: drink can run: heat at 30 -> 25'

    edit cases/model.json '.actions[0].requires = "wet"'
    run 0 npcwhy boundaries cases -o $table
    complains 'appeared: drink can run: wet'
    complains 'went: drink can run: heat at 25'

    # A rename moves nothing.
    edit cases/model.json '.actions[0] += {name: "sip", was: "drink"}'
    run 0 npcwhy boundaries cases -o $table
    check "a rename moves an edge" grep -qE ': [0-9]+ boundaries unchanged$' "$scratch/err"

    # A row whose table someone wants keeps it, and is still a generated one.
    sed -i '/heat exactly at hot/s/decisions/table/' $table
    edit cases/model.json '.params.hot = 50'
    run 0 npcwhy boundaries cases -o $table
    check "the wish is lost, or the row is doubled" test "$(grep 'heat exactly at hot' $table | grep -c 'table')/$(grep -c 'heat exactly at hot' $table)" = 1/1
    run 0 npcwhy test --update --prune
    check "one table in the golden" test "$(cat golden/edges* | grep -c '^Input')" = 1

    # Rows that no longer fit the model do not stop it.
    edit cases/model.json '.inputs.heat.max = 20 | .params.hot = 10'
    run 0 npcwhy boundaries cases -o $table
    run 0 npcwhy test --update

    run 2 npcwhy boundaries cases --filter sip -o $table
    complains 'would drop the other rows'
done

rm -r cases golden && mkdir cases
run 0 node "$TOP/tests/bench/write_model.mjs" companion-27 cases 8086
mv cases/tuned.model.json .
run 0 npcwhy boundaries cases
check "a line is past 120 columns" test "$(output | wc -L)" -le 120
check "not grouped by action" test "$(output | grep -c '^-- ')" -ge 27
run 0 npcwhy boundaries cases --format json
cp "$scratch/out" all.json
run 0 npcwhy boundaries cases --filter a1 --format json
json '.cases | length > 0 and all(.name | test("\\ba1\\b"))'
json --slurpfile all all.json '[.cases[].name] as $names | all($all[0].cases[].name | select(startswith("a1 ")); IN($names[]))'
run 0 npcwhy boundaries cases --filter threat --format json
json --slurpfile all all.json '(.cases | length) as $count | $count > 0 and $count < ($all[0].cases | length) / 2'
run 2 npcwhy boundaries cases --filter unheard
complains 'no boundary is about'

# After a tune the file's diff is small, and the table is as strong as a new one.
run 0 npcwhy boundaries cases -o cases/edges.csv
run 0 npcwhy test --update
check "more than 100 bytes a row" test "$(wc -c <golden/edges.txt)" -lt $((100 * $(wc -l <cases/edges.csv)))
cp cases/edges.csv before
cp tuned.model.json cases/model.json
run 0 npcwhy boundaries cases -o cases/edges.csv
check "a tenth of the rows changed" test $((10 * $(changed_lines before cases/edges.csv))) -lt "$(wc -l <before)"
run 0 npcwhy test --update
run 0 npcwhy mutate

# A consideration that is a bool has a row, which fails when the model stops reading it.
mkdir -p flags/cases && cd flags || exit 1
echo '{"inputs": {"night": {"type": "bool", "default": false}, "calm": {"min": 0, "max": 1}}, "actions": [
    {"name": "roam", "considerations": {"daylight": "not night", "calm": "calm"}}, {"name": "idle", "score": 0.5}]}' >cases/model.json
echo '{"world": {"calm": 1}, "expect": "roam"}' >cases/day.json
run 1 npcwhy mutate
prints 'score of roam, daylight: not night is dropped'
run 0 npcwhy boundaries cases -o cases/edges.csv
run 0 npcwhy test --update
sed -i 's/"not night"/"true"/' cases/model.json
run 1 npcwhy test cases/edges.csv
prints 'idle -> roam'

# A row that needs a new world says how its old one is decided, and test does not blame the model.
echo '{"inputs": {"near": "bool", "armed": "bool"}, "choose": "first",
    "actions": [{"name": "hide", "requires": false}, {"name": "fight", "requires": "near"}, {"name": "idle"}]}' >cases/model.json
rm -r cases/day.json cases/edges.csv golden
run 0 npcwhy boundaries cases -o cases/edges.csv
run 0 npcwhy test --update
sed -i 's/"requires": false/"requires": "armed"/' cases/model.json
run 0 npcwhy boundaries cases -o cases/edges.csv
complains 'decided otherwise: fight can run: near is true (fight -> hide)'
sed -i 's/"idle"}/"wait"}/' cases/model.json
run 0 npcwhy boundaries cases -o cases/edges.csv
run 1 npcwhy test
prints 'boundaries has written the row anew'
