# shellcheck shell=bash
# The programs know their own flags, and a store's metrics and keys: `--complete WORD...` lists them.
_permbench() {
    local -a words
    local line=${COMP_LINE:0:COMP_POINT}
    read -r -a words <<<"$line"
    [[ $line == *' ' ]] && words+=("")
    mapfile -t COMPREPLY < <("$1" --complete "${words[@]:1}" 2>/dev/null)
    [ "${COMPREPLY[0]-}" = :files ] && COMPREPLY=()
    # bash ends a word at = and at :, and replaces only what follows.
    local typed=${words[-1]}
    COMPREPLY=("${COMPREPLY[@]#"${typed%"$2"}"}")
    [[ ${COMPREPLY[0]-} == *= ]] && compopt -o nospace
    return 0
}
complete -o default -F _permbench pb-collect pb-store pb-report
