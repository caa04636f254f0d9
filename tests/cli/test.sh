# npcwhy test: goldens, the report, and what may be written or deleted.
. tests/support/harness.sh

mkdir -p cases/robot
cp "$TOP/cases/robot/model.json" cases/robot/
jq '{world, current, cases: [{name: "inside"}, {name: "calm: yes", world: {requestUrgency: 0.5}},
     {name: "flat", world: {battery: 0.05}, expect: "charge"}]}' "$TOP/cases/robot/margin.json" >cases/robot/a.json
golden=golden/robot/a.txt
edit() { jq "$2" "$1" >edited && mv edited "$1"; }
unchanged() { check "the golden is unchanged" cmp -s $golden saved; }

run 1 npcwhy test
prints 'its golden golden/robot/a.txt is missing'
prints '0 passed, 3 failed'
check "nothing is written" test ! -e golden
run 0 npcwhy test --update
prints 'wrote golden/robot/a.txt'
check "the header" test "$(head -n 1 $golden)" = 'npcwhy golden format 1'
check "a section is what explain prints" test "$(tail -n +3 $golden)" = "$(npcwhy explain cases/robot/a.json)"
cp $golden saved
cp cases/robot/a.json a.saved

# The same golden is found however the path is given.
for path in cases cases/ ./cases/robot cases/robot/a.json . "$PWD/cases" cases/../cases/robot/; do
    run 0 npcwhy test "$path" cases/robot/a.json
    prints '3 passed, 0 failed'
done
run 0 sh -c 'cd cases/robot && npcwhy test a.json'
run 0 sh -c "cd / && npcwhy test '$PWD'"

sed 's/$/\r/' saved >$golden
run 0 npcwhy test --update
omits 'wrote'
sed '1s/1/3/' saved >$golden
run 1 npcwhy test
prints 'does not start with the one line "npcwhy golden format 1"'
cp saved $golden

# A change of the model.
edit cases/robot/model.json '.params.margin = 0.1 | .params.lowBattery = 0.2'
run 1 npcwhy test --junit out/results.xml
check "the cause of a changed decision comes first" test "$(output | head -n 1)" = \
    '1 case: lowBattery is 0.2, was 0.1; the margin is 0.1, was 0.15; it changes repair -> help'
prints 'inside: repair -> help (within-margin -> outscored)'
prints '2 cases where only numbers or wording changed'
prints '- == inside: repair (within-margin)'
prints '+ == inside: help (outscored)'
prints 'To accept the changes: npcwhy test --update'
unchanged
check "JUnit counts" test "$(xmllint --xpath 'count(//testcase/failure) = /testsuites/@failures and /testsuites/@tests = 3' out/results.xml)" = true
xpath() { [ "$(xmllint --xpath "$1" out/results.xml)" = true ]; }
check "JUnit times" xpath 'count(//*[@time >= 0]) = 5 and sum(//testcase/@time) > 0'
check "a suite's time is that of its cases" xpath 'sum(//testcase/@time) - //testsuite/@time < 0.001 and
    //testsuite/@time - sum(//testcase/@time) < 0.001 and //testsuite/@time = /testsuites/@time'
check "JUnit's other attributes" grep -qE \
    '<testsuite .* skipped="0" time="[0-9]+(\.[0-9]{1,3})?" timestamp="[-0-9]{10}T[:0-9]{8}" hostname="[^"]+">' out/results.xml
run 1 npcwhy test --format json
json '.failed == 3 and (.findings | map(.kind)) == ["decision", "details", "details"]'
run 1 npcwhy test --format json --coverage
json -s 'length == 1 and .[0].failed == 3 and .[0].coverage[0].model == "cases/robot/model.json"'
line=$(($(grep -n '"inside"' cases/robot/a.json | cut -d: -f1) - 1))
run 1 env GITHUB_ACTIONS=true npcwhy test
prints "::error file=cases/robot/a.json,line=$line,title=inside::repair -> help"
prints 'title=calm%3A yes::'

run 1 npcwhy test cases --filter 'CALM: y'
prints "npcwhy test --update --filter $(quoted 'CALM: y') cases"
run 0 npcwhy test --filter calm --update
prints '1 passed, 0 failed'
run 1 npcwhy test
prints '1 passed, 2 failed'
omits 'not yet in'
run 1 npcwhy test --filter zebra
complains 'found no cases that match zebra'
cp "$TOP/cases/robot/model.json" cases/robot/
cp saved $golden
run 1 npcwhy test --set margin=0.1
prints 'repair -> help'
run 2 npcwhy test --set margin=0.1 --update

# A change of the cases.
edit cases/robot/a.json '.cases |= reverse'
run 0 npcwhy test
edit cases/robot/a.json '.cases[1].name = "quiet"'
run 1 npcwhy test
prints 'quiet: not yet in golden/robot/a.txt'
prints 'calm: yes: no longer a case'
edit cases/robot/a.json '.cases[0].expect = "wait"'
run 1 npcwhy test --update
prints 'flat: expected wait, got charge (rule)'
unchanged
cp a.saved cases/robot/a.json

# One broken file does not stop the others, or lose its golden.
echo '{"world": ' >cases/robot/0.json
cp saved golden/robot/0.txt
run 2 npcwhy test --update --prune --junit results.xml
complains 'cases/robot/0.json:'
prints '3 passed, 1 failed'
check "its golden stays" cmp -s saved golden/robot/0.txt
check "JUnit has the error" test "$(xmllint --xpath 'count(//error)' results.xml)" = 1
rm cases/robot/0.json

echo 'my notes' >golden/notes.txt
run 1 npcwhy test --update
prints 'golden/robot/0.txt: this golden has no case file'
run 0 npcwhy test cases/robot/a.json --prune
check "one file prunes nothing" test -e golden/robot/0.txt
run 0 npcwhy test --prune
check "only the orphan is pruned" test "$(find golden -type f | sort | xargs)" = "golden/notes.txt $golden"
mkdir empty
run 1 npcwhy test empty --golden golden --prune
complains 'found no cases'
unchanged
run 2 npcwhy test gone

# A CSV file beside a JSON file of the same name, with a name that must stay text.
echo '{"inputs": {"x": {"min": -1, "max": 1}}, "actions": [{"name": "go", "score": "1 / x"}]}' >cases/model.json
echo '{"world": {"x": 1}}' >cases/b.json
printf 'name,x\n=1+1<script>]]>\033[2J,-1\n' >cases/b.csv
run 1 npcwhy test --junit results.xml
check "the name stays text" test "$(xmllint --xpath 'string(//testcase/@name)' results.xml)" = '=1+1<script>]]>\x1b[2J'
run 0 npcwhy test --update
check "each has a golden" test -e golden/b.txt -a -e golden/b.csv.txt
run 0 npcwhy test
run 1 npcwhy test cases/b.json --set x=0
prints 'not finite'
rm cases/model.json cases/b.* golden/b.*

# Links.
ln -s .. cases/robot/up
ln -s ../.. cases/robot/top
run 0 npcwhy test
prints '3 passed, 0 failed'
rm cases/robot/up cases/robot/top
mv golden/robot outside
cp saved outside/orphan.txt
echo stale >outside/a.txt
ln -s ../outside golden/robot
run 2 npcwhy test cases/robot --update --prune
complains 'a link leads out of golden'
check "nothing outside is touched" test "$(cat outside/a.txt)" = stale -a -e outside/orphan.txt
rm golden/robot

# A write that fails halfway, and two runs at once.
mkdir golden/robot
cp saved $golden
edit cases/robot/a.json '.cases += [range(300) | {}]'
if on_linux; then
    run 2 bash -c 'ulimit -f 16; npcwhy test --update'
    complains 'golden/robot/a.txt: cannot write'
    unchanged
fi
npcwhy test --update >/dev/null &
run 0 npcwhy test --update
check "the other run succeeds too" wait $!
run 0 npcwhy test
check "no temporary file is left" test "$(ls -A golden/robot)" = a.txt
cp a.saved cases/robot/a.json
cp saved $golden

# A name may start another.
edit cases/robot/a.json '.cases[1].name = "calm"'
run 1 npcwhy test
omits 'decision changed'
prints 'calm: not yet in'
prints 'calm: yes: no longer a case'
edit cases/robot/a.json '.cases = [{name: "a: b"}, {name: "a", world: {battery: 0}}]'
run 0 npcwhy test --update
edit cases/robot/a.json '.cases |= reverse'
run 0 npcwhy test

# The lines of a changed decision come before those where only numbers changed.
edit cases/robot/a.json '.cases = [(range(12) | {world: {requestUrgency: 0.5}}), {name: "last"}]'
run 0 npcwhy test --update
run 1 npcwhy test --set margin=0.1
check "the first difference" grep -q ': last$' <(output | grep -m 1 '^@')
prints 'This is in brief'
run 1 npcwhy test --set margin=0.1 --all
check "--all shows every difference" test "$(output | grep -c '^@')" = 13
cp a.saved cases/robot/a.json
cp saved $golden

cp a.saved cases/robot/b.json
run 2 sh -c 'npcwhy test --set margn=0.1 2>&1'
check "a slip is reported once" test "$(output | grep -c 'did you mean')" = 1
rm cases/robot/b.json

# --case takes a whole name, and keeps the other sections.
run 0 npcwhy test --case INSIDE --update
prints '1 passed, 0 failed'
unchanged
run 1 npcwhy test --case insid
complains 'found no cases that match insid'
run 2 npcwhy test --case inside --prune
run 2 npcwhy test --junit -
check "no file is named -" test ! -e ./-

# A part of a suite that is not named cases finds the goldens of the whole.
mkdir -p suite/robot/deep
cp cases/robot/model.json suite/
cp a.saved suite/robot/deep/a.json
for option in '' --golden=elsewhere; do
    run 0 npcwhy test suite --update $option
    for path in suite suite/robot suite/robot/deep/a.json; do
        run 0 npcwhy test $path $option
        prints '3 passed, 0 failed'
    done
done

# Watching.
: >watch.log
npcwhy test --watch >watch.log 2>&1 &
watcher=$!
check "the first run" runs_reach 1
head -c 40 a.saved >cases/robot/a.json
check "a run for the half-saved file" runs_reach 2
cp a.saved cases/robot/a.json
check "a run for the whole file" runs_reach 3
edit cases/robot/model.json '.params.margin = 0.1'
check "a run for the model" runs_reach 4
kill $watcher
run 0 cat watch.log
prints '1 file could not be run'
prints 'repair -> help'
run 2 npcwhy test --watch --update
