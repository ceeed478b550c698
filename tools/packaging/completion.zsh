#compdef netdryrun
# Commands and options come from --help, so that they cannot fall behind.
if [[ $words[CURRENT-1] == --runtime ]]; then
    compadd auto netns containerlab
elif [[ $words[CURRENT-1] == --clock ]]; then
    compadd auto lab real
elif [[ $words[CURRENT-1] == --images ]]; then
    compadd auto own host
elif ((CURRENT == 2)); then
    compadd -- --help --version $($words[1] --help | sed -n 's/^  \([a-z][a-z]*\)  .*/\1/p')
elif [[ $PREFIX == -* ]]; then
    compadd -- $($words[1] $words[2] --help 2>/dev/null | grep -o -e '--[a-z][a-z-]*')
else
    _files
fi
