. tests/support/harness.sh

# edit FILTER: old.json, edited, in new.json.
edit() { jq "$1" old.json >new.json; }
compare() { run "$1" npcwhy diff old.json new.json --no-z3 --format json "${@:2}"; }
# lists FILTER LINE...: the edit is listed as just these lines. Nothing is searched.
lists() {
    edit "$1"
    npcwhy diff old.json new.json --on case.json --format json >listed.json
    run 0 cat listed.json
    json --argjson lines "$(jq -n '$ARGS.positional' --args "${@:2}")" '[.edits[].edit] == $lines'
}
# blames FROM TO LINE...: that change is put down to just these edits.
blames() {
    json --arg from "$1" --arg to "$2" --argjson lines "$(jq -n '$ARGS.positional' --args "${@:3}")" \
        '. as $diff | [.changes[] | select(.from == $from and .to == $to)][0].edits | map($diff.edits[.].edit) == $lines'
}

# ---- What was edited ----

echo '{"inputs": {"x": {"min": 0, "max": 9}, "calm": "bool", "foes": {"each": {"gap": {"min": 0, "max": 9}}, "default": []}},
  "note": "Mends.", "params": {"reach": 1.5}, "profiles": {"bold": {"reach": 3}}, "values": {"near": "x < reach"},
  "curves": {"rise": {"points": [[0, 0], [5, 0.8], [9, 1]]}}, "memory": {"wary": {"on": "near", "dwell": 1}},
  "modifiers": [{"when": "wary", "on": "roam", "multiply": 0.5}], "margin": 0.15,
  "rules": [{"when": "x > 8", "do": "roam"}, {"name": "rest", "when": "calm", "do": "post"}],
  "actions": [
    {"name": "hit", "targets": "foes", "considerations": {"close": "target.gap < 2", "keen": "rise(x)"}, "weight": 6},
    {"name": "roam", "requires": ["not near", "not running(post)"], "score": 1, "cooldown": 5},
    {"name": "post", "score": 0.5, "choose": "states", "actions": [{"name": "sit"}, {"name": "look"}],
     "transitions": [{"from": "sit", "after": 2, "to": "look"}, {"from": "look", "after": 3, "to": "sit"}]}]}' >old.json
echo '{"world": {"x": 5, "calm": false}}' >case.json

lists '.values.near = " X<reach" | .actions[0].weight = "6.0" | .inputs.calm = {"type": "bool"} | .params.reach = {"value": 1.5}
    | .actions[1].cooldown = {"seconds": 5} | .actions[1].requires[0] = "!near" | .rules[0] |= {do, when}'
lists '.actions[0].weight = 4.5' "hit: weight 6 -> 4.5"
lists '.actions[0].considerations.close = "target.gap < 3"' "hit: close: target.gap < 2 -> target.gap < 3"
lists '.margin = 0.2 | .params.reach = 2' "param reach: 1.5 -> 2" "margin 0.15 -> 0.2"
lists '.actions[1] |= (.requires += ["calm"] | .bonus = 0.1 | del(.cooldown))' \
    "roam: requires calm added" "roam: cooldown 5 removed" "roam: bonus 0.1 added"
lists '.profiles.bold.reach = 4 | .values.near = "x <= reach" | .curves.rise.points[1][1] = 0.7 | .memory.wary.dwell = 2' \
    "profile bold: reach 3 -> 4" "value near: x < reach -> x <= reach" "curve rise: points [5, 0.8] -> [5, 0.7]" "cell wary: dwell 1 -> 2"
lists '.inputs.foes.each.gap.max = 12 | .values.far = "x > 7"' "field foes.gap: max 9 -> 12" "value far added"
lists '.modifiers[0].multiply = 0.4 | .rules[1].when = "not calm" | .actions[2].transitions[1].after = 4' \
    "rule rest: when calm -> not calm" "modifier 1: multiply 0.5 -> 0.4" "post: transition 2: after 3 -> 4"
lists '.rules |= [{"when": "x < 1", "do": "hit"}] + .' 'rule 1 added: {"when": "x < 1", "do": "hit"}'
lists '.note = "Fights."' "note reworded"
lists '.rules |= reverse' "rule rest moved from place 2 to 1"
lists '.actions |= .[1:] + .[:1]' "action hit moved after post"
lists '.actions[2].actions += [.actions[0]] | del(.actions[0]) | .actions[1].choose = "states"' "action hit moved from model to post"
lists 'del(.actions[0]) | .actions += [{"name": "flee", "score": 0, "choose": "first", "actions": [{"name": "run"}]}]' \
    "action hit removed" "group flee added"
# A declared rename is one line, however many places use the name.
lists '.inputs.quiet = {"type": "bool", "was": "calm"} | del(.inputs.calm) | .rules[1].when = "quiet"
    | .params = {"span": {"value": 1.5, "was": "reach"}} | .profiles.bold = {"span": 3} | .values.near = "x < span"
    | .actions[2] += {"name": "keep watch", "was": "post"} | .rules[1].do = "keep watch" | .actions[1].requires[1] = "not running(keep watch)"
    | .actions[1] += {"name": "go about", "was": "roam"} | .rules[0].do = "go about" | .modifiers[0].on = "go about"' \
    "input calm renamed to quiet" "param reach renamed to span" "action roam renamed to go about" "group post renamed to keep watch"
json '.notes | index("The input calm is renamed to quiet.")'

# An edit of a template is one line, and edits of its arguments are not one.
jq -n '{inputs: {x: {min: 0, max: 9}, calm: "bool"}, templates: {job: {score: "x * $rate", weight: 2}},
    actions: [range(40) | {name: "job\(.)", use: "job", with: {rate: .}}]}' >old.json
lists '.templates.job.weight = 3' "job0: weight 2 -> 3, in 40 copies of a template"
lists '.templates.job.score = "x + $rate"' "job0: score x * 0 -> x + 0, in 40 copies of a template"
lists '.actions[1].with.rate = 7 | .actions[2].with.rate = 8' "job1: score x * 1 -> x * 7" "job2: score x * 2 -> x * 8"
edit '.actions[].bonus = 0'
run 0 npcwhy diff old.json new.json --on case.json
prints "Edit: job0: bonus 0 added  (none of these decisions changes)"
prints "Edit: and 20 more"

# ---- Which edit causes which change ----

echo '{"inputs": {"hurt": {"type": "bool", "default": false}, "armed": {"type": "bool", "default": false},
                  "gap": {"min": 0, "max": 20, "int": true, "default": 20}},
  "params": {"reach": 10}, "values": {"close": "gap < reach"}, "cutoff": 0,
  "actions": [{"name": "heal", "score": "hurt", "weight": 6}, {"name": "shoot", "score": "armed", "weight": 5},
              {"name": "back off", "considerations": {"close": "close"}, "weight": 3}, {"name": "idle", "score": 1}]}' >old.json
edit '.actions[0].weight = 4.5 | .params.reach = 12 | .actions[1].weight = 5.1 | .actions[3].note = "Rests."'
compare 1
blames heal shoot "heal: weight 6 -> 4.5"
blames idle "back off" "param reach: 10 -> 12"
json '.changes[] | select(.to == "shoot" and .from == "heal") | .scores == [{name: "heal", old: 6, new: 4.5}, {name: "shoot", old: 5, new: 5.1}]'
json '.changes[] | select(.to == "back off" and .from == "idle") | .scores[1] == {name: "back off", old: 0, new: 3, oldExcluded: "cut off"}'
run 1 npcwhy diff old.json new.json --no-z3
prints "Edit: shoot: weight 5 -> 5.1  (no listed change is traced to it)"
prints "Edit: idle: note Rests. added  (no decision changes)"
prints "heal 6 -> 4.5; shoot 5 -> 5.1"
run 1 npcwhy diff old.json new.json --no-z3 --format csv
prints "from,to,share,state,profile,case,value,edits,scores"
prints ',heal: weight 6 -> 4.5,"heal 6 -> 4.5; shoot 5 -> 5.1"'

# Neither would do it alone.
edit '.actions[0].weight = 5.4 | .actions[1].weight = 5.6 | .actions[3].score = 2'
compare 1
blames heal shoot "heal: weight 6 -> 5.4" "shoot: weight 5 -> 5.6"
edit '.margin = 1.5 | .actions[3].score = 0.5'
compare 1
blames heal shoot "margin 1.5 added"
json '.changes[] | select(.from == "heal" and .to == "shoot") | .newReason == "within-margin (margin 1.5)"'
edit '.rules = [{"name": "panic", "when": "gap == 0", "do": "back off"}] | .actions[0].weight = 7'
compare 1
blames heal "back off" 'rule panic added: {"name": "panic", "when": "gap == 0", "do": "back off"}'
edit '.actions[0].requires = "gap > 3" | .actions[0].weight = 7 | .inputs.gap.min = 1'
compare 1
blames heal shoot "heal: requires gap > 3 added"
blames "back off" refused "input gap: min 0 -> 1"
json '.changes[] | select(.from == "heal" and .to == "shoot") | .scores[0].newExcluded == "needs gap > 3"'
edit '.actions[3].score = 2'
run 0 npcwhy diff old.json new.json --no-z3
prints "Edit: idle: score 1 -> 2  (no decision changes)"

# An example leaves out a default only if both models have it.
echo '{"world": {"hurt": true, "armed": true, "gap": 20}}' >case.json
edit '.actions[0].weight = 4.5'
compare 1 --on case.json
json '.changes[0].case.world == {hurt: true, armed: true}'
edit '.actions[0].weight = 4.5 | .inputs.gap.default = 19'
compare 1 --on case.json
json '.changes[0] | .case.world == {hurt: true, armed: true, gap: 20} and .oldCase == null'

# Rows that the text leaves out are owned up to in its first lines.
jq -n '{inputs: {n: {min: 0, max: 119, int: true}}, params: {shift: 0}, choose: "first",
    actions: [range(121) | {name: "a\(.)", requires: "n + shift == \(.)"}]}' >old.json
jq -n '{cases: [range(120) | {world: {n: .}}]}' >case.json
edit '.params.shift = 1'
run 1 npcwhy diff old.json new.json --on case.json
check "the third line says so" test "$(output | sed -n 3p)" = "Only 100 of the 120 changes are listed here; --format csv or json has them all."
