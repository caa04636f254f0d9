# What a person types on Windows, and what Windows does to files.
. tests/support/harness.sh
exe=$WINDOWS_BUILD/unzipped/npcwhy.exe
on_drive() { echo "Z:${1//\//\\}"; }
# typed LINE: as cmd.exe runs it.
typed() {
    printf '@%s\r\n' "$1" >"$scratch/typed.bat"
    WINEPATH=$(on_drive "${exe%/*}") "$WINE" cmd /c "$(on_drive "$scratch/typed.bat")"
}

project='我的 NPC Éa'
run 0 npcwhy init "$(on_drive "$PWD")\\$project\\"
prints "wrote Z:$PWD/$project/cases/guard/model.json"
for path in "$project" ".\\$project\\" "我的 npc éA\\CASES\\Guard" "z:$PWD/$project" "Z:$project" \
    "\\\\?\\$(on_drive "$PWD/$project")" "$project\\cases\\*\\*.JSON" "$(on_drive "$PWD" | cut -c3-)\\$project"; do
    run 0 npcwhy test "$path"
    prints '7 passed, 0 failed'
done
run 0 npcwhy test "$project\\cases\\*.*"
run 2 npcwhy test "$project\\cases\\*.json"
complains 'No such file'
run 0 npcwhy test '/?'
prints 'Usage: npcwhy test'
mv "$project" 'my npc'

# What init suggests can be pasted, from another drive too.
run 0 npcwhy init "$(on_drive "$PWD")\\a & b!"
run 0 typed "$(printf 'C:\r\n%s' "$(output | sed -n 's/^  //p' | head -n 2)")"
prints '7 passed, 0 failed'

run 0 typed 'npcwhy test "my npc\" --format json'
json '.passed == 7'
run 2 typed 'npcwhy why "my npc\cases\guard\noise.json" "a \"b\" ""c"" d\\"'
complains 'a "b" "c" d\'
cd 'my npc' || exit 1

# Letter case and backslashes never reach a golden's name, or a file's text.
cp -R golden before && rm -r golden
run 0 npcwhy test 'CASES\GUARD\NOISE.JSON' 'cases\guard' --update
check "the goldens have their usual names" diff -r golden before
run 0 npcwhy test --filter 'guard\noise'
prints '1 passed'
mv golden/guard/noise.txt golden/guard/Noise.txt
run 0 npcwhy test --update --prune
check "a golden in another case is no orphan" cmp golden/guard/?oise.txt before/guard/noise.txt
mv golden/guard/Noise.txt golden/guard/noise.txt
mv cases Cases
run 0 npcwhy test 'cases\guard'
mv Cases cases
jq '.model = "..\\cases\\guard\\model.json"' <(grep -v '^ *//' cases/guard/noise.json) >before/named.json
run 0 npcwhy explain 'before\named.json'
run 0 "$NATIVE" explain before/named.json
# A base that is named in two ways is still read once.
echo '{"rules": [{"name": "r", "when": "true", "do": "a"}], "actions": [{"name": "a"}]}' >before/x.base.json
echo '{"extends": ["x.base.json", "..\\BEFORE\\X.Base.json"]}' >before/model.json
run 0 npcwhy export before --format json
json '.rules | length == 1'

for path in '..\..' '..\GUARD\..\..\cases\guard\' .; do
    run 0 env -C cases/guard npcwhy test "$path"
    prints '7 passed, 0 failed'
done

# Files that are there already.
sed -i 's/"name": "badly hurt"/"name": "close to death"/' cases/guard/model.json
run 1 npcwhy test
prints 'To accept the changes: npcwhy test --update'
run 0 npcwhy test --update --junit 'before\结果.xml'
run 0 xmllint --noout before/结果.xml
run 0 "$NATIVE" test
echo old >out.txt
run 0 npcwhy explain 'cases\guard\choices.json' -o OUT.TXT
check "-o replaces it, with plain line ends" cmp out.txt <("$NATIVE" explain cases/guard/choices.json)
run 2 npcwhy explain cases/guard/choices.json -o 'CASES\guard\Choices.json'
complains 'would replace cases/guard/choices.json'
chmod a-w out.txt
run 2 npcwhy explain cases/guard/noise.json -o out.txt
complains 'out.txt: cannot write: it is read-only'
run 2 typed 'npcwhy explain cases\guard\noise.json -o held.txt >held.txt'
complains 'held.txt: cannot write: another program has it open'
run 2 npcwhy explain cases/guard/noise.json -o 'what?.txt'
complains 'Windows does not allow that name'
run 0 npcwhy explain cases/guard/noise.json -o NUL
check "nothing is left behind" test "$(ls -A | xargs)" = 'before cases golden held.txt out.txt'

# Past the 260 characters of old, and on another drive.
deep=$(printf 'a long folder name/%.0s' $(seq 16))
mkdir -p "$deep" && cp -R cases "$deep"
run 0 npcwhy test "$deep" --update
check "the goldens are there" diff -r golden/guard/choices.txt "$deep/golden/guard/choices.txt"
run 2 npcwhy init "$deep/new"
complains 'past 258 characters'
check "nothing is written" test ! -e "$deep/new"
drive_c=$("$WINE" winepath 'C:\' 2>/dev/null)
other=$(mktemp -d -p "$drive_c")
run 0 npcwhy boundaries cases/guard -o "c:\\${other##*/}\\table.json"
run 0 npcwhy test "C:\\${other##*/}" --update
run 0 npcwhy test "C:\\${other##*/}\\table.json"
rm -r "$other"

run 0 npcwhy bench cases/guard --worlds 1000 --format json
json '[.. | numbers] | all(. > 0)'

# In a console, the text is coloured, and is in no code page.
jq '.name = "守卫"' before/named.json >before/console.json
run 0 script -qec "npcwhy explain before/console.json -o con" /dev/null
prints '守卫'
run 0 script -qec "npcwhy explain before/console.json" /dev/null
prints '守卫'
check "it has colour" grep -qE '\[(3[1-6]|1|2)m' "$scratch/out"
run 0 env NO_COLOR=1 script -qec "npcwhy explain before/console.json" /dev/null
check "unless it is refused" absent '[1m' "$scratch/out"

# A z3.exe in the working folder is not one on the path.
echo '{"inputs": {"x": {"min": 0, "max": 1}, "y": {"min": 0, "max": 1}}, "actions": [{"name": "a", "score": 1}],
    "invariants": {"square": "x * x + y * y + 0.000001 >= 2 * x * y"}}' >model.json
run 0 npcwhy check model.json --effort 0.01 --format json
json '.results[0].z3'
cp "$WINDOWS_BUILD/z3/z3.exe" .
run 3 "$WINE" "$exe" check model.json --effort 0.01
prints 'not installed'
run 3 typed "set PATH=;;& $(on_drive "$exe") check model.json --effort 0.01"
prints 'not installed'
