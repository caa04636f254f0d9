# `export` as a command. tests/hosts runs what it writes.
. tests/support/harness.sh
cp -R "$TOP/cases" .

for extension in cs gd mjs lua h; do
    run 0 npcwhy export cases/robot -o "robot.$extension"
    check "it says what it came from" grep -q '"maintenance robot", exported from model.json' "robot.$extension"
    check "it has the model's names" grep -q 'requestUrgency' "robot.$extension"
    # The same from any folder, and on standard output.
    run 0 env -C cases npcwhy export robot/model.json --format "$extension"
    check "the output differs between runs" cmp -s "$scratch/out" "robot.$extension"
    run 0 npcwhy export cases/robot -o "robot.$extension" --check
    run 1 npcwhy export cases/archer -o "robot.$extension" --check
    run 0 npcwhy export cases/archer -o "robot.$extension"

    echo 'my own code' >"own.$extension"
    run 2 npcwhy export cases/robot -o "own.$extension"
    complains 'is not an earlier export'
    check "it replaced somebody's code" grep -qx 'my own code' "own.$extension"

    run 2 npcwhy export cases/woodcutter -o "plan.$extension"
    complains '"woodcutter" is a plan'
    complains 'the C library'
    check "a refused model left a file" test ! -e "plan.$extension"

    # No name reaches the code as it was typed, and no string has more than ASCII.
    run 0 npcwhy export "$TOP/tests/hosts/models/names.model.json" --format "$extension"
    omits '</script>'
    omits '??/'
    check "a string is not ASCII" test -z "$(output | sed -E 's,(//|#|-- ) ?.*,,' | LC_ALL=C grep -P '"[^"]*[^\t -~]')"
done

run 0 npcwhy export cases/robot --format csharp --name 'pump bot'
prints 'public sealed class PumpBotBrain'
prints 'public Number battery'
prints 'public bool doorReachable'
run 0 npcwhy export cases/robot --format h --name 3
prints 'npc_3_decide('
run 0 npcwhy export cases/robot --format cs --name RobotBrain
prints 'class RobotBrain '
# A name is not told by its place, which would let a reordering swap two in the game's code.
run 0 npcwhy export "$TOP/tests/hosts/models/names.model.json" --format cs
prints 'public Number 生命 '
run 0 npcwhy export "$TOP/tests/hosts/models/names.model.json" --format h
prints 'double u751f_u547d;'
run 2 npcwhy export cases/robot --name bot
complains 'for source code'

# A file holds only what its model needs, and many like actions are rows of a table.
run 0 npcwhy export cases/robot --format mjs
omits 'function wideExponential'
omits 'function consider'
run 0 node "$TOP/tests/bench/write_model.mjs" 300x4 wide
run 0 npcwhy export wide/model.json --format lua
check "300 actions have a function each" test "$(output | grep -c '^function')" -lt 200

# To any other command, these extensions mean nothing.
run 0 npcwhy explain cases/robot/margin.json -o notes.h
check "explain did not write text" grep -q 'Continue repair' notes.h
