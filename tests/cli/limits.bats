#!/usr/bin/env bats
# Past a limit, the refusal is clear and needs little memory.
load common

# A sanitised program reserves terabytes, so it goes without the cap.
capped() (
    grep -q __asan_init "$BUILD/bin/pb-store" || ulimit -v 262144
    "$@"
)

@test "an alias bomb" {
    echo 'a0: &a0 [x, x, x, x, x, x, x, x, x]' >c.yaml
    for i in $(seq 12); do
        echo "a$i: &a$i [$(printf "*a$((i - 1)),%.0s" $(seq 9))]"
    done >>c.yaml
    refused alias capped pb-collect c.yaml
}

@test "deep JSON and deep YAML" {
    "$PYTHON" -c 'print("{\"a\": " * 20000 + "1" + "}" * 20000)' >deep
    refused limit capped pb-store append results.h5 deep
    refused limit capped pb-collect import deep --as json
    refused limit capped pb-collect deep
}

@test "a pickle that claims a huge length" {
    printf '\x80\x04\x8d\xff\xff\xff\xff\xff\xff\xff\x7f' >huge.save
    refused huge.save capped pb-collect import huge.save --as allocbench
}

@test "a regular expression that backtracks without end" {
    run -1 capped pb-collect -q -n 1 -m 'x=(a+)+b(\d)' -- echo "$(printf 'a%.0s' $(seq 100))c b"
    contains "$output" backtracks
}

@test "a store that claims a huge dataset" {
    for dataset in runs/point points/ends blocks amendments/run; do
        cp "$FIXTURES/format-1.h5" results.h5
        "$PYTHON" -c "import h5py; h5py.File('results.h5', 'r+')['$dataset'].resize((1 << 31,))"
        refused damaged capped pb-store verify results.h5
    done
}

@test "a command that prints more than the memory there is" {
    equal "$(capped once -m 'rate=rate (\d+)' -- sh -c 'head -c 400M /dev/zero; echo; echo rate 5' | jq .metrics.rate)" 5
}

@test "a line without an end, in a file or in a pipe" {
    truncate -s 1100M long
    refused "long:1: the line is longer than the limit" capped pb-store append results.h5 long
    truncate -s 130M long
    refused "long:1: the line is longer than the limit" capped pb-collect import long --as csv
    refused "longer than the limit" capped pb-collect import /dev/zero
    refused "longer than the limit" capped pb-collect /dev/zero
}

@test "a long line within the limit is read whole" {
    "$PYTHON" -c 'print("{\"benchmark\":\"b\",\"metrics\":{},\"output\":\"" + "x" * 20000000 + "\"}")' >long
    cat long long | pb-store append results.h5
    equal "$(pb-store export | jq '.output.stdout | length' | paste -sd' ')" "20000000 20000000"
}

@test "a record that does not fit in memory is not taken for a shorter one" {
    ! grep -q __asan_init "$BUILD/bin/pb-store" || skip "a sanitised program cannot be capped"
    "$PYTHON" -c 'print("{\"benchmark\":\"b\",\"rows\":[" + "{}," * 3000000 + "{}]}")' >wide
    refused "out of memory" capped pb-store append results.h5 wide
}

@test "too many points, a name that is too long, and too many columns" {
    refused "limit of 10000000" capped pb-collect -p a=1..10000 -p b=1..10000 -- true
    refused "limit of 4096" capped pb-store append results.h5 <(timings "$(printf 'x%.0s' $(seq 5000))" t 1)
    { seq -s, -f c%g 3000 && seq -s, 3000; } >wide.csv
    refused "limit of 2000" capped pb-collect import wide.csv
}

@test "too many series for a figure, but not for the page" {
    for target in $(seq 501); do timings b "t$target" 1; done | pb-store append results.h5
    refused "limit of 500 series" capped pb-report plot -o figure.svg
    pb-report html -o report.html
    contains "$(cat report.html)" "<b>t501</b>"
}

@test "ordinary work fits under the cap" {
    # shellcheck disable=SC2046 # one word a run
    timings b t $(seq 30000) | capped pb-store append results.h5
    equal "$(capped pb-report --format csv | column median)" 15000.5
}
