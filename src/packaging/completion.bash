# Bash completion for npcwhy. Commands, options and formats are read from its own --help.

# Prints the words that may come next. It fails where a file's name is wanted.
_npcwhy_words() {
    local program=$1 command=$2 previous=$3 current=$4 help
    if [[ $COMP_CWORD = 1 || $command = help ]]; then
        [[ $COMP_CWORD = 1 ]] && help=--help || help=help
        "$program" $help | sed -n 's/^  \([a-z]\{1,\}\)  .*/\1/p'
        [[ $current != -* ]] || echo --help --version
        return
    fi
    help=$("$program" "$command" --help) || return
    if [[ $previous = --format ]]; then
        sed -n 's/,//g; s/ or / /; s/^  --format FORMAT *//p' <<<"$help"
    elif [[ $current = -* ]]; then
        sed -n 's/^  \(-., \)\{0,1\}\(--[a-z0-9-]*\).*/\2/p' <<<"$help"
    elif [[ $previous != -* ]]; then
        sed -n '1s/|/ /g; 1s/.*\] \([a-z ]*\)$/\1/p' <<<"$help" | grep .
    else
        false
    fi
}

_npcwhy() {
    local current=${COMP_WORDS[COMP_CWORD]} previous=${COMP_WORDS[COMP_CWORD - 1]} words
    # Bash splits --option=value into three words.
    if [[ $current = "=" ]]; then
        current=
    elif [[ $previous = "=" ]]; then
        previous=${COMP_WORDS[COMP_CWORD - 2]}
    fi
    COMPREPLY=()
    if words=$(_npcwhy_words "${COMP_WORDS[0]}" "${COMP_WORDS[1]}" "$previous" "$current" 2>/dev/null); then
        mapfile -t COMPREPLY < <(compgen -W "$words" -- "$current")
    fi
}

complete -o default -F _npcwhy npcwhy
