function __permbench_complete
    set -l words (commandline -opc)
    set -l typed (commandline -ct)
    set -l found ($words[1] --complete $words[2..-1] "$typed" 2>/dev/null)
    if test "$found[1]" = :files; or test (count $found) = 0
        __fish_complete_path "$typed"
    else
        printf '%s\n' $found
    end
end

for program in pb-collect pb-store pb-report
    complete -e -c $program
    complete -c $program -f -a '(__permbench_complete)'
end
