#!/usr/bin/env bats
# shellcheck disable=SC2016,SC2154 # jq expands its own variables; `run` sets stderr
# Values that were read by different units or expressions are never pooled.
load common

measure() {
    pb-collect -q --warmup 0 -b b "$@" -- echo 5 7
}

reparse() {
    pb-collect reparse -b b "$@" -- echo 5 7
}

values() {
    pb-report runs "${1:-results.h5}" -m v -f csv 2>/dev/null | column v | paste -sd' '
}

@test "adding a unit is refused until reparse has converted the stored values" {
    measure -n 2 -m 'v=^(\d+)'
    for flags in '-n 3' '-n 1 --fresh' '-n 1 -l night=2'; do
        # shellcheck disable=SC2086 # several flags
        refused reparse measure $flags -m 'v[ms]=^(\d+)'
    done
    equal "$(values)" "5 5"
    reparse -m 'v[ms]=^(\d+)'
    measure -n 3 -m 'v[ms]=^(\d+)'
    equal "$(values)" "0.005 0.005 0.005"
}

@test "a corrected unit or expression is refused, also with nothing to do and after going back" {
    measure -n 1 -m 'v[ms]=^(\d+)'
    for rule in 'v[us]=^(\d+)' 'v[ms]= (\d+)' 'v=^(\d+)'; do
        refused reparse measure -n 1 -m "$rule"
    done
    reparse -m 'v[us]= (\d+)'
    refused reparse measure -n 2 -m 'v[ms]=^(\d+)'
    measure -n 2 -m 'v[us]= (\d+)'
    equal "$(values)" "0.000007 0.000007"
}

@test "a rule that changes no value, a new metric, a new label or --fresh needs no reparse" {
    measure -n 1 -m 'v=^(\d+)'
    measure -n 2 -m 'v[s]=^([0-9]+)' -m 'w= (\d+)'
    measure -n 1 -m 'v[s]= (\d+)' -l night=2
    equal "$(values)" "5 5 7"
    measure -n 1 -m 'v[s]= (\d+)' --fresh
    equal "$(values)" "7 7"
}

@test "runs that do not say how they were read are checked by their output" {
    measure -s - -n 1 -m 'v=^(\d+)' | jq -c 'del(.rules)' | pb-store append results.h5
    refused reparse measure -n 2 -m 'v= (\d+)'
    measure -n 2 -m 'v=^(\d+)'
    equal "$(values)" "5 5"
}

@test "runs without their output are checked by their rules, and need --fresh" {
    measure -n 1 --output discard -m 'v=^(\d+)'
    refused --fresh measure -n 2 -m 'v= (\d+)'
    contains "$stderr" 'the regex ^(\d+), and by the regex  (\d+)'
    measure -n 2 -m 'v=^(\d+)' -m 'w= (\d+)'
    equal "$(values)" "5 5"
}

@test "rows, formats and other hosts' runs are checked too" {
    SLURMD_NODENAME=other measure -n 1 -m 'v=(?<size>\d+) (?<value>\d+)'
    refused reparse measure -n 1 -m 'v=(?<value>\d+) (?<size>\d+)'
    campaign() { echo "benchmarks: {k: {shell: 'echo a=1; echo b=2', parse: keyvalue, metrics: {v: {path: $1}}}}" >c.yaml; }
    campaign a && pb-collect c.yaml -q -n 1
    campaign b && refused "reparse c.yaml" pb-collect c.yaml -q -n 2
}

@test "a value without the unit that earlier ones have is stored as invalid, and so is the reverse" {
    echo t=5ms >data
    pb-collect -q -n 1 --parse keyvalue -- cat data
    echo t=6 >data
    run -1 pb-collect -q -n 2 --parse keyvalue -- cat data
    contains "$output" '"t" has no unit here'
    refused "without a unit" pb-collect reparse --parse keyvalue -- cat data
    equal "$(figure n t) $(figure max t)" "1 0.005"

    rm results.h5
    pb-collect -q -n 1 --parse keyvalue -- cat data
    echo t=5ms >data
    run -1 pb-collect -q -n 2 --parse keyvalue -- cat data
    equal "$(figure n t) $(figure max t) [$(figure unit t)]" "1 6 []"
}

@test "reparse gives a unit to all of a benchmark's values, or to none" {
    measure -n 1 -p x=1,2 -m 'v=^(\d+)'
    refused '1 value of "v"' reparse -p x=1 -m 'v[ms]=^(\d+)'
    equal "$(values)" "5 5"
    reparse -p x=1,2 -m 'v[ms]=^(\d+)'
    refused "without a unit" reparse -p x=1,2 -m 'v=^(\d+)'
    equal "$(values)" "0.005 0.005"
}

@test "merge refuses stores that read a metric differently, in any order, until they are reparsed" {
    measure -s b.h5 -n 1 -m 'v[ms]=^(\d+)'
    for rule in 'v=^(\d+)' 'v[us]=^(\d+)' 'v[ms]= (\d+)'; do
        rm -f a.h5 results.h5
        measure -s a.h5 -n 1 -m "$rule"
        refused reparse pb-store merge results.h5 a.h5 b.h5
        refused reparse pb-store merge results.h5 b.h5 a.h5
        refused reparse pb-store merge a.h5 b.h5
        reparse -s a.h5 -m 'v[ms]=^(\d+)'
        pb-store merge results.h5 a.h5 b.h5
        equal "$(values)" "0.005 0.005"
    done
}

@test "a report warns where appended records were read in two ways" {
    for rule in 'v=^(\d+)' 'v= (\d+)'; do
        measure -s - -n 1 -m "$rule" | pb-store append results.h5
    done
    run -0 pb-report results.h5
    contains "$output" "read in two ways"
}

@test "import refuses converted values where the store has the metric without a unit" {
    printf 'name,t\na,5\n' >one.csv
    printf 'name,t\na,6\n' >two.csv
    pb-collect import -q one.csv -b b
    refused "no unit" pb-collect import two.csv -b b --unit t=ms
    pb-collect import -q two.csv -b b --unit t=s
    equal "$(figure max t) $(figure unit t)" "6 s"
}

@test "a store rises to format 2 only when it holds what format 1 cannot say" {
    needs h5dump
    version() { h5dump -a permbench_format "$1" | sed -n 's/.*(0): //p'; }
    measure -n 1 -m 'v=^(\d+)'
    cp results.h5 fresh.h5
    cp results.h5 reparsed.h5
    measure -s fresh.h5 -n 1 --fresh
    reparse -s reparsed.h5 -m 'v= (\d+)'
    equal "$(version results.h5) $(version fresh.h5) $(version reparsed.h5)" "1 2 2"
}

# half_cut UNIT: a campaign whose last two rounds print more than is kept.
half_cut() {
    cat >c.yaml <<END
benchmarks:
  b:
    shell: "if [ {round} -gt 2 ]; then seq 1000; fi; echo v=5"
    output: 100
    metrics: {v: {regex: 'v=(\d+)', unit: $1}}
END
}

@test "reparse corrects nothing while runs that count would keep the old values" {
    half_cut s && pb-collect -q -n 4 c.yaml
    pb-store export results.h5 | jq -c 'del(.rules)' | pb-store append without-rules.h5
    half_cut ms
    for store in results.h5 without-rules.h5; do
        refused "read in two ways" pb-collect reparse c.yaml -s $store
        equal "$(values $store)" "5 5 5 5"
    done
    pb-collect -q -n 1 --fresh c.yaml
    half_cut us && pb-collect reparse c.yaml
    equal "$(values)" 0.000005
}

@test "excluded runs with cut output do not block reparse, nor come back in a unit that they lack" {
    half_cut s && pb-collect -q -n 4 c.yaml
    sed -i 's/, unit: s//' c.yaml && pb-collect -q -n 4 c.yaml -s bare.h5
    half_cut ms
    for store in results.h5 bare.h5; do
        pb-store exclude $store --where 'round>2' --why cut
        pb-store exclude $store --where round=3 --undo
        refused "pb-store exclude" pb-collect reparse c.yaml -s $store
        pb-store exclude $store --where round=3 --why cut
        run -0 pb-collect reparse c.yaml -s $store
        equal "$(values $store)" "0.005 0.005"
    done
    contains "$output" "2 excluded runs are now invalid"
    pb-store exclude bare.h5 --undo
    equal "$(pb-report bare.h5 -m v -f json | jq -c 'map([.n, .max])')" "[[2,0.005]]"
}

@test "reparse adds a metric in spite of cut output, and refuses a rule that finds only some values" {
    half_cut s && pb-collect -q -n 4 c.yaml
    sed -i "s/metrics: {/metrics: {w: '=(5)', /" c.yaml
    pb-collect reparse c.yaml
    equal "$(figure n w)" 2

    rm results.h5
    echo 5 7 >data && pb-collect -q -n 1 -m 'v=^(\d+)' -- cat data
    echo 5 >data && pb-collect -q -n 2 -m 'v=^(\d+)' -- cat data
    refused "read in two ways" pb-collect reparse -m 'v= (\d+)' -- cat data
    equal "$(values)" "5 5"
}

@test "reparse changes no value while the campaign is running" {
    measure -n 1 -m 'v[s]=^(\d+)'
    pb-collect -q -n 1 --warmup 0 -b b -p x=1 -m 'v[s]=^(\d+)' -- sh -c 'touch in; until [ -e out ]; do sleep 0.01; done; echo 5' 3>&- &
    eventually test -e in
    run --separate-stderr reparse -m 'v[ms]=^(\d+)'
    touch out
    wait $!
    equal "exit $status, $(pb-store export --amended | jq '.metrics.v // empty' | paste -sd' ')" "exit 2, 5 5"
    contains "$stderr" "already running"
}

@test "a report warns where only some runs were reparsed, or the first has no rules" {
    measure -s all.h5 -n 2 -m 'v[s]=^(\d+)'
    reparse -s all.h5 -m 'v[ms]=^(\d+)'
    lacks "$(pb-report all.h5 2>&1)" "two ways"
    pb-store export all.h5 | sed '$d' | pb-store append results.h5
    equal "$(values)" "0.005 5"
    contains "$(pb-report 2>&1)" "read in two ways"

    measure -s - -n 1 | pb-store append mixed.h5
    for unit in s ms; do
        measure -s - -n 1 -m "v[$unit]=^(\d+)" | pb-store append mixed.h5
    done
    contains "$(pb-report mixed.h5 2>&1)" "read in two ways"
    lacks "$(pb-report mixed.h5 --by batch 2>&1)" "two ways"
}

@test "an edited parse script stops the campaign until reparse, unless its values stay" {
    for parse in 'command: sh f.sh' 'command: ./f.sh' 'shell: "cat | sh {benchmark}.sh"'; do
        rm -f results.h5
        printf '#!/bin/sh\nsed s/x/v/\n' >f.sh && chmod +x f.sh
        echo "benchmarks: {f: {command: echo x=5, warmup: 0, parse: {$parse}}}" >c.yaml
        pb-collect -q c.yaml -n 1
        echo '# a remark' >>f.sh
        pb-collect -q c.yaml -n 2
        sed -i 's#s/x/v/#s/x=5/v=5000/#' f.sh
        refused "reparse c.yaml" pb-collect -q c.yaml -n 3
        pb-collect reparse c.yaml
        pb-collect -q c.yaml -n 3
        equal "$(values)" "5000 5000 5000"
        lacks "$(pb-report 2>&1)" "two ways"
    done
}

@test "a file of results that a parse command reads is no part of its rules" {
    for command in 'cat out' 'awk 1 out'; do
        rm -f results.h5
        echo "benchmarks: {b: {shell: 'echo v={round} >out', parse: {command: $command}}}" >c.yaml
        pb-collect -q c.yaml -n 2
        pb-collect -q c.yaml -n 3
        equal "$(values)" "1 2 3"
        lacks "$(pb-report 2>&1)" "two ways"
    done
}

@test "adding, changing or removing a table's keys needs reparse, which leaves no old value" {
    printf 'size,width,v\n1,3,10\n2,4,20\n' >data
    keyed() { echo "benchmarks: {b: {command: cat data, parse: {format: csv, keys: [$1]}}}" >c.yaml; }
    keyed '' && pb-collect -q c.yaml -n 1
    for step in 'size:10 20' 'size, width:10 20' ':15'; do
        IFS=: read -r keys medians <<<"$step"
        keyed "$keys"
        refused "reparse c.yaml" pb-collect -q c.yaml --more 1
        pb-collect reparse c.yaml
        pb-collect -q c.yaml --more 1
        equal "$(figure median v)" "$medians"
        equal "$(pb-store export --amended | jq -r 'select(.benchmark) |
            [.metrics, (.rows[0] // {} | .keys, .metrics) | keys? | .[] | select(IN("size", "v", "width"))] |
            sort | join(",")' | sort -u)" size,v,width
    done
}

@test "a unit that is corrected for some points only is named by every report" {
    campaign() {
        echo "benchmarks: {x: {command: echo 5, targets: {$2}, args: {n: [1, 2]},
              metrics: {v: {regex: '(\d+)', unit: $1}}}}" >c.yaml
    }
    campaign s 'a: , b: '
    pb-collect -q -n 1 --warmup 0 c.yaml -s first.h5
    campaign ms 'a: , b: , c: '
    local change
    for change in 'reparse -t b' 'reparse --where n=2' '-q -n 1 -t b --fresh' '-q -n 1 -t c'; do
        cp first.h5 results.h5
        # shellcheck disable=SC2086 # several words
        pb-collect $change c.yaml
        contains "$(pb-report 2>&1)" "different rules" reparse
        contains "$(pb-report compare --baseline target=a 2>&1)" "different rules"
        pb-collect reparse c.yaml
        lacks "$(pb-report 2>&1)" "different rules"
    done
    cp first.h5 results.h5
    contains "$(pb-collect reparse -t b c.yaml 2>&1)" "only the chosen points"
    rm results.h5
    campaign s "a: , b: {metrics: {v: {regex: '(5)', unit: ms}}}"
    lacks "$(pb-collect -n 1 c.yaml 2>&1)" "different rules"
}

@test "a rule reads bytes that are not UTF-8 as Latin-1" {
    printf 'caf\351 took 5 \265s\n' >out
    record=$(once -m 'dot=^caf. took (\d+)' -m 'word=^\S+ took (\d+)' -m 'bare=took (.*)' \
        -m 'named=took (\d+) (?<unit>\S+)' -m 'typed=café took (\d+)' -- cat out)
    equal "$(jq -c '.metrics | [.dot, .word, .typed, .bare * 1e6, .named * 1e6] | map(round)' <<<"$record")" '[5,5,5,5,5]'
}
