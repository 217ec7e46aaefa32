#!/usr/bin/env bats
# What a campaign prints at its end.
# shellcheck disable=SC2154 # `run` sets stderr

load common

@test "many points, or many rows, end in a digest that names the command for the whole" {
    run -0 --separate-stderr pb-collect -n 1 --warmup 0 -s 'my store.h5' -p x=1..40 -m 'v=(\d+)' -- echo '{x}'
    between "${#lines[@]}" 3 8
    contains "$(tr -s ' ' <<<"$output")" "v 40 1 40" "pb-report 'my store.h5'"
    run -0 --separate-stderr pb-collect -n 1 --warmup 0 -m 'v=^(?<k>\d)(?<j>\d)(\d)$' -- seq 101 10 999
    between "${#lines[@]}" 3 8
    contains "$(tr -s ' ' <<<"$output")" "v 90 1 1" digest
    run -0 --separate-stderr pb-collect -n 1 --warmup 0 -b few -p x=1..3 -- true '{x}'
    lacks "$output" digest
}

@test "a digest has each benchmark's range, failures and best target, and is bounded" {
    {
        timings a old 4 4 4 4 4 4 4 4 && timings a new 1 1 1 1 1 1 1 1
        timings b old 1 3 5 7 9 11 13 15 && timings b new 2 4 6 8 10 12 14 16
        echo '{"benchmark":"c","target":"new","status":"failed","metrics":{"wall_time":1}}'
        for name in {1..30}; do timings "n$name" old 1; done
    } | pb-store append results.h5
    run -0 --separate-stderr pb-report --digest
    contains "$(tr -s ' ' <<<"$output")" "a wall_time 2 1 s 4 s 0 new 4.00× over old"$'\n' \
        "over new (unclear)" "c 0 1" "13 more benchmarks"
    refused "--digest" pb-report --digest -f csv
}

@test "timed commands are compared in a plain sentence each" {
    { timings command slow 4 4 4 4 4 4 4 4 && timings command fast 2 2 2 2 2 2 2 2 &&
        timings command near 1 1 1 2 2 4 5 6; } | pb-store append results.h5
    run -0 pb-report --winner --where target=slow,fast
    contains "$output" "'fast' ran 2.00 times as fast as 'slow' (95% interval: 2.00 to 2.00)."
    run -0 pb-report --winner --where target=near,fast
    contains "$output" "No clear difference"
}

@test "a command that is added later is shown beside the earlier ones" {
    pb-collect -q -n 1 -c 'true 1' -c 'true 3'
    run -0 --separate-stderr pb-collect -n 1 -c 'true 1' -c 'true 2,b'
    contains "$output" "true 1" "true 2,b" "as fast as"
    lacks "$output" "true 3"
    contains "$stderr" "not interleaved"
}

@test "the page on warnings quotes only messages that the programs have" {
    local phrase count=0
    cat "$BUILD"/bin/pb-{collect,store,report} >programs
    # shellcheck disable=SC2016 # Markdown's quotes
    while read -r phrase; do
        grep -qaF -- "$phrase" programs || fail "no program says: $phrase"
        count=$((count + 1))
    done < <(cut -s -d'|' -f2 "$ROOT/docs/warnings.md" | grep -o '`[^`]*`' | tr -d '`')
    between $count 40 200
}
