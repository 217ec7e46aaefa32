#!/usr/bin/env bats
# shellcheck disable=SC2154 # `run` sets stderr
# Comparing two result files, directly and after importing them.
load common

table() {
    echo case,time_ms && printf "sort,$1.%s\n" 1 2 3 4 5 6
}

# go_results SUFFIX NANOSECONDS CPU
go_results() {
    echo "cpu: $3" && printf "BenchmarkSum$1 1000 $2.%s ns/op\n" 1 2 3 4 5 6
}

verdicts() {
    pb-report compare --format csv "$@" 2>said | column verdict | paste -sd' '
}

@test "two tables are compared whatever their names, also from a pipe, and nothing stays behind" {
    mkdir tmp && table 10 >old.csv && table 20 >new.csv
    TMPDIR=$PWD/tmp run -1 pb-report compare old.csv new.csv --gate
    contains "$output" "Against old.csv: 1 worse"
    equal "$(verdicts new.csv <(cat old.csv))" better
    equal "$(verdicts old.csv new.csv --unit time_ms=higher)" better
    equal "$(ls tmp) $(echo ./*.h5)" " ./*.h5"
}

@test "two files of Go are matched across their CPUs" {
    go_results -8 100 one >old.txt && go_results -16 150 other >new.txt
    equal "$(verdicts old.txt new.txt)" worse
    contains "$(cat said)" 'differ in gomaxprocs: "8" and "16"' 'differ in cpu: "one" and "other"'
}

@test "two files of hyperfine with one command each are matched" {
    echo '{"results":[{"command":"./old","times":[10,11,12,13,14,15]}]}' >old.json
    echo '{"results":[{"command":"./new","times":[1,2,3,4,5,6]}]}' >new.json
    equal "$(verdicts old.json new.json)" better
}

@test "a store may stand against a file, and a file's fault is named" {
    go_results -8 100 one | pb-collect import -q - -s old.h5
    go_results -8 150 one >new.txt
    equal "$(verdicts old.h5 new.txt)" worse
    echo words >bad.txt
    refused "bad.txt:1: cannot tell its format" pb-report compare old.h5 bad.txt
    refused "--keys says how to read result files" pb-report compare old.h5 old.h5 --keys a
}

@test "imports whose names do not match get a remedy that works" {
    table 10 >old.csv && table 20 >new.csv
    for side in old new; do pb-collect import -q $side.csv -t $side; done
    contains "$(pb-report compare --baseline old 2>&1)" '-b NAME'
    for side in old new; do pb-collect import -q $side.csv -t $side -b sort; done
    equal "$(verdicts --baseline old)" worse

    rm results.h5 && go_results -8 100 one >old.txt && go_results '' 150 one >new.txt
    for side in old new; do pb-collect import -q $side.txt -t $side; done
    contains "$(pb-report compare --baseline old 2>&1)" '--keys gomaxprocs'
    for side in old new; do pb-collect import -q $side.txt -t $side --keys gomaxprocs; done
    equal "$(verdicts --baseline old --pool gomaxprocs)" worse
}

@test "a second benchmark in Google Benchmark's output makes nothing go missing" {
    printf 'Benchmark Time CPU Iterations\nBM_a 10%s ns 100 ns 9\n' 1 2 3 4 5 6 >old.txt
    sed '/^BM_a/a BM_b 5 ns 5 ns 9' old.txt >new.txt
    pb-report compare old.txt new.txt --gate --threshold 10%

    echo 'BM_a 9 ns 9 ns 9' | tee one >two && echo 'BM_b 5 ns 5 ns 9' >>two
    pb-collect -q -n 7 --warmup 0 --parse gbench -c 'cat one' -c 'cat two'
    pb-report compare --baseline 'cat one' --gate
    run pb-report compare --baseline 'cat two' --gate
    lacks "$(grep BM_a <<<"$output")" removed
}
