#!/usr/bin/env bats
# shellcheck disable=SC2154 # bats's `run` sets stderr
# Reports across benchmarks: `primary` and `memory`, the one geometric mean, and tables of them.
load common

# runs_of BENCHMARK TARGET METRIC UNIT BETTER VALUE [ARGS]: eight runs that lie closely round the value.
runs_of() {
    jq -nc --arg b "$1" --arg t "$2" --arg m "$3" --arg u "$4" --arg better "$5" --argjson v "$6" \
        --argjson args "${7:-null}" 'range(8) as $i | ($v * (1 + ($i - 3.5) / 10000)) as $x |
        {benchmark: $b, target: $t, args: ($args // {}), metrics: ({wall_time: 9, peak_rss: ($v * 1e8)} + {($m): $x})} +
        if $m == "wall_time" then {} else {units: {($m): ({unit: $u} + if $better == "" then {} else {better: $better} end)}} end'
}

# The new target has a rate that is 4 times as high at two threads, and takes a quarter of the time.
rate_and_time() {
    {
        runs_of rate old ops 1/s higher 1 '{"threads":1}' && runs_of rate new ops 1/s higher 2 '{"threads":1}'
        runs_of rate old ops 1/s higher 1 '{"threads":2}' && runs_of rate new ops 1/s higher 4 '{"threads":2}'
        runs_of time old wall_time s lower 4 && runs_of time new wall_time s lower 1
    } | pb-store append results.h5
}

rounded() {
    column "$1" | awk '{ printf "%s%.2f", (NR > 1 ? " " : ""), $1 }'
}

@test "primary is each benchmark's own metric, as a speed-up, and a filter spares those without its key" {
    rate_and_time
    run -0 pb-report compare --baseline old --metric primary --where threads=2 --format csv
    equal "$(rounded ratio <<<"$output") $(column stands_for <<<"$output" | xargs)" "4.00 4.00 ops wall_time"
    equal "$(column verdict <<<"$output" | xargs)" "better better"
    equal "$(pb-report compare --baseline old -m primary,memory -w threads=2 --overall -f csv | rounded ratio)" "4.00 1.00"
    equal "$(pb-report runs -m primary -w target=new -w benchmark=time -f csv | rounded primary | cut -c-9)" "1.00 1.00"
    equal "$(pb-report --pivot target --baseline old -m primary -f csv | rounded new)" "2.00 4.00 4.00"
    run -0 --separate-stderr pb-report compare --baseline old -m wall_time -w threads=2 --overall
    contains "$stderr" "threads=2 leaves out the benchmarks that have no threads: time"
}

@test "a campaign names its primary metric, a server's memory counts, and a stored metric of either name wins" {
    cat >c.yaml <<'END'
benchmarks:
  named: {command: echo 3 7, primary: second, metrics: {first: '(\d) ', second: ' (\d)'}}
  usual: {command: echo 3 7, metrics: {zeta: '(\d) ', alpha: ' (\d)'}}
  mistyped: {command: 'true', primary: secnod}
END
    pb-collect c.yaml -q -n 1 --warmup 0
    equal "$(figure median primary)" "7 3"
    run -0 --separate-stderr pb-report -m primary
    contains "$stderr" "points that lack their primary metric are left out, in mistyped (secnod)"
    echo '{"benchmark":"served","metrics":{"peak_rss":1,"server_peak_rss":5}}' | pb-store append results.h5
    equal "$(figure median memory -w benchmark=served)" 5
    echo '{"benchmark":"own","metrics":{"memory":6,"peak_rss":1}}' | pb-store append results.h5
    equal "$(figure median memory)" 6
}

@test "a mean turns a rate and a time to one direction, and leaves out a metric that has none" {
    { runs_of a old score 1/s higher 1 && runs_of a new score 1/s higher 4 && runs_of b old score s lower 4 &&
        runs_of b new score s lower 1 && runs_of c old score '' '' 1 && runs_of c new score '' '' 100; } |
        pb-store append results.h5
    for metric in score primary; do
        run -0 --separate-stderr pb-report compare --baseline old -m $metric --overall -f csv
        equal "$(rounded ratio <<<"$output") $(column points <<<"$output")" "4.00 2"
        contains "$stderr" "the geometric mean leaves out c (no direction)"
    done
}

@test "a target that crashes does not win, and every report has the same mean" {
    {
        for benchmark in a b c; do runs_of $benchmark base wall_time s lower 1; done
        runs_of a good wall_time s lower 0.8 && runs_of b good wall_time s lower 0.5 && runs_of c good wall_time s lower 4
        runs_of a crashy wall_time s lower 0.9 && runs_of b crashy wall_time s lower 0.9
        echo '{"benchmark":"c","target":"crashy","status":"failed","metrics":{}}'
    } | pb-store append results.h5
    equal "$(pb-report compare --baseline base -m primary --overall -f csv 2>/dev/null | rounded ratio)" "1.58 1.11"
    equal "$(pb-report compare --baseline base --candidate good -m primary --overall -f csv 2>/dev/null | rounded ratio)" 1.58
    run -0 pb-report -m primary --pivot target --baseline base --winner -f latex
    contains "$output" 'geomean & 1.00 & \textbf{1.58} & 1.11' "The mean leaves out c (failed in crashy)." \
        "All benchmarks: good wins on their primary metrics: 1.42× better than crashy, 1.58× better than base" \
        "Left out: c (failed in crashy)."
}

@test "one failed run neither rids a target of its worst point nor makes its rival bold" {
    {
        for benchmark in a b; do runs_of $benchmark base wall_time s lower 1 && runs_of $benchmark sound wall_time s lower 0.8; done
        runs_of a flaky wall_time s lower 0.125 && runs_of b flaky wall_time s lower 4
        printf '{"benchmark":"%s","target":"flaky","status":"failed","metrics":{}}\n' a b
    } | pb-store append results.h5
    run -0 --separate-stderr pb-report compare --baseline base -m primary --overall -f csv
    equal "$(rounded ratio <<<"$output") $(column verdict <<<"$output" | xargs)" "1.25 1.41 better failed"
    run -0 pb-report -m primary --pivot target --baseline base --winner -f latex
    equal "$(grep -c textbf <<<"$output") $(grep textbf <<<"$output" | cut -c1)" "1 b"
    contains "$output" "All benchmarks: flaky has 2 failed runs, but its others lead"
}

@test "a filter names the benchmarks that it leaves out, and one that matches nothing is an error" {
    rate_and_time
    { runs_of wide old wall_time s lower 1 '{"threads":8}' && runs_of wide new wall_time s lower 1 '{"threads":8}'; } |
        pb-store append results.h5
    run -0 --separate-stderr pb-report -m primary -w threads=2 --pivot target --baseline old --names old=new
    contains "$output" "Left out: wide,"
    contains "$stderr" "leaves out wide," 'several values of target are printed as "new"'
    refused "threads has the values" pb-report -m primary -w threads=3
    contains "$(pb-report -m primary -w benchmark=rate --pivot threads --baseline threads=1)" "speed-ups over threads=1"
}

@test "bold marks only a significant lead, among the targets, whichever way the table is turned" {
    { timings same old 1 3 5 7 9 11 13 15 && timings same new 2 4 6 8 10 12 14 16 &&
        runs_of long old wall_time s lower 20 && runs_of long new wall_time s lower 10; } | pb-store append results.h5
    for layout in "--pivot target" "--pivot benchmark" --full "--sort -median"; do
        # shellcheck disable=SC2086 # a flag and its value
        equal "$(pb-report -m wall_time $layout -f latex | grep -v geomean | grep -o 'textbf{[0-9]*')" 'textbf{10'
    done
}

@test "a leader whose median is the worse one comes with the reason" {
    { timings b old 1 2 3 17 18 19 20 && timings b new 10 11 12 16 90 91 92; } | pb-store append results.h5
    contains "$(pb-report --winner)" "'old' ran" "A ratio is the median over all pairs"
}

@test "tables and the winner's line warn of sides that were not interleaved" {
    { timings b old 1 2 | jq -c '.batch = "first"' && timings b new 3 4 | jq -c '.batch = "second"'; } | pb-store append results.h5
    for layout in --winner --pivot=target; do
        run -0 --separate-stderr pb-report $layout
        contains "$stderr" "the sides were not interleaved"
    done
}

@test "print names and an order apply to tables for people, and CSV keeps the stored names" {
    rate_and_time
    naming=(--names 'old=A & B' --names threads=T --names threads=2=two --names rate=Rate --order 'target=new,old' --order benchmark=time)
    run -0 pb-report -m primary --pivot target -f latex "${naming[@]}"
    # shellcheck disable=SC1003 # LaTeX ends a row with two backslashes
    contains "$output" 'benchmark & unit & new & A \& B \\'$'\n\\midrule\ntime &' "Rate, T=two &"
    equal "$(figure target primary -w threads=1 "${naming[@]}")" "new old new old"
    run -0 --separate-stderr pb-report --names odl=Old --order target=nwe
    contains "$stderr" "does not have: odl, target=nwe"
}
