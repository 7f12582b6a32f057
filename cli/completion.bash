# Completion for botwright. All that it offers, it learns from the command's --help.

# _botwright_words WORD CHOICES
_botwright_words() {
    mapfile -t -O "${#COMPREPLY[@]}" COMPREPLY < <(compgen -W "$2" -- "$1")
}

# _botwright_value COMMAND WORD KIND, where KIND is what the help calls the value: FILE, red|blue.
_botwright_value() {
    local bots
    case $3 in
    *\|*) _botwright_words "$2" "${3//|/ }" ;;
    *BOT*)
        bots=("$("$1" --home)"/bots/*.so)
        bots=("${bots[@]##*/}")
        _botwright_words "$2" "${bots[*]%.so}"
        ;;&
    *BOT* | *FILE* | *DIR* | *MAP* | *SHARD*)
        mapfile -t -O "${#COMPREPLY[@]}" COMPREPLY < <(compgen -f -- "$2")
        ;;
    esac
}

_botwright() {
    local program=${1/#\~\//$HOME/} word=$2 previous=$3 help kind=
    COMPREPLY=()
    if ((COMP_CWORD == 1)) || [[ ${COMP_WORDS[1]} == help ]]; then
        _botwright_words "$word" "$("$program" --help | sed -En 's/^  (-., )?([-a-z]+) .*/\2/p')"
        return
    fi
    help=$("$program" "${COMP_WORDS[1]}" --help 2>/dev/null) || return

    # Bash takes --team=red for three words.
    if [[ $previous == = ]]; then
        previous=${COMP_WORDS[COMP_CWORD - 2]}
    fi
    local row=$'\n'"  (-., )?$previous(, --[a-z-]+)? ([^ ]+) " # of an option that takes a value
    if [[ $previous =~ ^--?[a-z-]+$ && $help =~ $row ]]; then
        kind=${BASH_REMATCH[3]}
    elif [[ $word == -* ]]; then
        _botwright_words "$word" "$(sed -En 's/^  (-., )?(--[-a-z]+) .*/\2/p' <<<"$help")"
    else
        kind=${help%%$'\n'*} # the line of usage, which names the operands
    fi
    _botwright_value "$program" "$word" "$kind"
}

complete -o filenames -F _botwright botwright
