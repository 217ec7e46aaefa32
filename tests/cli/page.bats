#!/usr/bin/env bats
# What the page says without its script, and its feed. extended/page.bats drives it in browsers.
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
    contains "$(opening results.h5 --sequential)" "new is 9" "% slower than old" "judged in pairs"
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
