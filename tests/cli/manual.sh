# The examples of the README and the manual, each page's in a fresh copy of the cases.
#
# In a literal block, "$ " starts a command, which goes on after a line that ends in | or \.
# The lines below it are its output, which may be a finding; "..." stands for any text.
# A command with no lines below it must succeed, whatever it prints.
# A block of a man page that follows the comment `.\" file: PATH` is written to that file.
. tests/support/pages.sh
. tests/support/harness.sh
set -o pipefail

matches() {
    local pattern
    pattern=$(printf %s "$1" | sed 's/[][*?(\]/\\&/g; s/\.\.\./*/g')
    [[ $(cat "$scratch/out") == $pattern ]] || { printf 'The page shows:\n%s' "$1"; false; }
}

try_example() {
    last=$1
    eval "$1" >"$scratch/out" 2>"$scratch/err" </dev/null
    local status=$?
    if [ -z "$2" ]; then
        check "exit status $status" test $status = 0
    else
        check "exit status $status" test $status -le 1
        check "the output differs" matches "$2"
    fi
}

try_page() {
    local line command='' shown='' file=''
    while IFS= read -r line; do
        if [[ -n $command && ($line == @block* || $line == '$ '*) ]]; then
            try_example "$command" "$shown"
            command='' shown=''
        fi
        if [[ $line == @block* ]]; then
            file=${line:7}
            [ -z "$file" ] || install -D -m 644 /dev/null "$file"
        elif [ -n "$file" ]; then
            printf '%s\n' "$line" >>"$file"
        elif [[ $line == '$ '* ]]; then
            command=${line:2}
        elif [[ $command == *[\|\\] ]]; then
            command+=$'\n'$line
        elif [ -n "$command" ]; then
            shown+=$line$'\n'
        fi
    done < <(blocks "$1")
}

export GIT_CONFIG_GLOBAL=/dev/null GIT_CONFIG_NOSYSTEM=1
unset $(git rev-parse --local-env-vars)
cp -R "$TOP/cases" "$TOP/golden" . && ln -s "$(dirname "$NPCWHY")" build
git init -q && git add . && git -c user.name=test -c user.email=test commit -qm cases
for page in "$TOP/README.md" "$TOP"/man/npcwhy*.[157]; do
    cp -R "$scratch/work" "$scratch/${page##*/}" && cd "$scratch/${page##*/}" || exit 1
    before=$((passed + failed))
    try_page "$page"
    check "$page has no examples" test $((passed + failed)) -gt $before
done

# Wide enough that no name is broken across lines.
rendered() { mandoc -T ascii -O width=1000 "$TOP/man/$1" | sed 's/.\x08//g'; }
has() { grep -qE -- "$2" <<<"$1"; }
last='reading the manual'

manual=$(rendered npcwhy.1)
common=$(sed -n '/^OPTIONS/,/^COMMANDS/p' <<<"$manual")
for command in $(npcwhy --help | awk '/^  [a-z]/ {print $1}'); do
    section=$(awk -v name="$command" '/^(   )?[A-Za-z]/ { wanted = $1 == name } wanted' <<<"$manual")
    check "npcwhy.1 lacks the command $command" test -n "$section"
    for option in $(npcwhy "$command" --help | grep -oP '^  (-., )?\K--[a-z0-9-]+'); do
        check "npcwhy.1 lacks $command $option" has "$common$section" " $option([ ,]|$)"
    done
done

manual=$(rendered npcwhy.3 | sed '/^EXAMPLES/,$d')
functions() { grep -oP 'npcwhy_\w+(?=\()' | sort -u; }
run 0 diff <(functions <"$TOP/include/npcwhy.h") <(functions <<<"$manual")
