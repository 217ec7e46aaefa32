#!/usr/bin/env bats
# Charts and the page.
load common

# shellcheck disable=SC2016 # nothing may expand it
AWKWARD='a_b^{c} `touch ran` "@x" <i>&'

setup() {
    enter_test_folder
    jq -nc --arg awkward "$AWKWARD" '
        ("base", $awkward) as $target | (64, 256, 1024, 4096) as $size | (1, 2) as $threads | range(7) as $run |
        {benchmark: "b", target: $target, args: {size: $size, threads: $threads},
         metrics: {wall_time: (($size + $run + ($target | length)) / $threads / 1e5), peak_rss: ($size * 4096)},
         series: [{metric: "rss", time: [0, 1], values: [1, $size]}]}' | pb-store append results.h5
}

svg_text() {
    "$PYTHON" -c 'import sys, xml.etree.ElementTree as tree; print(*tree.parse(sys.argv[1]).getroot().itertext())' "$1"
}

@test "the default chart has scaled units, a direction, binary ticks and a panel for each fixed value" {
    pb-report plot results.h5 -o figure.svg
    contains "$(svg_text figure.svg)" "(ms)" "lower is better" 1Ki threads=1 threads=2
}

@test "every kind is drawn, and users' text stays text" {
    for kind in line bar box histogram cdf heatmap scatter timeline "history --along size" "forest --baseline base"; do
        # shellcheck disable=SC2086 # some kinds bring a flag
        pb-report plot results.h5 --kind $kind -o figure.svg
        contains "$(svg_text figure.svg)" "$AWKWARD"
    done
    [ ! -e ran ]
}

@test "a target has one colour in every kind" {
    for kind in line bar box histogram; do
        pb-report plot results.h5 --kind "$kind" --where target=base -o figure.svg
        equal "$(grep -oP 'rgb\([^)]*\)' figure.svg | tr -d ' ' | grep -vP '\((\d+),\1,\1\)' | sort -u)" "rgb(0,114,178)"
    done
}

@test "a long name on an axis is not cut" {
    name=größe-größe-größe-größe-größe-größe-größe-end
    { timings b "$name" 1 && timings b short 2; } | pb-store append long.h5
    pb-report plot long.h5 --kind forest --baseline short --series benchmark -o forest.svg
    contains "$(svg_text forest.svg)" "$name"
}

@test "without -o the chart is text, with its legend and every tick" {
    contains "$(pb-report plot results.h5 --where threads=1 | tr -s ' ')" "o base" "64 256 1Ki 4Ki" size
}

@test "each format is written" {
    for format in png pdf tex; do pb-report plot results.h5 -o "figure.$format"; done
    equal "$(head -c 4 figure.png | tail -c 3) $(head -c 4 figure.pdf)" "PNG %PDF"
    contains "$(cat figure.tex)" 'a\_b'
}

@test "--all writes a CSV beside each figure" {
    pb-report plot results.h5 --all all --metric wall_time
    between "$(find all -name '*.svg' | wc -l)" 2 6
    equal "$(find all -name '*.csv' | wc -l)" "$(find all -name '*.svg' | wc -l)"
}

@test "the page holds its figures, and escapes users' text" {
    pb-report html results.h5 -o report.html
    contains "$(cat report.html)" "data:image/svg+xml" "&lt;i&gt;"
    lacks "$(cat report.html)" "<i>&"
}

@test "a missing gnuplot is named" {
    refused gnuplot env PATH=/nowhere "$BUILD/bin/pb-report" plot results.h5 -o figure.svg
    [ ! -e figure.svg ]
}
