# Bash completion for pendula. The program reads the line and answers from its own tables and the
# user's models; see cli/completion.h. Its words are taken as text, and never expanded.

_pendula() {
    local kind pattern typed name
    COMPREPLY=()
    {
        read -r kind pattern && IFS= read -r typed || return 0
        while IFS= read -r name; do
            # Readline replaces $2, which may hold more than the part that is being completed.
            [[ $kind == files ]] || name=$2${name#"$typed"}
            COMPREPLY+=("$name")
        done
    } < <("${1/#\~/$HOME}" --complete "${COMP_LINE:0:COMP_POINT}" </dev/null 2>/dev/null)

    if [[ $kind == stems ]]; then
        compopt -o nospace 2>/dev/null
    elif [[ $kind == files ]]; then
        compopt -o filenames 2>/dev/null
        while IFS= read -r name; do
            # shellcheck disable=SC2053
            [[ -d ${name/#\~/$HOME} || $name == $pattern ]] && COMPREPLY+=("$name")
        done < <(compgen -f -- "$typed")
    fi
    return 0
}

complete -F _pendula pendula
