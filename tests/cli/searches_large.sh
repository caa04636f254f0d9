# The searches on models of a real game's shape and size. Nothing here is timed.
. tests/support/harness.sh

# 27 actions of flags, thresholds and tied weights. The seed is not the one that the benchmark times.
run 0 node "$TOP/tests/bench/write_model.mjs" companion-27 . 424242

# keep NAME COMMAND...: runs it on $threads threads, and keeps all that it printed and its status.
keep() {
    local name=$1
    shift
    NPCWHY_THREADS=$threads npcwhy "$@" --format json >"$threads/$name.json" 2>"$threads/$name.err"
    echo $? >"$threads/$name.status"
}

for threads in 1 2 5; do
    mkdir $threads
    keep boundaries boundaries model.json
    cp $threads/boundaries.json table.json
    keep mutate mutate table.json
    keep diff diff model.json tuned.model.json --no-z3
    keep check check model.json --no-z3
done
run 0 diff -r 1 2
run 0 diff -r 1 5

# Equal outputs prove nothing unless they are answers. Every action but the first has a weight to
# move either way and at least two tests, so there are over 100 edits.
run 0 cat 1/boundaries.json
json '.cases | length > 100'
run 0 cat 1/mutate.json
json '.missed == [] and .caught > 100'
run 0 cat 1/diff.json
json '.verdict == "differs" and (.edits | length) == 2 and (.changes | length) > 0'
run 0 cat 1/check.json
json '[.results[] | select(.kind == "never-chosen")] | length == 27'

# Every command that searches takes --effort, from 0.001 to 10,000.
mkdir -p effort/cases && cd effort || exit 1
echo '{"inputs": {"x": {"min": 0, "max": 1}}, "choose": "first",
    "actions": [{"name": "high", "requires": "x > 0.5"}, {"name": "low"}]}' >cases/model.json
echo '{"world": {"x": 0.2}, "expect": "low"}' >low.json
cp cases/model.json .
run 0 npcwhy boundaries cases/model.json -o cases/table.json
run 0 npcwhy test --update
for command in 'boundaries model.json' mutate test 'why low.json high' 'sweep low.json x' \
    'report -o page.html'; do
    run 0 npcwhy $command --effort 2
    for bad in 0 10001 much; do
        run 2 npcwhy $command --effort $bad
        complains '--effort'
    done
done
cd .. || exit 1

# A report searches a model of any size. These 225 nodes have an action for each slot of each bag,
# and one that asks for a bag that does not exist.
mkdir -p wide/cases && cd wide || exit 1
jq -n 'def group($bag): {name: "g\($bag)", requires: "bag == \($bag)", choose: "first",
        actions: [range(15) | {name: "a\(15 * $bag + .)", requires: "slot == \(.)"}]};
    {inputs: {bag: {min: 0, max: 13, int: true}, slot: {min: 0, max: 14, int: true}}, choose: "first",
        actions: [group(range(14)), {name: "stray", requires: "bag > 13"}]}' >cases/model.json
echo '{"world": {"bag": 0, "slot": 3}, "expect": "a3"}' >cases/slot.json
run 0 npcwhy test --update
run 0 npcwhy report -o page.html
run 0 xmllint --html --xpath 'normalize-space(//body)' page.html
omits 'not checked'
check "the page has check's finding" grep -qE 'never-chosen.{0,20}stray' "$scratch/out"
prints 'Boundaries'
prints 'a209 can run: slot'
