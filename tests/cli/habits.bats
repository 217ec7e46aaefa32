#!/usr/bin/env bats
# shellcheck disable=SC2154 # bats's `run` sets stderr
# Help, completion, pipes, and the manual's commands.
load common

@test "every subcommand has help with examples, and is in the man page" {
    for program in pb-collect pb-store pb-report; do
        contains "$("$program" --version)" permbench
        manual=$("$program" --manual)
        for subcommand in $("$program" --complete "" | grep '^[a-z]*$'); do
            contains "$("$program" "$subcommand" --help)" Usage: Examples:
            contains "$manual" "$subcommand"
        done
    done
}

all_help() {
    for program in pb-collect pb-store pb-report; do
        for subcommand in $("$program" --complete "" | grep '^[a-z]*$'); do
            "$program" "$subcommand" --help
        done
    done
}

@test "a short flag means the same in all three programs" {
    equal "$(all_help | grep -oE '^  -[a-z], --[a-z-]+' | sort -u | cut -c4 | uniq -d)" ""
}

@test "every flag that the manual gives to our programs exists" {
    help=$(all_help)
    flags=$(cd "$ROOT" && grep -ohE 'pb-(collect|store|report) [^|`]*' README.md docs/*.md | sed 's/ -- .*//' |
        grep -oE ' --[a-z][a-z-]+' | sort -u)
    between "$(wc -l <<<"$flags")" 15 200
    for flag in $flags; do
        [ "$flag" = --help ] || grep -qE -- "^  .{4}$flag\b" <<<"$help" || fail "no program has $flag"
    done
}

@test "every path, function and struct of the source that the manual names exists" {
    cd "$ROOT"
    paths=$(grep -ohE '(^|[ `(])(collect|store|report|tests|data|docs|\.make|\.ci)/[A-Za-z0-9_./*-]*' README.md docs/*.md |
        sed -E 's/^[ `(]//; s/\.$//; s/-N\./-*./' | sort -u)
    between "$(wc -l <<<"$paths")" 50 1000
    for path in $paths; do
        compgen -G "$path" >/dev/null || fail "there is no $path"
    done
    grep -oE '`([a-z_]+\(|struct [a-z_]+)' docs/development.md | cut -c2- | while read -r name; do
        grep -rqF --include='*.h' "$name" collect store report || fail "no header has $name"
    done
}

@test "the manual draws the floor plan that the lint enforces" {
    enforced=$(sed -n "/^PLAN='/,/^'/p" "$ROOT/.make/boundaries" | grep -v "'")
    drawn=$(sed -nE '/^## The floor plan/,/^## /s/^ +([a-z0-9/]+)\/( +([a-z0-9/]+)\/)? .*/\1 \3/p' "$ROOT/docs/development.md" |
        sed 's/ $//')
    contains "$enforced" store/lib/base
    equal "$drawn" "$enforced"
}

@test "import offers just the formats that there are, and the manual names each" {
    run -2 pb-collect --parse '?' -- true
    formats=$(sed 's/.*the formats are //; s/, /\n/g' <<<"$output" | sort)
    equal "$(pb-collect --complete import --as "" | sort)" "$formats"
    for format in $formats; do
        contains "$(cat "$ROOT/docs/parsing.md" "$ROOT/docs/programs.md")" "\`$format\`"
        [ -d "$ROOT/tests/fuzz/corpus/format-$format" ] || fail "$format has no fuzz target"
    done
}

@test "colours go to a terminal, unless NO_COLOR is set" {
    needs script
    timings b t 1 | pb-store append results.h5
    contains "$(TERM=xterm NO_COLOR='' script -qec pb-report\ results.h5 /dev/null </dev/null)" $'\e['
    lacks "$(TERM=xterm NO_COLOR=1 script -qec pb-report\ results.h5 /dev/null </dev/null)" $'\e['
}

@test "completion knows a store's metrics and keys" {
    timings b jemalloc 1 | pb-store append results.h5
    # shellcheck source=/dev/null
    source "$ROOT/data/completions/permbench.bash"
    COMP_LINE='pb-report summary results.h5 --metric wa' COMP_POINT=99 _permbench pb-report wa
    equal "${COMPREPLY[*]}" wall_time
    COMP_LINE='pb-report summary results.h5 --where target=je' COMP_POINT=99 _permbench pb-report je
    equal "${COMPREPLY[*]}" jemalloc
}

@test "a closed pipe is quiet, and a full output is an error" {
    # shellcheck disable=SC2046 # one word a run
    timings b t $(seq 3000) | pb-store append results.h5
    pb-store export results.h5 2>errors | head -1 >/dev/null
    equal "$(cat errors)" ""
    refused "No space" sh -c 'pb-report results.h5 >/dev/full'
}

@test "the manual names every campaign key" {
    for key in $(jq -r '[.. | .properties? | objects | keys[]] | unique[]' "$ROOT/data/campaign.schema.json"); do
        contains "$(cat "$ROOT/docs/campaign.md")" "\`$key\`"
    done
}

@test "the README's commands work" {
    follow README.md
}

@test "the tutorial's commands work" {
    follow docs/tutorial.md
}

@test "the commands of the page on checking work" {
    follow docs/check.md
}

@test "the commands of the guide to papers work" {
    follow docs/papers.md
}

@test "the recipes' commands work" {
    PERMBENCH_CACHE=$PWD/cache follow docs/recipes.md
}

@test "a program's help lists each of its subcommands" {
    for program in pb-collect pb-store pb-report; do
        help=$("$program" --help)
        for subcommand in $("$program" --complete "" | grep '^[a-z]*$'); do
            contains "$help" $'\n'"  $subcommand "
        done
    done
}

@test "a mistake on the command line is named, with the nearest right word" {
    refused 'unknown subcommand "apend"' pb-store apend
    contains "$stderr" append
    refused 'unknown value "jsno"' pb-report --format jsno
    contains "$stderr" json
    refused "an operand is missing" pb-store merge
    refused 'unexpected operand "b.h5"' pb-store verify a.h5 b.h5
    refused "--metric needs a value" pb-report --metric
    refused "--full takes no value" pb-report --full=yes
    refused "unknown flag -Z" pb-report -Z
    refused '"many" is no count' pb-collect --more many -- true
    refused '"a" is given twice' pb-collect -l a=1 -l a=2 -- true
    refused '"a" is not of the form KEY=VALUE' pb-collect -l a -- true
}
