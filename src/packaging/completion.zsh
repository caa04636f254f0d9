#compdef npcwhy
# Zsh completion for npcwhy. Commands, options and formats are read from its own --help.

local program=${(Q)words[1]} line values
local -a match mbegin mend specs
local MATCH MBEGIN MEND

if (( CURRENT == 2 )) || [[ $words[2] == help ]]; then
    local lister=--help
    (( CURRENT == 2 )) || lister=help
    for line in ${(f)"$($program $lister 2>/dev/null)"}; do
        [[ $line =~ '^  ([a-z]+)  +(.*)' ]] && specs+=("$match[1]:$match[2]")
    done
    _describe command specs
    return
fi

local operands='*:file:_files'
for line in ${(f)"$($program $words[2] --help 2>/dev/null)"}; do
    if [[ $line =~ '^Usage: .* ([a-z]+([|][a-z]+)+)$' ]]; then
        operands="1:kind:(${match[1]//\|/ })"
    elif [[ $line =~ '^  (--[a-z]+)[[]=([a-z]+)[]]  +(.*)' ]]; then
        specs+=("*$match[1]=-[${${match[3]//:/\\:}//\]/\\]}]::value:($match[2])")
    elif [[ $line =~ '^  ((-.), )?(--[a-z0-9-]+)( ([^ ]+))?  +(.*)' ]]; then
        case $match[5] in
        '') values= ;;
        FILE) values=':file:_files' ;;
        DIR) values=':folder:_files -/' ;;
        FORMAT) values=":format:(${${match[6]//,/}/ or / })" ;;
        *) values=":${(L)match[5]}: " ;;
        esac
        local help=${${match[6]//:/\\:}//\]/\\]}
        specs+=("*$match[3]${values:+=}[$help]$values")
        [[ -z $match[2] ]] || specs+=("$match[2]""[$help]$values")
    fi
done
shift words
(( CURRENT-- ))
_arguments -S $specs $operands
