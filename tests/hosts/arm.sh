# Usage: arm.sh EMULATOR PROGRAM UNIT-TEST...
# On Arm the tool passes the shipped cases, and prints byte for byte what it prints on this machine.
. tests/support/harness.sh
emulator=$1 program=$2
cd "$TOP" || exit 1

foreign() { "$emulator" "$program" "$@"; }
. tests/hosts/same_output.sh
for unit_test in "${@:3}"; do
    run 0 "$emulator" "$unit_test"
done

for kernel in program/columns_portable structure/packs_portable; do
    run 0 aarch64-linux-gnu-objdump -d "$(dirname "$program")/src/$kernel.o"
    check "$kernel does not use NEON" grep -qE 'fmul\s+v[0-9]+\.2d' "$scratch/out"
done
