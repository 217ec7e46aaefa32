#compdef pb-collect pb-store pb-report
local -a found
found=(${(f)"$($words[1] --complete "${(@Q)words[2,CURRENT]}" 2>/dev/null)"})
if [[ $found[1] == :files || $#found == 0 ]]; then
    _files
else
    compadd -S '' -- ${(M)found:#*=}
    compadd -- ${found:#*=}
fi
