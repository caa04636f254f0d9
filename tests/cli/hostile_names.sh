# Names that look like formulas, markup or terminal escapes stay text in every command and format.
. tests/support/harness.sh

hostile=$'=1+1<script>]]>&"\'|[a](b)\e[2J'
file=$hostile
on_linux || file=${hostile//[<>\"|$'\e']/}
mkdir cases
jq -n --arg h "$hostile" '{name: $h,
    inputs: {x: {min: -1, max: 1, unit: $h}, y: {min: 0, max: 1}, mood: ["calm", $h], foes: {each: {near: "bool"}}},
    params: {($h + "p"): 1, rest: 1}, profiles: {($h): {}}, invariants: {($h): "x < 0.9"},
    rules: [{name: $h, when: "x < -0.9", do: "rest"}], modifiers: [{name: $h, on: "rest", multiply: 0.5}],
    actions: [{name: $h, considerations: {($h): "x"}}, {name: "rest", score: "y * rest"},
              {name: "hit", targets: "foes", score: "target.near / 4"}]}' >cases/model.json
jq '.actions[1].score = "y / 2"' cases/model.json >other.model.json
jq -n --arg h "$hostile" '{name: $h, current: $h, profile: $h,
    world: {x: -0.5, y: 0.5, mood: $h, foes: [{id: $h, near: true}]}}' >cases/one.json
jq '.steps = [{at: 0, name}, {at: 1, world: {x: 1}}]' cases/one.json >cases/steps.json
jq '.simulate = {seconds: 2, tick: 0.5, drift: {x: 1}}' cases/one.json >cases/simulate.json
jq '.sweep = "x y"' cases/one.json >cases/map.json
jq '.expect = .name' cases/one.json >"cases/$file.json"
jq -c '{time: 0, npc: .name, action: .name} + (.world | del(.foes)) + {"foes.orc.near": true, (.name): 1}' cases/one.json >log.jsonl

printed() { cat "$scratch/out" "$scratch/err"; }
is_text() { ! printed | grep -q $'\e'; }
is_json() { jq . "$scratch/out" >/dev/null; }
is_md() { ! sed '/^```/,/^```/d; /^    /d' "$scratch/out" | grep -qE '<script|[^\]\]\(b\)'; }
is_svg() { [ "$(xmllint --xpath 'count(//*[local-name() = "script"])' "$scratch/out")" = 0 ]; }
# No cell starts as a formula does, unless it is a plain number or a lone dash.
is_csv() {
    ! sed -E 's/""//g; s/"([^"]?)[^"]*"/\1/g' "$scratch/out" | tr , '\n' | grep -E '^[-=+@]' | grep -qvE '^-[0-9.]*$'
}

# stays_text FORMATS ARGUMENT...
stays_text() {
    local format
    for format in $1; do
        last="npcwhy ${*:2} --format $format"
        npcwhy "${@:2}" --format "$format" >"$scratch/out" 2>"$scratch/err"
        check "the input is accepted" test $? != 2
        check "an escape gets through" is_text
        check "a name breaks the $format" "is_$format"
    done
}

tables='text json csv md'
stays_text "$tables" explain cases/one.json
stays_text "$tables svg" explain cases/steps.json
stays_text "$tables svg" explain cases/simulate.json
stays_text "$tables svg" sweep cases/one.json x
stays_text "$tables svg" sweep cases/one.json mood
stays_text "$tables svg" sweep cases/one.json x mood
stays_text "$tables svg" sweep cases/simulate.json y=0:1:0.5
stays_text "$tables" why cases/one.json "$hostile"
stays_text "$tables svg" sweep cases "${hostile}p=0:1:0.5"
stays_text "$tables" fit cases
stays_text "$tables" fit cases --profile "$hostile" --set x=0.25
stays_text "$tables svg" shares cases --on cases --set x=1
stays_text "$tables" boundaries cases/model.json
stays_text "$tables" check cases/model.json --no-z3
stays_text "$tables" diff cases/model.json other.model.json --no-z3
stays_text "$tables" diff cases/model.json other.model.json --on cases
stays_text "$tables" replay cases/model.json log.jsonl
stays_text "$tables" replay cases/model.json log.jsonl --line 1
stays_text 'text json' test --coverage --junit junit.xml
run 0 xmllint --noout junit.xml

run 0 npcwhy explain cases/one.json
prints '=1+1<script>]]>&"'\''|[a](b)\x1b[2J'
run 0 npcwhy sweep cases/one.json x --format csv
check "a negative number stays a number" grep -qE '(^|,)-0\.5,' "$scratch/out"
run 1 npcwhy test --update
run 1 npcwhy report
check "an escape gets through" is_text
check "the page has its data and one script" test "$(output | grep -o '<script' | wc -l)" = 2
prints '=1+1&lt;script&gt;]]&gt;&amp;&quot;&#39;'
rm "cases/$file.json"
stays_text 'text json' mutate
run 2 npcwhy explain cases/one.json --set "$hostile" --current "$hostile!" --model "$hostile"
check "an escape gets through" is_text

# Whatever the names hold, a table of boundaries reads back as the cases that were written.
mkdir odd && cd odd || exit 1
for name in $'a\eb' $'a\nb' $'a\rb' $'a\tb' $'a\xE2\x80\xAEb' 'a\x1bb' x=y a:b a,b 'a;b' a.b a.b.c . '"' "'a" "'=a" \
    "'\"a\"" =a +a -a - @a '[a' '{a' 1.125 nothing WAHR name case.name note expect generated memory.on 'sep=;' ::a; do
    jq -n --arg n "$name" '{
        inputs: {($n): "bool", mood: ["calm", $n], ("l" + $n): {each: {("f" + $n): "bool"}}, expect2: "bool"},
        params: {("p" + $n): 1}, profiles: {($n): {("p" + $n): 2}},
        memory: {on: {on: "expect2", off: "not expect2"}}, choose: "first",
        actions: [{name: ($n + ":a"), requires: "`\($n)` and on and `p\($n)` > 1"},
                  {name: $n, targets: ("l" + $n), requires: "mood != \"calm\"", cooldown: 1},
                  {name: "rest"}]}' >model.json
    for format in json csv; do
        rm -rf table.$format $format
        run 0 npcwhy boundaries . --profile "$name" -o table.$format
        run 0 npcwhy test table.$format --update --golden $format
    done
    check "CSV and JSON say the same of $name" cmp -s csv/*.txt json/*.txt
    echo '{"world": {"mood": "calm", "expect2": true}}' |
        jq --arg n "$name" '.world["l" + $n] = [{id: "i.=d", ("f" + $n): false}]' >one.json
    run 0 npcwhy explain one.json --set "$name=no" --set "mood=$name" --set "p$name=0" \
        --set "l$name.i.=d.f$name=yes" --format json
    json --arg n "$name" '.action == $n'
    last="check --set $name=no"
    npcwhy check . --no-z3 --set "$name=no" >"$scratch/out" 2>"$scratch/err"
    check "a search takes the name" test $? != 2
done
