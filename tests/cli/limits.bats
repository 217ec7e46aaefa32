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
