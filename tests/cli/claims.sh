. tests/support/harness.sh

# A claim covers lists of any length, any memory that a case may give, and every profile. Each
# model here is one on which a narrower search would prove something false.
unit='{"min": 0, "max": 1}'
verdicts() { run "$1" npcwhy check model.json --no-z3 --format json "${@:2}"; }
is() { json --arg k "$1" --arg n "$2" --arg v "$3" '[.results[] | select(.kind == $k and .name == $n) | .verdict] == [$v]'; }
# about KIND FILTER: of the first result of that kind.
about() { json --arg k "$1" "[.results[] | select(.kind == \$k)][0] | $2"; }
edit() { jq "$1" model.json >new.json; }
compare() { run "$1" npcwhy diff model.json new.json --no-z3 --format json "${@:2}"; }

# guests N: one action for each of N kinds of guest, and the invariant that not all can run.
guests() {
    jq -n --argjson n "$1" '[range($n)] as $all | {
        inputs: {guests: {each: {kind: ($all | map("k\(.)"))}}}, choose: "first", fallback: "rest",
        actions: (($all | map({name: "serve\(.)", targets: "guests", requires: "target.kind == \u0027k\(.)\u0027"})) + [{name: "rest"}]),
        invariants: {some: ("not (" + ($all | map("eligible(serve\(.))") | join(" and ")) + ")")}}' >model.json
}
for kinds in 4 9; do
    guests $kinds
    verdicts 1
    about invariant ".verdict == \"fails\" and (.case.world.guests | length == $kinds)"
done
guests 20
verdicts 3 --effort 0.1
is invariant some undecided
# It takes one guest to break a claim about any of them, and many to break one about their number.
eligible=$(jq -r '[.actions[:-1][].name | "eligible(\(.))"] | join(" @ ")' model.json)
jq --arg any "chosen(rest) implies not (${eligible//@/or})" --arg sum "${eligible//@/+} <= 20" '.invariants = {sum: $sum, any: $any}' model.json >new.json
mv new.json model.json
verdicts 3
is invariant any proved
about invariant '.verdict == "undecided" and (.message | contains("more than 16 different targets in guests"))'
json '.unfinished | startswith("Unfinished: 1 of")'
run 3 npcwhy check model.json --no-z3
check "what is unfinished comes first" grep -q '^Unfinished: 1 of' <(output | head -n 3)
run 3 npcwhy check model.json --no-z3 -o result.md
complains "Unfinished: 1 of"

# Each machine has a target of its own, and one more makes the count.
guests 3
jq '.choose = "all" | del(.fallback, .actions[3]) | .allow = "no-decision" |
    .invariants.some = "count(guests) > 3 implies not (chosen(serve0) and chosen(serve1) and chosen(serve2))"' model.json >new.json
mv new.json model.json
verdicts 1
about invariant '.case.world.guests | length == 4'

# A count of any size, up to the limit of a list.
echo '{"inputs": {"rats": {"each": {"big": "bool"}}}, "choose": "first", "fallback": "stay",
       "actions": [{"name": "leave", "requires": "count(rats) > 40000"}, {"name": "stay"}],
       "invariants": {"stays": "chosen(stay)", "limit": "count(rats) <= 100000"}}' >model.json
verdicts 1
about invariant '.verdict == "fails" and (.case.world.rats | length > 40000)'
is invariant limit proved
is never-chosen leave proved
json '.bounds == ["Inputs have at most nine decimals."]'
edit '.actions[0].requires = "count(rats) > 40001"'
compare 1
json '.changes[0].case.world.rats | length == 40001'
echo '{"world": {"rats": []}}' >case.json
run 3 npcwhy mutate case.json --format json
json '.undecided | length == 3 and all(.why | contains("longer lists"))'
run 0 npcwhy boundaries model.json
omits "no world gets there"
# An assumption that only long lists meet leaves the proofs something to be about.
jq '.assume = {"plague": "count(rats) >= 6"} | .actions[0].requires = "count(rats) > 7"' model.json >new.json
mv new.json model.json
verdicts 1
about invariant '.case.world.rats | length == 8'
# A plan's cost reads the count with no operation between.
echo '{"inputs": {"home": "bool", "rats": {"each": {"big": "bool"}}}, "choose": "plan", "goal": "home", "allow": ["no-decision", "no-plan"],
       "actions": [{"name": "cellar", "effects": {"home": true}, "cost": "count(rats)"}, {"name": "roof", "effects": {"home": true}, "cost": 6}]}' >model.json
verdicts 0
is never-chosen roof proved

# A counter has no limit, and a game may give a trace more than its "set" would.
echo '{"inputs": {"won": "bool"}, "memory": {"gold": {"when": "won", "set": "gold + 5", "keep": 60}}, "allow": "flip-flop",
       "choose": "first", "actions": [{"name": "retire", "requires": "gold >= 1e12"}, {"name": "fight"}],
       "invariants": {"works": "not chosen(retire)"}}' >model.json
verdicts 1
about invariant '.case.memory.gold == 1e12 and (.advice | startswith("Add a rule"))'
is never-chosen retire proved
is not-finite retire proved
echo '{"inputs": {"noise": "bool"}, "memory": {"fear": {"when": "noise", "halfLife": 4}}, "margin": 0.1,
       "actions": [{"name": "guard", "score": 1}, {"name": "hide", "score": "fear"}],
       "invariants": {"brave": "running(guard) implies chosen(guard)"}}' >model.json
verdicts 1
about invariant '.case.memory.fear > 1 and (.advice | startswith("No decision sets fear to that"))'
is scale hide proved
json '.bounds[1] | contains("fear holds only what its \"set\" gives")'
edit '.actions[1].score = "min(fear, 1)"'
compare 1
jq '.assume = {"range": "fear <= 1"}' model.json >new.json
run 0 npcwhy check new.json
# A half-life that is negative makes a trace grow.
echo '{"inputs": {"noise": "bool"}, "params": {"life": -1}, "memory": {"fear": {"when": "noise", "halfLife": "life"}},
       "choose": "first", "actions": [{"name": "hide", "requires": "fear > 5"}, {"name": "guard"}]}' >model.json
verdicts 1
is never-chosen hide proved

# The end of a range need not have nine decimals, and a clamp leads there.
echo '{"inputs": {"angle": {"min": 0, "max": 3.14159265358979, "clamp": true}}, "actions": [{"name": "turn", "score": 1}],
       "invariants": {"short": "angle < 3.14159265358979"}}' >model.json
verdicts 1
is invariant short fails

# What a lint leaves aside, its sentence says.
echo '{"choose": "first", "actions": [{"name": "work"}, {"name": "sulk"}, {"name": "fly", "requires": false}]}' >model.json
run 0 npcwhy check model.json
prints "sulk is never chosen, unless an action has just failed."
prints "fly is never chosen: it is always excluded."
prints "something is always chosen, unless an action has just failed"

# Something that one profile uses is not dead.
echo "{\"inputs\": {\"x\": $unit}, \"params\": {\"nerve\": 2}, \"profiles\": {\"hard\": {\"nerve\": 0.5}}, \"allow\": \"chatter\",
       \"rules\": [{\"name\": \"bold\", \"when\": \"x > nerve\", \"do\": \"charge\"}, {\"name\": \"mad\", \"when\": \"x > 3\", \"do\": \"charge\"}],
       \"actions\": [{\"name\": \"charge\"}, {\"name\": \"wait\", \"score\": 1}]}" >model.json
verdicts 0
is never-chosen charge proved
is dead-rule bold proved
is dead-rule mad fails
json '.notes == ["With no profile, bold is a rule that never decides.", "With no profile, charge is never chosen, failures aside."]'
run 0 npcwhy boundaries model.json --format json
json 'any(.cases[]; .name == "rule bold: x exactly at nerve" and .profile == "hard") and (.note | contains("rule bold") | not)'

# The advice for a flip-flop names its cause.
advises() {
    echo "{\"inputs\": {\"x\": $unit, \"key\": \"bool\"}, $1}" >model.json
    verdicts 1
    about flip-flop ".advice | startswith(\"$2\")"
}
advises '"choose": "first", "actions": [{"name": "enter", "choose": "sequence", "actions": [{"name": "go"}, {"name": "unlock", "requires": "key"}]},
    {"name": "wait"}]' "The sequence enter fails because unlock cannot run"
advises '"choose": "first", "actions": [{"name": "a", "requires": "x > 0.2", "while": "x > 0.4"}, {"name": "b"}]' 'a starts where its \"while\" is false'
advises '"choose": "first", "actions": [{"name": "a", "requires": "not running(a)"}, {"name": "b"}]' "A requirement of a depends on what is running"
advises '"choose": "first", "actions": [{"name": "a", "timeout": "x"}, {"name": "b"}]' "The timeout of a is up"
advises '"memory": {"on": {"on": "key", "off": "x > 0.5"}}, "choose": "first", "actions": [{"name": "a", "requires": "on"}, {"name": "b"}]' "on changes again"
advises '"choose": "states", "actions": [{"name": "a"}, {"name": "b"}],
    "transitions": [{"from": "a", "when": "key", "to": "b"}, {"from": "b", "when": "x > 0.5", "to": "a"}]' "The row"

# diff: what only one model takes.
echo '{"inputs": {"hp": {"min": 0, "max": 10, "clamp": true}, "ammo": {"min": 0, "max": 6}, "mood": ["calm", "cross"],
                  "foes": {"each": {"level": {"min": 1, "max": 5, "int": true}}}, "pals": {"each": {"level": {"min": 1, "max": 5}}}},
       "params": {"low": 3}, "profiles": {"hard": {"low": 1}}, "choose": "first", "fallback": "idle",
       "actions": [{"name": "hide", "requires": "hp < low"}, {"name": "boast", "requires": "ammo > 6 or low < 0"},
                   {"name": "bow", "targets": "foes", "requires": ["target.level > 5 or target.level == 2.5", "count(pals) > 0"]},
                   {"name": "wave", "targets": "foes", "requires": "count(pals) > 0 and count(foes) > 0"}, {"name": "idle"}]}' >model.json
refuses() {
    edit "$1"
    compare 1
    json --arg value "$2" 'any(.changes[]; .to == "refused" and .value == $value)'
}
refuses 'del(.inputs.hp.clamp)' "hp = 10.1"
output | jq '.changes[0].case' >case.json
run 0 npcwhy explain case.json
run 2 npcwhy explain case.json --model new.json
refuses '.inputs.ammo.max = 5' "ammo = 6"
refuses '.inputs.ammo.int = true' "ammo = 0.5"
refuses '.inputs.ammo = "bool" | .actions[1].requires = false' "ammo = 6"
refuses '.inputs.mood = ["calm"]' "mood = cross"
refuses '.inputs.foes.each.level.min = 2' "foes.level = 1"
refuses '.profiles = {}' "the profile hard"
compare 2 --profile hard
edit '.inputs.ammo.max = 5'
compare 0 --set ammo=2
leads_to() {
    edit "$1"
    compare 1
    json --arg to "$2" --arg value "$3" '.changes | map([.from, .to, .value]) == [["refused", $to, $value]]'
}
leads_to '.inputs.mood += ["wild"] | .actions = [{"name": "rage", "requires": "mood == \u0027wild\u0027"}] + .actions' rage "mood = wild"
leads_to '.inputs.ammo.max = 7' boast "ammo = 7"
leads_to '.inputs.foes.each.level.max = 6' bow "foes.level = 6"
leads_to '.inputs.foes.each.level.int = false' bow "foes.level = 2.5"
leads_to '.profiles.mad = {"low": -1}' boast "the profile mad"
for harmless in '.inputs.mood += ["wild"]' '.inputs.ammo.min = -1' '.inputs.ammo.clamp = true' '.profiles.easy = {"low": 5}'; do
    edit "$harmless"
    compare 0
done
json '.bounds == ["Inputs have at most nine decimals."]'
# A target from another list is another target, and a new assumption hides no change.
edit '.actions[3].targets = "pals"'
compare 1
edit '.assume = {"fit": "hp >= 5"} | .actions[0].requires = false'
compare 1
# An input that loses its default is refused where it is left out.
jq '.inputs.ammo.default = 6' model.json >new.json
run 3 npcwhy diff new.json model.json -o changes.md
complains "There may be changes."

# mutate: an edit may show only in what a decision leaves behind.
echo '{"inputs": {"rain": "bool"}, "choose": "first", "actions": [
       {"name": "shelter", "requires": "rain", "cooldown": 2, "choose": "first", "actions": [{"name": "run"}]}, {"name": "stroll"}]}' >model.json
echo '{"world": {"rain": true}}' >case.json
run 1 npcwhy mutate case.json --format json
json '.equivalent == 0 and ([.missed[].edit | select(startswith("cooldown"))] | length == 2)'
# A profile that repeats the declared value can still be edited.
echo "{\"inputs\": {\"x\": $unit}, \"params\": {\"p\": 0.5}, \"profiles\": {\"same\": {\"p\": 0.5}}, \"choose\": \"first\",
       \"actions\": [{\"name\": \"a\", \"requires\": \"x < p\"}, {\"name\": \"b\"}]}" >model.json
echo '{"world": {"x": 0}}' >case.json
run 1 npcwhy mutate case.json --format json
json '.equivalent == 0 and any(.missed[]; .case.profile == "same")'

# boundaries: a reason is about the sides that its line names.
line() { check "no line: $1" grep -qE "^$1 +$2" <(output); }
echo '{"inputs": {"far": "bool", "tired": "bool"}, "cutoff": 0, "actions": [{"name": "idle", "score": 0.5},
       {"name": "walk", "score": "far", "requires": "not tired"}, {"name": "sit", "score": "far", "requires": "tired"}]}' >model.json
run 0 npcwhy boundaries model.json
line "walk takes over from idle: below or exactly at a tie" "no world gets there"
line "sit takes over from walk" "the two are never candidates together"
line "score of idle: below or exactly at the cutoff" "no world gets there"
omits "score of idle: above"
prints "Bound: Inputs have at most nine decimals."
# Only the second state of a timed row can be left by it.
echo '{"choose": "states", "actions": [{"name": "a"}, {"name": "b"}, {"name": "c"}], "transitions": [
       {"from": "a", "to": "b"}, {"from": ["a", "b"], "after": 2, "to": "c"}]}' >model.json
run 0 npcwhy boundaries model.json --format json
json 'any(.cases[]; .name == "transition from a or b to c: exactly at 2 s" and .current.action == "b")'
# A latch that only a goal reads decides by changing the plan.
echo "{\"inputs\": {\"x\": $unit, \"fed\": \"bool\", \"bread\": \"bool\"}, \"memory\": {\"poor\": {\"on\": \"x < 0.5\"}}, \"choose\": \"plan\", \"goal\": \"fed\",
       \"actions\": [{\"name\": \"buy\", \"effects\": {\"fed\": true}, \"cost\": \"1 + 5 * poor\"}, {\"name\": \"bake\", \"effects\": {\"fed\": true}, \"cost\": 3}]}" >model.json
run 0 npcwhy boundaries model.json
line "poor turns on: x < 0.5" "not found: it depends on what the planner does"
check "what is unfinished comes first" grep -q '^Unfinished: ' <(output | head -n 3)
run 0 npcwhy boundaries model.json -o table.json
complains "Unfinished: "
# Coverage leaves out only what is proved to be out of reach.
echo '{"world": {"x": 1, "fed": false, "bread": false}}' >case.json
run 1 npcwhy test case.json --coverage --format json
json '.coverage[0].sides.missed | index("poor turns on: x exactly at 0.5")'

# The planner compares numbers that no case may give, so such a boundary is not ruled out.
echo '{"inputs": {"wood": {"min": 0, "max": 9, "int": true}, "fire": "bool"}, "assume": {"poor": "wood <= 1"},
       "choose": "plan", "goal": "fire", "fallback": "idle", "actions": [{"name": "idle"},
       {"name": "chop", "requires": "wood < 3", "effects": {"wood": "wood + 2"}},
       {"name": "light", "requires": "wood >= 4", "effects": {"fire": true}}]}' >model.json
run 0 npcwhy boundaries model.json
line "light can run: wood exactly at or above 4" "not found: it depends on what the planner does"

# The same "40%" is 0.4 to one model and 40 to the other.
echo "{\"inputs\": {\"x\": $unit}, \"actions\": [{\"name\": \"a\", \"score\": 1, \"requires\": \"x > 0.5\"}]}" >model.json
edit '.inputs.x.unit = "%"'
compare 3
prints "The meaning of a percentage for x has changed."

# A resumed action whose time ran out before it was suspended is no flip-flop; one with no time is.
echo '{"choose": "states", "actions": [{"name": "talk"}, {"name": "work", "actions": [{"name": "dig", "timeout": 4}, {"name": "haul"}],
         "transitions": [{"from": "dig", "on": "failed", "to": "haul"}, {"from": "haul", "after": 2, "to": "dig"}]}],
       "transitions": [{"from": "work", "on": "hail", "push": "talk"}, {"from": "talk", "on": "done", "pop": true}]}' >model.json
verdicts 0
is flip-flop model proved
jq '.actions[1].actions[0].timeout = 0' model.json >new.json
mv new.json model.json
verdicts 1
is flip-flop model fails
