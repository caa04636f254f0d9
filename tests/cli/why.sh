# What blocks an action, and the changes that make it win.
. tests/support/harness.sh
robot=("$TOP/cases/robot/margin.json" --set requestUrgency=0.9 --set chargerReachable=true)
why() {
    local status=$1
    shift
    run "$status" npcwhy why "$@" --format json
}

# Applies every change of the last answer with --set, and expects its action.
each_change_holds() {
    local change sets
    output | jq -c '.changes[]' >changes
    while read -r change; do
        mapfile -t sets < <(jq -r '.world | to_entries[] | "--set", "\(.key)=\(.value)"' <<<"$change")
        run 0 npcwhy explain "$@" "${sets[@]}" --format json
        json --argjson change "$change" '.action == $change.action and .target == $change.target'
    done <changes
}

why 0 "${robot[@]}" help
json '[.changes[].world] == [{requestUrgency: 0.95}, {leakSeverity: 0.75},
    {partsAvailable: false}, {pumpReachable: false}]'
json '.verdict == "found" and .blockers[0].cause == "leads by 0.1, needs 0.15"'
each_change_holds "${robot[@]}"
run 0 npcwhy why "${robot[@]}" help
prints 'requestUrgency  0.9   0.95   +0.05  help (outscored)'
run 0 npcwhy why "${robot[@]}" help --format csv
prints '1,requestUrgency,0.9,0.95,help,outscored'

why 0 "${robot[@]}"
json '.changes[2] | .world == {battery: 0.099999999} and .justPast == {battery: 0.1} and .action == "charge"'
json '.notAlone == ["chargerReachable", "requestActive", "doorReachable"]'
each_change_holds "${robot[@]}"
why 0 "${robot[@]}" repair
json '.verdict == "already" and .changes == []'

blocked=("${robot[@]}" --set battery=0.05 --set doorReachable=false --set pumpReachable=false)
why 0 "${blocked[@]}" help
json '.blockers[0] | (.cause | contains("doorReachable is false")) and .rule == "low battery"'
json '.changes[0].world == {battery: 0.100000001, doorReachable: true}'
each_change_holds "${blocked[@]}"

guard=("$TOP/cases/tower-guard/boundaries.json" --case 'a slightly better target does not take over')
why 0 "${guard[@]}" attack:wolf
json '[.changes[0, 1].world] == [{"enemies.wolf.distance": 15}, {"enemies.orc.distance": 21}]'
each_change_holds "${guard[@]}"
run 2 npcwhy why "${guard[@]}" attack:troll
complains 'unknown target "troll"'
run 2 npcwhy why "${robot[@]}" halp
complains 'did you mean "help"'
why 0 "$TOP/cases/villager/boundaries.json" --case 'a threat exactly at the threshold' needs
json '.changes[0] | .action == "eat" and .justPast == {hunger: 0.6}'
json '[.blockers[].name] == ["needs", "eat", "sleep"]'

cat >model.json <<'END'
{"inputs": {"x": {"min": 0, "max": 1}, "y": {"min": 0, "max": 1}},
 "assume": {"apart": "x + y <= 1.5"},
 "actions": [{"name": "idle", "score": 0.5, "hold": 3},
             {"name": "cast", "score": 0.9, "cooldown": 10, "requires": "x < 0.1"},
             {"name": "weak", "score": "0.4 * x"},
             {"name": "both", "considerations": {"near": "x", "keen": "y"}},
             {"name": "greedy", "score": 1, "requires": "x + y > 1.6"}]}
END
echo '{"world": {"x": 0, "y": 0.2}, "cooldowns": {"cast": 2.5}}' >cooling.json
echo '{"world": {"x": 0, "y": 0.2}, "current": {"action": "idle", "elapsed": 1}}' >held.json
why 1 cooling.json cast
json '.verdict == "never" and .wait == 2.5 and .changes == []'
why 1 held.json cast
json '.wait == 2 and .whenDone == ["idle"] and (.blockers[0].cause | contains("idle is held"))'
run 1 npcwhy why cooling.json weak
prints 'Never: '
why 1 cooling.json greedy
why 0 cooling.json both
json 'all(.changes[].world; .x * .y > 0.5 and .x + .y <= 1.5)'
run 0 npcwhy why cooling.json both
prints '. near'

wood=("$TOP/cases/woodcutter/boundaries.json" --case 'three cheap steps beat two dear ones')
why 0 "${wood[@]}" gatherBranches
json '.changes[0].justPast == {forestDistance: 30}'
each_change_holds "${wood[@]}"

echo '{"inputs": {"n": {"min": 0, "max": 1}}, "choose": "states", "actions": [{"name": "a"}, {"name": "b"}],
    "transitions": [{"from": "a", "on": "alarm", "to": "b"}]}' >model.json
echo '{"world": {"n": 0}, "current": "a"}' >calm.json
why 1 calm.json b
json '.events == ["alarm"]'

echo '{"inputs": {"n": {"min": 0, "max": 1}, "won": "bool"}, "choose": "plan", "goal": "won", "actions": [
    {"name": "cheap", "effects": {"won": true}, "cost": "1 + n"}, {"name": "dear", "effects": {"won": true}, "cost": 5}]}' >model.json
echo '{"world": {"n": 0, "won": false}}' >plan.json
why 3 plan.json dear
json '.verdict == "not-found" and .notFoundAlone == ["n"]'

# A hold or a dwell, which only a change and a wait together get past.
cat >model.json <<'END'
{"inputs": {"heat": {"min": 0, "max": 300}, "need": {"min": 0, "max": 1}},
 "memory": {"hot": {"on": "heat >= 180", "dwell": 2}},
 "rules": [{"name": "fire", "when": "heat > 290", "do": "douse"}],
 "actions": [{"name": "stoke", "score": 0.5, "hold": 3}, {"name": "nap", "score": "need"},
             {"name": "fry", "score": 0.9, "requires": "hot"}, {"name": "douse"}, {"name": "sulk", "score": 0}],
 "margin": 0.1}
END
echo '{"world": {"heat": 100, "need": 0}, "current": {"action": "stoke", "elapsed": 2.5}}' >cook.json
why 1 cook.json nap
json '.verdict == "never" and (.later | .world == {need: 0.6} and .wait == 0.5 and .action == "nap")'
run 1 npcwhy why cook.json fry
prints 'It takes time too: after 2 s, fry wins with heat at 180.'
why 1 cook.json fry --set heat=200
json '.wait == 2 and .later == null'
why 1 cook.json sulk
json '.wait == null and .later == null'
why 0 cook.json douse
json '.blockers[0] | .rule == null and .unmetRule == "fire"'
run 0 npcwhy why cook.json douse
prints 'heat > 290? no: 100 is not above 290'
