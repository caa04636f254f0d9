# No command that writes a file loses a case, a note or a comment that a person put there.
. tests/support/harness.sh
# Version 1.0.0 wrote these tables. Users keep such files, so they are never regenerated.
released=$TOP/tests/data/released/tables
check "the fixtures have been altered" test "$(cat "$released"/edges.{csv,json} | cksum)" = '1347288251 13528'

has() { check "$1 lacks: $2" grep -qF -- "$2" "$1"; }
lacks() { check "$1 has: $2" absent "$2" "$1"; }
count_cases() { npcwhy explain "$1" --format json | wc -l; }
# start FORMAT [released]: the first model, and a table of it.
start() {
    rm -rf edges.* golden
    table=edges.$1
    cp "$released/model.json" .
    if [ "${2-}" ]; then cp "$released/$table" .; else npcwhy boundaries . -o "$table" 2>/dev/null; fi
}
edit_model() { jq "$1" model.json >new && mv new model.json; }
retune() { edit_model '.rules[0].when = "wolf < 25" | .margin = 0.2 | del(.actions[3])'; }
# rewrites KEPT: the table becomes the generated cases and that many more, and then stays so.
rewrites() {
    rm -f fresh.*
    npcwhy boundaries . -o "fresh.${table#*.}" 2>/dev/null
    run 0 npcwhy boundaries . -o "$table"
    check "$table has the generated cases and $1 more" \
        test "$(count_cases "$table")" = $(($(count_cases "fresh.${table#*.}") + $1))
    cp "$table" once
    npcwhy boundaries . -o "$table" 2>/dev/null
    check "a second run changes $table" cmp -s once "$table"
}
passes() { run 0 npcwhy test "$table" --update; }
# add_row COLUMN=VALUE...
add_row() {
    head -n 1 edges.csv | awk -F, -v cells="$(printf '%s|' "$@")" '{
        for (n = split(cells, pairs, "|"); n > 0; n--) { split(pairs[n], pair, "="); value[pair[1]] = pair[2] }
        for (n = 1; n <= NF; n++) printf "%s%s", value[$n], n < NF ? "," : "\n" }' >row
    cat row >>edges.csv
}
# set_cell ROW COLUMN VALUE: in the rows whose names match. A new column goes at the end.
set_cell() {
    awk -F, -v OFS=, -v row="$1" -v name="$2" -v value="$3" '
        NR == 1 { for (column = 1; column <= NF && $column != name; column++); $column = name }
        NR > 1 { $column = $1 ~ row ? value : $column } 1' edges.csv >new && mv new edges.csv
}
add_own_row() { add_row 'name=wolf is close' wolf=3 hunger=0.875 thirst=0 atWater=no expect=flee; }
own_case='{"name": "wolf is close", "world": {"wolf": 3.0, "hunger": 0.875, "thirst": 0, "atWater": false}, "expect": "flee"}'
add_own_case() { sed -i "/\"cases\": \[/a\\    $own_case," edges.json; }

for origin in '' released; do
    start csv $origin
    add_own_row
    rewrites 1
    complains 'kept 1 case in edges.csv'
    complains '  wolf is close'

    # Stale rows go, and so does the column that only they used.
    start csv $origin
    add_own_row
    add_row 'name=graze is chosen at dusk' wolf=50 hunger=1 thirst=0 atWater=no expect=graze
    retune
    rewrites 2
    lacks edges.csv climb
    passes
    if [ "$origin" ]; then
        has edges.csv.old 'wolf just below 20'
    else
        check "a marked table needs no copy" test ! -e edges.csv.old
    fi

    # A row that was edited, and copies that were changed.
    start csv $origin
    grep 'wolf just above 20' edges.csv | sed 's/,21,/,77,/; p; s/above 20,/above 20 at night,/' >row
    cat row >>edges.csv
    set_cell 'wolf just below 20' wolf 7
    rewrites 3
    retune
    rewrites 3
    has edges.csv 'wolf just below 20,,,7,'
    has edges.csv 'wolf just above 20,,,77,'
    has edges.csv 'at night,,,77,'

    # A note follows its row, and keeps a row that would go.
    start csv $origin
    set_cell 'drink against graze: exactly' note 'agreed with Kim'
    set_cell 'wolf just below 20' note 'see the design'
    retune
    rewrites 1
    check "the note is on the new row" grep -q '^drink against graze: exactly.*,agreed with Kim,' edges.csv
    has edges.csv 'see the design'
    lacks edges.csv 'chooses climb'

    # So does a column of a person's own, though test will not take it.
    start csv $origin
    set_cell . owner Kim
    retune
    run 0 npcwhy boundaries . -o edges.csv
    check "the cell is on the new row" grep -q '^drink against graze: exactly.*,Kim,' edges.csv
    complains 'unknown column "owner"'

    # A German spreadsheet saves it, with a title, and the columns in another order.
    start csv $origin
    add_own_row
    awk -F, -v OFS=';' 'NR == 1 { printf "\xEF\xBB\xBFZiege;;\r\n" }
        { for (n = 2; n <= NF; n++) { if ($n ~ /^[0-9.]+$/) sub(/\./, ",", $n); sub(/^yes$/, "WAHR", $n); sub(/^no$/, "FALSCH", $n) }
          first = $1; $1 = $5; $5 = first; printf "%s\r\n", $0 }' edges.csv >new && mv new edges.csv
    retune
    rewrites 1
    has edges.csv '0,875;;;3;wolf is close;0;FALSCH;'
    has edges.csv '0,5;;;24;rule danger: wolf just below 25;0,3;yes;'
    has edges.csv 'Ziege;;'
    passes

    # The model gains an input, whose column is filled down; and later loses one.
    start csv $origin
    add_own_row
    edit_model '.inputs.rain = "bool"'
    set_cell . rain no
    rewrites 1
    passes
    edit_model 'del(.inputs.atWater, .actions[2].requires)'
    run 0 npcwhy boundaries . -o edges.csv
    complains 'kept 1 case'
    complains 'unknown column "atWater"'
    has edges.csv 'wolf is close,,,3,0.875,0,no,'

    start json $origin
    add_own_case
    sed -i '1i /* The goat. */
        /wolf is close/i // From a bug report.
        /drink against graze: exactly/s|$| // Agreed with Kim.|
        /climb is done/s|"world"|/* Rare. */ &|
        /wolf just below 20/s|"wolf": 19|"wolf": 7|
        /drink can run: atWater is true/s|"world"|"note": "A pond.", &|
        /"cases"/i "note": "Mine.",' edges.json
    retune
    rewrites $((${origin:+-1} + 2))
    for text in "$own_case" '/* The goat. */' '// From a bug report.' '// Agreed with Kim.' '/* Rare. */' \
        '"note": "A pond."' '"note": "Mine."'; do
        has edges.json "$text"
    done
    check "the edited case is somewhere" grep -qF '"wolf": 7,' edges.json*
    lacks edges.json climb
    passes
done

# A value of a person's own in a column that was filled down, even in its first row.
start csv
edit_model '.inputs.fear = {min: 0, max: 1}'
set_cell . fear 0
set_cell 'wolf just below 20' fear 0.777
rewrites 1
has edges.csv 0.777

# A row that is pointed at another model is a person's, but a table that has moved is not.
cp model.json stag.model.json
rm edges.csv
npcwhy boundaries model.json -o edges.csv 2>/dev/null
set_cell . model model.json
set_cell 'wolf just below 20' model stag.model.json
for round in first second; do
    run 0 npcwhy boundaries model.json -o edges.csv
    complains 'kept 1 case'
    has edges.csv ',stag.model.json,'
done
set_cell . model ../goat/model.json
run 0 npcwhy boundaries model.json -o edges.csv
lacks edges.csv goat/
rm stag.model.json

# What the old cases shared, the new ones do not inherit.
start json
echo '{"world": {"wolf": 50, "hunger": 1, "thirst": 0}, "cooldowns": {"climb": 3},
       "cases": [{"world": {"atWater": true}, "expect": {"excluded": ["climb"]}}]}' >edges.json
rewrites 1
passes
echo "$own_case" >edges.json
rewrites 1

# Marks are kept in users' files, so they must mean the same in every version.
start csv
printf '%s\n' name,wolf,hunger,thirst,atWater,expect,reason,generated \
    'rule danger: wolf just below 20,19,0.5,0.3,yes,flee,rule,boundaries 1611dbed49' >edges.csv
retune
rewrites 0
start json
echo '{"name": "rule danger: wolf just below 20", "world": {"wolf": 19, "hunger": 0.5, "thirst": 0.3, "atWater": true},
       "current": null, "expect": {"action": "flee", "reason": "rule"}, "generated": "boundaries f23a0550fc"}' >edges.json
retune
rewrites 0

# spares FILE CAUSE ARGUMENT...
spares() {
    cp "$1" before
    run 2 npcwhy "${@:3}" -o "$1"
    complains "$2"
    check "$1 is as it was" cmp -s before "$1"
}
start csv
printf '%s\n' time,npc,action,wolf,hunger,thirst,atWater 0,a,flee,3,0,0,no 1,a,flee,50,1,0,no >log.csv
spares log.csv 'found no header' boundaries .
iconv -t UTF-16 edges.csv >wide.csv
spares wide.csv 'UTF-8' boundaries .
{ cat edges.csv; echo '"open,1'; } >open.csv
spares open.csv 'never closed' boundaries .
echo '{"cases": [' >cut.json
spares cut.json 'left as it is' boundaries .
cp model.json other.model.json
spares other.model.json 'would replace the model' boundaries .

echo "$own_case" >own.json
printf '%s\n' wolf,hunger,thirst,atWater 1,0,0,no >inputs.csv
spares edges.csv 'would replace the case file' explain own.json
spares inputs.csv 'would replace the case file' sweep own.json wolf
spares own.json 'would replace the case file' mutate edges.csv
spares own.json 'would replace the case file' boundaries . --format text
spares own.json 'would replace the case file' replay . log.csv
spares other.model.json 'would replace the model' check . --no-z3

# A command may still write over its own results.
jq '.steps = [{at: 0}]' own.json >steps.json
jq '.simulate = {seconds: 1}' own.json >run.json
for command in 'explain own.json' 'explain steps.json' 'explain run.json' 'sweep own.json wolf' 'sweep own.json wolf hunger' \
    'why own.json graze' 'check . --no-z3' 'diff . other.model.json --no-z3' 'replay . log.csv' 'mutate own.json'; do
    for result in result.json result.csv; do
        [ "$command $result" != 'mutate own.json result.csv' ] || continue
        npcwhy $command -o $result 2>/dev/null
        last="$command -o $result"
        npcwhy $command -o $result >"$scratch/out" 2>"$scratch/err"
        check "it is refused" test $? != 2
        rm $result
    done
done

# A row of a log replaces the last one, until someone has worked on that.
for row in row.json row.csv; do
    run 0 npcwhy replay . log.csv --line 2 -o $row
    run 0 npcwhy replay . log.csv --line 3 -o $row
    check "one case replaces the other" test "$(count_cases $row)" = 1
    sed -i 's/50/60/' $row
    run 0 npcwhy replay . log.csv --line 2 -o $row
    complains 'kept 1 case'
    check "the case is added" test "$(count_cases $row)" = 2
done
run 0 npcwhy replay . log.csv --line 3 -o edges.csv
rewrites 1
has edges.csv 'line 3 of log.csv'

# Rows leave out what is at its default. A table that spells it out, with no marks, is still known.
mkdir brief
echo '{"inputs": {"x": {"min": 0, "max": 9, "int": true}, "calm": {"type": "bool", "default": true},
         "spare": {"type": "bool", "default": false},
         "foes": {"each": {"seen": {"type": "bool", "default": true}}, "default": []}},
       "choose": "first", "actions": [{"name": "hit", "targets": "foes", "requires": ["target.seen", "calm"]},
         {"name": "go", "requires": "x > 4"}, {"name": "rest"}]}' >brief/model.json
for format in json csv; do
    run 0 npcwhy boundaries brief -o brief/edges.$format
    check "no row has the spare input" test "$(grep -c spare brief/edges.$format)" = 0
    run 0 npcwhy explain brief/edges.$format
done
run 0 npcwhy boundaries brief --format json
json '[.cases[].world | .calm, .foes[]?.seen] | any(. == false) and all(. != true)'
json 'all(.cases[].world; has("x") and .foes != [])'
output | jq '.cases |= map(del(.generated) | .world |= {calm: true, spare: false, foes: []} + . | .world.foes[] |= {seen: true} + .)
    | .cases[0].world.spare = true' >brief/edges.json
run 0 npcwhy boundaries brief -o brief/edges.json
complains "kept 1 case in"
# An input that few rows needed is dropped from the model: its column is nobody's note.
jq 'del(.inputs.calm) | .actions[0].requires = "target.seen"' brief/model.json >less.json
mv less.json brief/model.json
run 0 npcwhy boundaries brief -o brief/edges.csv
check "the lost input has no column" test "$(grep -c calm brief/edges.csv)" = 0
