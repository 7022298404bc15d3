# Bash completion for pendula. The words come from the program's own --help and list, so a
# teacher's models complete too. They are compared as text, and never expanded.

# Offers the lines of standard input that start with $1.
_pendula_offer() {
    local word
    while IFS= read -r word; do
        [[ -n $word && $word == "$1"* ]] && COMPREPLY+=("$word")
    done
}

# Offers the folders that start with $1, and the files that also match the pattern $2.
_pendula_files() {
    local file
    compopt -o filenames 2>/dev/null
    while IFS= read -r file; do
        # shellcheck disable=SC2053
        [[ -d ${file/#\~/$HOME} || $file == $2 ]] && COMPREPLY+=("$file")
    done < <(compgen -f -- "$1")
}

_pendula_ask() {
    "${program/#\~/$HOME}" "$@" </dev/null 2>/dev/null
}

# The options in the command's help, each followed by the name of its value if it takes one.
_pendula_options() {
    _pendula_ask ${command:+"$command"} --help |
        sed -nE 's/^  (-., )?(--[a-z-]+( [^ ]+)?).*/\2/p'
}

_pendula_value() {
    case $1 in
    --method) _pendula_offer "$2" <<<$'rk4\ngauss\neuler' ;;
    --format) _pendula_offer "$2" <<<$'text\nlatex\npython' ;;
    --color) _pendula_offer "$2" <<<$'auto\nalways\nnever\n8\n256' ;;
    --preset)
        [[ $system ]] &&
            _pendula_offer "$2" < <(_pendula_ask list "$system" | awk '$1 == "--preset" {print $2}')
        ;;
    -o | --output | --record | --script) _pendula_files "$2" '*' ;;
    esac
}

_pendula_operand() {
    if [[ $system ]]; then
        [[ $options == *--preset* ]] || return
        _pendula_offer "$1" < <(_pendula_ask list "$system" | awk '$1 != "--preset" {print $1 "="}')
        compopt -o nospace 2>/dev/null
        return
    fi
    [[ $command ]] || _pendula_offer "$1" <<<"$commands"
    _pendula_offer "$1" < <(_pendula_ask list | awk '{print $1}')
    _pendula_files "$1" '*.mech'
}

_pendula() {
    local program=$1 line=${COMP_LINE:0:COMP_POINT} command='' system='' pending=''
    local words word current commands options
    COMPREPLY=()
    # COMP_WORDS is split at = and : too. The x keeps a last word that is still empty.
    # shellcheck disable=SC2162
    read -a words <<<"${line//[\"\']/}x"
    current=${words[${#words[@]} - 1]%x}
    commands=$(_pendula_ask --help | sed -nE '/^Commands:/,/^$/s/^  ([a-z]+) .*/\1/p')
    options=$(_pendula_options)

    for word in "${words[@]:1:${#words[@]}-2}"; do
        if [[ $pending ]]; then
            pending=''
        elif [[ $word == -o || $'\n'$options == *$'\n'"$word "* ]]; then
            pending=$word
        elif [[ ! $command$system && $'\n'$commands$'\n' == *$'\n'"$word"$'\n'* ]]; then
            command=$word
            options=$(_pendula_options)
        elif [[ ! $system && $word != -* && $word != *=* ]]; then
            system=${word/#\~/$HOME}
        fi
    done

    if [[ $pending ]]; then
        _pendula_value "$pending" "$current"
    elif [[ $current == --*=* ]]; then
        _pendula_value "${current%%=*}" "${current#*=}"
    elif [[ $current == -* ]]; then
        _pendula_offer "$current" < <(cut -d ' ' -f 1 <<<"$options")
    elif [[ $current != *=* ]]; then
        _pendula_operand "$current"
    fi
    return 0
}

complete -F _pendula pendula
