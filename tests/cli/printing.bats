#!/usr/bin/env bats
# Figures for papers, by the values that they draw. printing.py knows what they should be.
load common

check() {
    "$PYTHON" -B "$BATS_TEST_DIRNAME/printing.py" "$1"
}

@test "one chart has each benchmark's own metric and compare's mean, or names what it leaves out" {
    check overview
}

@test "a rate and a time that are both four times better have a mean of four" {
    check directions
}

@test "the mean is that of the bars beside it, not of the medians' quotients" {
    check mean_of_rows
}

@test "a crash is marked and left out of every mean, which the footnote or the caption says" {
    check crash
}

@test "a bar that is cut has a gap and its value, however narrow it is" {
    check cut
}

@test "in a column the data get half of the area, and long names end at a whole word" {
    check room
}

@test "an axis's name has two lines at the most, and whole words" {
    check words
}

@test "a stacked bar has each part's median, and its total" {
    check stacked
}

@test "metrics can be the series, and bars can carry their values" {
    check metric_series
}

@test "a speed-up is over the argument's first value, for rates and times alike, beside the ideal line" {
    check speedup
}

@test "a rate keeps its unit's name in figures, tables and numbers" {
    check units
}

@test "columns, shared axes and the legend's place follow their flags" {
    check arrangement
}

@test "error bars of equal series stand side by side" {
    check dodging
}

@test "colour and hatching follow the target, whatever its print name and order" {
    check looks
}

@test "memory and the timeline are the server's, and a figure of the client says so" {
    check server
}

@test "each kind of figure gives compare's warnings" {
    check warnings
}

@test "a bar that lacks a part, or has no runs, is missing and not short" {
    check missing_part
}

@test "a point beyond an axis has an arrow with its value, and the caption says so" {
    check beyond
}

@test "a flag that does not fit the kind changes nothing, and gets a warning" {
    check unused_flags
}

@test "a report file's default is left out where it does not fit the kind" {
    check defaults
}

@test "the caption has the warnings about the runs, without their remedies" {
    check cautions
}

@test "a heatmap of all benchmarks is one panel, read from the top, and each unit has its shades" {
    check heatmap
}

@test "Greek is printed, and a character that cannot be is warned of" {
    check characters
}

@test "the same store gives the same bytes in every format, with no date in them" {
    { timings b old 1 2 3 4 5 6 && timings b new 2 3 4 5 6 7; } | pb-store append results.h5
    echo 'figures: {a.pdf: {}, b.tex: {}, c.svg: {}, d.png: {}}' >report.yaml
    pb-report make report.yaml -o first
    TZ=Asia/Tokyo pb-report make report.yaml -o second
    diff -r first second
    pb-report plot -o alone.pdf
    cmp alone.pdf first/a.pdf
    equal "$(grep -l CreationDate first/*)" ""
}
