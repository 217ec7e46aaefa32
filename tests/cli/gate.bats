#!/usr/bin/env bats
# What a gate judges, what its verdict claims, and how a policy changes that.

load common

# runs BENCHMARK TARGET COUNT METRICS [MEMBERS]: records of rounds 0 to COUNT - 1.
runs() {
    jq -nc --arg b "$1" --arg t "$2" \
        "range($3) as \$r | {benchmark: \$b, target: \$t, round: \$r, metrics: ($4), ${5:-}}"
}

# pairs BENCHMARK RATIO [COUNT] [NOISE]: both sides drift alike, and each pair has noise of its own.
pairs() {
    local drift="(1 + 0.3 * (\$r / 5 | sin))" noise="(${4:-0.004} * (\$r * 2.4 | sin) | exp)"
    runs "$1" old "${3:-60}" "{cpu_time: $drift}"
    runs "$1" new "${3:-60}" "{cpu_time: ($drift * $noise * $2)}"
}

failures() {
    runs "$1" "$2" "$3" '{}' 'status: "failed", reason: "out of cheese"'
}

store() {
    pb-store append -q results.h5
}

gate() {
    pb-report compare results.h5 --baseline target=old --gate "$@"
}

# csv COLUMN [OPTION...]
csv() {
    pb-report compare results.h5 --baseline target=old --format csv "${@:2}" 2>/dev/null |
        column "$1" | paste -sd' '
}

@test "pairs are within, worse or better despite a drift that hides them from the plain test" {
    { pairs a 1 && pairs b 1.06 && pairs c 0.9; } | store
    equal "$(csv verdict --sequential)" "within worse better"
    between "$(csv ratio --sequential --where benchmark=b)" 1.055 1.065
    between "$(csv ratio_low --sequential --where benchmark=b)" 1.02 1.06
    equal "$(csv verdict --where benchmark=b)" unclear
    run -1 gate --sequential
    run -0 gate --sequential --where benchmark!=b
    contains "$output" "nothing is slower by 5% or more"
}

@test "later pairs do not change a sequential verdict, nor does the stored order" {
    pairs a 1.1 | store
    local first
    first=$(csv ratio --sequential)/$(csv pairs_used --sequential)
    rm results.h5
    { pairs a 1.1 && pairs a 0.5 120 | jq -c 'select(.round >= 60)'; } | tac | store
    equal "$(csv verdict --sequential)" worse
    equal "$(csv ratio --sequential)/$(csv pairs_used --sequential)" "$first"
}

@test "too few pairs exit 3, and say what is open and what would settle it" {
    pairs a 1.03 12 0.2 | store
    run -3 gate --sequential
    contains "$(tr '\n' ' ' <<<"$output")" "cannot decide" "cpu_time of a" "could be" "more pairs"
    between "$(csv pairs_needed --sequential)" 10 1e9
}

@test "runs without a round, or of different batches, are no pairs" {
    { timings a old 1 1 1 1 1 1 1 1 1 1 && timings a new 1 1 1 1 1 1 1 1 1 1; } | store
    run -3 gate --sequential
    contains "$output" "1 comparison has no pairs"
    rm results.h5
    pairs a 1 | jq -c '.batch = .target' | store
    run -3 gate --sequential
    contains "$output" "1 comparison has no pairs"
}

@test "a fall is worse where higher is better, and undecided where nothing says" {
    local side
    for side in old:100 new:90; do
        runs a "${side%:*}" 40 "{rate: ${side#*:}}" 'units: {rate: {better: "higher"}}'
        runs b "${side%:*}" 40 "{score: ${side#*:}, wall_time: 1}"
    done | store
    equal "$(csv verdict --sequential)" "worse changed within"
    run -3 gate --where benchmark=b
    contains "$output" "better: lower"
    run -3 gate --where benchmark=b --sequential
}

@test "a metric without a direction does not keep the time from being judged" {
    { runs a old 8 '{score: 5, wall_time: 1}' && runs a new 8 '{score: 5, wall_time: 2}'; } | store
    run -1 gate
}

@test "a pass says what it could not rule out" {
    { timings a old 1 1.2 0.9 1.1 1.3 1 && timings a new 1.1 1.4 1 1.3 1.5 1.2; } | store
    run -0 gate
    contains "$(tr '\n' ' ' <<<"$output")" "passed, but it cannot rule out that wall_time of a" "% worse"
    run -3 gate --strict
}

@test "a failure rate that rises fails the gate, and one that stays does not" {
    { runs a old 99 '{wall_time: 1}' && failures a old 1 && runs a new 10 '{wall_time: 1}' &&
        failures a new 90 && runs b old 95 '{wall_time: 1}' && failures b old 5 &&
        runs b new 94 '{wall_time: 1}' && failures b new 6; } | store
    equal "$(csv verdict)" "failed same"
    run -1 gate
    contains "$(tr '\n' ' ' <<<"$output")" "90 of 100 runs failed, and 1 of the baseline's 100: out of cheese"
    run -0 gate --where benchmark=b
}

@test "a benchmark that reports an error has failed, with its message, and is not missing" {
    cat >harness <<'END'
second='"real_time": 7, "cpu_time": 7'
[ -z "$BREAK" ] || second='"error_occurred": true, "error_message": "no input", "real_time": 0, "cpu_time": 0'
echo '{"context": {}, "benchmarks": [
  {"name": "BM_A", "run_type": "iteration", "iterations": 9, "real_time": 5, "cpu_time": 5, "time_unit": "ns"},
  {"name": "BM_B", "run_type": "iteration", "iterations": 9, '"$second"', "time_unit": "ns"}]}'
END
    pb-collect -q -n 6 -t old -t new:BREAK=1 --parse gbench -- sh harness
    equal "$(csv verdict -m real_time)" "same failed"
    run -1 gate --allow-missing
    contains "$output" "no input"
    run -1 gate -m peak_rss
    contains "$output" "BM_B: no input"
    echo 'gate: {judge: [cpu_time]}' >policy.yaml
    equal "$(csv name --gate --policy policy.yaml)" "BM_A BM_B"
    run -0 pb-report compare results.h5 --baseline new --sequential --gate --exact real_time,cpu_time
}

@test "naming a metric judges it, and a metric that no run has is refused" {
    { runs a old 8 '{wall_time: 1, peak_rss: 1e8}' && runs a new 8 '{wall_time: 1, peak_rss: 2e8}'; } | store
    run -0 gate
    run -1 gate --threshold peak_rss=5%
    refused 'no metric "peak_rs"' gate --threshold peak_rs=5%
    refused "--catch belongs to --sequential" gate --catch 9%
}

@test "the pages of a program's files are no regression, and a growing heap is" {
    { runs small old 8 '{peak_rss: 3e6}' && runs small new 8 '{peak_rss: 3.14e6}' &&
        runs large old 8 '{peak_rss: 3e8}' && runs large new 8 '{peak_rss: 3.14e8}'; } | store
    run -0 gate -m peak_rss --where benchmark=small
    contains "$output" "10% is allowed"
    run -1 gate -m peak_rss --where benchmark=large
    run -1 gate --where benchmark=small --threshold peak_rss=2%
}

@test "an exact metric needs one run, unless it turns out to vary" {
    local units='units: {size: {unit: "B", better: "lower"}}'
    { runs a old 1 '{size: 100}' "$units" && runs a new 1 '{size: 103}' "$units"; } | store
    run -3 gate
    run -1 gate --exact size
    run -1 gate --exact size --sequential
    run -0 gate --exact size --threshold 3%
    equal "$(csv ratio --exact size)" 1.03
    runs a new 1 '{size: 90}' "$units" | store
    run -3 gate --exact size
    contains "$output" "size is said to be exact, but it varies"
}

@test "a slowdown that no single point shows fails by the geometric mean" {
    local i
    for i in $(seq 24); do
        runs "b$i" old 10 "{wall_time: (0.12 * (\$r * 2.4 + $i | sin) | exp)}"
        runs "b$i" new 10 "{wall_time: (1.06 * (0.12 * (\$r * 1.1 + 5 * $i | sin) | exp))}"
    done | store
    equal "$(csv verdict | tr ' ' '\n' | sort -u)" unclear
    equal "$(gate --overall --format csv 2>/dev/null | head -1)" \
        "target,metric,points,ratio,ratio_low,ratio_high,verdict"
    equal "$(csv points --overall) $(csv verdict --overall)" "24 worse"
    between "$(csv ratio --overall)" 1.05 1.07
    between "$(csv ratio_low --overall)" 1.02 1.06
    run -1 gate
    contains "$output" "24 unclear, but worse on average" "The geometric mean is worse in wall_time of new"
}

@test "the last rule that matches wins, and one that matches nothing is reported" {
    { pairs parse-small 1.08 && pairs parse-large 1.08 && pairs flaky 2; } | store
    cat >policy.yaml <<'END'
gate:
  rules:
    - {where: ['benchmark~parse*'], threshold: 10%, catch: 20%}
    - {where: ['benchmark=parse-large'], threshold: 1%}
    - {where: ['benchmark=flaky'], ignore: true}
    - {where: ['benchmark=gone'], ignore: true}
END
    equal "$(csv verdict_threshold --sequential --policy policy.yaml --where 'benchmark~parse*' | tr ' ' '\n' | sort | paste -sd' ')" "0.01 0.1"
    run -1 gate --sequential --policy policy.yaml
    contains "$output" "worse (ignored)" "benchmark=gone"
    run -0 gate --sequential --policy policy.yaml --where benchmark!=parse-large
    contains "$(tr '\n' ' ' <<<"$output")" "apart from what the policy excuses"
}

@test "a campaign's stored policy judges its runs, and says why a regression is accepted" {
    cat >c.yaml <<'END'
runs: 8
targets: {old: {env: {N: 100}}, new: {env: {N: 150}}}
metrics: {steps: {regex: '(\d+)', better: lower}}
benchmarks: {encode: {shell: echo $N}}
gate:
  accepted: [{where: ['benchmark=encode'], why: Checksums were added}]
END
    pb-collect -q c.yaml
    run -0 gate
    contains "$output" "worse (accepted)" "Checksums were added"
    echo 'gate: {threshold: 10%}' >strict.yaml
    run -1 gate --policy strict.yaml
}

@test "a comment on 50 benchmarks leads with the verdict and the regressions, and folds the rest" {
    local i
    {
        for i in $(seq 12); do pairs "b$i" "1.$((i + 10))" 40; done
        pairs b 1 40 | jq -cs 'range(13; 51) as $i | .[] | .benchmark = "b\($i)"'
    } | jq -c 'select([.benchmark, .target] | IN(["b49", "old"], ["b50", "new"]) | not)' | store
    run -1 --separate-stderr gate --sequential --format markdown
    local open=${output%%<details>*}
    between "$(wc -l <<<"$open")" 8 20
    contains "$(head -1 <<<"$open")" "failed" "12 worse" "1 removed" "1 added"
    contains "$(grep -m1 '| b[0-9]' <<<"$open")" "b12"
    lacks "$open" within\ \|
    contains "${output#*<details>}" "All 50 comparisons" "</details>"
    contains "$(grep 'b49 ' <<<"$output")" added
    contains "$(grep 'b50 ' <<<"$output")" removed
}

@test "a duet is judged by its CPU time alone, and apart from ordinary runs" {
    local duet='labels: {check: "duet"}'
    { runs a old 30 '{cpu_time: 1, wall_time: 2}' "$duet" && runs a new 30 '{cpu_time: 1, wall_time: 3}' "$duet" &&
        runs a old 30 '{cpu_time: 1, wall_time: 1}' && runs a new 30 '{cpu_time: 1, wall_time: 1}'; } | store
    equal "$(csv metric --sequential --where check=duet)" cpu_time
    equal "$(csv n --sequential)" "30 30 30"
    run -0 gate --sequential
    rm results.h5
    local units='units: {t: {better: "lower"}}'
    { runs a old 30 '{cpu_time: 1, t: 1}' "$duet, $units" && runs a new 30 '{cpu_time: 1, t: 2}' "$duet, $units" &&
        runs a old 30 '{cpu_time: 1, t: 1}' "$units" && runs a new 30 '{cpu_time: 2, t: 1}' "$units"; } | store
    run -0 gate --sequential
    contains "$output" "t is not judged, since --duet distorts it"
}

@test "a row that only some runs print is noted" {
    local row='rows: [{keys: {name: "x"}, metrics: {t: 1}}], units: {t: {better: "lower"}}'
    { runs a old 8 '{}' "$row" && runs a new 8 '{}' "$row" && runs a new 8 '{wall_time: 1}'; } | store
    contains "$(gate)" "only 8 of 16 good runs have it"
}

@test "a benchmark whose chosen runs lack its declared metric is judged by its time" {
    { runs a first 8 '{score: 1, wall_time: 1}' 'units: {score: {better: "lower"}}' &&
        runs a old 8 '{wall_time: 1}' && runs a new 8 '{wall_time: 2}'; } | store
    run -1 gate --where target=old,new
}
