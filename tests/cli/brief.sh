# Long decisions are told on one screen, and what is told is true of the whole.
. tests/support/harness.sh

mkdir cases
run 0 node "$TOP/tests/bench/write_model.mjs" companion-83 cases 5150
rm cases/tuned.model.json
# Thirty worlds of six targets, from the Lehmer generator.
jq 'def value($draw): if . == "bool" then $draw % 3 == 0 elif type == "array" then .[$draw % length]
        elif .max > 1 then .min + $draw % (.max - .min + 1) else $draw % 100 / 100 end;
    def fill($draws): to_entries | [range(length) as $index | .[$index] | .value |= value($draws[$index])] | from_entries;
    [limit(9000; 7 | recurse(. * 48271 % 2147483647)) | . / 7 | floor] as $all | . as $model
    | {cases: [range(30) as $case | $all[300 * $case:] as $draws | {name: "w\($case)",
        current: ([null] + [$model.actions[] | select(.targets | not) | .name] | .[$draws[299] % length]),
        world: (($model.inputs | del(.others) | fill($draws)) + {others: [range(6) as $row
            | {id: "t\($row)"} + ($model.inputs.others.each | fill($draws[40 * ($row + 1):]))]})}]}' \
    cases/model.json >cases/own.json

run 0 npcwhy explain cases/own.json --format json
cp "$scratch/out" whole.jsonl
for number in $(seq 0 29); do
    run 0 npcwhy explain cases/own.json --case w$number
    check "more than 60 lines" test "$(output | wc -l)" -le 60
    check "the sentence is not first" test "$(output | sed -n 3p)" = "$(jq -r "select(.name == \"w$number\").summary" whole.jsonl)"
    shown=$(output | grep -oP '^[> ] \K(a\d+|idle)(?=[: ])' | sort -u | wc -l)
    folded=$(output | grep -oP '^The other \K\d+')
    counted=$(output | sed '1,/^The other/d' | awk '/^[0-9]/ {sum += $1} END {print sum}')
    check "$shown actions shown and $folded folded" test $((shown + folded)) = 83
    check "the causes count $counted of $folded" test "$counted" = "$folded"
done
prints '--all'

run 0 npcwhy explain cases/own.json --case w0 --all
check "--all is cut short" test "$(output | wc -l)" -gt 500
output >all.txt
run 0 npcwhy test --update
check "a golden is not what --all prints" diff all.txt <(tail -n +3 golden/own.txt | head -n "$(wc -l <all.txt)")

# Each cause, worked out by hand.
jq -n '{inputs: {weapon: {min: 0, max: 3, int: true}, calm: "bool", hunger: {min: 0, max: 1}, unread: "bool"}, cutoff: 0,
    actions: ([{name: "eat", score: "hunger"}, {name: "nap", score: 0.2}]
        + [range(6) | {name: "idle\(.)", score: (0.1 - . / 100)}]
        + [range(30) | {name: "hit\(.)", considerations: {armed: "weapon == \(1 + . % 2 * 2)"}}]
        + [range(5) | {name: "chat\(.)", requires: "calm", score: 1}])}' >small.model.json
echo '{"model": "small.model.json", "world": {"weapon": 0, "calm": false, "hunger": 0.5, "unread": true}, "current": "idle5"}' >small.json
run 0 npcwhy explain small.json
prints '30 need weapon 1 or 3'
prints '5 need calm'
prints '> eat'
prints '  nap '
prints '  idle5 '
omits 'unread'
run 0 npcwhy explain small.json hit7
prints 'weapon == 3; weapon is 0'
omits 'hit8'
run 2 npcwhy explain small.json hit77x
complains 'unknown action "hit77x"'

# The same inside a timeline and a replay.
jq '. + {steps: [{at: 0}, {at: 1, world: {hunger: 0.1}}]}' small.json >steps.json
run 0 npcwhy explain steps.json
check "each switch is in brief" test "$(output | grep -c '30 need weapon 1 or 3')" = 2
run 0 npcwhy explain steps.json --all
prints 'hit29'
echo '{"npc": "a", "time": 0, "weapon": 0, "calm": false, "hunger": 0.5, "unread": true, "action": "nap"}' >log.jsonl
run 1 npcwhy replay small.model.json log.jsonl
prints '30 need weapon 1 or 3'
run 1 npcwhy replay small.model.json log.jsonl --all
prints 'hit29'

# Fifty inputs, each of which is enough.
jq -n '{inputs: ([range(50) | {"x\(.)": {min: 0, max: 1, default: 0}}] | add),
    actions: [{name: "rest", score: 0.5}, {name: "go", score: ([range(50) | "x\(.)"] | join(" + "))}]}' >wide.model.json
echo '{"model": "wide.model.json"}' >wide.json
run 0 npcwhy why wide.json go
check "the conclusion is not at the top" grep -q '^Nearest' <(output | head -n 5)
check "more than 60 lines" test "$(output | wc -l)" -le 60
prints '34 more'
run 0 npcwhy why wide.json go --all
prints 'x49 '

# Of many flags, the one that counts is named.
jq -n '{inputs: ([range(8) | {"f\(.)": {type: "bool", default: false}}] | add), actions: [{name: "rest", score: 0.5},
    {name: "go", considerations: {able: ("not (" + ([range(8) | "f\(.)"] | join(" or ")) + ")")}}]}' >wide.model.json
run 0 npcwhy explain wide.json go --set f7=true
check "the cause is not named" grep -q 'f7 is true; this makes the score 0' <(output | tr -s ' \n' ' ')
