# shellcheck shell=bash
# Commands and options come from --help, so that they cannot fall behind.
_netdryrun() {
    local word=${COMP_WORDS[COMP_CWORD]} choices=
    if [[ ${COMP_WORDS[COMP_CWORD - 1]} == --runtime ]]; then
        choices="auto netns containerlab"
    elif [[ ${COMP_WORDS[COMP_CWORD - 1]} == --clock ]]; then
        choices="auto lab real"
    elif [[ ${COMP_WORDS[COMP_CWORD - 1]} == --images ]]; then
        choices="auto own host"
    elif ((COMP_CWORD == 1)); then
        choices="--help --version $("${COMP_WORDS[0]}" --help | sed -n 's/^  \([a-z][a-z]*\)  .*/\1/p')"
    elif [[ $word == -* ]]; then
        choices=$("${COMP_WORDS[0]}" "${COMP_WORDS[1]}" --help 2>/dev/null | grep -o -e '--[a-z][a-z-]*' | sort -u)
    fi
    # shellcheck disable=SC2207 # The choices have no blanks, and zsh has no mapfile.
    COMPREPLY=($(compgen -W "$choices" -- "$word"))
}
complete -o default -F _netdryrun netdryrun
