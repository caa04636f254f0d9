# The report in headless Chromium: reviewing a long one, the live panel, and how it all looks.
. tests/support/harness.sh
. "$TOP/tests/support/browser.sh"
probes=$TOP/tests/data/report

# ---- Filters, links and long lists, with hostile names ----

mkdir guard && cd guard || exit 1
npcwhy init >/dev/null
hostile='</script><script>window.ran=1</script><!--<img src=x onerror=window.ran=1>'
jq --arg name "$hostile" '.inputs.mood = {oneOf: ["calm", $name], default: $name} | .params.__proto__ = 1
    | .actions += [{name: $name, requires: "__proto__ > 2", score: 0}] | .profiles = {($name): {}}' \
    <(grep -v '^ *//' cases/guard/model.json) >model && mv model cases/guard/model.json
{
    echo 'name,health,distance,enemySeen,noise,current'
    seq 9991 | sed 's/.*/row &,1,10,yes,0.5,attack/'
    echo 'an ambush,1,10,yes,0.5,attack'
    echo "$hostile,1,10,yes,0.7,attack"
} >cases/guard/many.csv
npcwhy test --update >/dev/null
sed -i 's/== row 77: attack/== row 77: patrol/' golden/guard/many.txt
run 1 npcwhy report -o page.html
check "two entries have one id" test -z "$(grep -o ' class="entry" id="[^"]*' page.html | sort | uniq -d)"
run 0 browse page.html "$probes/review.js" $light 1200 "$(grep -o 'id="case=[^"]*onerror[^"]*' page.html | cut -c5-)"
json --arg name "$hostile" '.linked == [$name, 1] and .byInput == [$name] and .ran == false'
json '.tally == "25 of 10000 shown" and .afterMore == [225, 24]'
json '.causes == ["1 case changes patrol -> attack"] and .unfolded == 0 and .sideBySide'
json '.failed == ["row 77"] and .byOldAction == ["row 77"] and .failuresMatching == ["1 match the filter"]'
json '.byWords == ["a noise exactly on the margin"] and .noMatch == ["Nothing matches.", 0]'
json '.deadLink == "The link leads to nothing on this page: case=gone"'

rm cases/guard/many.csv golden/guard/many.txt
run 1 npcwhy report -o page.html --set margin=0.3
run 0 browse page.html "$probes/looks.js" $light
json '.panels == 7 and .cut == [] and .dark == false and .leastContrast >= 4.5 and .ran == false'
run 0 browse page.html "$probes/looks.js" $dark 390
json '.panels == 7 and .cut == [] and .dark and .leastContrast >= 4.5 and .leastPictureText >= 10'
cd ..

# ---- The panel ----

mkdir -p robot/cases && cd robot || exit 1
cp -r "$TOP/cases/robot" "$TOP/cases/woodcutter" cases
jq '.profiles = {eager: {margin: 0.05}}' "$TOP/cases/robot/model.json" >cases/robot/model.json
jq '.name = "eager" | .profile = "eager" | .expect = "help"' cases/robot/margin.json >cases/robot/eager.json
mkdir cases/heir
echo '{"extends": "../robot/model.json"}' >cases/heir/model.json
jq '.name = "an heir"' cases/robot/margin.json >cases/heir/margin.json
run 0 npcwhy test --update
run 0 npcwhy report --quick -o page.html
run 0 browse page.html "$probes/panel.js" $light 1200 'case=cases/robot/margin.json:urgency+just+inside+the+margin'
json '.start == "repair (within-margin)" and .bars == [0.4, 0.8, 0.94, 0.95]'
json '.dragged == ["help (outscored)", "repair (within-margin)"]'
json '.track | split("\n") == ["From here: repair 0 to 0.94, help 0.95 to 1",
    "Rising: repair 0 to 0.94, help 0.95 to 1", "Falling: repair 0 to 0.65, help 0.66 to 1"]'
json '.carried == ["help (outscored)", "help (still-best)", "help (within-margin)", "repair (outscored)", "repair (within-margin)"]'
json '.ruled == ["charge (rule)", "switch, rule \"low battery\"", 0]'
json '.blocked == ["help (best)", "repairrunning needs pumpReachable"]'
json '(.refused[0] | startswith("No decision: battery")) and .refused[1] == 1'
json '.current == ["help (best)", "repair (within-margin)", "help (best)"] and .profile == "help (outscored)"'
json '.edit == {params: {margin: 0.149}} and .profileEdit == {profiles: {eager: {margin: 0.3}}}'
json '.profileImpact.breaks.names == ["eager"] and .impact.unjudged.count >= 2'
json '.headings == ["With margin = 0.149 in the model", "With margin = 0.3 in the profile eager"]'
json '.kept == 0.11 and any(.impact.unjudged.names[]; . == "an heir")'
output >seen.json

# The cases that it says would break are those that then do, and a copied case decides the same.
jq -s '.[0] * .[1].edit' cases/robot/model.json seen.json >edited.model.json
run 1 npcwhy test cases/robot --model edited.model.json --format json
json --slurpfile seen seen.json '$seen[0].impact as $impact
    | ([.findings[] | select(.kind == "expect") | .name] - $impact.unjudged.names | unique) as $broken
    | ($broken | length) == $impact.breaks.count and $impact.breaks.names - $broken == []'
jq .case seen.json >cases/robot/copied.json
run 0 npcwhy explain cases/robot/copied.json --format json
json --slurpfile seen seen.json '{action, reason} == $seen[0].case.expect and .action == "help" and .reason == "outscored"'

run 1 npcwhy report cases/robot/margin.json --quick --set margin=0.1 -o set.html
run 0 browse set.html "$probes/panel.js" $light 1200 'case=cases/robot/margin.json:urgency+just+inside+the+margin'
json '.headings[0] == "With --set margin=0.149 instead, under --set margin=0.1"'

run 0 browse page.html "$probes/obstacles.js" $light 1200 "$(grep -om1 'id="case=cases/woodcutter[^"]*' page.html | cut -c5-)"
json '.panels == 0 and (.said[0] | contains("is a plan, and the planner cannot be exported"))'
json '[.otherOutcome, .lostState] | all(startswith("The page cannot reproduce this case"))'
json '.effects == ["stands"] + [range(5) | "unjudged"]'
