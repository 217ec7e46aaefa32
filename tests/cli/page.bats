#!/usr/bin/env bats
# What the page says without its script, and its feed. extended/page.bats drives it in browsers.
# shellcheck disable=SC2016 # $n is a variable of jq
load common

setup_file() {
    cd "$BATS_FILE_TMPDIR" || return
    for name in nightly targets hostile versions; do
        "$PYTHON" "$ROOT/tests/cli/page/stores.py" $name | pb-store append $name.h5
    done
}

setup() {
    enter_test_folder
    cp "$BATS_FILE_TMPDIR"/*.h5 .
}

# opening STORE OPTION...: the text of the page's header.
opening() {
    pb-report html "$@" -o - | sed -n '/^<header>/,/^<\/header>/{s/<[^>]*>//g;p}' | paste -sd' '
}

# feed PATH <FILE: the text or link of each such element, a line each.
feed() {
    "$PYTHON" -c 'import sys, xml.etree.ElementTree as tree
for found in tree.parse(sys.stdin).findall(sys.argv[1], {"": "http://www.w3.org/2005/Atom"}):
    print(found.get("href") or found.text)' "$1"
}

# sides STORE 'BENCHMARK TARGET VALUES'...: stores ten runs of each. VALUES is a wall time, the
# metrics as a jq object, or `fail`.
sides() {
    local store=$1 side benchmark target values
    shift
    for side; do
        read -r benchmark target values <<<"$side"
        jq -nc --arg benchmark "$benchmark" --arg target "$target" "def fail: null; ($values)"' |
            (numbers |= {wall_time: .}) as $metrics | range(10) as $round | {$benchmark, $target, $round} +
            if $metrics then {metrics: ($metrics | map_values(. * (1 + $round / 1e5))),
                units: ({size: {unit: "B", better: "lower"}, ops: {unit: "1/s", better: "higher"},
                    p99: {unit: "s", better: "lower"}} | with_entries(select($metrics[.key])))}
            else {status: "failed", metrics: {}} end'
    done | pb-store append "$store"
}

# nights STORE COUNT PROGRAM: a history. For the commit $n, the jq program gives the fields of
# each run of a benchmark; `ok(SECONDS)` and `failed` are three runs.
nights() {
    jq -nc --argjson count "$2" 'def hash: "c\(. + 100)" * 10;
        def ok($time): {metrics: {wall_time: ($time * (1 + range(3) / 1e4))}};
        def failed: range(3) | {status: "failed", metrics: {}};
        {kind: "batch", id: "all", commits: [range($count) |
            {hash: hash, parents: [select(. > 0) - 1 | hash], subject: "Change \(.)"}]},
        (range($count) as $n | {benchmark: "a", batch: "all", labels: {commit: ($n | hash)}} +
            ('"$3"'))' | pb-store append "$1"
}

# entries STORE PATH: that part of each entry in its feed.
entries() {
    pb-report html "$1" -o page.html --feed feed.xml
    feed "entry/$2" <feed.xml
}

@test "a comparison opens with speed and memory, and counts its causes of failure" {
    contains "$(opening targets.h5)" "fat is as fast as base" "uses 3.00 times as much memory as base" \
        "quick is 2.00 times as fast as base" "3 runs failed, with 2 causes"
    contains "$(opening targets.h5 --baseline quick --candidate base)" "base is 2.00 times as slow as quick"
}

@test "a mean that hides a worse point owns up to it" {
    for sides in "a old 1" "a new 1.2" "b old 1" "b new 0.5"; do
        read -r benchmark target seconds <<<"$sides"
        timings "$benchmark" "$target" "$seconds"00{1..9} | sed -E 's/:100/:1.00/'
    done | pb-store append results.h5
    contains "$(opening results.h5)" "faster than old on average, but is worse at 1 point" "The worst is a,"
}

@test "a mean says first what it leaves out, and then what happened there" {
    sides three.h5 "a base 1" "b base 1" "a x 0.5" "b x 8" "a y 1" "b y fail"
    said="Counting only 1 of 2 points and leaving out b (failed in y), x is 2.00 times as fast as base. \
At b, which is left out, it is 8.00 times as slow as base."
    contains "$(opening three.h5)" "$said"
    contains "$(opening three.h5 --candidate x)" "$said"
    sides lacking.h5 "a base 1" "b base 1" "a x 1" "b x 0.1" "a y 1"
    contains "$(opening lacking.h5)" "leaving out b (missing in y), x is as fast as base" \
        "At b, which is left out, it is 10.0 times as fast" "1 is only in the baseline"
    sides few.h5 {a,b,c,d}" base 1" "a x 0.5"
    contains "$(opening few.h5)" "1 of 4 points and leaving out b (missing in x), c (missing in x) and 1 more, x is"
    sides apart.h5 "a base 1" "b base 1" "a x 2" "b y 1"
    contains "$(opening apart.h5)" "x has no overall figure for speed against base, since every point is left out" \
        "At a, which is left out, it is 2.00 times as slow"
}

@test "a failure is laid at the side that has it" {
    sides base.h5 "a base fail" "a new 1" "b base 1" "b new 1"
    text=$(opening base.h5)
    contains "$text" "a (failed in base)" "The baseline, base, has no good run at 1 point" "1 cause, in base."
    lacks "$text" "Its runs fail"
    sides flaky.h5 "a base 1" "a new 0.5" "a new fail"
    contains "$(opening flaky.h5)" "new fails too often for a verdict on its speed" "Its runs fail at 1 point" \
        "in the runs that gave a value is 2.00 times"
}

@test "a main metric that is a cost is told and drawn as one" {
    sides size.h5 "a base {size: 1000}" "a new {size: 500}"
    contains "$(opening size.h5)" "new has 50.0% lower size than base, which is better" "Its size is 0.500 times"
    contains "$(opening size.h5 --metric primary)" "Its size is 0.500 times"
    contains "$(pb-report html size.h5 -o -)" '"Relative size, against base","meaning":"left of 1× is better"' \
        '"text":"0.500×"'
}

@test "a slowdown is told in speed and in time, and a worse second metric in the lead" {
    sides results.h5 "a base {ops: 120, p99: 0.01}" "a new {ops: 100, p99: 0.1}"
    contains "$(opening results.h5)" \
        "20.0% slower than base. It is worse in another metric at a, where p99 went from 10.0 ms to 100 ms." \
        "speed is 0.833 times" "the same work takes 20.0% longer"
}

@test "both ends of an interval are percentages, or both are factors" {
    { timings b old 1 1.001 1.002 1.003 1.004 && timings b new 3 4 6 12 16; } | pb-store append results.h5
    contains "$(pb-report html results.h5 -o -)" "[2.99×, 16.0×]"
}

@test "targets at two commits are also compared from one commit to the other" {
    nights two.h5 2 '{target: ("gcc", "clang")} + ok(1 + $n + range(3) / 1e3)'
    contains "$(opening two.h5)" "clang is as fast as gcc" "The runs are of 2 commits" \
        "commit c101c101c1 is 2.00 times as slow as commit c100c100c1"
}

@test "neither a wide threshold nor too few runs hide a large difference" {
    contains "$(opening targets.h5 --threshold peak_rss=400%)" \
        "3.00 times as much memory as base on average, which is within the threshold"
    { timings b old 3 3.1 && timings b new 1 1.1; } | pb-store append results.h5
    contains "$(opening results.h5)" "too few runs to judge its speed against old (so far 2.91 times"
}

@test "pairs are judged by their net wall time, and the answer is about that" {
    jq -nc 'range(30) as $round | ({old: 1, new: 2} | to_entries[]) | (.value + $round / 1000) as $time |
        {benchmark: "b", target: .key, round: $round, batch: "x", metrics: {wall_time: 5, cpu_time: 5, net_wall_time: $time}}' |
        pb-store append results.h5
    contains "$(opening results.h5 --sequential)" "times as slow as old" "judged in pairs"
    contains "$(opening results.h5)" "new is as fast as old" "no peak memory"
}

@test "the page says what was pooled, left out or set, without the names of flags" {
    text=$(opening targets.h5 --pool size --where threads=1 --threshold 7%)
    contains "$text" "differ only in size are pooled" "Only the runs with threads=1" "threshold is set to 7%"
    lacks "$text" --
    text=$(opening "$FIXTURES/format-2.h5")
    contains "$text" "before a fresh start"
    lacks "$text" --
    contains "$(opening nightly.h5 --threshold 10%)" "No regression stands" "threshold is set to 10%"
}

@test "a history is recognised by its commits or versions, and a baseline asks for a comparison" {
    contains "$(opening nightly.h5)" "1 regression stands" "parse gcc" "rose by 8.0% at commit 761f22b2c1" \
        "12 runs failed, with 1 cause"
    contains "$(opening versions.h5)" "1 regression stands" "at version 1.10"
    contains "$(opening targets.h5 --along size --where benchmark=loop)" "too short to show a regression"
    contains "$(opening nightly.h5 --baseline gcc --pool commit)" clang "gcc"
    refused "either a comparison" pb-report html nightly.h5 --baseline gcc --along commit
}

@test "a history says which series have ended, and which runs have begun to fail" {
    nights gone.h5 20 'ok(1), (select($n < 12) | {benchmark: "b"} + ok(1))'
    contains "$(opening gone.h5)" "No regression stands, but 1 series is out of date" \
        "(wall time, last measured 8 commits ago)"
    nights flaky.h5 20 'ok(1), (select($n >= 15 and $n != 17) | failed)'
    contains "$(opening flaky.h5)" "No regression stands, but runs are failing" \
        "12 of 27 runs have failed since commit c115c115c1" "5 commits, and has not ended" "Before, 0 of 45 runs"
    nights over.h5 20 'ok(1), (select($n >= 10 and $n < 17) | failed)'
    contains "$(opening over.h5)" "No regression stands."
    equal "$(entries over.h5 title)" ""
}

@test "the feed has runs that keep failing, under an id that lasts" {
    for count in 16 20; do
        nights $count.h5 $count 'if $n < 15 then ok(1) else failed end'
        contains "$(entries $count.h5 title)" "every run has failed since commit c115c115c1"
    done
    equal "$(entries 16.h5 id)" "$(entries 20.h5 id)"
    lacks "$(opening 20.h5)" "out of date"
}

@test "no commit is blamed where others, or a new host, may be the cause" {
    nights gap.h5 30 'select($n < 10 or $n >= 20) | ok(if $n < 12 then 1 else 1.5 end)'
    said="rose by 50.0% somewhere in the 11 commits after commit c109c109c1, up to commit c120c120c1"
    contains "$(opening gap.h5)" "$said"
    contains "$(entries gap.h5 title)" "$said"
    nights host.h5 20 'if $n < 10 then {host: "old"} + ok(1) else {host: "new"} + ok(1.5) end'
    contains "$(opening host.h5)" "but more than the program changed there: old and new are different hosts"
    contains "$(entries host.h5 title)" "(but old and new are different hosts)"
}

@test "a drift keeps its id in the feed when its start moves" {
    for start in 5 9; do
        nights $start.h5 30 "ok(1 + ([\$n - $start, 0] | max) / 100 + \$n % 2 / 500)"
        contains "$(entries $start.h5 title)" "in a slow drift from about"
    done
    lacks "$(entries 5.h5 link)" "$(entries 9.h5 link)"
    equal "$(entries 5.h5 id)" "$(entries 9.h5 id)"
}

@test "levels that round up keep three digits" {
    text=$(pb-report html nightly.h5 -o -)
    contains "$text" "from 1.00 s to 1.20 s"
    lacks "$text" "1.000 s"
}

@test "the feed has the regressions that stand, under ids that last" {
    mkdir site
    pb-report html nightly.h5 -o site/index.html --feed site/feed.xml --url https://example.org/n/
    equal "$(feed entry/title <site/feed.xml)" "parse gcc: wall time rose by 8.0% at commit 761f22b2c1"
    contains "$(feed entry/link <site/feed.xml)" "https://example.org/n/#series=" https://example.org/c/761f22b2c1
    contains "$(cat site/index.html)" 'type="application/atom+xml" href="feed.xml"'
    id=$(feed entry/id <site/feed.xml)
    pb-report html nightly.h5 -o site/index.html --feed site/feed.xml --url https://example.org/n/ --where target=gcc
    equal "$(feed entry/id <site/feed.xml)" "$id"
    refused "beside the page" pb-report html nightly.h5 -o site/index.html --feed feed.xml
    refused "--url belongs to --feed" pb-report html nightly.h5 --url https://example.org/
}

@test "users' text stays text in the page and the feed" {
    pb-report html hostile.h5 -o page.html --feed feed.xml --title '<img src=x>'
    contains "$(feed entry/title <feed.xml)" "</script><img src=x"
    equal "$(cat page.html feed.xml | grep -cE '<img|href="javascript:|"url":"javascript:')" 0
}

@test "a page that cannot be written whole leaves the earlier one" {
    echo earlier >page.html
    refused "cannot write page.html" bash -c "trap '' XFSZ; ulimit -f 64; exec pb-report html targets.h5 -o page.html"
    equal "$(cat page.html*; find . -name '*page.html*' | wc -l)" $'earlier\n1'
    refused "cannot write /dev/full" pb-report html targets.h5 -o /dev/full
}
