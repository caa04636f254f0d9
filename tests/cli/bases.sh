# The commands follow a model into its bases. tests/unit/composition.c has the rules of merging.
. tests/support/harness.sh

mkdir -p common cases/{guard,cook,cat,parts}
cat >common/folk.json <<'END'
{"inputs": {"fear": {"min": 0, "max": 1}},
 "templates": {"urge": {"score": "$need * 1"}},
 "actions": [{"name": "flee", "use": "urge", "with": {"need": "fear"}},
             {"name": "idle", "score": 0.5},
             {"name": "sulk", "score": 0.1}]}
END
# Bases among the cases: known by a key, by a name, and only by being extended.
echo '{"actions": [{"name": "nap", "score": 0}]}' >cases/parts/unused.json
echo '{"params": {"spare": 1}}' >cases/parts/spare.base.json
echo '{"params": {"zeal": 0.6}}' >cases/parts/tuning.json
echo '{"extends": ["../../common/folk.json", "../parts/tuning.json"],
       "actions": [{"name": "patrol", "score": "zeal"}]}' >cases/guard/model.json
echo '{"extends": "../../common/folk.json"}' >cases/cook/model.json
echo '{"inputs": {"fear": {"min": 0, "max": 1}}, "actions": [{"name": "idle", "score": 1}]}' >cases/cat/model.json
echo '{"world": {"fear": 0.4}, "expect": "patrol"}' >cases/guard/calm.json
echo '{"world": {"fear": 0.4}, "expect": "idle"}' | tee cases/cook/calm.json >cases/cat/calm.json

passes() {
    local count=$1
    shift
    run 0 npcwhy test "$@" --format json
    json ".passed == $count"
}
run 0 npcwhy test --update
passes 3
passes 2 common/folk.json
passes 2 common
passes 1 cases/parts/tuning.json
passes 2 common/folk.json cases/guard
(cd common && npcwhy test folk.json >../out.txt)
check "from another folder too" grep -q '2 passed' out.txt
run 1 npcwhy test cases/parts/unused.json
complains 'found no cases'
run 0 npcwhy report --quick -o report.html

run 0 npcwhy check cases/cook
prints 'common/folk.json:5: warning: never-chosen: sulk'
run 0 npcwhy check cases/cook --format json
json '.results[] | select(.name == "sulk" and .verdict == "fails") | .file == "common/folk.json" and .line == 5'
run 1 npcwhy mutate common/folk.json
prints 'score of idle: 0.5 becomes 0.51 (common/folk.json:4)'
omits cases/cat

# Each revision has its own bases.
mkdir old && cp -r cases common old
run 0 npcwhy diff old/cases/cook cases/cook
run 0 npcwhy export cases/guard -o guard.json
sed -i 's/0\.5/0.3/' common/folk.json
run 1 npcwhy diff old/cases/cook cases/cook
run 1 npcwhy test common/folk.json
prints 'idle -> flee'
run 2 npcwhy diff - cases/cook <cases/cook/model.json
complains 'cannot read the base ../../common/folk.json'

run 1 npcwhy export cases/guard -o guard.json --check
complains 'guard.json is out of date'
run 0 npcwhy export cases/guard -o guard.json
sed -i 's/$/\r/' guard.json
run 0 npcwhy export cases/guard -o guard.json --check
run 0 npcwhy diff guard.json cases/guard
run 1 npcwhy export cases/guard -o gone.json --check
check "--check writes nothing" test ! -e gone.json
run 2 npcwhy export cases/guard --check
run 2 npcwhy export cases/guard -o guard.py
complains 'cannot write a .py file'
run 0 npcwhy export cases/guard
json '[.actions[].name] == ["flee", "idle", "sulk", "patrol"] and .actions[0].score == "fear * 1"'
json 'has("extends") or has("templates") | not'

cp -r cases common old
for base in common/folk.json cases/parts/*.json cases/cat/model.json; do
    run 2 npcwhy export cases/guard -o "$base"
    run 2 npcwhy boundaries cases/cat -o "$base"
    run 2 npcwhy explain cases/cat/calm.json -o "$base"
    check "$base is intact" cmp -s "$base" "old/$base"
done

# Through a link, ".." is the parent of the folder that it leads to.
if on_linux; then
    ln -s cases/cook linked
    run 0 npcwhy diff linked cases/cook
fi
echo '{"extends": "cases"}' >folder.json
run 2 npcwhy check folder.json
complains 'folder.json:1:13: cannot read the base cases: it is a folder'

# Own rows win over inherited ones, in a nested table too, and in the exported file.
echo '{"choose": "states", "actions": [{"name": "in", "actions": [{"name": "a"}, {"name": "b"}],
       "transitions": [{"from": "a", "on": "go", "to": "b"}]}, {"name": "c"}]}' >door.json
echo '{"extends": "door.json", "transitions": [{"from": "a", "on": "go", "to": "c"}]}' >gate.json
run 0 npcwhy export gate.json -o flat.json
for model in gate.json flat.json; do
    run 0 npcwhy explain - --model $model --format json <<<'{"current": "a", "event": "go"}'
    json '.action == "c"'
done

# Forty diamonds, and templates that double forty times.
echo '{"actions": [{"name": "a", "score": 1}]}' | tee l0.json >r0.json
for level in $(seq 40); do
    echo "{\"extends\": [\"l$((level - 1)).json\", \"r$((level - 1)).json\"]}" | tee l$level.json >r$level.json
done
run 0 timeout 20 npcwhy export l40.json
doubling() {
    jq -n "{templates: ([range(40) | {\"t\(.)\": (\"t\(. + 1)\" as \$next | $1)}] | add + {t40: $2}),
            actions: [{name: \"a\", use: \"t0\"} + $3]}" >doubling.json
    run 2 timeout 60 npcwhy export doubling.json
}
doubling '{actions: [{name: "l", use: $next}, {name: "r", use: $next}]}' '{}' '{}'
complains 'more than the limit of 10000 nodes'
doubling '{use: $next, with: {x: "$x$x"}}' '{score: "$x"}' '{with: {x: "1 + 2 + 3 + 4 + 5 + 6 + 7"}}'
complains 'more than the limit of 16 MB of copied text'
doubling '{use: $next, with: {x: ["$x", "$x"]}}' '{tags: "$x"}' '{with: {x: []}}'
complains 'more than the limit of 2000000 keys and values'

: >watch.log
npcwhy test cases/cook --watch >watch.log 2>&1 &
watcher=$!
check "the first run" runs_reach 1
mv common/folk.json folk.saved
check "a run without the base" runs_reach 2
sed 's/0\.3/0.5/' folk.saved >folk.new && mv folk.new common/folk.json
check "a run with it back" runs_reach 3
kill $watcher
run 0 cat watch.log
prints 'cannot read the base common/folk.json'
prints '1 passed'
