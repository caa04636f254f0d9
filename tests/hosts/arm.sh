# Usage: arm.sh EMULATOR PROGRAM UNIT-TEST...
# On Arm the tool passes the shipped cases, and prints byte for byte what it prints on this machine.
. tests/support/harness.sh
emulator=$1 program=$2
cd "$TOP" || exit 1

run 0 "$emulator" "$program" test
for unit_test in "${@:3}"; do
    run 0 "$emulator" "$unit_test"
done

# same ARGUMENT...
same() {
    npcwhy "$@" >"$scratch/native"
    run $? "$emulator" "$program" "$@"
    check "Arm prints something else" cmp "$scratch/native" "$scratch/out"
    check "nothing was printed" test -s "$scratch/out"
}

node tests/bench/write_model.mjs companion-27 "$scratch/companion"
same diff "$scratch"/companion/{model,tuned.model}.json --no-z3
for model in cases/{robot,archer,rifleman}/model.json "$scratch/companion/model.json"; do
    same boundaries "$model"
    same check "$model" --no-z3
    same export "$model" --format lua
done
same mutate cases/robot
same sweep cases/robot/margin.json requestUrgency
same report cases/robot

for kernel in program/columns_portable structure/packs_portable; do
    run 0 aarch64-linux-gnu-objdump -d "$(dirname "$program")/src/$kernel.o"
    check "$kernel does not use NEON" grep -qE 'fmul\s+v[0-9]+\.2d' "$scratch/out"
done
