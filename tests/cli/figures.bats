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

@test "the page escapes users' text" {
    pb-report html results.h5 -o report.html
    contains "$(cat report.html)" "&lt;i&gt;"
    lacks "$(cat report.html)" "<i>&"
}

@test "a missing gnuplot is named" {
    refused gnuplot env PATH=/nowhere "$BUILD/bin/pb-report" plot results.h5 -o figure.svg
    [ ! -e figure.svg ]
}

@test "a request that cannot be drawn is refused with its remedy, and leaves no file" {
    cannot_draw() { refused "$1" pb-report plot results.h5 -o figure.svg "${@:2}"; }
    cannot_draw "needs --baseline" --kind forest
    cannot_draw "--along commit" --kind history
    cannot_draw "two metrics" --kind scatter --metric wall_time
    cannot_draw "has no series heap" --kind timeline --metric heap
    cannot_draw "no key on that axis" --kind cdf -x size
    cannot_draw '"5ms:1ms" is no range' --yrange 5ms:1ms
    cannot_draw "--size" --size 3x
    cannot_draw "--all names its own files" --all all
    [ ! -e figure.svg ]
}

@test "a style file gives the colours, and a mistake in it is named with its line" {
    printf '# Ours\npalette = #123456 #654321\n' >own.style
    pb-report plot results.h5 --style own.style --where threads=1 --size 10.16x5.08cm -o figure.svg
    contains "$(tr -d ' ' <figure.svg)" "rgb(18,52,86)" "rgb(101,67,33)" 'viewBox="00384192"'
    for mistake in "palette = blueish" "font_size = -1" "colour = #123456"; do
        printf '# Ours\n%s\n' "$mistake" >own.style
        refused own.style:2 pb-report plot results.h5 --style own.style -o figure.svg
    done
}

@test "a figure says which points had failed runs" {
    echo '{"benchmark":"b","target":"base","args":{"size":64,"threads":1},"status":"failed","metrics":{}}' |
        pb-store append results.h5
    pb-report plot results.h5 -o figure.svg
    contains "$(svg_text figure.svg | tr -s ' \t\n' ' ')" "base size=64 threads=1 (1 of 8)"
}

@test "in the terminal, a bar's height follows its value" {
    { timings b low 1 && timings b high 4; } | pb-store append bars.h5
    pb-report plot bars.h5 --kind bar >bars.txt
    equal "$(grep -m1 '| *\*' bars.txt | cut -c2) $(grep -m1 '| *o' bars.txt | cut -c2)" "4 1"
}

@test "a gnuplot that fails is quoted, and leaves no figure" {
    printf '#!/bin/sh\necho "no such font" >&2\nexit 1\n' >gnuplot
    chmod +x gnuplot
    PATH=$PWD:$PATH refused "no such font" pb-report plot results.h5 -o figure.svg
    [ ! -e figure.svg ]
}
