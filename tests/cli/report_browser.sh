# The report in headless Chromium: filters, long lists, both colour schemes, and hostile names.
. tests/support/harness.sh
. "$TOP/tests/support/browser.sh"
probe=$TOP/tests/data/report_probe.js

npcwhy init >/dev/null
{
    echo 'name,health,distance,enemySeen,noise,current'
    seq 9992 | sed 's/.*/row &,1,10,yes,0.5,attack/'
    echo "needle </script><script>window.ran=1</script><!--<img src=x onerror=window.ran=1>,1,10,yes,0.7,attack"
} >cases/guard/many.csv
npcwhy test --update >/dev/null
sed -i 's/== row 77: attack/== row 77: patrol/' golden/guard/many.txt
run 1 npcwhy report -o page.html
run 0 browse page.html "$probe" $light
json '.tally == "24 of 10000 shown" and .shown == 24 and .afterMore == 224'
json '.failed == ["row 77"] and .byWords == ["a noise exactly on the margin"] and .noMatch == "Nothing matches."'
json '.needle.name | startswith("needle /script")'
json '.needle.bars == [0.7, 0.6] and .needle.margin == 0.75 and .ran == false'
json '.sideBySide and .overflows == false and .dark == false and .leastContrast >= 4.5'

run 1 npcwhy report -o page.html --filter noise --set margin=0.3
run 0 browse page.html "$probe" $dark
json '.dark and .leastContrast >= 4.5'
