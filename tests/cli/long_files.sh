# A file of many cases is read, run and compared a part at a time, with the results of a short one.
. tests/support/harness.sh

# The sanitizers reserve more address space than any cap allows.
cap=120000
(ulimit -v $cap && npcwhy --version) >/dev/null 2>&1 || cap=unlimited
capped() { (ulimit -v $cap && exec npcwhy "$@"); }

mkdir cases
echo '{"inputs": {"x": {"min": 0, "max": 1}}, "choose": "first",
       "actions": [{"name": "low", "requires": "x < 0.5"}, {"name": "high"}]}' >cases/model.json
sed 's/x < 0.5/x <= 0.5/' cases/model.json >other.model.json
# Only the last row is on the threshold. All at once, these would take 200 MB.
rows=150000
awk -v rows=$rows 'BEGIN { print "name,x,expect"; for (n = 1; n < rows; n++) print "c" n "," n % 2 "," }' >cases/long.csv
echo 'last,0.5,' >>cases/long.csv

run 1 capped test --format json
json ".failed == $rows and (.findings | length) == 1"
run 0 capped test --update
prints "$rows passed, 0 failed"
check "the golden is written once" test "$(output | grep -c '^wrote')" = 1
run 0 capped explain cases/long.csv
check "the golden is what explain prints" cmp -s "$scratch/out" <(tail -n +3 golden/long.txt)
run 0 capped why cases/long.csv low --case last
run 1 capped diff cases/model.json other.model.json --on cases
prints "1 of $rows decisions"
run 0 capped report --quick -o report.html
complains "$((rows - 10000)) cases are counted but not listed"
sed 's/x < 0.5/x > 0.5/' cases/model.json >flipped.model.json
run 1 capped report --quick --model flipped.model.json -o report.html
check "the page counts every failure" grep -qE "$((rows / 2)) (cases |of them )?(change )?high -&gt; low" report.html

sed 's/"high"/"tall"/' cases/model.json >renamed.model.json
run 1 capped test --model renamed.model.json
prints "$((rows / 2 + 1)) decisions changed"
prints "and $((rows / 2 + 1 - 6)) more"

# The last row catches an edit that no other does.
capped mutate --format json >long.json
{ head -n 3 cases/long.csv; tail -n 1 cases/long.csv; } >cases/short.csv
run 1 npcwhy mutate cases/short.csv --format json
json --slurpfile long long.json '.caught > 0 and .caught == $long[0].caught'
rm cases/short.csv

# Sections are found by name, wherever their cases have moved.
sed -i '2d; $s/$/\nc1,0,\nnew,1,/; 3d' cases/long.csv
run 1 capped test --format json
json '[.findings[] | [.kind, .name]] == [["decision", "c1"], ["golden", "new"], ["golden", "c2"]]'

# What comes last still keeps all of the golden from being written.
before=$(cksum <golden/long.txt)
echo 'wrong,1,low' >>cases/long.csv
run 1 capped test --update
prints 'A golden is not updated'
echo 'broken,2,' >>cases/long.csv
run 2 capped test --update
complains "row $((rows + 3))"
check "the golden is as it was" test "$(cksum <golden/long.txt)" = "$before"
check "no temporary file is left" test "$(ls -A golden)" = long.txt
run 2 capped explain cases/long.csv
check "nothing is explained" test ! -s "$scratch/out"
rm cases/long.csv

# Keys after the list are inherited too, and groups may nest.
awk -v rows=$rows 'BEGIN { print "{\"cases\": ["
    for (n = 0; n < rows / 2; n++) print "{\"cases\": [{}, {\"world\": {\"x\": 1}, \"expect\": \"high\"}], \"note\": \"]\\\"\"},"
    print "], \"world\": {\"x\": 0}, \"expect\": \"low\"}" }' >cases/long.json
run 0 capped test --update
prints "$rows passed, 0 failed"
