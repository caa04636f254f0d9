# `shares`, and the sweep of a param over many cases.
. tests/support/harness.sh

mkdir cases
cat >cases/model.json <<'END'
{"inputs": {"hunger": {"min": 0, "max": 1}, "awake": "bool"},
 "params": {"calm": 0.5},
 "profiles": {"lazy": {"calm": 0.9}},
 "actions": [{"name": "eat", "requires": "awake", "score": "hunger"}, {"name": "rest", "score": "calm"}, {"name": "sing", "score": 0}]}
END
printf 'name,hunger,awake,expect\na,0.2,yes,rest\nb,0.4,yes,eat\nc,0.6,yes,eat\nd,0.8,no,rest\n' >cases/table.csv

run 0 npcwhy shares cases --on cases --format json
json '.shares == {eat: 0.25, rest: 0.75, sing: 0} and .over == "cases" and .count == 4'
run 0 npcwhy shares cases --on cases --set calm=0.3 --format json
json '.before.eat == 0.25 and .shares.eat == 0.5'
run 0 npcwhy shares cases --on cases --set calm=0.3
prints '+25'
prints 'Not picked in any of these: sing.'
run 0 npcwhy shares cases --on cases --profile lazy --format csv
prints 'rest,1'

# Awake in half of all worlds, and hungry enough in half of those.
near='def near(x): (. - x | fabs) < 0.01;'
run 0 npcwhy shares cases --format json
json "$near"'(.shares.eat | near(0.25)) and (.shares | add | near(1))'
run 0 npcwhy shares cases --set calm=0.8 --format json
json "$near"'(.before.eat | near(0.25)) and (.shares.eat | near(0.1))'
run 0 npcwhy shares cases --set awake=yes --format json
json "$near"'.shares.eat | near(0.5)'
jq '.assume = {hungry: "hunger > 0.5"}' cases/model.json >hungry.model.json
run 0 npcwhy shares hungry.model.json --format json
json "$near"'.shares.eat | near(0.5)'

# One list in four is empty, although the others allow more targets to be the current one.
echo '{"inputs": {"foes": {"each": {"near": "bool"}}}, "actions": [{"name": "hit", "targets": "foes", "score": 1}, {"name": "rest", "score": 0.1}]}' >foes.model.json
for current in '' nothing rest; do
    run 0 npcwhy shares foes.model.json --format json ${current:+--current $current}
    json "$near"'.shares.rest | near(0.25)'
done

printf 'time,npc,hunger,awake,action\n0,a,0.9,yes,eat\n1,a,0.6,yes,eat\n2,a,0.1,yes,rest\n3,a,0.9,no,rest\n4,a,0.7,yes,eat\n' >log.csv
run 0 npcwhy shares cases --on log.csv --set calm=0.65 --format json
json '.before.eat == 0.6 and .shares.eat == 0.4 and .over == "log" and .count == 5'
run 2 npcwhy shares cases --on log.csv --current eat
complains '--current cannot go with a log'
run 2 npcwhy shares cases --on gone.csv
complains 'gone.csv'

# Each case counts the same: a timeline by its steps, and a simulation by its time.
cat >over-time.json <<'END'
{"model": "cases/model.json", "world": {"awake": true, "hunger": 0.05}, "cases": [
  {"name": "steps", "steps": [{"at": 0}, {"at": 1, "world": {"hunger": 1}}, {"at": 2}, {"at": 9}]},
  {"name": "run", "simulate": {"seconds": 10, "tick": 1, "drift": {"hunger": 0.1}}}]}
END
run 0 npcwhy shares cases --on over-time.json --format json
json '.shares.eat == (0.75 + 0.5) / 2'

run 0 npcwhy sweep cases calm=0.1:0.7:0.2 --format json
json '[.rows[] | [.value, .passed, .failed, .shares.eat]] == [[0.1, 3, 1, 0.75], [0.3, 4, 0, 0.5], [0.5, 3, 1, 0.25], [0.7, 2, 2, 0]]'
run 0 npcwhy sweep cases/table.csv calm=0.1:0.7:0.2 --format csv
prints '0.3,4,0,0.5,0.5'
run 0 npcwhy sweep cases/table.csv calm=0.1:0.7:0.2 --case b --format json
json '.up[0].at == 0.4'
run 0 npcwhy sweep cases calm=0:1:0.05
check 'alike values share a row' grep -qE '^0.65 to 1 +2 +2 .* b$' "$scratch/out"
run 2 npcwhy sweep cases
complains 'cases is a folder'
run 2 npcwhy sweep cases hunger
