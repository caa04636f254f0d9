# The page of `replay`, in headless Chromium. Expected values are worked out from the manual.
. tests/support/harness.sh
. "$TOP/tests/support/browser.sh"

# look EXPRESSION [SCHEME [WIDTH [FRAGMENT]]]: its value in page.html, with tests/data/replay_probe.js.
look() {
    { cat "$TOP/tests/data/replay_probe.js"; echo "tell($1);"; } >probe.js
    shift
    browse page.html probe.js "$@"
}
fits='.cutOff == [] and .leastFont >= 12 and .leastContrast >= 4.5'

cat >model.json <<'EOF'
{"inputs": {"hunger": {"min": 0, "max": 1}, "tick": {"min": 0, "max": 1e9, "default": 0}},
 "actions": [{"name": "eat", "score": "hunger"}, {"name": "work", "score": "1 - hunger"}],
 "margin": 0.2}
EOF

# ---- A short log ----

# bo switches within the margin at 2 s, and goes back within a second, which is a flip. al goes round
# work and eat three times, with no flip. cy's row at 4 s would agree if hunger were 0.6.
cat >short.csv <<'EOF'
time,npc,action,hunger,tick
0,al,work,0.1,0
0,bo,work,0.3,0
0,cy,work,0.2,0
2,al,eat,0.9,0
2,bo,eat,0.55,0
2.5,bo,work,0.25,0
4,al,work,0.1,0
4,cy,eat,0.5999999,0
6,al,eat,0.9,0
8,al,work,0.1,0
10,al,eat,0.9,0
10,bo,work,0.35,0
EOF
run 1 npcwhy replay model.json short.csv -o page.html
check "the page names no other file" test -z "$(grep -E 'src=|https?:|@import' page.html)"
run 1 npcwhy replay model.json short.csv --format html
check "--format gives the same page" cmp -s page.html "$scratch/out"

run 0 look '{first: panel(), next: press("ArrowRight"), end: press("End", "ArrowRight"), home: press("Home"),
    flip: press("f"), cycle: press("c"), up: press("ArrowRight", "ArrowRight", "ArrowUp"), back: press("D"),
    over: press("End", "ArrowDown", "ArrowDown"), close: type("#line", 9), absent: type("#line", 99),
    npcs: texts("#overview .name"), legend: texts("#marks > *"), omissions: texts("#omissions p")}'
json '.npcs == ["bo", "al", "cy"] and .omissions == []'
json '.legend | map(.[1:-1]) == ["Disagreements 1", "Close rows 1", "Flips 1", "Cycles 1"]'
json '.first | .title == "bo at 2 s" and .line == 6 and .marks == ["disagree"]'
json '.first.choices == {Game: "eat", Model: "work (within-margin)"}'
json '.first | .scores == {eat: "0.55", work: "0.45"} and .inputs.hunger == "0.55"'
json '.first | .inputs["current action"] == "work, running for 2 s" and .changed == ["hunger", "current action"]'
json '.first.text | contains("npcwhy replay model.json short.csv --line 6")'
json '.next | .line == 7 and .marks == ["flip"] and .scores == {eat: "0.25", work: "0.75"}'
json '[.end, .home, .flip, .cycle, .back | .line] == [13, 3, 7, 2, 6]'
json '.cycle.text | contains("In a cycle of work, eat, which goes round 3 times in all; on this page from 0 s to 10 s.")'
json '.up.title == "bo at 2.5 s"'
json '.over | .title == "cy at 10 s" and .inputs == {} and (.text | contains("no row at this time"))'
json '.close | .marks == ["close"] and .inputs.hunger == "0.5999999"'
json '.absent | .title == "Line 99" and .inputs == {} and .scores == {}'

run 0 look '{at: [0.1, 0.22, 0.5, 1].map((fraction) => hover("work", fraction).line), left: leave().line,
    eat: ink("eat", [0.1, 0.22, 0.5]), work: ink("work", [0.1, 0.22, 0.5]),
    disagree: ink("Disagreements", [0.1, 0.2, 0.25]), flips: ink("Flips", [0.1, 0.2, 0.25]),
    clicked: click("al", 0.7) && leave().line, cycles: ink("Cycles", [0.1, 0.9]),
    zoomed: press("Home", "+") && hover("work", 0.9).line, whole: press("0") && hover("work", 0.9).line}'
json '.at == [3, 6, 7, 13] and .left == 6 and .clicked == 10 and .zoomed == 8 and .whole == 11'
json '[.eat, .work, .disagree, .flips, .cycles] == [".#.", "#.#", ".#.", "..#", "##"]'

run 0 look 'press("ArrowRight") && one("#readout").innerText' $light 390
json 'startswith("bo at 2.5 s") and contains("flip") and contains("Switch to work")'

run 0 look '{line: panel().line, ...layout()}' $dark 1200 line=10
json ".line == 10 and .dark and $fits"

# ---- Parts, and refusals ----

run 1 npcwhy replay model.json short.csv -o page.html --npc al --during 3:8
run 0 look '{lines: [press("Home").line, press("End").line], npc: one("#npc").textContent, omissions: texts("#omissions p")}'
json '.lines == [8, 11] and .npc == "al" and (.omissions[0] | contains("--npc al --during 3:8"))'
run 2 npcwhy replay model.json short.csv -o none.html --npc Al
complains 'no row of the log fits --npc Al'
check "no page is left" test ! -e none.html
for during in 5 8:3 a:b; do
    run 2 npcwhy replay model.json short.csv -o none.html --during $during
    complains '--during must be FROM:TO'
done
run 2 npcwhy replay model.json short.csv --npc al
complains 'are for a page'
run 2 npcwhy replay model.json short.csv --line 2 -o none.html
complains 'no form in HTML'
cp short.csv copy.csv
run 2 npcwhy replay model.json copy.csv --format html -o copy.csv
check "the log is not replaced" cmp -s short.csv copy.csv

# ---- Bad rows, and time that runs backwards ----

cat >bad.jsonl <<'EOF'
{"time": 1700000000.000001, "npc": "al", "action": "work", "hunger": 0.1}
{"time": 1700000002, "npc": "al", "action": "work", "hunger": 7}
{"time": 1700000004, "npc": "al", "action": "work", "hunger": 0.2}
{"time": 1700000001, "npc": "al", "npc.state": {"current": {"action": "eat", "elapsed": 5}}}
{"time": 1700000002, "npc": "al", "action": "eat", "hunger": 0.45}
{"time": 1700000002, "npc": "al", "action": "eat", "hunger": 0.46}
{"time": 17000
EOF
run 2 npcwhy replay model.json bad.jsonl -o page.html
run 0 look '{bad: panel(), before: press("ArrowLeft"), again: type("#line", 5), same: press("ArrowRight"),
    npcs: texts("#overview .name"), omissions: texts("#omissions p")}'
json '.bad | .line == 2 and .marks == ["bad"] and .inputs == {} and .scores == {} and (.text | contains("hunger"))'
json '.before.title == "al at 1700000000.000001 s" and .npcs == ["al", "al, run 2"]'
json '.again.inputs["current action"] == "eat, running for 6 s" and .same.inputs.hunger == "0.46"'
json '.omissions == ["Not drawn: 1 bad row with no readable time, NPC or action."]'

# ---- A planner, and two machines ----

# With the axe, chopping costs 4. Branches cost 3 and a tenth of the distance.
cat >wood.csv <<'EOF'
time,npc,action,axeInShed,hasAxe,hasWood,hasFlint,fireLit,forestDistance
0,w,gatherBranches,true,true,false,true,false,5
3,w,chopWood,true,true,false,true,false,50
EOF
run 0 npcwhy replay "$TOP/cases/woodcutter" wood.csv -o page.html
run 0 look '[panel().text, press("End").text]'
json '(.[0] | contains("1 gatherBranches 3.5 3.5")) and (.[1] | contains("1 chopWood 4 4"))'

cat >marine.csv <<'EOF'
time,npc,action,event,seesEnemy,rounds
0,m,"stand,fire",,true,3
5,m,"sprint,reload",go,true,0
10,m,"sprint,reload",,true,0
EOF
run 0 npcwhy replay "$TOP/cases/marine" marine.csv -o page.html
run 0 look '{...press("ArrowRight"), lanes: texts(".action .label"), current: texts(".action.current"),
    ink: ["stand", "reload"].map((lane) => ink(lane, [0.2, 0.8]))}'
json '.choices.Game == "sprint, reload" and .inputs.event == "go" and .ink == ["#.", ".#"]'
json '.lanes == ["stand", "sprint", "reload", "fire"] and .current == ["sprint", "reload"]'

# ---- Hostile names, in a table that is long enough to be given in brief ----

log='<b>.jsonl'
on_linux || log='&amp;.jsonl'
attack='</script><!--<script><img src=x onerror=window.ran=1>&amp;"\'
wide=$(printf 'W%.0s' $(seq 60))
jq -n --arg attack "$attack" --arg wide "$wide" '{
    inputs: {foes: {each: {($wide): {min: 0, max: 1, unit: $attack}}}},
    actions: ([{name: $attack, targets: "foes", score: ("target." + $wide)}, {name: $wide, score: 0.5}]
              + [range(30) | {name: "a\(.)", score: 0.4}])}' >hostile.json
jq -nc --arg attack "$attack" --arg wide "$wide" '($attack, "__proto__", $wide, "a\u202eb") as $npc | range(8) |
    {time: (. / 2), npc: $npc, action: (if . % 2 == 0 then $attack else $wide end), target: "<i>9",
     foes: [range(10) | {id: "<i>\(.)", ($wide): ((10 - .) / 10)}]}' >"$log"
run 1 npcwhy replay hostile.json "$log" -o page.html
run 0 look '{...panel(), npcs: texts("#overview .name"), lanes: texts(".action .label"), ran: "ran" in window,
    made: all("img, b, dd i, td i").length, heading: one("h1").textContent, ...layout(390)}' $light 390
json --arg attack "$attack" --arg wide "$wide" '.npcs == [$attack, "__proto__", $wide, "a\\u202eb"] and .lanes == [$attack, $wide]'
json --arg attack "$attack" '.choices.Game == $attack + ":<i>9" and .scores[$attack + ":<i>0"] == "1"'
json --arg attack "$attack" '.text | contains("Why not \($attack):<i>9") and contains("\($attack):<i>9 0.1 ")'
json --arg log "$log" '.ran == false and .made == 0 and .heading == $log'
json "$fits"

# ---- A long log, on standard input ----

# long NPCS TICKS: ten rows a second. Hunger jumps at random, far past the margin, and `tick` is the
# row's line. The last NPC disagrees at every 5,000th tick, starting with the 100th.
long() {
    awk -v npcs="$1" -v ticks="$2" 'BEGIN {
        print "time,npc,action,hunger,tick"
        for (tick = 0; tick < ticks; tick++) for (npc = 0; npc < npcs; npc++) {
            seed = (seed * 75 + 74) % 65537
            eats = seed % 2
            errs = npc == npcs - 1 && tick % 5000 == 100
            printf "%.1f,n%d,%s,%s,%d\n", tick / 10, npc, eats != errs ? "eat" : "work", eats ? 0.9 : 0.1, 2 + tick * npcs + npc
        }
    }'
}
run 1 npcwhy replay model.json - -o page.html < <(long 4 50000)
complains 'of 200000 rows, with 10 of 10 disagreements'
check "the page is within its size" test "$(wc -c <page.html)" -le 10000000
run 0 look '{found: repeat(10, () => [press(...repeat(3, () => "ArrowLeft")).line, press(...repeat(6, () => "ArrowRight")).line, press("d").line]),
    marks: ink("Disagreements", [0.002, 0.05, 0.102, 0.902]), omissions: one("#omissions").textContent,
    wide: repeat(50, (step) => hover("eat", step / 50)),
    close: press(...repeat(9, () => "+")) && repeat(200, (step) => hover("eat", step / 200)), ...layout(390)}' $dark 390
json '.found == [range(10) | (405 + 20000 * .) as $line | [$line - 12, $line + 12, ($line + 20000) % 200000]]'
json ".marks == \"#.##\" and .dark and $fits"
json '.omissions | contains("of 200000 rows, with 10 of 10 disagreements") and contains("10 MB") and contains("blended")'
json '.wide | map(select(.line > 0).line / 50000 | floor) | unique == [0, 1, 2, 3]'
json '[.wide[], .close[] | select(.line > 0)] | all(.inputs.tick == "\(.line)" and .title == "n3 at \((.line - 5) / 40) s")'
json '[.close[] | select(.line == 0)] | length > 0 and all(.marks == ["left out"] and .inputs == {} and .scores == {})'

# The command that a gap offers has the row that it lacks.
part=$(output | jq -r 'first(.close[] | select(.line == 0)).text | capture("LOG (?<options>.*) -o").options')
line=$(output | jq -r 'first(.close[] | select(.line == 0)).title | split(" ")[2] | tonumber * 10 | floor * 4 + 5')
run 1 npcwhy replay model.json - -o page.html $part < <(long 4 50000)
run 0 look 'panel()' $light 1200 "line=$line"
json --arg line "$line" '.inputs.tick == $line'

# Names that never come twice fill the page before its limit of rows is reached.
jq -n '{inputs: {foes: {each: {near: {min: 0, max: 1}}}}, actions: [{name: "hit", targets: "foes", score: "target.near"}]}' >foes.json
jq -nc 'range(15000) as $row | {time: $row, npc: "al", action: "hit", foes: [range(3) |
    {id: ("<\($row)-\(.)>" | explode | map(if . >= 48 and . < 58 then . + 49 else . end) | implode), near: (. / 4)}]}' >foes.jsonl
run 0 npcwhy replay foes.json foes.jsonl -o page.html
complains 'of 15000 rows'
size=$(wc -c <page.html)
check "the page is full, at $size bytes" test "$size" -gt 9800000 -a "$size" -le 10000000
run 0 look 'press("End")'
json '.scores | [.[]] == ["0.5", "0.25", "0"]'

# ---- Many NPCs, and more than fit ----

run 1 npcwhy replay model.json - -o page.html < <(long 3000 101)
run 0 look '{first: panel(), listed: one("#listed").value, found: type("#find", "n1234"), npcs: texts("#overview .name")}'
json '.first.title == "n2999 at 10 s" and .listed == "1 to 8 of 3,000"'
json '.npcs == ["n1234"] and (.found.title | startswith("n1234 at"))'

run 1 npcwhy replay model.json - -o page.html < <(long 80000 1; echo 0,last,eat,0.1,0)
check "the page is within its size" test "$(wc -c <page.html)" -le 10000000
run 0 look '{first: panel(), omissions: one("#omissions").textContent}'
json '.first.title == "last at 0 s" and (.omissions | test("Not drawn: [0-9]+ of 80001 NPCs.* 0 of 1 disagreement"))'

# A log that cannot be read to its end gives no page, which would pass for one of the whole.
{ cat "$TOP/cases/robot/session.jsonl"; head -c 140000000 /dev/zero | tr '\0' x; } >endless.jsonl
echo old >kept.html
run 2 npcwhy replay "$TOP/cases/robot" endless.jsonl -o kept.html
complains 'cannot read past line'
check "the old page stays" test "$(cat kept.html)" = old
