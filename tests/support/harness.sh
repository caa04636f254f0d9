# Sourced by every script test. The script then runs in an empty scratch folder, with $NPCWHY on
# the path as npcwhy and the project's top in $TOP. The counts are printed when it ends.
set -u
TOP=$PWD
NPCWHY=${NPCWHY:-$TOP/build/npcwhy}
PATH=$(dirname "$NPCWHY"):$PATH
unset NO_COLOR GITHUB_ACTIONS
scratch=$(mktemp -d)
mkdir "$scratch/work" && cd "$scratch/work" || exit 1
passed=0 failed=0 last=

finish() {
    local status=$?
    [ "$status" = 0 ] || { echo "the script itself ended with $status"; failed=$((failed + 1)); }
    cd / && rm -rf "$scratch"
    echo "$passed passed, $failed failed"
    [ "$failed" = 0 ] && [ "$passed" -gt 0 ] || exit 1
}
trap finish EXIT

# check DESCRIPTION COMMAND...: the command must succeed.
check() {
    local description=$1
    shift
    if "$@"; then
        passed=$((passed + 1))
    else
        failed=$((failed + 1))
        echo "FAIL line ${BASH_LINENO[-2]}: $description, after: $last"
        head -n 40 "$scratch/out" "$scratch/err" 2>/dev/null
    fi
}

# run STATUS COMMAND...: it must exit so. The checks below look at what it printed.
run() {
    local expected=$1 status
    shift
    last=$*
    "$@" >"$scratch/out" 2>"$scratch/err"
    status=$?
    check "exit status $status, not $expected" test "$status" = "$expected"
}

# Under Wine, the tests leave out what only Linux has: its links, modes, limits and names of files.
on_linux() { [ -z "${WINE:-}" ]; }
# quoted TEXT: as a command that npcwhy suggests has it.
quoted() { if on_linux; then echo "'$1'"; else echo "\"$1\""; fi; }

output() { cat "$scratch/out"; }
absent() { ! grep -qF -- "$@"; }
jq_holds() { [ -s "$scratch/out" ] && jq -e "$@" "$scratch/out" >/dev/null; }

prints() { check "output lacks: $1" grep -qF -- "$1" "$scratch/out"; }
omits() { check "output has: $1" absent "$1" "$scratch/out"; }
complains() { check "errors lack: $1" grep -qF -- "$1" "$scratch/err"; }
# json [JQ OPTIONS] FILTER: the filter must be true of the output.
json() { check "not true of the JSON: $*" jq_holds "$@"; }

# runs_reach N: waits until the `test --watch` that writes watch.log has run N times.
runs_reach() {
    for _ in $(seq 400); do
        [ "$(grep -c 'watching for changes' watch.log)" -ge "$1" ] && return
        sleep 0.05
    done
    false
}
