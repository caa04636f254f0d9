# GitHub Actions: its runner obeys no user's text, and the annotations fit its limit.
. tests/support/harness.sh

# As the runner reads a line: "::" after any white space, or "##[" anywhere.
commands() { cat "$scratch/out" "$scratch/err" | grep -aP '^(\s|\xC2\xA0|\xE3\x80\x80|\xEF\xBB\xBF)*::|##\['; }
export LC_ALL=C

# harmless FORMATS ARGUMENT...
harmless() {
    local format
    for format in $1; do
        last="npcwhy ${*:2} --format $format"
        npcwhy "${@:2}" --format "$format" >"$scratch/out" 2>"$scratch/err"
        check "the input is accepted" test $? != 2
        check "a workflow command gets through" test -z "$(commands)"
    done
}

tables='text json csv md'
for name in '::error::boom' $'\xE3\x80\x80::error::boom' $'a\n::error::boom' 'a ###[error]boom'; do
    rm -rf cases golden && mkdir cases
    jq -n --arg n "$name" '{name: $n, inputs: {x: {min: 0, max: 1}, mood: ["calm", $n]}, invariants: {($n): "x < 0.9"},
        rules: [{name: $n, when: "x < 0.1", do: "rest"}],
        actions: [{name: $n, score: "x"}, {name: "rest", score: 0.5}]}' >cases/model.json
    jq '.actions[1].score = 0.6' cases/model.json >other.model.json
    jq -n --arg n "$name" '{name: $n, world: {x: 0.55, mood: $n}}' >cases/one.json
    jq '.steps = [{at: 0}, {at: 1, world: {x: 0}}]' cases/one.json >cases/steps.json
    jq '.simulate = {seconds: 2, tick: 0.5, drift: {x: -1}}' cases/one.json >cases/simulate.json
    jq -c '{time: 0, npc: .name, action: "rest"} + .world' cases/one.json >log.jsonl

    harmless "$tables" explain cases/one.json
    harmless "$tables svg" explain cases/steps.json
    harmless "$tables svg" explain cases/simulate.json
    harmless "$tables svg" sweep cases/one.json mood
    harmless "$tables svg" sweep cases/one.json mood x
    harmless "$tables" why cases/one.json rest
    harmless "$tables svg" shares cases --on cases
    harmless "$tables" boundaries cases/model.json
    harmless "$tables" check cases/model.json --no-z3
    harmless "$tables" diff cases/model.json other.model.json --no-z3
    harmless "$tables" replay cases/model.json log.jsonl
    harmless 'text json' mutate
    harmless text explain cases/one.json -o /dev/stdout
    harmless text test --update --coverage
    harmless 'text json' test --model other.model.json --junit /dev/stdout

    # The page and the JSON keep the name's value.
    run 0 npcwhy report --quick
    check "a workflow command gets through" test -z "$(commands)"
    check "the markup has an escape" absent '\u00' <(output | sed '/<script/,$d')
    run 0 npcwhy explain cases/one.json --format json
    json --arg n "$name" '.name == $n and .action == $n'

    # Errors start with a path, and quote a line of the file.
    printf '%s\n' "$name" >"$name.json"
    run 2 npcwhy explain "$name.json"
    check "a workflow command gets through" test -z "$(commands)"

    run 1 env GITHUB_ACTIONS=true npcwhy test --model other.model.json
    check "only the annotations are commands" test "$(commands | cut -d, -f1 | xargs)" = \
        '::error file=cases/one.json ::error file=cases/simulate.json ::error file=cases/steps.json'
    omits '##['
done

# A file is exact, and a command that is printed still does its job.
run 0 npcwhy explain cases/one.json -o exact.txt
check "a file keeps the name" grep -qF "== $name: " exact.txt
run 1 npcwhy test --model other.model.json --filter "$name"
if on_linux; then
    run 0 sh -c "$(output | sed -n 's/^To accept the changes: //p')"
    prints '3 passed, 0 failed'
fi
jq '.actions[0].name = "::error::boom"' other.model.json >cases/model.json
run 0 npcwhy explain cases/simulate.json --format csv
check "CSV quotes the name" grep -q '^"::error::boom",' "$scratch/out"
run 0 npcwhy explain cases/simulate.json
prints '\u003a:error::boom'

# Ten annotations at most.
rm -rf cases golden && mkdir cases
echo '{"inputs": {"x": {"min": 0, "max": 1}}, "params": {"rest": 0.5},
    "actions": [{"name": "go", "score": "x"}, {"name": "rest", "score": "rest"}]}' >cases/model.json
# annotate CASES CHANGED: the last few change their decision, and the others only a number.
annotate() {
    jq -n --argjson all "$1" --argjson changed "$2" \
        '{cases: [range($all) | {name: "c\(.)", world: {x: (if . < $all - $changed then 0 else 0.55 end)}}]}' >cases/a.json
    run 0 npcwhy test --update
    run 1 env GITHUB_ACTIONS=true npcwhy test --set rest=0.6
    check "there are ten annotations" test "$(commands | wc -l)" = 10
    check "no NUL is printed" test "$(output | tr -dc '\0' | wc -c)" = 0
}
annotate 10 2
check "decisions come first" test "$(commands | grep -o 'title=c[0-9]*' | head -n 3 | xargs)" = 'title=c8 title=c9 title=c0'
omits 'title=npcwhy test'
annotate 11 2
prints '::error title=npcwhy test::and 2 more: 2 other changed cases.'
annotate 30 10
check "the last counts the rest" test "$(commands | tail -n 1)" = \
    "::error title=npcwhy test::and 21 more: 1 changed decision, 20 other changed cases. See the step's log."
