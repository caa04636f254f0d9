# What a simulation's world can do, what its expect can say, and its seeds and sweeps.
. tests/support/harness.sh

echo '{"inputs": {"heat": {"min": 0, "max": 100}, "coins": {"min": 0, "max": 99, "int": true}, "rich": "bool", "mood": ["sad", "glad"],
        "spots": {"each": {"distance": {"min": 0, "max": 50}, "looted": "bool"}}},
    "params": {"speed": 2}, "values": {"half": "speed / 2", "busy": "running(walk)"}, "memory": {"hot": {"on": "heat > 90"}},
    "choose": "first", "fallback": "rest",
    "actions": [{"name": "raid", "targets": "spots", "requires": "not target.looted", "score": "-target.distance", "choose": "sequence",
        "cooldown": {"seconds": 100, "after": "failed", "per": "target"},
        "actions": [{"name": "walk", "doneWhen": "target.distance <= 0"}, {"name": "loot", "requires": "rich"}]}, {"name": "rest"}]}' >model.json
echo '{"world": {"heat": 64, "coins": 0, "rich": false, "mood": "sad",
        "spots": [{"id": "hut", "distance": 4, "looted": false}, {"id": "mill", "distance": 10, "looted": false}]},
    "simulate": {"seconds": 20, "tick": 1, "during": {"walk": {"target.distance": "-speed"}}, "duration": {"loot": 1},
        "whenDone": {"walk": {"rich": true}, "loot": {"target.looted": true, "coins": "coins + 5", "heat": "heat + coins", "mood": "glad"}}}}' >base.json
# with STATUS FILTER COMMAND...: runs the command on the base case, so changed.
with() {
    jq "$2" base.json >case.json
    run "$1" npcwhy "${3:-explain}" case.json "${@:4}"
}

# 2 s to the hut and 5 s to the mill, with a second at each. Loot may start only because walk's result
# comes before the decision; and heat reads the coins from before each loot, which are 0 and 5.
with 0 . explain --format json
json '[.firstSwitches[] | [.at, .to]] == [[2, "loot:hut"], [3, "walk:mill"], [8, "loot:mill"], [9, "rest"]]'
json '.last.world | .coins == 10 and .heat == 69 and .mood == "glad" and all(.spots[]; .looted and .distance == 0)'
json '.actions.walk.done == 2 and .faults == []'
with 0 '.params.speed = 4' explain --format json
json '.firstSwitches[0].at == 1'

# A rate is worked out afresh at every tick, from the true value and not from its reading.
with 0 '.simulate |= {seconds: 4, tick: 1, drift: {heat: "-heat / 2 * half"}}' explain --format json
json '.last.world.heat == 8'
with 0 '.simulate |= {seconds: 4, tick: 1, drift: {heat: "-heat / 2"}, noise: {heat: 3}} | .expect.within.heat = [4, 64]' explain --format json
json '.last.world.heat != 8'
mkdir cases && cp model.json cases/
judged() {
    jq "$2" base.json >cases/case.json
    run "$1" npcwhy test --update
}
judged 0 '.simulate |= {seconds: 4, tick: 1, drift: {heat: "-heat / 2"}, noise: {heat: 3}} | .expect.within.heat = [4, 64]'

with 0 '.simulate.fails = {"walk:hut": 1}' explain --format json
json '[.firstSwitches[] | [.at, .to]] == [[1, "walk:mill"], [6, "loot:mill"], [7, "rest"]]'
with 0 '.simulate.fails = {loot: 1}' explain --format json
json '.actions.loot.done == 2'

judged 0 '.expect = {finishes: ["raid:mill", "walk", "loot:hut"], within: {coins: [0, 10]}, shares: {raid: [0.45, 0.45], "walk:mill": ["25%", "25%"]}}'
judged 1 '.expect = {finishes: ["rest", "raid:hut"], within: {coins: [0, 4]}, shares: {rest: [0, 0.5]}} | .simulate.fails = {"loot:hut": 0.5}'
prints 'expected rest to finish, but it has no duration or doneWhen'
prints 'expected raid:hut to finish, but it never does'
prints 'expected coins within 0 to 4, but it is 5 at 9 s'
prints 'expected rest for 0% to 50% of the time, got 55%'
judged 1 '.simulate.drift.heat = "1 / coins"'
prints 'at 0 s: 1 / coins, for heat, is not a finite number'

refuses() {
    with 2 "$1"
    complains "$2"
    complains 'case.json:'
}
refuses '.simulate.drift.heat = "sped * 2"' 'unknown name "sped"'
refuses '.simulate.drift.heat = "target.distance"' 'this reads a target, and there is none here'
refuses '.simulate.drift.heat = "if(hot, 1, 2)"' "hot depends on the NPC's own state"
refuses '.simulate.drift.heat = "busy"' "busy depends on the NPC's own state"
refuses '.simulate.drift.heat = "speed and rich"' 'is a number, not a condition'
refuses '.simulate.during.rest = {"target.distance": 1}' 'rest has no target'
refuses '.simulate.during.walk = {"target.distanc": 1}' 'unknown field "distanc"'
refuses '.simulate.during.walk = {"target.looted": 1}' 'moves only numeric inputs'
refuses '.simulate.whenDone.rest = {rich: true}' 'rest is never done'
refuses '.simulate.whenDone.raid = {rich: true}' 'raid is not an action'
refuses '.simulate.whenDone.loot = {rich: "coins"}' 'rich needs true, false or a condition'
refuses '.simulate.whenDone.loot = {mood: "cross"}' 'cross'
refuses '.simulate.whenDone.loot = {speed: 1}' 'speed is a param'
refuses '.simulate.fails = {"walk:barn": 1}' 'barn'
refuses '.simulate.seeds = 0' 'seeds is how many to run'
refuses '.simulate |= . + {seeds: 100000, seconds: 2000}' 'limit of 100 million'
refuses '.expect.within.heat = [5, 1]' 'the lowest of heat must come first'
refuses '.expect.shares.rest = 0.5' 'needs its lowest and its highest'
refuses '.expect.shares.rest = [10, 50]' 'a share'
refuses 'del(.simulate) | .expect.finishes = "walk"' 'finishes is for a case with "simulate"'

# Seeds, against single runs of each.
echo '{"inputs": {"fear": {"min": 0, "max": 1}}, "params": {"margin": 0}, "margin": "margin",
    "actions": [{"name": "graze", "score": 0.5}, {"name": "flee", "score": "fear"}]}' | tee model.json >cases/model.json
echo '{"world": {"fear": 0.42}, "current": "graze", "simulate": {"seconds": 2, "noise": {"fear": 0.1}, "seed": 5}}' >base.json
for seed in $(seq 5 24); do jq ".simulate.seed = $seed" base.json | npcwhy explain - --format json; done >singles.jsonl
most=$(jq -s 'map(.switches) | max - 1' singles.jsonl)
first=$(jq -s "map(select(.switches > $most).seed) | min" singles.jsonl)
for threads in 1 3; do
    export NPCWHY_THREADS=$threads
    with 0 ".simulate.seeds = 20 | .expect.maxSwitches = $most" explain --format json
    json --slurpfile runs singles.jsonl '.seeds.switches == ($runs | map(.switches) | {lowest: min, mean: (add / 20), highest: max})'
    json --slurpfile runs singles.jsonl '.seeds.shares.flee.highest == ($runs | map(.shares.flee) | max)'
    json ".seed == $first and .seeds.failing.first == $first"
    output >seeds.$threads
done
run 0 cmp seeds.1 seeds.3
judged 1 ".simulate.seeds = 20 | .expect.maxSwitches = $most"
prints "with seed $first ("
judged 0 '.simulate.seeds = 20'
jq '.simulate.seeds = 21' base.json >cases/case.json
run 1 npcwhy test

# Fear is read as above 0.5 a tenth of the time. A margin of 0.05 ends the flips, and all fleeing too.
with 0 '.simulate.seconds = 1000' sweep margin=0:0.05:0.05 --format json
json '(.rows[0].shares.flee - 0.1 | fabs < 0.02) and .rows[1].shares == {graze: 1, flee: 0}'
with 0 '.simulate.seconds = 1000' sweep margin=0:0.05:0.05
check "the cost is not told" grep -qE '^But there, flee goes from [0-9.]+% of the time to 0%' "$scratch/out"
with 0 '.simulate.seconds = 1000' sweep margin=0:0.05:0.05 --format csv
prints 'lostWork,shares.graze,shares.flee'
with 0 '.simulate.seconds = 1000' explain
check "dither is not named" grep -q 'it dithers, in a cycle of .* s (flee, graze)' <(output | head -n 1)
