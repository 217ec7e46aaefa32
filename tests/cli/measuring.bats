#!/usr/bin/env bats
# shellcheck disable=SC2016 # the measured shells expand their own variables
# What one run records.
load common

first_cpu() {
    grep -oP 'Cpus_allowed_list:\s*\K\d+' /proc/self/status
}

mebibytes() {
    jq ".metrics.$1 / 1048576"
}

@test "peak_rss is each program's own VmHWM, whatever ran before it" {
    # The kernel counts anonymous and file pages in batches, for each CPU that a process ran on.
    slack=$(($(nproc --all) > 16 ? $(nproc --all) * 16384 : 262144))
    pb-collect -q -n 4 -s - --cpus "$(first_cpu)" -p mib=100,1,0 -m 'own[KiB]=VmHWM:\s+(\d+)' -- touch-memory '{mib}' >runs.jsonl
    between "$(jq -s 'map(.metrics | values | .peak_rss - .own | fabs) | max' runs.jsonl)" 0 "$slack"
    between "$(jq -s 'map(select(.args.mib == "100"))[0]' runs.jsonl | mebibytes peak_rss)" 100 103
}

@test "the spawner's memory is not counted for a tiny static program" {
    between "$(once -- static-nothing | mebibytes peak_rss)" 0.01 1
}

@test "children that overlap add up in tree_peak_rss only" {
    once -- sh -c 'touch-memory 50 600 & touch-memory 50 600; wait' >run.json
    between "$(mebibytes peak_rss <run.json)" 50 53
    between "$(mebibytes tree_peak_rss <run.json)" 100 107
    between "$(jq '.series[0].values | length' run.json)" 2 10000
}

@test "a daemonised child is followed" {
    between "$(once -- sh -c '(setsid touch-memory 40 300 &); sleep 0.7' | mebibytes tree_peak_rss)" 40 47
}

@test "PSS and a stop at exit are there when asked for" {
    between "$(once --stop-at-exit -- touch-memory 30 | mebibytes peak_rss)" 30 33
    contains "$(once --pss -- touch-memory 30 200 | jq -c '.metrics | keys')" pss
}

@test "a software counter agrees with the kernel's own count, or is absent with a remedy" {
    once --events page-faults -- touch-memory 1 >run.json 2>warnings
    ratio=$(jq '.metrics | (."page-faults" // ."page-faults:u" // empty) / .minor_faults' run.json)
    if [ -n "$ratio" ]; then between "$ratio" 0.85 1.05; else contains "$(cat warnings)" page-faults; fi
    refused page-faults pb-collect --events page-fault -- true
}

@test "a preload that cannot load is refused" {
    refused libnope.so pb-collect -t a:LD_PRELOAD=libnope.so -- true
    refused static pb-collect -t a:LD_PRELOAD=libjemalloc.so.2 -- static-nothing
}

@test "a preload without a version is the one version that is installed" {
    mkdir lib
    cp "$(/sbin/ldconfig -p | awk '/libjemalloc.so.2/ { print $NF; exit }')" lib/libmine.so.3
    export LD_LIBRARY_PATH=$PWD/lib
    equal "$(once -t a:LD_PRELOAD=libmine.so -- grep -q libmine.so.3 /proc/self/maps | jq -r .status)" ok
    cp lib/libmine.so.3 lib/libmine.so.12
    refused "libmine.so.3 or" pb-collect -t a:LD_PRELOAD=libmine.so -- true
}

@test "a preload reaches the command and no hook, and a wrapper that drops it makes runs invalid" {
    cat >c.yaml <<'END'
targets: {je: {preload: [libjemalloc.so.2]}}
benchmarks:
  kept: {command: grep -q jemalloc /proc/self/maps, hooks: {before_run: {shell: 'test -z "$LD_PRELOAD"'}}}
  dropped: {command: "env -i {env.PROGRAMS}/touch-memory 60"}
END
    equal "$(PROGRAMS=$PROGRAMS once c.yaml | jq -r '.benchmark + "=" + .status' | sort | paste -sd' ')" \
        "dropped=invalid kept=ok"
}

@test "a timeout ends the whole tree, also what ignores TERM" {
    equal "$(once --timeout 0.3s -- sh -c "trap '' TERM; (setsid sleep 61.$$ &); sleep 61.$$" | jq -r .status)" timeout
    no_process "sleep 61.$$"
}

@test "no process outlives a killed pb-collect" {
    pb-collect -q -- sh -c "(setsid sleep 62.$$ &); touch started; sleep 62.$$" 3>&- &
    eventually test -e started
    kill -KILL $!
    eventually no_process "sleep 62.$$"
}

@test "a crash is stored with its signal" {
    equal "$(once -- sh -c 'kill -SEGV $$' | jq -c '[.status, .signal]')" '["failed",11]'
}

@test "a metric is read after binary output, and converted to its base unit" {
    equal "$(once -m 'rate[ms]=rate: (\d+)' -- printf '\377\376\0rate: 5\nErrors: 0\n' | jq -c '[.status, .metrics.rate]')" \
        '["ok",0.005]'
}

@test "a run without a declared metric is invalid, and names it" {
    contains "$(once -m 'rate=rate: (\d+)' -- true | jq -r '.status + .reason')" invalid rate
}

@test "long output is parsed in full and stored by its ends" {
    once -m 'rate=rate: (\d+)' -- sh -c 'seq 400000; echo rate: 7; seq 400000; echo last' >run.json
    equal "$(jq -c '[.metrics.rate, .output.stdout[:2], .output.stdout[-5:]]' run.json)" '[7,"1\n","last\n"]'
    between "$(jq '.output.stdout | length' run.json)" 200000 270000
}

@test "cpus pins the command" {
    equal "$(once --cpus "$(first_cpu)" -- nproc | jq -j .output.stdout)" 1
}

@test "the batch has the machine, and nothing of the undeclared environment" {
    SECRET=hunter2 pb-collect -q -n 1 -s - -- true >records.jsonl
    contains "$(jq -c 'select(.kind == "batch")' records.jsonl)" "$(uname -r)"
    lacks "$(cat records.jsonl)" hunter2
}

@test "profile counts a known pattern of allocations, apart from timed runs" {
    pb-collect profile -q -t glibc -t jemalloc:LD_PRELOAD=libjemalloc.so.2 \
        -t tcmalloc:LD_PRELOAD=libtcmalloc_minimal.so.4 -- allocate
    between "$(figure median malloc_calls --role profile --where target=tcmalloc)" 1000 1020
    equal "$(figure median malloc_calls --role profile --where target=glibc)" 1000
    equal "$(figure median calloc_calls --role profile --where target=glibc)" 10
    run -0 pb-report allocations results.h5
    contains "$output" glibc jemalloc
}

@test "monitors watch beside a run, and alone" {
    contains "$(once --monitor os,memory --interval 20ms -- sleep 0.2 | jq -c '.metrics | keys')" memory_used_peak
    pb-collect monitor -q --modes os,memory,link --duration 1
    pb-report plot results.h5 --kind timeline --metric memory_used -o timeline.svg
    contains "$(cat timeline.svg)" memory_used
    refused 2592000 pb-collect monitor --modes os --duration 0
}

@test "commands and hooks may use every CPU that pb-collect was given" {
    local list='grep Cpus_allowed_list /proc/self/status'
    pb-collect -q -n 20 --shell --after-run "$list >>hooks" -c "$list >>runs" 2>/dev/null
    equal "$(sort -u hooks runs)" "$($list)"
}
