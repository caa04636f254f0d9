# The command line itself: help, mistakes, output files and failed writes.
. tests/support/harness.sh
case=$TOP/cases/robot/margin.json

run 0 npcwhy --version
prints 'npcwhy 1.'
run 0 npcwhy --help
for command in $(output | awk '/^  [a-z]/ {print $1}'); do
    run 0 npcwhy "$command" --help
    prints "Usage: npcwhy $command"
    prints 'Example:'
done
run 0 npcwhy help test
prints '--junit FILE'
run 2 npcwhy
complains 'Usage: npcwhy COMMAND'
run 2 npcwhy explian
complains 'unknown command "explian"; did you mean "explain"?'
run 2 npcwhy explain
complains 'npcwhy explain: missing operand; usage: npcwhy explain CASE'
run 2 npcwhy explain "$case" help extra
complains 'unexpected operand "extra"'
run 2 npcwhy explain "$case" --fromat json
complains 'unknown option "--fromat"; did you mean "--format"?'
run 2 npcwhy explain "$case" --format
complains '--format needs a value'
run 2 npcwhy test --format pdf
complains '--format must be text or json, not "pdf"'
run 2 npcwhy explain "$case" --current help --current wait
complains '--current is given twice'
run 2 npcwhy test --update=yes
complains '--update takes no value'
run 2 npcwhy explain gone.json
complains 'gone.json: cannot read: No such file'
truncate -s 300M huge.json
run 2 npcwhy explain huge.json
complains 'larger than the limit of 256 MB'
rm huge.json

run 0 npcwhy explain "$case" -o out.json
check "the extension chooses the format" test "$(jq -r .action out.json)" = repair
run 2 npcwhy explain "$case" -o out.json --set battery=2
check "an error leaves the old file" test "$(jq -r .action out.json)" = repair
check "and no other" test "$(ls -A)" = out.json
run 2 npcwhy explain "$case" -o gone/out.txt
complains 'gone/out.txt: cannot write'
run 2 npcwhy sweep "$case" battery -o loop.png
complains 'cannot write a .png file; the formats are text, json, csv, md or svg'
run 2 npcwhy why "$case" -o why.svg
run 0 npcwhy explain "$case" -o out.log

# What a command reads is never its output.
cp "$case" "$TOP/cases/robot/model.json" .
run 2 npcwhy explain margin.json -o ./margin.json
complains '-o would replace margin.json, which this command reads'
run 2 npcwhy explain margin.json -o model.json
run 2 npcwhy boundaries . -o model.json
run 2 npcwhy test --junit margin.json
complains '--junit would write XML over margin.json'
check "the case is intact" cmp -s margin.json "$case"
check "and the model" cmp -s model.json "$TOP/cases/robot/model.json"
run 1 npcwhy test model.json
complains 'name its case files or their folder'

# Standard input of several chunks.
run 0 npcwhy explain - < <(printf '%200000s' '' && cat margin.json)
prints 'repair (within-margin)'

if [ -w /dev/full ]; then
    run 2 sh -c 'npcwhy --help >/dev/full'
    complains 'cannot write: No space left'
fi
# The table is larger than a pipe holds.
jq '.cases = [range(500) | {}]' "$case" >many.json
run 2 bash -c 'set -o pipefail; npcwhy explain many.json --model "$0" | head -c 1' "$TOP/cases/robot"

# Some C libraries stop reading options at a lone dash.
run 0 npcwhy explain - --model "$TOP/cases/robot" --format json <"$TOP/cases/robot/margin.json"
json '.action == "repair"'
