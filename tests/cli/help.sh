# npcwhy help shows the manual, with the words that mandoc gives it.
. tests/support/harness.sh

# Bullets and quotation marks are the printer's own.
words() { sed "s/[‘’]/'/g; s/[“”]/\"/g; s/•\|–/-/g" | tr -s ' \n' '\n' | grep .; }
for page in "$TOP"/man/*.[1-7]; do
    run 0 npcwhy help "${page##*/}"
    check "${page##*/} has other words" diff <(output | words) \
        <(mandoc -T utf8 -O width=1000 "$page" | sed $'1d; $d; s/.\b//g' | words)
done

run 0 npcwhy help
for topic in $(output | sed -n '/^The manual/,$s/^  \([a-z]*\) .*/\1/p'); do
    run 0 npcwhy help "$topic"
    prints 'SEE ALSO'
done
prints 'npcwhy_decide(world'
for topic in 5 'npcwhy(5)' '5 npcwhy' FORMATS; do
    run 0 npcwhy help $topic
    prints 'CASE FILES'
done

run 0 npcwhy help sweep
prints 'Usage: npcwhy sweep'
prints 'sweep, for two inputs'
omits 'why case [action]'
run 0 npcwhy help curve
prints 'From npcwhy(5)'
prints '    "curves": {'
omits 'Modifiers'
check "prose is folded" test "$(output | wc -L)" -lt 80
run 0 npcwhy help simulate
prints 'Simulations'
run 0 npcwhy help model
prints 'MODELS'
omits 'bench model'
run 0 npcwhy help latch
check "it names the section" test "$(output | sed -n 2p | xargs)" = 'npcwhy help Memory'
run 0 npcwhy help exit status
prints 'EXIT STATUS'
run 2 npcwhy help tutorail
complains 'unknown topic "tutorail"; did you mean "tutorial"?'
run 2 npcwhy help zzz
complains 'npcwhy help lists them'
