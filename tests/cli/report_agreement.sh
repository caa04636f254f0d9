# What the report's panel claims, against `explain` and `test`, on seeded worlds of every shipped
# model and of a large one. MODELS='FILE...' takes other models too.
. tests/support/harness.sh
. "$TOP/tests/support/browser.sh"
probes=$TOP/tests/data/report

cp -r "$TOP/cases" "$TOP/golden" .
node "$TOP/tests/bench/write_model.mjs" companion-83 large
for model in large/model.json ${MODELS-}; do
    folder=$(mktemp -d cases/XXXXXX)
    npcwhy export "$model" -o "$folder/model.json" >/dev/null
    jq '{world: (.inputs // {} | map_values(
        if . == "bool" then false elif type == "array" then .[0] elif .each then []
        elif .type == "bool" then false else .oneOf[0] // .min end))}' "$folder/model.json" >"$folder/start.json"
done
run 1 npcwhy report --quick -o page.html
run 0 browse page.html "$probes/judge.js"
json '.wrong == [] and .unknown < 10 and .met > 250'

run 0 browse page.html "$probes/worlds.js"
json 'length >= 20'
output | jq -c '.[]' >walks.jsonl
guesses=()
while read -r walk; do
    stem=$(jq -r '"\(.folder)/walk\(.number)"' <<<"$walk")
    jq '{cases: [.steps[].copy]}' <<<"$walk" >"$stem.json"
    jq '{cases: [.steps[].guess]}' <<<"$walk" >"$stem-guess.json"
    guesses+=("$stem-guess.json")
    # A world may give a score that is not finite, for which explain exits 1.
    npcwhy explain "$stem.json" --format json >explained.jsonl
    check "explain refuses $stem.json" test $? -le 1
    run 0 jq -c --slurpfile explained explained.jsonl -f "$probes/disagreements.jq" <<<"$walk"
    check "the page differs from explain on $stem.json" test ! -s "$scratch/out"
    run 1 npcwhy test "$stem.json" --format json
    json '[.findings[] | select(.kind == "expect" or (.kind != "golden" and (.message | startswith("expected"))))] == []'
done <walks.jsonl

run 1 npcwhy report "${guesses[@]}" --quick -o page.html
run 0 browse page.html "$probes/judge.js"
json '.wrong == [] and .met > 200 and .unmet > 200 and .unknown < .met / 10'
