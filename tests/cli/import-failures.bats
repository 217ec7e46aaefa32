#!/usr/bin/env bats
# Results that a file itself calls failed.
load common
load reading

@test "a table's columns say how each run ended" {
    imports <<<$'benchmark,time_ms,Status\na,1,PASS\na,2,FAILED (no device)\na,3,timed out\na,4,skip'
    gives '[.status, .args, .metrics.time_ms]' '["ok",null,0.001]' '["failed",null,0.002]' \
        '["timeout",null,0.003]' '["skipped",null,0.004]'
    imports <<<$'t,exit_code,success,error\n1,0,true,\n2,139,true,\n3,0,false,\n4,0,true,no route'
    gives .reason null '"exit_code is 139"' '"success is false"' '"error is no route"'
    imports <<<$'state,t,error,failed\nwarm,1,0.5,3\ncold,2,0.1,0'
    gives '[.status, .args.state]' '["ok","warm"]' '["ok","cold"]'
    imports --keys result <<<$'result,t\nerror,1'
    gives '[.status, .args.result]' '["ok","error"]'
}

@test "a status that a store has as a key stays one" {
    echo '{"id":"0123456789abcdef0123456789abcdef","benchmark":"x","args":{"status":"passed"},"metrics":{"t":1}}' |
        pb-store append results.h5
    printf 'status,t\npassed,3\n' >x.csv
    pb-collect import -q x.csv
    equal "$(figure n t)" 2
}

@test "JSON's fields say how each run ended" {
    imports <<<$'{"status":"ok","t":1}\n{"status":"failed","t":2}\n{"returncode":-11,"t":3}\n{"error":"no"}\n{"error":"lost"}'
    gives '[.status, .args]' '["ok",null]' '["failed",null]' '["failed",null]' '["failed",null]'
    imports <<<'{"success":false,"results":[{"name":"a","status":"passed","t":1},{"name":"b","t":2}]}'
    gives '[.status, .args]' '["ok",{"name":"a"}]' '["failed",{"name":"b"}]'
    parses 'parse: json' <<<'{"status":"failed","t":2}'
    gives '[.status, .notes.failed_result]' '["invalid","status is failed"]'
}

@test "among names and values, a status speaks of its line or its block" {
    imports <<<$'time: 10 ms\nstatus: FAILED'
    gives '[.status, .reason]' '["failed","status is FAILED"]'
    imports <<<$'t: 1\nexit code: 0\nt: 9\nexit code: 1\nt: 3\nexit code: 0'
    gives '[.status, .metrics.t]' '["ok",2]' '["failed",9]'
    imports <<<$'algo=a t=1\nalgo=b t=2 status=crashed\nalgo=c t=3\nalgo=d status=timeout'
    gives '[.args.algo, .status]' '["a","ok"]' '["b","failed"]' '["c","ok"]' '["d","timeout"]'
    parses 'parse: keyvalue' <<<$'error: no colours\nt: 1'
    gives .status '"ok"'
    contains "$(cat said)" "a line reports an error"
}

@test "a Go benchmark that dies is a failed run" {
    for death in 'panic: x' 'fatal error: out of memory' 'signal: killed' $'bye\nexit status 3'; do
        printf 'BenchmarkA-2 \t1\t5 ns/op\nBenchmarkB-2 \t%s\nexit status 2\nFAIL\tm\t1s\n' "$death" | imports
        gives '[.benchmark, .status]' '["BenchmarkA-2","ok"]' '["BenchmarkB-2","failed"]'
    done
    imports <<<$'BenchmarkA-2 1 5 ns/op\nfatal error: out of memory'
    contains "$(cat said)" "a package crashed"
    imports <<<$'BenchmarkA-2 1 5 ns/op\nBenchmarkB-2 \t'
    contains "$(cat said)" "ends before a benchmark's result (BenchmarkB-2)"
}

@test "what a Go benchmark prints is no label" {
    imports <<<$'Benchmark results\nos: m\nn: 1\nBenchmarkA-2 \tn: 100\nn: 900\n 900 5 ns/op\nBenchmarkB-2 \tdone 7 6 ns/op'
    gives '[.labels, .metrics.time]' '[{"os":"m"},5e-9]' '[{"os":"m"},6e-9]'
}

@test "perf's run fails if its command crashed or never started" {
    local count='1.47,msec,task-clock,1472930,100.00,0.594,CPUs utilized'
    printf '%s\n' "$count" './a: Segmentation fault' "$count" "$count" 'Workload failed: Permission denied' | imports
    gives .reason null '"./a: Segmentation fault"' null '"Workload failed: Permission denied"'
    printf '%s\n' 'sleep: Interrupt' "$count" | imports
    gives .status '"ok"'
    contains "$(cat said)" "a command was stopped"
}
