# npcwhy report: what the page holds. report_browser.sh tests how it behaves.
. tests/support/harness.sh

# holds XPATH: it is true of page.html. The parser knows only HTML 4, and says so at length.
holds() { check "not true of the page: $1" test "$(xmllint --html --xpath "boolean($1)" page.html 2>/dev/null)" = true; }
entry() { echo "//section[@id='$1']//details[summary/b='$2']"; }

npcwhy init >/dev/null
run 0 npcwhy report -o page.html
complains '7 passed, 0 failed'
holds "not(//section[@id='failures']) and count(//section[@id='cases']//details[not(@open)]) = 7"
holds "not(//*[@src] | //link | //a[not(starts-with(@href, '#'))])"
check "it names no other place" test "$(grep -oE '(https?:|url\()[^" )]*' page.html | sort -u)" = http://www.w3.org/2000/svg
inside=$(entry cases 'a noise just inside the margin')
holds "$inside//div[@class='track']/i/@style = 'left:0%;width:74%'"
holds "$inside//div[@class='track chosen']/i/@style = 'left:0%;width:60%'"
holds "$inside//u/@style = 'left:60%;width:15%' and contains($inside//div[@class='bars'], 'needs 0.75')"
holds "$inside//div[@class='bars']/span[mark = 'running']/text() = 'attack'"
holds "$inside//table[thead//th = 'Verdict']//td = 'kept: within the margin' and not($inside//pre)"
holds "not($(entry cases 'an enemy in sight')//u)"
holds "$inside/@id = 'case=cases/guard/choices.json:a+noise+just+inside+the+margin'"
holds "not(//details[@class='entry'][concat('#', @id) != summary//a/@href])"
holds "$(entry pictures 'an ambush')//svg and $(entry pictures 'a noise during a fight')//svg//text[. = '0.45']"
guard=$(entry models guard)
holds "$guard//li[b = 'investigate']/code = 'noise > 0.2' and $guard//li/p/b = 'badly hurt'"
holds "count($guard//svg[title = 'closeness']/circle) = 3"
holds "$guard//svg[text = 'x: distance' and text = 'closeness(x)']"
holds "$guard//tr[td = 'proved'][td = 'never fights when badly hurt'] and $guard//td[contains(., 'exactly at the margin')]"
run 0 npcwhy report
check "it is the same each time" cmp -s page.html "$scratch/out"
run 0 npcwhy report --quick --filter ambush -o page.html
holds "count(//section[@id='cases']//details) = 1 and not(//h3 = 'Boundaries')"
holds "//header//mark = 'invariants not checked'"

# A changed decision comes first, and changed details after it.
sed -i 's/"margin": 0.15/"margin": 0.2/; s/"score": "noise"/"score": "2 * noise - 0.75"/' cases/guard/model.json
run 1 npcwhy report -o page.html
failure=$(entry failures 'a noise exactly on the margin')
holds "//main/section[1]/@id = 'failures' and not(//section[@id='failures']//details[@open])"
holds "contains(//details[@class='cause bad'][1]/summary, 'investigate -> attack')"
holds "contains(//p[@class='flag bad'], 'sweeps and timelines fail') and $(entry pictures 'a noise during a fight')//mark = 'failed sweep'"
holds "$failure//a/@href = concat('#', $(entry cases 'a noise exactly on the margin')/@id)"
causes() { xmllint --html --xpath "//details[starts-with(@class, 'cause')]/summary/b/text()" page.html 2>/dev/null | sed 's/&gt;/>/g'; }
check "the causes are those of test" test "$(causes | xargs -d '\n')" = "$(npcwhy test | sed '/^$/q' | xargs)"
holds "$failure//p = 'expected investigate, got attack (within-margin)'"
holds "contains($failure//pre[@class='expected']/em, 'investigate (outscored)')"
holds "contains($failure//pre[@class='actual']/em, 'attack (within-margin)')"
holds "$(entry failures 'a noise just inside the margin')//mark = 'new details' and not($(entry failures 'all quiet'))"
holds "$guard//h3[contains(., 'warning: scale: investigate')]"

# A broken file, a golden with no case file, and a case with no golden.
echo '{"world": ' >cases/guard/broken.json
echo '{"world": {"health": 1, "distance": 1, "enemySeen": 0, "noise": 0}, "expect": "attack"}' >cases/guard/new.json
rm cases/guard/noise.json
run 2 npcwhy report --quick -o page.html
complains 'cases/guard/broken.json:'
holds "contains($(entry failures cases/guard/broken.json)//pre, 'the file ends too soon')"
holds "$(entry failures golden/guard/noise.txt) and contains($(entry failures new), 'expected attack')"
cp page.html saved
run 2 npcwhy report gone -o page.html
run 2 npcwhy report cases/guard/choices.json --filter zebra -o page.html
complains 'found no cases'
check "the old page stays" cmp -s page.html saved

# A map with more actions than colours has patterns, whose ids no two pictures may share.
mkdir -p many/cases
jq -n '{inputs: {x: {min: 0, max: 9}, y: {min: 0, max: 1}},
        actions: [range(10) | {name: "a\(.)", score: "y - abs(x - \(.))"}]}' >many/cases/model.json
echo '{"world": {"x": 0, "y": 0}, "sweep": "x y"}' >many/cases/map.json
run 1 npcwhy report many --quick -o page.html
holds "count(//pattern) = 8 and not(//pattern[@id = preceding::pattern/@id])"
holds "//*[starts-with(@fill, 'url')] and not(//*[starts-with(@fill, 'url')][not(substring-before(substring(@fill, 6), ')') = //pattern/@id)])"

jq '.actions += [range(191) | {name: "b\(.)", score: 0}]' many/cases/model.json >large.model.json
run 1 npcwhy report many --model large.model.json -o page.html
holds "contains(//section[@id='models']//summary, 'warnings') and //table"

run 0 npcwhy report "$TOP/cases" --quick -o page.html
holds "$(entry models character)//li/p[mark = 'transition']"

# --set holds a param under every profile, as it does for check.
mkdir -p tuned/cases
echo '{"params": {"p": 0.5}, "profiles": {"bold": {"p": 0.9}}, "invariants": {"low": "p < 0.8"},
    "actions": [{"name": "a", "score": "p"}]}' >tuned/cases/model.json
echo '{"expect": "a"}' >tuned/cases/case.json
run 0 npcwhy test tuned --update
run 0 npcwhy report tuned --set p=0.5 -o page.html
holds "contains(//section[@id='models']//summary, 'proved')"

# The model has the values in force, and the top of the page its broken invariant.
jq '. + {inputs: {x: {min: 0, max: 1, default: 0}}, memory: {seen: {on: "x > 0.5", dwell: 2}},
    curves: {rise: {points: [[0, 0], [1, "p * 10"]]}}}' tuned/cases/model.json >edited && mv edited tuned/cases/model.json
param() { echo "//section[@id='models']//tr[td[1] = 'p'][td[2] = '$1'][starts-with(td[3], '$2')]"; }
run 1 npcwhy report tuned --profile bold -o page.html
holds "$(param 0.9 '--profile bold; the model has 0.5') and //svg[title = 'rise']/text = '10'"
holds "//header//mark = 'check finds 1 error' and //p[@class='flag bad'][contains(., 'broken invariant low')]/a/@href = concat('#', //section[@id='models']//details/@id)"
holds "//tr[td = 'seen'][td = 'latch'][td = 'on: x > 0.5; dwell: 2']"
run 1 npcwhy report tuned --set p=0.1 --set x=0.25 -o page.html
holds "$(param 0.1 --set) and not(//svg[title = 'rise']/text = '10') and //section[@id='models']//tr[td = 'x'][td = '0.25']"

# A rule takes no notice of the margin.
run 0 npcwhy report "$TOP/cases/robot/boundaries.json" --quick -o page.html
ruled=$(entry cases 'battery just below the threshold')
holds "$ruled//mark = 'running' and not($ruled//u) and $(entry cases 'battery exactly at the threshold')//u"

# The field of a target is set in the cases, and means nothing to the model.
run 1 npcwhy report "$TOP/cases/village/farmer/lunch.json" --set foods.apple.distance=70 --quick -o page.html
holds "starts-with(//section[@id='cases']//summary/span, 'get food/walk:bread') and //section[@id='models']"

# What a picture for a phone cuts short stands whole below it.
run 0 npcwhy report --quick "$TOP/cases/pitfalls/restart-loop"
check "a fault's words are lost" grep -q '<p class="note">[a-z]* starts [0-9]* times and never finishes' "$scratch/out"

# A limit on a proof is told from a note.
run 0 npcwhy report "$TOP/cases/robot/margin.json"
prints '<p class="note">Bound: Inputs have at most nine decimals.</p>'
