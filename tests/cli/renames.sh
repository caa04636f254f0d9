. tests/support/harness.sh

# edit FILE FILTER
edit() { jq "$2" "$1" >edited && mv edited "$1"; }

# Every name of every shipped model is changed. The goldens hold tables, sweeps, maps, timelines,
# simulations and fingerprints.
cp -r "$TOP/cases" .
run 0 npcwhy test --update
check "some have a fingerprint" grep -rq Fingerprint golden
mkdir plain && cp -r cases golden plain
for model in cases/*/model.json; do
    edit "$model" "$(cat "$TOP/tests/support/rename.jq")"
done
run 0 npcwhy test
check "a test writes no golden" diff -r golden plain/golden
for name in robot sentry soldier character; do
    run 0 npcwhy diff "$TOP/cases/$name" "cases/$name" --no-z3
    run 0 npcwhy diff "cases/$name" "$TOP/cases/$name" --no-z3
done
for model in cases/*/model.json; do
    run 0 npcwhy diff "$TOP/$model" "$model" --no-z3 --format json
    json '.edits | length > 0 and all(.kind == "renamed")'
done
run 0 npcwhy diff "$TOP/cases/robot" cases/robot --no-z3
prints "Edit: action repair renamed to the_new_repair"
prints "Edit: input battery renamed to the_new_battery"
prints "Edit: param margin renamed to the_new_margin"
run 0 npcwhy diff "$TOP/cases/robot" cases/robot --on cases/robot/session.jsonl
npcwhy replay "$TOP/cases/robot" cases/robot/session.jsonl --format json >before.json
status=$?
run "$status" npcwhy replay cases/robot cases/robot/session.jsonl --format json
json --slurpfile old before.json '.agree == $old[0].agree and .agree > 0'

# A real change beside the renames is reported just as it is without them.
findings() { npcwhy test cases/robot --format json | jq -c '[.. | objects | select(.kind) | [.kind, .name]]'; }
edit plain/cases/robot/model.json '.params.margin += 0.03'
edit cases/robot/model.json '.params.the_new_margin.value += 0.03'
check "there are changes of both kinds" grep -q '"decision".*"details"' <(cd plain && findings)
check "the same changes are found" test "$(findings)" = "$(cd plain && findings)"
edit cases/robot/model.json '.params.the_new_margin.value = '"$(jq .params.margin "$TOP/cases/robot/model.json")"

run 0 npcwhy test cases/robot --update
check "--update writes the new names" grep -q the_new_repair golden/robot/margin.txt
check "and none of the old" absent " repair" golden/robot/sweeps.txt
run 0 npcwhy test cases/robot
rm -r cases golden plain

mkdir cases
cat >old.json <<'END'
{"inputs": {"hp": {"min": 0, "max": 1},
            "foes": {"each": {"dist": {"min": 0, "max": 10}}, "default": []}},
 "params": {"low": 0.3}, "profiles": {"easy": {"low": 0.6}},
 "memory": {"hurt": {"on": "hp < low"}},
 "actions": [{"name": "flee", "score": "if(hurt, 1, 0)", "cooldown": 5},
             {"name": "fight", "targets": "foes", "score": "0.9 - target.dist / 20"},
             {"name": "wait", "score": 0.1}]}
END
cat >new.json <<'END'
{"inputs": {"health": {"min": 0, "max": 1, "was": ["life", "hp"]},
            "enemies": {"each": {"distance": {"min": 0, "max": 10, "was": "dist"}}, "default": [], "was": "foes"}},
 "params": {"danger": {"value": 0.3, "was": "low"}}, "profiles": {"timid": {"danger": 0.6, "was": "easy"}},
 "memory": {"wounded": {"on": "health < danger", "was": "hurt"}},
 "actions": [{"name": "flee fast", "was": "flee", "score": "if(wounded, 1, 0)", "cooldown": 5},
             {"name": "attack", "was": "fight", "targets": "enemies", "score": "0.9 - target.distance / 20"},
             {"name": "wait", "score": 0.1}]}
END
cp new.json cases/model.json
explain() { echo "$2" >cases/one.json; run "$1" npcwhy explain cases/one.json --format json "${@:3}"; }

explain 0 '{"world": {"hp": 0.5, "foes": [{"id": "orc", "dist": 2}]}, "current": "fight:orc",
            "memory": {"hurt": false}, "cooldowns": {"flee": 1}, "params": {"low": 0.1}, "expect": "fight"}'
json '.action == "attack" and .change == "continue" and .next.cooldowns == {"flee fast": 1}'
explain 0 '{"world": {"life": 0.5}}' --profile easy
json '.action == "flee fast"'
explain 0 '{"world": {"hp": 1, "foes": [{"id": "orc", "dist": 2}]}}' --set foes.orc.dist=10 --set low=0
json '.scores["attack:orc"] == 0.4'
run 0 npcwhy sweep cases/one.json hp
explain 0 '{"world": {"hp": 1}, "cases": [{"world": {"health": 0}}]}'
json '.action == "flee fast"'

# Both names at once.
explain 2 '{"world": {"hp": 1, "health": 1}}'
complains 'one.json:1:21: health is given twice, as "hp" and as "health"'
explain 2 '{"world": {"hp": 1, "life": 1}}'
explain 2 '{"world": {"hp": 1, "foes": [{"id": "a", "dist": 1, "distance": 1}]}}'
complains "distance is given twice"
explain 2 '{"world": {"hp": 1}, "params": {"danger": 1, "low": 1}}'
complains "danger is given twice"
explain 2 '{"world": {"hp": 1}, "memory": {"hurt": true, "wounded": true}}'
complains "wounded is given twice"
explain 2 '{"world": {"hp": 1}, "cooldowns": {"flee": 1, "flee fast": 2}}'
complains "flee fast is given twice"
rm cases/one.json

printf 'hp,foes.orc.dist,memory.hurt,cooldowns.flee,profile,expect\n0.5,2,no,1,easy,fight:orc\n' >table.csv
run 0 npcwhy explain table.csv --model new.json
printf 'health,hp\n1,1\n' >table.csv
run 2 npcwhy explain table.csv --model new.json
complains 'duplicate column "hp", which is another name for health'
printf 'time,npc,action,hp,foes.orc.dist,profile\n0,a,fight:orc,1,2,easy\n1,a,flee,0.5,2,easy\n' >old.csv
run 0 npcwhy replay new.json old.csv
printf 'time,npc,action,health,enemies.orc.distance,profile\n0,a,attack:orc,1,2,timid\n1,a,flee fast,0.5,2,timid\n' >new.csv
for log in old.csv new.csv; do
    run 0 npcwhy diff old.json new.json --on $log
    prints "Nothing changes in 2 rows."
done
run 0 npcwhy diff old.json new.json --no-z3
run 0 npcwhy diff new.json old.json --no-z3 --profile easy
jq '.profiles.timid.danger = 0.7' new.json >other.json
run 1 npcwhy diff old.json other.json --no-z3
run 1 npcwhy diff other.json old.json --no-z3
# Two actions that become one are a change.
jq '.actions[0].was = ["flee", "wait"] | del(.actions[2])' new.json >other.json
run 1 npcwhy diff old.json other.json --no-z3

# Expressions are quoted in a golden. Only one of two lists has renamed its field.
cat >cases/model.json <<'END'
{"inputs": {"foes": {"each": {"dist": {"min": 0, "max": 9}}}, "friends": {"each": {"distance": {"min": 0, "max": 9}}}},
 "values": {"busy": "running(go)"},
 "rules": [{"when": "any(foes, (each.dist < 1)) and count(foes) > 1", "do": "hide"}],
 "actions": [{"name": "chase", "score": "lowest(friends, each.distance, 0) / 9", "requires": "not busy",
              "actions": [{"name": "go", "targets": "foes", "score": "target.dist / 9", "requires": "not running('hide/go')"}]},
             {"name": "hide", "score": "if(busy, 1, 0)", "actions": [{"name": "go", "score": 1}]}]}
END
echo '{"world": {"foes": [{"id": "a", "dist": 2}], "friends": [{"id": "b", "distance": 3}]},
       "cases": [{}, {"current": "hide/go"}]}' >cases/lists.json
run 0 npcwhy test --update
sed -i -e 's/"foes": {"each": {"dist": {/"enemies": {"was": "foes", "each": {"distance": {"was": "dist", /' \
    -e 's/\.dist\b/.distance/g; s/(foes/(enemies/g; s/"targets": "foes"/"targets": "enemies"/' \
    -e 's/"name": "go"/"name": "run off", "was": "go"/; s/"name": "hide"/"name": "lie low", "was": "hide"/' \
    -e 's/"do": "hide"/"do": "lie low"/; s/hide\/go/lie low\/run off/; s/running(go)/running(run off)/' cases/model.json
run 0 npcwhy test
run 0 npcwhy test --update
check "the golden quotes the new expressions" grep -q "each.distance < 1" golden/lists.txt
rm cases/lists.json golden/lists.txt

# A swept run has its actions only in a fingerprint. One rename is older than the golden.
jq '.actions[2].was = "idle"' old.json >cases/model.json
echo '{"world": {"hp": 1}, "simulate": {"seconds": 5, "drift": {"hp": -0.2}, "duration": {"flee": 1}},
       "sweep": "low=0.2:0.4:0.1"}' >cases/tuned.json
run 0 npcwhy test --update
check "it has a fingerprint" grep -q Fingerprint golden/tuned.txt
jq '.actions[2].was = "idle"' new.json >cases/model.json
run 0 npcwhy test
edit cases/model.json '.actions[2].name = "rest"'
run 1 npcwhy test
rm cases/tuned.json table.csv

# A generated table is replaced, and a note follows its row to the new name.
for format in csv json; do
    cp old.json cases/model.json
    run 0 npcwhy boundaries cases -o table.$format
    if [ $format = json ]; then
        edit table.json '(.cases[] | select(.name == "fight is done")).note = "mine"'
    fi
    cp new.json cases/model.json
    run 0 npcwhy boundaries cases -o table.$format
    check "no old row stays" absent fight table.$format
done
check "the note has moved" jq -e '.cases | any(.name == "attack is done" and .note == "mine")' table.json >/dev/null

# refuse FILTER MESSAGE
refuse() { jq "$1" new.json >other.json; run 2 npcwhy check other.json; complains "$2"; }
refuse '.actions[0].was = "wait"' '"wait" is already a former name of "flee fast"'
refuse '.actions[2].was = "attack"' '"attack" cannot be a former name, since it is still in use'
refuse '.actions[2].was = "wait"' '"wait" cannot be a former name'
refuse '.actions[2].was = "flee"' '"flee" is already a former name of "flee fast"'
refuse '.inputs.health.was = "danger"' '"danger" cannot be a former name'
refuse '.memory.wounded.was = "low"' '"low" is already a former name of "danger"'
refuse '.inputs.enemies.each.distance.was = "id"' 'every target already has "id"'
refuse '.inputs.health.was = 3' 'was must be text'
refuse '.actions[2].score = "hp"' '"hp" is a former name; the model itself must say "health"'
refuse '.actions[1].targets = "foes"' '"foes" is a former name'
refuse '.actions[2].requires = "running(flee)"' '"flee" is a former name'
refuse '.actions[1].score = "target.dist"' 'unknown target field "dist"'

echo '{"params": {"was": 0}, "profiles": {"p": {"was": 1}},
       "actions": [{"name": "a", "score": "was"}, {"name": "b", "score": 0.5}]}' >cases/model.json
explain 0 '{"profile": "p"}'
json '.action == "a"'
