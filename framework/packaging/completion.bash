# Bash completion for knockon. The words come from the program, so plugins' components are offered.

# _knockon_list_names PROGRAM PATTERN: the names in the sections of `knockon list` matching PATTERN.
_knockon_list_names() {
    "$1" list 2>/dev/null | sed -nE "/^($2).*:\$/,/^\$/s/^  ([^ ]+).*/\1/p"
}

_knockon() {
    local program=${1/#\~/$HOME} current=$2 previous=$3 words=
    case $previous in
    -o | --output | --plugin-dir)
        compopt -o filenames 2>/dev/null
        mapfile -t COMPREPLY < <(compgen -d -- "$current")
        return
        ;;
    --kind) words=$'stage\ndetector\nrule\ndistance' ;;
    describe) words=$(_knockon_list_names "$program" 'Sources|Stages|Strategies') ;;
    run | validate | show | graph | sweep)
        words=$(_knockon_list_names "$program" 'Shipped')$'\n'$(compgen -f -X '!*.toml' -- "$current")
        ;;
    esac
    if [[ $current == -* ]]; then
        words=$("$program" --help | sed -nE 's/^  (-. \[ )?(--[a-z-]+).*/\2/p')
    elif ((COMP_CWORD == 1)); then
        words=$("$program" --help | sed -nE 's/^  knockon ([a-z-]+).*/\1/p')
    fi
    # Not `compgen -W`, which would expand the names of files as shell words.
    local word
    COMPREPLY=()
    while IFS= read -r word; do
        [[ -z $word || $word != "$current"* ]] || COMPREPLY+=("$word")
    done <<<"$words"
}

complete -o default -F _knockon knockon
