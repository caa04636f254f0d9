# The report in headless Chromium: filters, long lists, both colour schemes, and hostile names.
. tests/support/harness.sh

# browse SCHEME: loads page.html with tests/data/report_probe.js at its end, and prints what that found.
browse() {
    local as_root=
    [ "$(id -u)" != 0 ] || as_root=--no-sandbox
    { cat page.html; echo '<script>'; cat "$TOP/tests/data/report_probe.js"; echo '</script>'; } >probed.html
    chromium --headless $as_root --disable-gpu --disable-quic --no-first-run --disable-sync \
        --disable-background-networking --disable-component-update --user-data-dir="$PWD/profile" \
        --blink-settings=preferredColorScheme="$1" --window-size=1200,800 \
        --dump-dom "file://$PWD/probed.html" | sed -n 's/.*<html>\(.*\)<\/html>.*/\1/p'
}
dark=0 light=1

npcwhy init >/dev/null
{
    echo 'name,health,distance,enemySeen,noise,current'
    seq 9992 | sed 's/.*/row &,1,10,yes,0.5,attack/'
    echo "needle </script><script>window.ran=1</script><!--<img src=x onerror=window.ran=1>,1,10,yes,0.7,attack"
} >cases/guard/many.csv
npcwhy test --update >/dev/null
sed -i 's/== row 77: attack/== row 77: patrol/' golden/guard/many.txt
run 1 npcwhy report -o page.html
run 0 browse $light
json '.tally == "24 of 10000 shown" and .shown == 24 and .afterMore == 224'
json '.failed == ["row 77"] and .byWords == ["a noise exactly on the margin"] and .noMatch == "Nothing matches."'
json '.needle.name | startswith("needle /script")'
json '.needle.bars == [0.7, 0.6] and .needle.margin == 0.75 and .ran == false'
json '.sideBySide and .overflows == false and .dark == false and .leastContrast >= 4.5'

run 1 npcwhy report -o page.html --filter noise --set margin=0.3
run 0 browse $dark
json '.dark and .leastContrast >= 4.5'
