#!/usr/bin/env bats
# Each format, from a small file written for the test. samples.bats reads recorded files.
load common

# reads METRIC MEDIANS [OPTION...] <FILE
reads() {
    cat >input
    rm -f results.h5
    pb-collect import -q input "${@:3}"
    equal "$(figure median "$1")" "$2"
}

@test "tflite" {
    reads latency 0.0025 <<<'INFO: Inference timings in us: Init: 10, First inference: 3000, Warmup (avg): 2800, Inference (avg): 2500'
}

@test "gbench, console and JSON" {
    reads real_time 0.00025 <<'END'
-----------------------------------------------------
Benchmark           Time             CPU   Iterations
-----------------------------------------------------
BM_a/8            250 us          240 us         2800
END
    reads cpu_time 0.002 <<<'{"context":{},"benchmarks":[{"name":"BM_a","run_type":"iteration","iterations":5,"real_time":3,"cpu_time":2,"time_unit":"ms"}]}'
}

@test "perf leaves out what was not counted" {
    reads task-clock 0.0125 <<'END'
12.50,msec,task-clock,12500000,100.00,0.9,CPUs utilized
<not supported>,,cycles,0,100.00,,
END
    lacks "$(pb-store export results.h5 | jq -c .metrics)" cycles
}

@test "osu, with the unit from its heading" {
    reads latency "0.000002 0.000004" <<'END'
# OSU MPI Latency Test v7.0
# Size          Latency (us)
1                       2.00
2                       4.00
END
}

@test "hyperfine keeps failed runs apart" {
    reads wall_time 2 <<<'{"results":[{"command":"a","mean":2,"times":[1,3,9],"exit_codes":[0,0,1]}]}'
    equal "$(figure failed wall_time)" 1
}

@test "gobench" {
    reads time 2e-07 <<<$'BenchmarkA-2 \t 100 \t 100 ns/op\nBenchmarkA-2 \t 100 \t 300 ns/op'
}

@test "jmh counts a fork as a run" {
    reads throughput 4 <<<'[{"benchmark":"a.B","mode":"thrpt","primaryMetric":{"score":4,"scoreUnit":"ops/s","rawData":[[2,2],[6,6]]}}]'
    equal "$(figure n throughput)" 2
}

@test "pytest-benchmark falls back on the summary of an abridged list" {
    reads time 5 <<<'{"machine_info":{},"benchmarks":[{"name":"t","fullname":"t","stats":{"median":5,"mean":5,"rounds":90,"data":[1,"..."]}}]}'
}

@test "a table as a spreadsheet saves it" {
    reads time 0.0015 --keys name < <(printf '\xef\xbb\xbfname;time (ms)\r\n"a;b";1,5\r\n')
    reads time 0.002 <<<$'name,time （ms）\na,2'
}

@test "json and keyvalue" {
    reads a.b 7 --as json <<<'{"a":{"b":7}}'
    reads latency 0.003 --as keyvalue <<<'latency: 3 ms'
}

@test "a pickle is never run" {
    printf "cos\nsystem\n(S'touch ran'\ntR." >hostile.save
    refused hostile.save pb-collect import hostile.save --as allocbench
    [ ! -e ran ]
}

@test "importing twice doubles nothing" {
    printf 'name,time\na,1\na,2\n' >table.csv
    pb-collect import table.csv
    pb-collect import table.csv
    equal "$(run_count)" 2
}

@test "the inference example gives both runtimes a latency" {
    touch m.tflite m.vmfb
    printf '#!/bin/sh\necho "%s"\n' 'Inference timings in us: Init: 1, First inference: 2, Warmup (avg): 3, Inference (avg): 2000' >benchmark_model
    printf '#!/bin/sh\necho "%s"\n' 'Benchmark Time CPU Iterations' 'BM_main/real_time   3.00 ms   5.00 ms   100' >iree-benchmark-module
    chmod +x benchmark_model iree-benchmark-module
    PATH=$PWD:$PATH pb-collect "$ROOT/data/examples/inference.yaml" -q -n 1 --var "model=$PWD/m" --where threads=1
    equal "$(figure median latency)" "0.002 0.003"
}

@test "a campaign's parse reads the same formats" {
    equal "$(once --parse keyvalue -- echo 'latency: 3 ms' | jq .metrics.latency)" 0.003
}

@test "a column in which only some values have a unit is refused, unless they are zero" {
    printf 'name,t\na,5 ms\na,7\n' >wide.csv
    refused "wide.csv:3: some values of t have a unit" pb-collect import wide.csv
    printf 'name,metric,unit,value\na,t,,7\na,t,ms,5\n' >long.csv
    refused "long.csv:3: some values of t have a unit" pb-collect import long.csv
    printf 'name,t\na,5 ms\na,0\na,2 s\n' >zero.csv
    pb-collect import -q zero.csv
    equal "$(figure median t)" 0.005
}

@test "a key's numbers are read as the metrics' are, and other keys stay text" {
    keys() { pb-store export results.h5 | jq -r 'select(.args) | .args[]' | paste -sd' '; }
    printf 'size;version;t\n1.024;1.2;1.234,5\n0,5;1.100;2,5\n' | reads t "2.5 1234.5" --keys size,version
    equal "$(keys)" "1024 1.2 0.5 1.100"
    printf 'size,t\n"1,024","1,234.5"\n' | reads t 1234.5 --keys size --as csv
    equal "$(keys)" 1024
    rm results.h5 && printf 'cpus,t\n"0,128",1234.5\n' >input
    pb-collect import -q input --keys cpus --as csv
    equal "$(keys)" 0,128
}

@test "a row of totals is left out, and a result called total is not" {
    printf 'phase,tool,t\nparse,a,1\ntotal,a,2\nTotal,,3\n' >t.csv
    contains "$(pb-collect import t.csv 2>&1)" "rows of totals"
    equal "$(figure median t)" "1 2"
}
