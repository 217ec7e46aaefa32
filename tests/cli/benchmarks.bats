#!/usr/bin/env bats
# What is read from common benchmark programs. The fixtures are also the seeds of each format's fuzzing.
load common
load reading

# fixture FORMAT/NAME
fixture() {
    cat "$ROOT/tests/fuzz/corpus/format-$1"
}

# reads FORMAT/NAME [OPTION...]: it must be recognised as that format.
reads() {
    fixture "$1" | imports "${@:2}"
    contains "$(cat said)" "input: ${1%/*},"
}

@test "fio's JSON gives each direction that did any I/O, its histogram, and failed jobs" {
    reads fio/json
    gives '[.benchmark, .args.direction, .status, .metrics.iops, .metrics.bandwidth, .metrics.clat_p99]' \
        '["mix","read","ok",1000,4096000,9e-6]' '["mix","write","ok",200,819200,null]' '["bad",null,"failed",null,null,null]'
    gives .distributions[0].counts '[9, 1]' null null
    means iops 1/s higher
    { fixture fio/json && fixture fio/json | sed 's/"rw" :/"direct" : "1", &/'; } | imports
    gives 'select(.args.direction == "read") | .args.direct' '"0"' '"1"'
}

@test "fio's text and terse output are read, also of version 2 and without the job's line" {
    reads fio/text
    gives '[.args.direction, (.metrics | .iops, .bandwidth, .clat_max, .clat_p99, .lat_p99)]' \
        '["mixed", 13100, 53791948.8, 0.0098748, 0.004178, 0.006259]'
    fixture fio/text | sed 1,5d | imports
    gives .metrics.iops 13100
    reads fio/version-2
    gives '.metrics | [.iops, .bandwidth, .clat_p99]' '[25600, 104857600, 0.00012]'
    reads fio/terse
    gives '[.args.direction, .metrics.iops, .metrics.clat_p99]' '["read", 10521, 0.000518]' '["write", 11739, 1e-5]'
    reads fio/terse-5
    gives '[.args.direction, .metrics.iops]' '["read", 13444]' '["write", 15000]'
    reads fio/failed
    gives .status '"failed"'
}

@test "fio's copies of a job are no repeated runs, but two of its processes are" {
    fixture fio/text | sed -n '5,/latency   :/p' >job
    cat job job | imports
    gives .args.entry '"1"' '"2"'
    { fixture fio/text && fixture fio/text; } | imports
    gives .args '{"direction":"mixed"}'{,}
}

@test "a fio that never began has failed, and one without a report is named" {
    { fixture fio/text && fixture fio/refusals && echo 'Starting 1 process'; } | imports
    gives .reason null '"fio: engine nope not loadable"' '"Bad option <nope=1>"' \
        "\"fio: unrecognized option '--nope=1'\"" '"fio: failed parsing rw=bad"'
    contains "$(cat said)" 'processes that started and printed no report (1)'
    reads fio/refusals
}

@test "the settings that fio's and sysbench's text only hints at keep runs apart" {
    { fixture fio/text && fixture fio/text | sed '/^ *cpu  /i\  fsync/fdatasync/sync_file_range:'; } | imports
    gives .args.syncs '"no"' '"yes"'
    { fixture fio/text && fixture fio/text | sed 's/(W) [^,]*/(W) 1B-1B/'; } | imports
    gives '.args.bs | contains("(W) 1B-1B")' false true
    for events in 1 1687; do
        printf '%s\n' 'Number of threads: 1' 'total time: 1.0s' "total number of events: $events" \
            "events (avg/stddev): $events.0000/0.00" 'execution time (avg/stddev): 1.0/0.00'
    done | imports
    gives .args.test '"single-event"' '"other"'
}

@test "sysbench gives each test's throughput, and no latency that was too short to print" {
    reads sysbench/sql
    gives '.metrics | [.throughput, .query_throughput, .latency_mean, .latency_p99]' '[500, 10000, 0.008, 0.0125]'
    means throughput 1/s higher
    reads sysbench/memory
    gives '.metrics | [.bandwidth, .latency_min, .latency_p95, (.latency_mean * 1e9 | round)]' '[1432386273.28, null, null, 153]'
    reads sysbench/fileio
    gives '.metrics | [.read_throughput, .write_bandwidth]' '[4756.24, 51736739.84]'
    for name in cpu failed memory; do fixture sysbench/$name; done | imports
    gives '[.args.test, .status, (.distributions[0].counts | if . then add else . end)]' \
        '["cpu", "ok", 50]' '["fileio", "failed", null]' '["memory", "ok", null]'
}

@test "wrk counts bytes in steps of 1024, and a run of nothing but errors has failed" {
    reads wrk/report
    gives '.metrics | [.throughput, .bandwidth, .latency_mean, .latency_p50, .latency_p99, .latency_max]' \
        '[4000, 3145728, 0.0005, 0.0004, 0.012, 1.5]'
    means bandwidth B/s higher
    fixture wrk/report | sed '/99%/a\ 0.400 0.500000 20000 2.00\n 12.000 1.000000 40000 inf\nUncorrected\n 0.100 1.000000 40000 inf' | imports
    gives '.distributions[0] | [.values, .counts]' '[[0.0004, 0.012], [20000, 20000]]'
    fixture wrk/report | sed '/requests in/a\  Non-2xx or 3xx responses: 4000' | imports
    gives '[.status, .metrics.error_responses]' '["ok", 4000]'
    contains "$(cat said)" 'warning: input: some requests failed'
    fixture wrk/report | sed '/requests in/a\  Socket errors: connect 0, read 1, write 0, timeout 2\n  Non-2xx or 3xx responses: 40000' >bad
    imports <bad
    gives '[.status, .reason, .metrics.timeout_errors]' '["failed", "every response was an error", 2]'
    parses 'parse: wrk' <bad
    gives .status '"invalid"'
    { fixture wrk/report && fixture wrk/report | sed 's/8 conn/64 conn/'; } | imports
    gives .args '{"connections":"8"}' '{"connections":"64"}'
}

@test "redis-benchmark is read in each of its forms" {
    reads redis-benchmark/report
    gives '[.benchmark, .metrics.throughput, .metrics.latency_p99, .distributions[0].counts]' '["SET", 10000, 0.0019, [2, 53, 40, 5]]'
    reads redis-benchmark/quiet
    gives '[.benchmark[:5], .metrics.throughput]' '["SET", 7894.74]' '["LPUSH", 20000]' '["LRANG", 8333.33]' '["MSET ", 13636.36]'
    reads redis-benchmark/csv
    gives '[.benchmark, .metrics.latency_p99]' '["eval return \"a,b\" 0", 0.001703]'
    imports <<<$'"SET","100.50"\n"GET","200.00"'
    gives '[.benchmark, .metrics]' '["SET", {"throughput":100.5}]' '["GET", {"throughput":200}]'
    reads redis-benchmark/failed
    gives .status '"failed"'
}

@test "GNU time gives the built-in metrics, and yields to the program that it timed" {
    reads gnu-time/verbose
    gives '.metrics | [.wall_time, .user_time, .peak_rss, .voluntary_switches]' '[62.5, 61.5, 2097152, 4]'
    reads gnu-time/killed
    gives '[.status, .reason]' '["failed", "Command terminated by signal 9"]'
    imports <<<$'real 0.10\nuser 0.05\nsys 0.00\n\nreal\t1m0,500s\nuser\t0m0,250s\nsys\t0m0,000s'
    gives '.metrics | [.wall_time, .user_time]' '[0.1, 0.05]' '[60.5, 0.25]'
    { fixture wrk/report && fixture gnu-time/verbose; } | imports
    gives .metrics.throughput 4000
    contains "$(cat said)" "another program's output" gnu-time
}

@test "STREAM's megabytes are decimal, and a failed validation fails all of that process" {
    reads stream/report
    gives '[.benchmark, .metrics.bandwidth]' '["Copy", 16e9]' '["Scale", 8e9]' '["Add", 12e9]' '["Triad", 10e9]'
    { fixture stream/report | sed 's/^Solution.*/Failed Validation on array a[]/' && fixture stream/report; } | imports
    gives .status '"failed"'{,,,} '"ok"'{,,,}
    imports <<<$'Function      Rate (GB/s)   Avg time     Min time     Max time\nCopy:     2.5000     0.1  0.1  0.1'
    gives .metrics.bandwidth 2.5e9
}

@test "cachegrind's summary and its file give the same counts" {
    reads cachegrind/summary
    gives '[.metrics.simulated_instructions, .units.simulated_instructions.exact, .metrics.d1_write_misses]' '[134778, true, 340]'
    local counts
    counts=$(jq .metrics runs)
    reads cachegrind/file
    gives .metrics "$counts"
    reads cachegrind/forked
    gives '[.args.command[:8], .status]' '["a forked", "ok"]' '["sh -c (:", "failed"]'
    printf '==1== %s\n' 'Cachegrind, a profiler' 'Command: a' 'I   refs: 5' '' \
        'Cachegrind, a profiler' 'Command: b' 'Process terminating with SIGSEGV' 'I   refs: 6' | imports
    gives '[.args.command, .status]' '["a", "ok"]' '["b", "failed"]'
}

@test "criterion gives the middle estimate, and no change is taken for a result" {
    reads criterion/report
    gives '[.benchmark, .status, (.metrics | .time, .bandwidth, .throughput)]' '["encode/1024", "ok", 2e-6, 511705088, null]' \
        '["decode a name that is too long", "ok", 1e-9, null, 1e9]' '["broken", "failed", null, null, null]'
    reads criterion/libtest
    gives '[.benchmark, .metrics.time]' '["add", 1.2505e-6]' '["copy it", 2e-6]' '["crash", null]'
    reads criterion/messages
    gives '[.benchmark, .metrics.time, (.distributions[0].values | map(. * 1e9 | round))]' '["fib/20", 3.1e-8, [30, 32]]'
    imports <<<$'group,function,value,sample_measured_value,unit,iteration_count\nfib,,20,300.0,ns,10\nfib,,20,1000.0,ns,20'
    gives '[.benchmark, .args, (.metrics.time * 1e9 | round)]' '["fib", {"value":"20"}, 40]'
    imports <<<$'benchmarking fib/1\ntime   2.50 μs   (2.40 μs .. 2.60 μs)\nmean   2.55 μs   (2.50 μs .. 2.60 μs)'
    gives '[.benchmark, .metrics.time, .metrics.time_mean]' '["fib/1", 2.5e-6, 2.55e-6]'
    mkdir -p target/criterion/fib/20/new
    fixture criterion/estimates >target/criterion/fib/20/new/estimates.json
    pb-collect import -s - target/criterion/fib/20/new/estimates.json >runs
    gives '[.benchmark, .metrics.time]' '["fib/20", 1e-8]'
}

@test "criterion keeps cycles as cycles, and names a throughput that it cannot read" {
    reads criterion/cycles
    gives '[.units.time.unit, (.metrics | .time, .cycles_per_byte, .cycles_per_element, .bandwidth)]' \
        '["cycles", 2048, 2, null, null]' '["cycles", 30, 3, null, null]' '["cycles", 40, null, 4, null]' \
        '["s", 1e-6, null, null, 1e6]' '["L1 misses", 5, null, null, null]'
    means time cycles lower
    means cycles_per_byte - lower
    contains "$(cat said)" 'throughputs in units that are not known (1)'
}

@test "one name in two of cargo's programs is two points, or gets a warning" {
    local line='test parse ... bench: 5 ns/iter (+/- 1)'
    printf '  Running benches/%s.rs (target/release/deps/%s-0f)\n%s\n' a a "$line" b b "$line" >both
    { cat both && echo '  Finished bench' && cat both; } | imports
    gives .args.program '"a"' '"b"' '"a"' '"b"'
    equal "$(grep -c warning said)" 0
    printf '%s\n' "$line" 'test plain ... ignored' "$line" | imports
    contains "$(cat said)" 'may belong to another bench program or crate (parse)'
    contains "$(cat said)" 'libtest ignored (1)'
}

@test "pyperf's comparisons give both of their sides, once each" {
    reads pyperf/compared
    gives '[.benchmark, .args.side, .metrics.time]' '["plain", null, 1.2]' '["a", "v1", 0.01]' '["a", "v2", 0.02]' \
        '["b", "old", 0.003]' '["b", "new", 0.001]' '["c", "v1", 1]' '["c", "v2", 2]' '["c", "v3", 3]' '["d", null, null]'
    contains "$(cat said)" 'which compare_to hid (1)'
    contains "$(cat said)" 'grouped by speed (2)'
}

@test "pyperf gives a run for each worker that has values" {
    reads pyperf/suite
    gives '[.benchmark, .metrics]' '["sort", {"time":0.002}]' '["sort", {"time":0.003}]' '["grow", {"memory":4096}]'
    reads pyperf/text
    gives '[.benchmark, .role, .metrics.time]' '["sort", "summary", 3.5e-6]' '["json_dumps", "summary", 1.2]'
    local mean='Mean +- std dev: 2.00 ms +- 0.01 ms'
    printf '%s\n' '[1/1] cut...' "cut: $mean" '[1/2] a...' "a: $mean" '[2/2] b...' "b: $mean" \
        '' '### a ###' "$mean" '' '### b ###' "$mean" | imports
    gives .benchmark '"cut"' '"a"' '"b"'
}

@test "BenchmarkDotNet's parameters are keys, and each launch is a run" {
    reads benchmarkdotnet/json
    gives '[.benchmark, .args, .status, ((.metrics.time // 0) * 1e9 | round), .metrics.allocated]' \
        '["Md5", {"N":"10","Text":"a&b"}, "ok", 30, 80]' '["Crc", null, "failed", 0, null]' \
        '["Sha", null, "ok", 30, null]' '["Sha", null, "ok", 60, null]'
    reads benchmarkdotnet/markdown
    gives '[.benchmark, .args.N, .status, .metrics.time, .metrics.allocated]' '["Md5", "10", "ok", 1.2505e-6, 2048]' \
        '["Sha", "10", "ok", 5e-7, 0]' '["Md5", "1000", "failed", null, null]'
    reads benchmarkdotnet/csv
    gives '[.args, .metrics.time]' '[{"N":"10"}, 0.0012505]'
}

@test "llama-bench keeps settings and builds apart" {
    reads llama-bench/json
    gives '[.benchmark, .args.n_gen, .metrics.throughput, .distributions[0].values]' '["llama 1B Q4_0", "100", 45, [2, 2.5]]'
    means throughput tokens/s higher
    reads llama-bench/json --each-repetition
    gives .metrics.throughput 50 40
    reads llama-bench/csv
    gives '[.args.n_prompt, .metrics.throughput]' '["512", 200]'
    { fixture llama-bench/markdown && fixture llama-bench/markdown | sed s/0a1b2c3d/ffffffff/; } | imports
    gives 'select(.args.test == "tg128") | [.args.build_commit, .metrics.throughput]' '["0a1b2c3d", 40]' '["ffffffff", 40]'
    fixture llama-bench/markdown | sed 1,2d | imports
    gives '[.args, .metrics.throughput]' '[{"test":"pp512"}, 200]' '[{"test":"tg128"}, 40]'
}

@test "LiteRT gives the metrics of TensorFlow Lite, and each process is a run" {
    { fixture tflite/litert && fixture tflite/litert | sed 's/0\.50 ms/0.00 ms/'; } | imports
    gives '.metrics | [.latency, .latency_min, .init, .memory_overall]' '[0.0005, 0.0004, 0.004, 2097152]' \
        '[0.0005004, 0.0004, 0.004, 2097152]'
}

@test "a program's output is read behind a log's prefixes, and with Windows line ends" {
    for name in fio/text sysbench/sql wrk/report redis-benchmark/report gnu-time/verbose stream/report \
        cachegrind/summary criterion/report benchmarkdotnet/markdown llama-bench/markdown; do
        reads $name
        local plain
        plain=$(jq -c '[.benchmark, .args, .metrics]' runs)
        fixture $name | sed 's/^/2026-01-02T03:04:05.1234567Z 7: /; s/$/\r/' | imports
        gives '[.benchmark, .args, .metrics]' "$plain"
    done
}

@test "asv crosses the parameters, and takes their names from benchmarks.json" {
    mkdir -p results/box
    fixture asv/results >results/box/a.json
    printf '{\n    "machine": "box",\n    "version": 1\n}' >results/box/machine.json
    pb-collect import results/*/*.json 2>said
    contains "$(cat said)" 'no benchmarks.json' param1
    echo '{"b.time_sort": {"param_names": ["n", "order"], "params": [], "type": "time", "version": "1111111111"},
        "b.track_hits": {"type": "track", "unit": "hits", "version": "4"}, "version": 2}' >results/benchmarks.json
    pb-collect import results/*.json results/*/*.json -s - | jq 'select(.benchmark)' >runs
    gives '[.args.n, .args.order, .args.old_version, .status, .metrics]' '["10", "up", null, "ok", {"time":0.001}]' \
        '["10", "down", null, "skipped", {}]' '["20", "up", null, "ok", {"time":0.004}]' '["20", "down", null, "failed", {}]' \
        '[null, null, null, "ok", {"peak_memory":4096}]' '[null, null, "33333333", "ok", {"value":7}]'
    pb-collect import results/*/*.json 2>said
    contains "$(cat said)" 'replaces 5 runs'
    reads asv/version-1
    gives 'select(.benchmark) | [.args.param1, .metrics.time]' '[null, 0.5]' '["1", 1]' '["2", 2]' '[null, null]'
}

@test "data.js takes each direction from its tool or its unit" {
    reads github-action-benchmark/data.js
    # shellcheck disable=SC2016 # a variable of jq
    gives 'select(.benchmark) | (.metrics | keys_unsorted[0]) as $m | [.args.suite, $m, .metrics[$m], .units[$m].better]' \
        '[null, "time", 2.5e-7, "lower"]' '[null, "allocs/op", 2, "lower"]' '["Web", "throughput", 1200, "higher"]' \
        '["Web", "points", 97, "higher"]'
}

# data_js FIRST LAST: a commit each day, measured in reverse. The eleventh doubles the time.
data_js() {
    printf 'window.BENCHMARK_DATA = '
    jq -n --argjson first "$1" --argjson last "$2" '{lastUpdate: $last, entries: {Benchmark: [range($first; $last + 1) |
        "c0ffee\(. + 1000)" as $hash | {date: (1770000000000 - . * 1000), tool: "cargo",
         commit: {id: $hash, message: "Step \(.)", timestamp: (1767225600 + . * 86400 | todate), url: "https://example.org/\($hash)"},
         benches: [{name: "b", unit: "ns/iter", value: ((if . > 10 then 200 else 100 end) + . % 3)}]}]}}'
}

@test "a history that was rewritten adds only its new runs, in the order of its commits" {
    data_js 1 15 >old.js
    data_js 6 20 >data.js
    pb-collect import old.js
    pb-collect import data.js old.js
    equal "$(run_count)" 20
    pb-report history results.h5 >shown 2>said
    contains "$(cat shown)" worse '"Step 11" https://example.org/c0ffee1011'
    equal "$(cat said)" ''
}
