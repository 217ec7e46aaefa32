#!/usr/bin/env bats
# shellcheck disable=SC2154 # bats's `run` sets stderr
# pb-report make and init: a report file's figures, tables and numbers.
load common

setup() {
    enter_test_folder
    jq -nc '(["a", 1], ["b_1", 2]) as [$b, $size] | (["old", 4], ["new, 2", 1]) as [$t, $time] | (1, 2) as $threads | range(6) as $i |
        {benchmark: $b, target: $t, args: (if $b == "a" then {threads: $threads} else {} end),
         metrics: {wall_time: ($time * $size * (0.01 + $i / 1e6)), peak_rss: 1e6}}' | pb-store append results.h5
    cat >report.yaml <<'END'
names: {old: 50% of it, wall_time: Time}
where: [threads=2]
baseline: target=old
figures:
  overview.pdf: {kind: bar, x: benchmark, metric: primary}
tables:
  results.tex: {pivot: target, metric: primary}
numbers:
  speedup: {overall: True, metric: primary}
  saving: {metric: wall_time, where: [benchmark=b_1], percent: true}
  oldTime: {baseline: null, where: {benchmark: b_1, target: old}, decimals: 1}
END
}

@test "make writes figures, tables and numbers that agree with compare, and then leaves them alone" {
    needs gnuplot
    pb-report make report.yaml -o out
    equal "$(cd out && echo *)" "notes.tex numbers.json numbers.tex overview.csv overview.pdf results.csv results.tex"
    mean=$(pb-report compare --baseline old -m primary -w threads=2 --overall -f json | jq -c '.[0] | [.ratio, .ratio_low, .ratio_high]')
    equal "$(jq -c '.speedup | [.value, .low, .high]' out/numbers.json)" "$mean"
    contains "$(grep geomean out/results.csv)" "${mean:1:-1}"
    contains "$(grep geomean out/overview.csv)" "${mean:1:-1}"
    # shellcheck disable=SC2016 # LaTeX's dollar signs
    contains "$(cat out/numbers.tex)" '{\speedup}{4.00}' '{\speedupLow}{4.00}' '{\saving}{$-$75\%}' '{\oldTime}{80.0\,ms}'
    between "$(jq .oldTime.value out/numbers.json)" 0.0800199 0.0800201
    equal "$(jq -r .oldTime.unit out/numbers.json)" s
    contains "$(grep results.tex out/notes.tex)" "With threads=2 where a benchmark has it. Medians"
    contains "$(cat out/results.tex)" 'benchmark & 50\% of it & new, 2' 'b\_1 & 80.020\,ms & \textbf{4.00}'

    cp -r out first && touch -d 2001-01-01 out/* && sed -i 's/decimals: 1/decimals: 2/' report.yaml
    pb-report make report.yaml -o out
    equal "$(find out -type f -newermt 2002-01-01)" out/numbers.tex
    cmp first/overview.pdf out/overview.pdf
}

@test "a bad entry is named with its line, and nothing is written" {
    while IFS='|' read -r entry message; do
        printf 'tables:\n  good.md: {}\n%b\n' "$entry" >bad.yaml
        refused "$message" pb-report make bad.yaml -o out
        [ ! -e out ]
    done <<'END'
  t.tex: {pivto: target}|bad.yaml:3: unknown key "pivto"
  t.tex:\n    metric: primary\n    where: [threads]|bad.yaml:5: --where:
  t.tex: {metric: speed}|bad.yaml:3: t.tex: --metric: results.h5 has no metric "speed"
  ../t.tex: {}|bad.yaml:3: "../t.tex" is no plain file name
  t.doc: {}|bad.yaml:3: "t.doc" names no format
  good.tex: {pivot: target}|bad.yaml:3: good.tex: good.csv would be written twice
  numbers.tex: {}|bad.yaml:3: numbers.tex: numbers.tex would be written twice
numbers: {p99: {}}|bad.yaml:3: "p99" cannot be a LaTeX macro
numbers: {n: {where: [benchmark=a, target=old]}}|bad.yaml:3: n: a number is one value, but this selects 2
numbers: {n: {where: [benchmark=c]}}|bad.yaml:3: n: --where benchmark=c: no run
numbers: {n: {overall: true}}|need a --baseline
size: [1, 2]|bad.yaml:3:
END
}

@test "a file that cannot be written leaves all the others as they were" {
    printf 'tables: {a.md: {}, z.md: {}}\n' >report.yaml
    mkdir out && echo earlier >out/a.md && ln -s ../results.h5 out/z.md
    refused "out/z.md" pb-report make report.yaml -o out
    equal "$(cat out/a.md) $(find out -mindepth 1 | wc -l)" "earlier 2"
}

@test "init writes a report file that fits the schema and builds, and replaces none" {
    needs gnuplot
    needs_python jsonschema yaml
    refused "report.yaml exists already" pb-report init
    pb-report init -o start.yaml
    pb-report make start.yaml -o out
    equal "$(cd out && echo *.pdf)" "a-by-threads.pdf memory.pdf overview.pdf"
    between "$(jq .newTwoSpeedup.value out/numbers.json)" 3.99 4.01
    pb-report init --schema | cmp - "$ROOT/data/report.schema.json"
    "$PYTHON" -c '
import json, sys, jsonschema, yaml
for path in sys.argv[2:]:
    jsonschema.validate(yaml.safe_load(open(path)), json.load(open(sys.argv[1])))
' "$ROOT/data/report.schema.json" start.yaml report.yaml "$ROOT/data/examples/paper/report.yaml"
}
