# The completions offer every command and option that --help lists.
. tests/support/harness.sh
. "$TOP/src/packaging/completion.bash"

# Each prints what it offers for the last word.
in_bash() {
    COMP_WORDS=(npcwhy "$@") COMP_CWORD=$#
    _npcwhy
    printf '%s\n' "${COMPREPLY[@]}"
}
in_zsh() {
    zsh -fc '_describe() { print -l ${(P)2} }; _arguments() { print -l -- $@ }
        words=(npcwhy "${@:2}") CURRENT=$#; completion() { . $1 }; completion $1' zsh "$TOP/src/packaging/completion.zsh" "$@"
}

commands=$(npcwhy --help | sed -n '/^Commands:/,/^$/p' | cut -c3- | grep -oE '^[a-z]+ ')
check "there are sixteen commands" test "$(wc -w <<<"$commands")" = 16
check "bash offers them" test "$(in_bash '' | xargs)" = "$(xargs <<<"$commands")"
check "zsh offers them" test "$(in_zsh '' | cut -d: -f1 | xargs)" = "$(xargs <<<"$commands")"
for command in $commands; do
    options=$(npcwhy "$command" --help | sed -n '/^Options:/,/^$/p' | cut -c3- | grep -E '^-' | sed 's/^-., //' | cut -d' ' -f1 | cut -d[ -f1)
    check "bash offers the options of $command" test "$(in_bash "$command" --)" = "$options"
    check "zsh offers the options of $command" test "$(in_zsh "$command" -- | grep -oE '^\*--[^=[]+' | cut -c2-)" = "$options"
done

check "a prefix" test "$(in_bash re | xargs)" = 'replay report'
check "formats" test "$(in_bash sweep --format '' | xargs)" = 'text json csv md svg'
check "formats after =" test "$(in_bash test --format = j)" = json
check "schemas" test "$(in_bash schema '' | xargs)" = 'model case'
check "files are left to bash" test -z "$(in_bash explain '')$(in_bash schema -o '')"
run 0 in_zsh sweep --format ''
prints ':format:(text json csv md svg)'
run 0 in_zsh schema ''
prints '1:kind:(model case)'
check "topics" test "$(in_bash help tut)" = tutorial
run 0 in_zsh help ''
prints 'tutorial:'
