# A team on both systems can share goldens, tables and the results of searches.
. tests/support/harness.sh
cd "$TOP" || exit 1
foreign() { npcwhy "$@"; }
. tests/hosts/same_output.sh

cd "$scratch/work" && cp -R "$TOP/cases" . || exit 1
run 0 npcwhy test --update
run 0 "$NATIVE" test --update --golden native
check "the goldens are those of Linux" diff -r golden native
run 0 npcwhy boundaries 'cases\archer' -o 'cases\robot\here.json'
run 0 "$NATIVE" boundaries cases/archer -o cases/robot/there.json
check "so is a table that names its model" cmp cases/robot/{here,there}.json
