#!/usr/bin/env bats
# What each format reads, down to keys, units and directions, and what it refuses. Every input is
# written for the test, after the tool's documented output.
load common
load reading

nccl_heading() {
    echo '#                                        out-of-place                in-place'
    echo '#  size  count  type  redop  root  time  algbw  busbw #wrong  time  algbw  busbw #wrong'
    echo '#   (B) (elements)                 (us) (GB/s) (GB/s)         (us) (GB/s) (GB/s)'
}

@test "nccl gives a row for each placement, in base units" {
    { nccl_heading && cat; } <<'END' | imports
node:7:7 [0] NCCL INFO Using network Socket
[1,0]<stdout>:  4000  1000  float  sum  -1  20.0  0.20  0.30  0  10.0  0.40  0.60  N/A
# Out of bounds values : 0 OK
# Avg bus bandwidth    : 0.45
END
    gives '[.status, .metrics]' '["ok", {"avg_busbw": 45e7}]'
    gives '.rows[].keys' '{"size":"4000","type":"float","redop":"sum","placement":"out-of-place"}' \
        '{"size":"4000","type":"float","redop":"sum","placement":"in-place"}'
    gives '.rows[].metrics' '{"time":2e-5,"algbw":2e8,"busbw":3e8}' '{"time":1e-5,"algbw":4e8,"busbw":6e8}'
    means time s lower
    means busbw B/s higher
}

@test "nccl takes a blank redop or root, and tells of broken rows and wrong values" {
    { nccl_heading && cat; } <<'END' | imports
   8  2  float       3  5  1  1  0  6  1  1  0
  16  4  float  max     7  1  1  2  8  1  1  0
  32  8  float  sum  -1 node:7:7 [0] NCCL INFO Connected
   9.5  1  1  0  9.5  1  1  0
# Out of bounds values : 2 FAILED
END
    gives '.rows[0,2] | [.keys.size, .keys.redop, .keys.root, .metrics.time]' \
        '["8", null, "3", 5e-6]' '["16", "max", null, 7e-6]'
    gives '[.status, (.rows | length)]' '["failed", 4]'
    contains "$(cat said)" "rows that a log message broke up (1"
    { nccl_heading && echo '8 2 float sum -1 5 1 1'; } | rejects "input:4: a row has"
    { nccl_heading && echo '8 2 float sum -1 5 x 1 0 6 1 1 0'; } | rejects '"x" under algbw is no number'
}

# rebench_rows 'INVOCATION ITERATION VALUE UNIT CRITERION'...
rebench_rows() {
    echo 'invocation iteration value unit criterion benchmark executor suite cores runId' | tr ' ' '\t'
    printf '%s Queens jit micro 4 0\n' "$@" | tr ' ' '\t'
}

@test "rebench counts an invocation as a run, by the median of its iterations" {
    rebench_rows '1 1 2 kb MaxRSS' '1 1 10 ms total' '1 2 90 ms total' '1 3 20 ms total' '2 1 40 ms total' >data
    imports <data
    gives '[.benchmark, .target, .args]' '["Queens","jit",{"suite":"micro","cores":"4"}]'{,}
    gives .metrics '{"MaxRSS":2048,"total":0.02}' '{"total":0.04}'
    means total s lower
    means MaxRSS B lower
    imports --each-repetition <data
    gives .metrics.total 0.01 0.09 0.02 0.04
}

@test "rebench reads files without a heading, and starts anew with each session" {
    printf '#!/usr/bin/rebench a.conf\n1\t1\t%s\tms\ttotal\tList\tvm\tmacro\t\t1\t50\n' 3 5 | imports
    gives '[.metrics.total, .args.inputSize]' '[0.003, "50"]' '[0.005, "50"]'
    rebench_rows '1 1 soon ms total' | rejects "input:2: this is no whole measurement"
    rebench_rows '1 1 1 ms total' '1 2 1 kb total' | rejects '"total" changes its unit'
}

@test "nvidia-smi gives a series, a mean and a peak for each GPU, without what it could not read" {
    imports <<'END'
timestamp, index, name, memory.used [MiB], power.draw [W]
2026/03/01 23:59:59.750, 0, Some GPU, 1 MiB, 50.00 W
2026/03/01 23:59:59.750, 1, Some GPU, 8 MiB, [N/A]
2026/03/02 00:00:00.250, 0, Some GPU, 3 MiB, 70.00 W
END
    gives .role '"monitor"'
    gives '.rows[]' \
        '{"keys":{"gpu":"0"},"metrics":{"memory.used":2097152,"memory.used_peak":3145728,"power.draw":60,"power.draw_peak":70}}' \
        '{"keys":{"gpu":"1"},"metrics":{"memory.used":8388608}}'
    gives '.series[] | select(.metric == "power.draw") | [.keys.gpu, .time, .values]' '["0",[0,0.5],[50,70]]'
    means memory.used B -
    means power.draw W -
}

@test "nvidia-smi knows the units that nounits leaves out, and passes its complaints on" {
    imports --as nvidia-smi --columns pid,used_gpu_memory <<<'41, 2'
    gives '.rows[]' '{"keys":{"pid":"41"},"metrics":{"used_gpu_memory":2097152}}'
    rejects "gave no readings, but said: Failed" <<<'Failed to initialize NVML: Unknown Error'
    rejects 'input:2: "noon" is no time' <<<$'timestamp, memory.used [MiB]\nnoon, 1 MiB'
    rejects '"1,234" is ambiguous' <<<$'index; memory.used [MiB]\n0; 1,234'
}

@test "msprof keeps the fractions of timestamps that no double holds" {
    printf '%s\n' 'Device_id,Event,Memory(KB),Timestamp(us)' \
        $'0,app,1,1800000000000000.125\t' $'0,app,3,1800000000500000.375\t' | imports
    gives '.series[] | [.metric, .keys, .time, .values]' \
        '["memory",{"device_id":"0","event":"app"},[0,0.50000025],[1024,3072]]'
    gives '.rows[].metrics' '{"memory":2048,"memory_peak":3072}'
    means memory B -
    rejects '"N/A" is no time' <<<$'Device_id,Memory(KB),Timestamp(us)\n0,1,N/A'
}

@test "msprof's summaries give a row for each line, and ids are no metrics" {
    imports <<'END'
Device_id,Op Name,Task ID,Task Duration(us),Ratio(%)
host,MatMul,7,250,75
host,Add,8,50,N/A
END
    gives '.rows[]' '{"keys":{"device_id":"host","op_name":"MatMul"},"metrics":{"task_duration":25e-5,"ratio":75}}' \
        '{"keys":{"device_id":"host","op_name":"Add"},"metrics":{"task_duration":5e-5}}'
    means task_duration s lower
}

memusage_summary() {
    printf '\e[01;32mMemory usage summary:\e[0;0m heap total: 70160, heap peak: 70100, stack peak: 64\n'
    echo '         total calls   total memory   failed calls'
    printf '\e[00;34m malloc|\e[0m          3          70020              0\n'
    echo 'realloc|          1             40              0  (nomove:0, dec:0, free:0)'
    echo ' calloc|          1            100              0'
    echo '   free|          4          70060'
}

@test "memusage gives calls, bytes, the peak and the histogram" {
    { memusage_summary && cat; } <<'END' | imports
Histogram for block sizes:
    0-15              2  40% ==========
   32-47              1  20% =====
   96-111             1  20% =====
   large              1  20% =====
END
    gives '[.role, .metrics]' '["profile", {"allocations":5,"allocated_bytes":70160,"heap_peak":70100,
        "malloc_calls":3,"calloc_calls":1,"realloc_calls":1,"free_calls":4}]'
    gives '[.rows[] | [.keys.bin_low, .metrics.bin_calls]]' '[["0",2],["32",1],["96",1],["65536",1]]'
    means heap_peak B lower
    memusage_summary | rejects "ends before its histogram"
}

@test "chattymalloc follows the heap through every kind of call" {
    printf '%s\n' 'm 100 0x10' 'c 4 10 0x20' 'r 0x10 200 0x30' 'f 0x20' '' 'mm 64 8 0x40' 'f (nil)' | imports
    gives '[.role, .metrics]' '["profile", {"allocations":4,"allocated_bytes":348,"heap_peak":240,
        "malloc_calls":1,"calloc_calls":1,"realloc_calls":1,"aligned_calls":1,"free_calls":2}]'
    means allocated_bytes B lower
    rejects "input:2: this is neither a size nor a whole call" <<<$'m 1 0x10\nr 0x10 2'
}

@test "chattymalloc's bare sizes say nothing of calls or the peak" {
    printf '%s\n' 8 15 16 | imports
    gives .metrics '{"allocations":3,"allocated_bytes":39}'
    gives '.rows[] | [.keys.bin_low, .keys.bin_high, .metrics.bin_calls]' '["0","15",2]' '["16","31",1]'
}

@test "nvshmem's boxed tables leave out rows that were not measured" {
    imports <<'END'
+------------------------+----------------------+
|       shmem_put_bw     |        block         |
+------------------------+----------------------+
|      size (Bytes)      |      BW GB/sec       |
+------------------------+----------------------+
|          1024          |       2.500000       |
|          2048          |       0.000000       |
END
    gives '.rows[]' '{"keys":{"test":"shmem_put_bw","scope":"block","size":"1024"},"metrics":{"bandwidth":25e8}}'
    means bandwidth B/s higher
    contains "$(cat said)" "rows of 0.0"
}

@test "nvshmem's plain columns and machine-readable lines" {
    imports <<<$'#shmem_g_latency\nsize(B)  scope  latency (us)\n4  thread  1.5'
    gives '.rows[]' '{"keys":{"test":"shmem_g_latency","scope":"thread","size":"4"},"metrics":{"latency":15e-7}}'
    imports <<'END'
&&&& PERF put___warp___size__8___BW 2 +GB/sec
&&&& PERF_STATS get___warp___size__8___latency -us mean=3 stddev=1 repetitions=5
END
    gives '.rows[] | [.keys.test, .keys.scope, .keys.size, .metrics]' '["put","warp","8",{"bandwidth":2e9}]' \
        '["get","warp","8",{"latency":3e-6,"latency_stddev":1e-6}]'
    means bandwidth B/s higher
    means latency s lower
    rejects "a PERF line is not of the form" <<<'&&&& PERF put___warp___size__8___BW 2'
}

@test "osu gives a run for each program, and a failed validation fails it" {
    imports <<'END'
0: # OSU MPI Bandwidth Test v7.0
0: # Size  Bandwidth (MB/s)  Validation
0: 8  2.50  Fail
# OSU MPI Barrier Latency Test v7.0
# Avg Latency(us)
  4.00
END
    gives '[.benchmark, .status, .metrics.latency, .rows[0].metrics.bandwidth]' \
        '["OSU MPI Bandwidth","failed",null,25e5]' '["OSU MPI Barrier Latency","ok",4e-6,null]'
    rejects "a row has 1 cells where its heading has 2" <<<$'# OSU MPI Latency Test\n# Size Latency (us)\n8'
}

@test "a name that --benchmark or --target displaces stays a key, unless it is a title" {
    imports -b mine <<<$'# OSU MPI Latency Test\n# Size Latency (us)\n8 1'
    gives '[.benchmark, .args.name]' '["mine", null]'
    imports -b mine -t new <<<'{"results":[{"command":"a","times":[1]}]}'
    gives '[.benchmark, .target, .args]' '["mine", "new", {"command":"a"}]'
    imports -b mine -t new <<<$'benchmark,target,t\ntheirs,old,1'
    gives .args '{"name":"theirs","target_":"old"}'
}

@test "gbench's console gives counters, aggregates and errors" {
    imports <<'END'
Benchmark            Time      CPU   Iterations UserCounters...
BM_copy           10.0 ns   9.0 ns         100 bytes_per_second=2Gi/s items_per_second=1.5k/s wait=5ms
BM_copy           30.0 ns   9.0 ns         100 bytes_per_second=2Gi/s items_per_second=1.5k/s wait=5ms
BM_copy_mean      20.0 ns   9.0 ns           2
BM_copy_cv        50.00 %   0.00 %           2
BM_copy_BigO      1.00 N    1.00 N
BM_bad  ERROR OCCURRED: 'no device'
END
    gives '[.benchmark, .status]' '["BM_copy","ok"]' '["BM_bad","failed"]'
    gives 'select(.status == "ok").metrics | [.real_time, .bytes_per_second, .items_per_second, .wait, .real_time_cv]' \
        '[2e-8, 2147483648, 1500, 0.005, 0.5]'
    means bytes_per_second B/s higher
    contains "$(cat said)" "fits of complexity"
    imports <<<$'Benchmark Time CPU Iterations hits\nBM_a 1 ms 1 ms 5 2k'
    gives .metrics.hits 2000
    printf 'Benchmark Time CPU Iterations\nBM_a 1 ms 1 ms 5\nBM_b 1 m' | rejects "was cut short"
}

@test "gbench's JSON gives repetitions on request, and a summary where it has no others" {
    cat >data <<'END'
{"benchmarks": [
  {"run_name": "a", "run_type": "iteration", "real_time": 1, "time_unit": "s"},
  {"run_name": "a", "run_type": "iteration", "real_time": 3, "time_unit": "s"},
  {"run_name": "b", "run_type": "aggregate", "aggregate_name": "median", "real_time": 7, "time_unit": "s"},
  {"run_name": "b", "run_type": "aggregate", "aggregate_name": "BigO", "real_coefficient": NaN},
  {"run_name": "c", "run_type": "iteration", "error_occurred": true, "error_message": "oh \"no\"", "real_time": 0}
]}
END
    imports --each-repetition <data
    gives '[.benchmark, .role == "summary", .reason, .metrics.real_time]' \
        '["a",false,null,1]' '["a",false,null,3]' '["b",true,null,7]' '["c",false,"oh \"no\"",null]'
    head -n 3 data | rejects "the JSON that starts on line 1 never ends"
    sed '3s/3,/3,,/' data | rejects "input:3: not valid JSON"
    rejects "has no name" <<<'{"benchmarks":[{"time_unit":"s"}]}'
}

@test "perf's intervals add up for each CPU, and stay as series" {
    imports <<'END'
     1.000000000,CPU0,100,,cycles,1000,100.00,,
     1.000000000,CPU1,7,,cycles,1000,100.00,,
     2.000000000,CPU0,200,,cycles,1000,100.00,,
END
    gives '.rows[] | [.keys.cpu, .metrics.cycles]' '["CPU0",300]' '["CPU1",7]'
    gives '.series[0] | [.time, .values]' '[[1,2],[100,200]]'
    means cycles - lower
}

@test "perf's repeats are a summary, and appended files are several runs" {
    imports <<<'2,50;msec;task-clock;1,25%;2500000;50,00;;'
    gives '[.role, .metrics, [.notes[]]]' '["summary", {"task-clock":0.0025,"task-clock_variation":1.25}, ["0.5000"]]'
    printf '# started on Sun\n%s,,task-clock,4000000,100.00,,\n' 4.00 4000000 | imports
    gives '.metrics["task-clock"]' 0.004 0.004
    imports <<<'{"counter-value":"12.000000","unit":"Joules","event":"power/energy-pkg/","event-runtime":9,"pcnt-running":100.00}'
    gives .metrics '{"power/energy-pkg/":12}'
    means power/energy-pkg/ J lower
    printf '1,,cycles,1000,100.00,,\n2,,instr' | rejects "was cut short"
}

@test "gobench gives labels, custom units, interrupted lines and failures" {
    imports <<'END'
goos: linux
Unit hits/op better=higher
BenchmarkA-2  10  5 ns/op  2 MB/s  64 B/op  3 allocs/op  9 hits/op
BenchmarkB-2  some log
  10  7 ns/op
--- FAIL: BenchmarkC-2
END
    gives '[.benchmark, .labels.goos, .status, .metrics.time]' '["BenchmarkA-2","linux","ok",5e-9]' \
        '["BenchmarkB-2","linux","ok",7e-9]' '["BenchmarkC-2","linux","failed",null]'
    gives 'select(.metrics.throughput).metrics | del(.time)' '{"throughput":2e6,"bytes_per_op":64,"allocs_per_op":3,"hits/op":9}'
    means hits/op - higher
    rejects "may have been cut short" <<<'BenchmarkA 10 5 ns/op 64'
    rejects '"6x" is no number' <<<'BenchmarkA 10 5 ns/op 6x B/op'
}

@test "hyperfine finds the template of a scan, and only memory that is a run's own" {
    imports <<'END'
{"results": [
  {"command": "zip -1 f1", "parameters": {"n": "1"}, "times": [1, 2], "memory_usage_byte": [500, 500]},
  {"command": "zip -9 f1", "parameters": {"n": "9"}, "median": 4, "mean": 5}]}
END
    gives '[.target, .args.n, .role == "summary", .metrics]' '["zip -{n} f1","1",false,{"wall_time":1,"peak_rss":500}]' \
        '["zip -{n} f1","1",false,{"wall_time":2}]' '["zip -{n} f1","9",true,{"wall_time":4}]'
    rejects 'the result of "a" has no time' <<<'{"results":[{"command":"a"}]}'
}

@test "jmh reads parameters, histograms and secondary metrics" {
    cat >data <<'END'
[{"benchmark": "a.B", "mode": "sample", "threads": 2, "params": {"size": "8"},
  "primaryMetric": {"scoreUnit": "ms/op", "rawDataHistogram": [[[[1, 3], [5, 1]], [[4, 1]]]]},
  "secondaryMetrics": {"·gc.alloc.rate": {"scoreUnit": "MB/sec", "rawData": [[1, 1]]}}}]
END
    imports <data
    gives '[.args, .metrics]' '[{"size":"8","mode":"sample","threads":"2"}, {"time":0.003,"gc.alloc.rate":1048576}]'
    means time s lower
    imports --each-repetition <data
    gives .metrics.time 0.002 0.004
    rejects 'an entry lacks' <<<'[{"primaryMetric":{}}]'
}

@test "pytest-benchmark's parameters become keys" {
    local data='{"machine_info":{},"benchmarks":[{"fullname":"t.py::t[8]","params":{"n":8},"stats":{"max":9,"data":[1,2,9]}}]}'
    imports <<<"$data"
    gives '[.benchmark, .args, .metrics]' '["t.py::t", {"n":"8"}, {"time":2,"time_max":9}]'
    imports --each-repetition <<<"$data"
    gives .metrics.time 1 2 9
}

@test "tflite takes the spread of the run, not that of the warm-up" {
    imports <<'END'
count=1 first=900 min=900 max=900 avg=900 std=0
count=50 first=30 min=10 max=40 avg=20 std=5
Inference timings in us: Init: 7, First inference: 900, Warmup (avg): 900, Inference (avg): 20
Memory footprint delta from the start of the tool (MB): init=1 overall=2.5
END
    gives '.metrics | [.latency, .latency_min, .latency_max, .init, .memory_overall]' '[2e-5, 1e-5, 4e-5, 7e-6, 2621440]'
    rejects 'lacks the metric "latency"' <<<'Inference timings in us: Init: 7, Fir'
}

# pickled PROTOCOL 'PYTHON EXPRESSION'
pickled() {
    "$PYTHON" -c "import collections, pickle, sys; sys.stdout.buffer.write(pickle.dumps($2, $1))"
}

@test "allocbench's pickles read alike in every protocol" {
    needs_python pickle
    for protocol in 2 3 4 5; do
        pickled "$protocol" '{"targets": {"jemalloc": None}, "args": (2**70, -2**40, b"x" if '"$protocol"' > 2 else 0, range(3)),
            "jemalloc": [(collections.OrderedDict(threads=300, shift=-5, share=0.5, warm=True),
                [{"VmHWM": "2", "task-clock": "1500", "cycles": "<not counted>"}, {}])]}' | imports
        gives '[.target, .args]' '["jemalloc", {"threads":"300","shift":"-5","share":"0.5","warm":"True"}]'{,}
        gives '[.status, .metrics.VmHWM, .metrics["task-clock"], .metrics.cycles]' '["ok",2048,1.5,null]' '["failed",null,null,null]'
    done
    means VmHWM B lower
}

@test "a pickle that is damaged, or not allocbench's, is refused" {
    needs_python pickle
    pickled 4 '{"other": 1}' | rejects "allocbench did not write it"
    pickled 4 '{"targets": "abcdef"}' | head -c -6 | rejects "it ends too early"
    pickled 4 '{"targets": 1, "a": [({}, [{"t": "1"}] * 500)] * 500}' | rejects "far more values than it holds"
    printf '\x80\x03h\x05.' | rejects "recalls a value that is not there"
    printf '\x80\x03a.' | rejects "takes a value that is not there"
    printf '\x80\x03Nq\x09.' | rejects "memo is out of order"
}

@test "json's arrays of objects are tables, and its arrays of numbers are repetitions" {
    imports <<<'[{"benchmark":"b","codec":"x","t":[1,2,9]}, {"benchmark":"b","codec":"y","t":4,"parts":[{"n":5}]}]'
    gives '[.benchmark, .args.codec, .metrics]' '["b","x",{"t":2}]' '["b","y",{"t":4,"parts.0.n":5}]'
    imports --keys host.cpus,size <<<'{"host":{"cpus":4},"cases":[{"size":1,"t":2},{"size":3,"t":4}]}'
    gives '[.args, .metrics]' '[{"host.cpus":"4","size":"1"},{"t":2}]' '[{"host.cpus":"4","size":"3"},{"t":4}]'
}

@test "keyvalue reads several pairs a line, and never guesses at a comma" {
    imports <<<$'read=2 ms rate=5 MB/s mode=fast\nsize (KiB): 3;\nsize (KiB): 5\nread: 1 B\nsome remark'
    gives .metrics '{"read":0.002,"rate":5e6,"size":4096}'
    means rate B/s higher
    contains "$(cat said)" "values in a second unit"
    rejects "say which with --decimal comma|point" <<<'n: 1,234'
    imports --decimal comma <<<'n: 1,234'
    gives .metrics.n 1.234
}

@test "a table's own columns give a run's fields" {
    imports <<'END'
Results of Sunday,,,,,,
benchmark,round,date,status,role,trial,t (ms)
a,3,2026-03-01 13:00+01,ok,timed,1,2
# a remark
a,4,Sunday,timeout,timed,2,
a,5,Sunday,ok,timed,3,N/A
END
    gives '[.round, .start, .notes.date, .status, .metrics.t]' \
        '[3,"2026-03-01T12:00:00.000000Z",null,"ok",0.002]' '[4,null,"Sunday","timeout",null]'
    contains "$(cat said)" "lines above the heading" "nothing but a remark" "rows without any value" "neither keys nor metrics"
}

@test "a table is read past the lines that are held back, whatever its delimiter" {
    { printf 'name\tt\n' && seq -f $'a\t%g' 6000; } | imports
    equal "$(jq -s 'map(.metrics.t) | add' runs)" 18003000
    { echo name,t && seq -f a,%g 6000 && echo 'a"b,1'; } | rejects "input:6002: a quote is out of place"
    imports --columns t <<<$'1\n2\n3'
    gives .metrics.t 1 2 3
}

@test "a table that leaves doubt is refused, with the line and the remedy" {
    rejects 'input:2: "1,234" under t may have a decimal sign' <<<$'name;t\na;1,234'
    rejects 'input:3: "l.5" under t is no number' <<<$'name,t\na,1\na,l.5'
    rejects 'input:3: the row has 3 cells' <<<$'name,t\na,1\na,b,1'
    rejects 'two columns are called "t"' <<<$'name,t (s),t (ms)\na,1,2'
    rejects 'the key "nam" is no column; the columns are name, t' --keys nam <<<$'name,t\na,1'
    rejects 'input:3: the row names no metric' <<<$'metric,value\nt,1\n,2'
    rejects 'give --columns NAME,NAME' --as csv <<<$'1,2\n3,4'
}

@test "a file that holds no results says what it is" {
    rejects "the file is empty" </dev/null
    rejects "cannot tell its format; name it with --as" <<<'some words'
    rejects "ends without any osu result" --as osu <<<'some words'
    printf 'a: 1\n\0\n' | rejects "input:2: a NUL byte"
    timings b t 1 | rejects "these are run records"
    timings b t 1 | pb-store append -q store.h5
    rejects "this is an HDF5 file" <store.h5
}

@test "a table reads alike in UTF-16 and Windows-1252, also from a pipe" {
    for encoding in UTF-16 UTF-16LE UTF-16BE CP1252; do
        printf 'name,t (µs)\r\n€é,2\r\n' | iconv -f UTF-8 -t "$encoding" | pb-collect import -q -s - - >runs
        gives '[.args.name, .metrics.t]' '["€é", 2e-6]'
    done
}

@test "in a campaign, a format's results become the run's metrics, rows and series" {
    parses 'parse: osu' <<<$'# OSU MPI Latency Test\r\n# Size Latency (us)\r\n8 1\r'
    gives .rows '[{"keys":{"size":"8"},"metrics":{"latency":1e-6}}]'
    parses 'parse: gbench' <<<'BM_a 2 ms 1 ms 5'
    gives '[.metrics.latency, .rows[].keys.name, .rows[].metrics.real_time]' '[0.002, "BM_a", 0.002]'
    parses 'parse: perf' <<<$' 1.000000000,3,,laps,1000,100.00,,\n 2.000000000,4,,laps,1000,100.00,,'
    gives '[.metrics.laps, (.series[] | select(.metric == "laps") | .time, .values)]' '[7, [1,2], [3,4]]'
    parses $'parse: json\nmetrics: {t: {path: "$.all[0].t", unit: ms}}' <<<'{"all":[{"t":5}],"wall_time":99}'
    gives '.metrics | [.t, .parsed_wall_time]' '[0.005, 99]'
    means t s lower
}

@test "in a campaign, output that cannot be read makes the run invalid, with the reason" {
    parses 'parse: gobench' <<<$'BenchmarkA 1 5 ns/op\nBenchmarkB 1 5'
    gives .status '"invalid"'
    contains "$(jq -r .reason runs)" "stdout, line 2: a result is not of the form"
    parses 'parse: gobench' <<<'--- FAIL: BenchmarkA'
    contains "$(jq -r .reason runs)" "BenchmarkA: the benchmark failed"
    parses 'parse: gobench' <<<$'BenchmarkA 1 5 ns/op\n--- FAIL: BenchmarkB'
    gives .notes.failed_result '"BenchmarkB: the benchmark failed"'
}

@test "every result that reports an error is noted with its message, and told once" {
    printf '%s\n' '{"benchmarks":[{"name":"A","real_time":1,"time_unit":"ns"},
        {"name":"B/8","real_time":0,"error_occurred":true,"error_message":"no\ninput"},
        {"name":"C","real_time":0,"error_occurred":true}]}' >out.json
    pb-collect -n 3 -s - --parse gbench -- cat out.json >all 2>said
    [ "$(jq -r 'select(.round == 3).notes.failed_result' all)" = $'B/8: no input\nC: error' ]
    [ "$(grep -c 'reports a failed result: B/8: no input' said)" = 1 ]
    [ "$(pb-collect import out.json -s - | jq -r '.notes.failed_result // empty')" = \
        $'B/8: no input\nC: error' ]
}

@test "a parse script reads the output, and prints pairs or a record's results" {
    parses 'parse: {command: "sed s/took/t=/"}' <<<'took 3 ms'
    gives .metrics.t 0.003
    parses 'parse: {command: cat}' <<<'{"metrics":{"score":4},"units":{"score":{"better":"higher"}}}'
    gives .metrics.score 4
    means score - higher
    parses 'parse: {shell: "echo first >&2; echo last >&2; exit 3"}' </dev/null
    gives '[.status, .reason]' '["invalid", "the parse script ended with status 3: last"]'
}

@test "regular expressions with the same keys share rows, and take the printed unit" {
    parses "metrics:
  t: 'n=(?<n>\d+) t=(\S+) (?<unit>\w+)'
  hits: 'n=(?<n>\d+).* hits=(\d+)'" <<<$'n=1 t=2 ms hits=5\nn=2 t=3 s hits=6'
    gives '.rows[]' '{"keys":{"n":"1"},"metrics":{"t":0.002,"hits":5}}' '{"keys":{"n":"2"},"metrics":{"t":3,"hits":6}}'
    parses "metrics: {t: {regex: 't=(.*)', match: all}}" <<<$'t=1\nt=N/A\nt=3'
    gives .metrics.t 2
}

@test "a match that is no number of the right unit makes the run invalid" {
    reason() { parses "metrics: {t: {regex: 't=(.*)', match: all, $1}}" <<<"$2" && jq -r .reason runs; }
    contains "$(reason '' t=soon)" 'matched "soon", which is no number'
    contains "$(reason '' t=1,234)" "say which with parse: {decimal: comma}"
    contains "$(reason 'unit: s' 't=1 MB')" 'printed in "MB", which does not convert to s'
    contains "$(reason '' $'t=1 s\nt=1 B')" "units that do not convert to each other"
}

@test "rules that could never read anything are refused before any run" {
    refuses() { printf 'command: "true"\n%s\n' "$2" >c.yaml && refused "$1" pb-collect c.yaml --dry-run; }
    refuses "is a built-in metric" 'metrics: {wall_time: x}'
    refuses "both a regex and a path" 'metrics: {t: {regex: x, path: y}}'
    refuses 'nothing finds the metric "t"' 'metrics: [t]'
    refuses "c.yaml:2: bad regular expression" 'metrics: {t: "("}'
    refuses "allocbench is a format of files" 'parse: allocbench'
    refuses "parse needs a format or a command" 'parse: {stream: stdout}'
}
