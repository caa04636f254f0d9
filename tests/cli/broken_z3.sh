# A z3 that is broken is stopped, reported once, not asked again, and proves nothing.
. tests/support/harness.sh

# The invariant is true, but too tight for the built-in search at this effort. It takes two questions.
echo '{"inputs": {"x": {"min": 0, "max": 1}, "y": {"min": 0, "max": 1}}, "actions": [{"name": "a", "score": 1}],
    "invariants": {"square": "x * x + y * y + 0.000001 >= 2 * x * y"}}' >model.json

# mock NAME SCRIPT: a z3 that notes each of its runs.
mock() {
    mkdir "$1"
    printf '#!/bin/sh\necho $$ >>"%s"\n%s\n' "$PWD/$1/runs" "$2" >"$1/z3"
    chmod +x "$1/z3"
}
# The same, but it gets the first question right, which is the one whose answer is known.
sly_mock() { mock "$1" "[ \$(wc -l <'$PWD/$1/runs') = 1 ] && { echo sat; echo unsat; exit; }; $2"; }

check_with() { PATH=$PWD/$1:$PATH exec npcwhy check model.json --effort 0.01 --format json; }
ask() {
    (check_with "$1") >"$1/out" 2>"$1/err"
    echo $? >"$1/status"
}
replay() { cat "$1/out" && cat "$1/err" >&2 && return "$(cat "$1/status")"; }
is_gone() {
    for _ in $(seq 200); do
        grep -qs '^State:.[^Z]' "/proc/$1/status" || return 0
        sleep 0.05
    done
    false
}

# judged NAME RUNS COMPLAINT
judged() {
    run 3 replay "$1"
    json '.results[0].verdict == "undecided"'
    omits 'not installed'
    complains "npcwhy: z3 is broken, and was not asked again: $3"
    check "it is reported once" test "$(wc -l <"$1/err")" = 1
    check "it is not asked again" test "$(wc -l <"$1/runs")" = "$2"
}
# refused NAME SCRIPT COMPLAINT: whether it is broken from the start or later.
refused() {
    mock "$1" "$2" && ask "$1" && judged "$1" 1 "$3"
    sly_mock "sly-$1" "$2" && ask "sly-$1" && judged "sly-$1" 2 "$3"
}

# These wait for the time limit, so they run beside the rest.
whole='echo unsat; echo end of the answer'
mock hangs 'sleep 100 & echo $! >hangs/helper; wait'
sly_mock lingers "$whole; exec sleep 100 >&-"
ask hangs &
ask lingers &

refused silent 'exit 0' 'it gave no answer'
refused fails 'exit 127' 'it exited with status 127'
crash='it was ended by signal 9'
on_linux || crash='it crashed with the exception 0xc0000005'
refused crashes "$whole; exec 2>&-; kill -KILL \$\$" "$crash"
refused garbles 'printf "\033[2Jhello\n"' 'it gave a wrong or unfinished answer, which starts "\x1b[2Jhello"'
refused complains "echo '(error \"line 1\")'; $whole" 'it gave a wrong or unfinished answer, which starts "(error'
refused deaf 'echo unsat' 'it gave a wrong or unfinished answer, which starts "unsat"'
refused endless 'exec yes unsat' 'it printed without end'
mock agrees "cat >/dev/null; $whole" && ask agrees && judged agrees 1 'it gave a wrong'

# One that meets its own limits is not broken.
for limit in 'echo timeout' 'exit 101' 'echo unknown; echo end of the answer; exit 1'; do
    rm -rf limited
    sly_mock limited "$limit" && ask limited
    run 3 replay limited
    check "it is not reported" test ! -s limited/err
    check "it is asked again" test "$(wc -l <limited/runs)" -gt 2
done

# The mocks are refused for their faults alone: with none, one is believed.
sly_mock sound "$whole" && ask sound
run 0 replay sound
json '.results[0] | .verdict == "proved" and .z3'

# Ending npcwhy ends z3.
if on_linux; then
    mock interrupted 'echo $$ >interrupted/helper; kill -TERM $PPID; exec sleep 100'
    ask interrupted 2>/dev/null
    run 143 replay interrupted
    check "z3 is stopped" is_gone "$(cat interrupted/helper)"
fi

wait
judged hangs 1 'it had not ended after 8 seconds'
! on_linux || check "what it started is stopped" is_gone "$(cat hangs/helper)"
judged lingers 2 'it had not ended after 8 seconds'
