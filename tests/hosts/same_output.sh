# Sourced at the top of the project, once `foreign` runs a build for another system. That build must
# pass the shipped cases, and print byte for byte what this machine's does.
run 0 foreign test

# same ARGUMENT...
same() {
    "${NATIVE:-$NPCWHY}" "$@" >"$scratch/native" 2>/dev/null
    run $? foreign "$@"
    check "it prints something else" cmp "$scratch/native" "$scratch/out"
    check "nothing was printed" test -s "$scratch/out"
}

# Its path is relative, since the systems spell a root differently.
companion=$(realpath --relative-to=. "$scratch")/companion
node tests/bench/write_model.mjs companion-27 "$companion"
same diff "$companion"/{model,tuned.model}.json --no-z3
for model in cases/{robot,archer,rifleman}/model.json "$companion/model.json"; do
    same boundaries "$model"
    same boundaries "$model" --format csv
    same check "$model" --no-z3
    same check "$model" --no-z3 --format json
    same shares "$model"
    same export "$model" --format lua
done
same mutate cases/robot
same fit cases/robot --vary margin
same why cases/robot/margin.json charge
same sweep cases/robot/margin.json requestUrgency battery --format svg
same report cases/robot
same sweep cases/robot/margin.json requestUrgency
same replay cases/robot cases/robot/session.jsonl --format html
