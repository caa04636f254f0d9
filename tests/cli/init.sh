# npcwhy init: a starter that passes at once, and overwrites nothing.
. tests/support/harness.sh

run 0 npcwhy init 'my npc'
prints 'wrote my npc/golden/guard/choices.txt'
output | sed -n 's/^  //p' >suggested
check "it suggests going there" test "$(head -n 1 suggested)" = "cd $(quoted 'my npc')"
cd 'my npc' || exit 1
run 0 npcwhy test
prints '7 passed, 0 failed'
while read -r suggestion; do
    case $suggestion in
    *--set*) run 1 sh -c "$suggestion" ;;
    npcwhy*) run 0 sh -c "$suggestion" ;;
    esac
done <../suggested
run 0 npcwhy sweep cases/guard/noise.json --format json
json '[.up[].at, .down[].at] == [0.75, 0.45]'

npcwhy schema model -o ../model.schema
npcwhy schema case -o ../case.schema
run 0 node "$TOP/tests/support/validate.js" ../model.schema cases/guard/model.json
run 0 node "$TOP/tests/support/validate.js" ../case.schema cases/guard/{choices,ambush,noise}.json
cd ..

# Any one of its files stops it, even a link that leads nowhere.
mkdir -p taken/golden/guard linked/cases/guard
echo mine >taken/golden/guard/noise.txt
run 2 npcwhy init taken
complains 'taken/golden/guard/noise.txt already exists, so nothing was written'
check "nothing is written" test "$(find taken -type f -exec cat {} +)" = mine
if on_linux; then
    ln -s ../../../elsewhere linked/cases/guard/model.json
    run 2 npcwhy init linked
    check "the link is not followed" test ! -e elsewhere
fi
run 2 npcwhy init suggested
complains 'suggested'

# Beside another NPC, and in a folder that is itself called cases.
mkdir -p project/cases/other
cp "$TOP"/cases/robot/{model,margin}.json project/cases/other
run 0 sh -c 'cd project && npcwhy init'
omits '  cd '
check "only its own goldens are written" test "$(ls project/golden)" = guard
run 0 npcwhy init cases
run 0 sh -c 'cd cases && npcwhy test'
