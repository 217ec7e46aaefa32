#!/usr/bin/env bats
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

# Runs the page's blocks of `sh`, after saving each block of `yaml` under the name in its first line.
follow() {
    awk '/^```/ { kind = substr($0, 4); file = ""; next }
         kind == "yaml" { if (!file) file = $2; print >file }
         kind == "sh" { print >"page.sh" }' "$ROOT/$1"
    bash -e page.sh
}

@test "the README's commands work" {
    follow README.md
}

@test "the tutorial's commands work" {
    follow docs/tutorial.md
}

@test "the recipes' commands work" {
    follow docs/recipes.md
}
