#!/usr/bin/env bats
# The further forms of the built-in formats, what keeps their results apart, and pasted output.
load common
load reading

@test "output is recognised behind the prefixes of test drivers, launchers and logs" {
    for prefix in '7: ' '[pod/bench-1/main] ' '2026-03-01T10:00:00.1234567Z ' '[1,0]<stdout>:' '[0] ' '> ' '    '; do
        printf "${prefix}%s\n" 'BM_fill/8   12.5 ns   12.4 ns    1000' | imports
        gives '[.benchmark, .metrics.real_time]' '["BM_fill/8", 12.5e-9]'
        printf "${prefix}%s\n" '# Size  Latency (us)' '8  2' | imports
        gives '.rows[].metrics.latency' 2e-6
        printf "${prefix}%s\n" 'BenchmarkA-2  10  5 ns/op' | imports
        gives .metrics.time 5e-9
    done
}

@test "the mixed lines of two processes are two runs" {
    printf '%s\n' '0: # Size  Latency (us)' '1: # Size  Latency (us)' '0: 8  2' '1: 8  4' '1: 16  5' '0: 16  3' | imports
    gives '[.rows[].metrics.latency]' '[2e-6,3e-6]' '[4e-6,5e-6]'
}

osu_table() {
    printf '# OSU MPI Allreduce Latency Test v7.3\n# Datatype: %s.\n# Size  Avg Latency(us)\n4  %s\n' "$@"
}

@test "a condition becomes a key only where it tells runs apart, or on request" {
    osu_table MPI_INT 2 | imports
    gives .args null
    osu_table MPI_INT 2 | imports --keys datatype
    gives .args.datatype '"MPI_INT"'
    osu_table MPI_INT 2 MPI_FLOAT 9 | imports
    gives '[.args.datatype, .rows[].metrics.latency]' '["MPI_INT",2e-6]' '["MPI_FLOAT",9e-6]'
    osu_table MPI_INT 2 MPI_FLOAT 9 | parses 'parse: osu'
    gives '.rows[].keys.datatype' '"MPI_INT"' '"MPI_FLOAT"'
}

@test "a later import under another condition is not pooled with the stored runs" {
    osu_table MPI_INT 2 >a.txt && osu_table MPI_FLOAT 9 >b.txt && osu_table MPI_INT 4 >c.txt
    for file in a b c a b; do pb-collect import -q $file.txt; done
    equal "$(figure n latency | tr ' ' '\n' | sort | paste -sd' ') $(run_count)" "1 2 3"
}

@test "osu's tails, non-blocking collectives, windows and start-up times" {
    imports <<<$'# OSU MPI Latency Test v7.4\n# Size  Avg Latency(us)  P50 Tail Lat(us)  P99 Tail Lat(us)\n1  2.0  1.5  9.0'
    gives '.rows[].metrics' '{"latency":2e-6,"p50_tail_lat":15e-7,"p99_tail_lat":9e-6}'
    imports <<<$'# OSU MPI Non-blocking Barrier Latency Test\n   Overall(us)  Compute(us)  Pure Comm.(us)  Overlap(%)\n 40.5 30 28 63.4'
    gives '.metrics | [.overall, .overlap]' '[40.5e-6, 63.4]'
    means overlap % higher
    imports <<<$'# OSU MPI Init Test\nnprocs: 2, min: 100 ms, max: 120 ms, avg: 110 ms'
    gives '[.args.nprocs, .metrics.time]' '["2", 0.11]'
}

@test "nccl keeps collectives apart, and reads rows without their heading" {
    local row='  1024  256  float  sum  -1  %s  0.1  0.1  0  10.0  0.1  0.1  0\n'
    # shellcheck disable=SC2059 # the row is the format
    printf "# Collective test starting: %s\n$row" all_gather_perf 10.0 alltoall_perf 90.0 | imports
    gives '[.args.collective, .rows[0].metrics.time]' '["all_gather_perf",1e-5]' '["alltoall_perf",9e-5]'
}

@test "gbench's CSV and old tables take their own units" {
    imports <<'END'
name,iterations,real_time,cpu_time,time_unit,bytes_per_second,items_per_second,label,error_occurred,error_message,"allocs"
"a",9,990,989,ns,,,,,,3
"a",9,990,989,ns,,,,,,3
"a_mean",2,990,989,ns,,,,,,3
"a_cv",2,3.5e+07,1e+07,ns,,,,,,0
"b",,,,,,,,true,"no, way"
END
    gives '[.benchmark, .status, .metrics.cpu_time, .metrics.real_time_cv]' '["a","ok",989e-9,null]' '["b","failed",null,null]'
    means allocs - lower
    imports <<<$'name;iterations;real_time;cpu_time;time_unit;error_occurred\na;9;1,5;2;us;\n;;;;;\nb;;;;;TRUE'
    gives '[.status, .metrics.real_time]' '["ok",15e-7]' '["failed",null]'
    imports <<<$'Benchmark  Time(ns)  CPU(ns)  Iterations\nBM_fill/8  2500  2490  1000'
    gives .metrics.cpu_time 2.49e-6
}

@test "gbench tells a name that ends like a statistic from one, and keeps what was skipped" {
    imports <<'END'
Benchmark        Time      CPU  Iterations
BM_x_mean        1 ns     1 ns     500
BM_x_mean        3 ns     3 ns     500
BM_x_mean_mean   2 ns     2 ns       2
BM_roll         50 ns    50 ns     100
BM_roll_median  90 ns    90 ns     100
BM_gpu    SKIPPED: 'no device'
END
    gives '[.benchmark, .status, .metrics.real_time]' '["BM_x_mean","ok",2e-9]' '["BM_roll","ok",5e-8]' \
        '["BM_roll_median","ok",9e-8]' '["BM_gpu","skipped",null]'
    contains "$(cat said)" "1 skipped"
}

@test "gbench's JSON gives its date and host" {
    imports <<<'{"context":{"date":"2026-03-01T10:00:00+01:00","host_name":"h"},"benchmarks":[{"name":"a","real_time":1,"time_unit":"ns"}]}'
    gives '[.start, .host]' '["2026-03-01T09:00:00.000000Z","h"]'
}

@test "go test -json, small letters, and the directions of a benchmark's own units" {
    imports <<'END'
{"Action":"output","Package":"m","Output":"BenchmarkCopy-8 \t"}
{"Action":"output","Package":"m","Output":" 100\t 10.5 ns/op 5 mgas/s 2 ns/byte 1 errors/s\n"}
{"Action":"pass","Package":"m","Elapsed":1.25}
END
    gives '[.benchmark, .metrics.time]' '["BenchmarkCopy-8", 10.5e-9]'
    means mgas/s - higher
    means ns/byte - lower
    means errors/s - -
    imports <<<'Benchmarkserver_text 1 100 text-bytes'
    gives .benchmark '"Benchmarkserver_text"'
}

@test "hyperfine's second schema, and commands that share a name" {
    imports <<'END'
{"schema_version":2,"results":[{"name":"nap","command":"sleep 1","measurements":[
  {"time_wall_clock":{"value":1.1,"unit":"second"},"memory_peak_resident":{"value":2048,"unit":"byte"},"exit_code":0}]}]}
END
    gives '[.target, .metrics]' '["nap", {"wall_time":1.1,"peak_rss":2048}]'
    imports <<<'{"results":[{"command":"x","times":[1]},{"command":"x","times":[9]}]}'
    gives '[.args.entry, .metrics.wall_time]' '["1",1]' '["2",9]'
    contains "$(cat said)" "nothing but their order"
}

@test "jmh's CSV, closing table and log" {
    imports <<<$'"Benchmark","Mode","Threads","Samples","Score","Score Error (99.9%)","Unit","Param: size"\n"a.B","avgt",1,5,8.125,0.05,"us/op",16'
    gives '[.args.size, .role, .metrics.time]' '["16","summary",8.125e-6]'
    imports <<<$'Benchmark  (size)   Mode  Cnt  Score    Error  Units\nB.run          16  thrpt    5  2.500 ±  0.100  ops/ms'
    gives '[.args.size, .metrics.throughput]' '["16",2500]'
    printf '%s\n' '# Benchmark mode: Average time, time/op' '# Benchmark: a.B' '# Fork: 1 of 2' \
        '# Warmup Iteration   1: 90.0 us/op' 'Iteration   1: 2.0 us/op' '# Fork: 2 of 2' 'Iteration   1: 4.0 us/op' | imports
    gives .metrics.time 2e-6 4e-6
}

@test "perf stat as it prints for people, with two commands and events of one name" {
    imports <<'END'
 Performance counter stats for 'gzip x':

             12.50 msec task-clock                #    0.900 CPUs utilized
         1,234,567      cycles
               500      cycles
   <not supported>      branches

       0.014000000 seconds time elapsed

 Performance counter stats for 'xz x':

             90.00 msec task-clock                #    0.900 CPUs utilized
END
    gives '[.args.command, .metrics]' '["gzip x",{"task-clock":0.0125,"cycles":1234567,"cycles#2":500,"wall_time":0.014}]' \
        '["xz x",{"task-clock":0.09}]'
}
