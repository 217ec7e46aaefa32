#!/usr/bin/env bats
# shellcheck disable=SC2030,SC2031,SC2154 # each test has its own variables, and bats's `run` sets stderr
# Host monitors against load that the tests make, and against stand-ins for /sys.
load common
load monitors

@test "os sees a busy core, and memory what is used" {
    watch os,memory -- sh -c 'touch-memory 200 400 & timeout 0.4 sh -c "while :; do :; done"; wait' >metrics.json
    between "$(jq .memory_used_peak metrics.json)" $((200 << 20)) 1e15
    # 100% is all the CPUs together.
    between "$(jq .cpu_use_peak metrics.json)" 1 100
    cpus=$(getconf _NPROCESSORS_ONLN)
    between "$(jq ".cpu_use_mean * $cpus" metrics.json)" 50 $((110 * cpus))
    between "$(jq ".cpu_use_mean / 100 * $cpus * .wall_time / .machine_cpu_time" metrics.json)" 0.1 1.01
}

@test "link sees the bytes that cross loopback" {
    cat >send.py <<'END'
import socket
server = socket.create_server(("127.0.0.1", 0))
sender, (receiver, _) = socket.create_connection(server.getsockname()), server.accept()
for _ in range(1000):
    sender.sendall(bytes(10000))
    receiver.recv(10000, socket.MSG_WAITALL)
END
    between "$(watch link --device net:lo -- "$PYTHON" send.py | jq '.net_received // ."net_received:lo"')" 1e7 1e10
}

@test "link reads the interfaces of its own network namespace" {
    unshare -rn true || skip "there is no network namespace"
    unshare -rn sh -c 'ip link set lo up && exec "$@"' - pb-collect -q -n 1 --warmup 0 -s - --monitor link -- \
        bash -c 'printf %01000d 0 >/dev/udp/127.0.0.1/9' >runs.jsonl
    equal "$(jq -r '.metrics // {} | keys[] | select(startswith("net_sent"))' runs.jsonl)" net_sent:lo
    between "$(jq '.metrics."net_sent:lo" | values' runs.jsonl)" 1000 3000
}

@test "a counter that breaks off or starts again gives no figures, but one that only pauses does" {
    export PERMBENCH_SYSFS=$PWD/sys
    mkdir -p sys/class/hwmon/hwmon1
    counter=sys/class/hwmon/hwmon1/energy1_input
    joules_after() {
        echo 5000000 >$counter
        watch power -- sh -c "sleep 0.1; for value in $*; do echo \$value 1<>$counter; sleep 0.1; done" 2>said |
            jq -c '[to_entries[] | select(.key | startswith("energy")).value]'
    }
    equal "$(joules_after 6000000 unknown)" "[]"
    equal "$(joules_after 6000000 1000000 2000000)" "[]"
    contains "$(cat said)" "broke off or started again"
    equal "$(joules_after unknown 8000000)" "[3]"
}

@test "a monitor whose source breaks off keeps no figure of the time before" {
    export PERMBENCH_SYSFS=$PWD/sys
    acpi_meter 1 Board 80000000 50
    pb-collect monitor --modes power --duration 2 2>said 3>&- &
    eventually grep -q "power:board" said
    : >sys/class/hwmon/hwmon1/device/power1_average
    wait $! || status=$?
    equal "$status" 1
    contains "$(pb-report runs results.h5 --role monitor -m energy:board,duration --format csv)" monitor,monitor,ok,,2
}

@test "a device that no mode watches is warned of" {
    contains "$(once --device gpu:0 --monitor os -- true 2>&1)" "no monitor watches the device gpu:0; that takes the mode gpu"
    contains "$(once --device npu:0 -- true 2>&1)" "no monitor watches the device npu:0"
    contains "$(pb-collect monitor --modes os --device net:lo --duration 1 --dry-run 2>&1)" "takes the mode link"
    lacks "$(once --device net:lo --monitor link -- true 2>&1)" "no monitor"
}

@test "Ctrl-C keeps what a monitor has" {
    set -m
    pb-collect monitor -q --modes memory --duration 600 3>&- &
    eventually compgen -G 'results.h5.spool-*'
    sleep 0.5
    kill -INT $!
    wait $! || status=$?
    equal "$status $(figure n memory_used_peak --role monitor)" "130 1"
}

@test "energy is counted across a counter's wrap-around" {
    zone=sys/class/powercap/intel-rapl:0
    mkdir -p "$zone"
    echo package-0 >"$zone/name"
    echo 10000000 >"$zone/max_energy_range_uj"
    echo 9000000 >"$zone/energy_uj"
    between "$(PERMBENCH_SYSFS=$PWD/sys watch power -- sh -c "sleep 0.1; echo 2000000 1<>$zone/energy_uj; sleep 0.1" |
        jq 'with_entries(select(.key | startswith("energy"))) | add')" 2.999 3.001
}

# disk NAME HIDDEN SECTORS: as the kernel's Documentation/block/stat.rst lays it out.
disk() {
    mkdir -p "sys/block/$1/device"
    echo "$2" >"sys/block/$1/hidden"
    printf '%8d ' 1 0 "$3" 0 1 0 "$3" 0 0 0 0 >"sys/block/$1/stat"
}

@test "a multipath disk's bytes count once, also on a kernel that counts only its paths" {
    export -f disk
    disk nvme0n1 0 10 && disk nvme0c0n1 1 5 && disk nvme0c1n1 1 5
    disk nvme1n1 0 0 && disk nvme1c2n1 1 10
    equal "$(PERMBENCH_SYSFS=$PWD/sys watch os --interval 10s -- bash -c \
        'disk nvme0n1 0 110; disk nvme0c0n1 1 35; disk nvme0c1n1 1 75; disk nvme1c2n1 1 1010' |
        jq -c '[.disk_read, .disk_written] | map(. / 512)')" "[1100,1100]"
}

# acpi_meter NUMBER DESCRIPTION MICROWATTS MILLISECONDS: the files of the driver acpi_power_meter.
acpi_meter() {
    local folder=sys/class/hwmon/hwmon$1/device
    mkdir -p "$folder"
    echo power_meter >"$folder/name"
    echo "$2" >"$folder/power1_oem_info"
    echo "$3" >"$folder/power1_average"
    echo "$4" >"$folder/power1_average_interval"
}

@test "ACPI's power meters are read, unless they average over more than the run or have no reading" {
    export PERMBENCH_SYSFS=$PWD/sys
    acpi_meter 1 Broken 4294967295000 50
    refused "no reading in $PWD/sys/class/hwmon/hwmon1/device/power1_average" pb-collect --monitor power -- true
    acpi_meter 2 "CPU Power Socket 0" 80000000 50
    acpi_meter 3 "" 200000000 50
    acpi_meter 4 Chassis 500000000 300000
    once --monitor power -- sleep 0.2 >run.json 2>said
    equal "$(jq -c '.metrics | with_entries(select(.key | startswith("power_peak")))' run.json)" \
        '{"power_peak:cpu_power_socket_0":80,"power_peak:power_meter-hwmon3-power1":200}'
    between "$(jq '.metrics | ."energy:cpu_power_socket_0" / .wall_time' run.json)" 79 800
    equal "$(jq -r .notes.too_short_for run.json)" "power, energy"
    contains "$(cat said)" "goes without $PWD/sys/class/hwmon/hwmon1"
}

@test "an unknown mode is refused with those there are" {
    refused memory pb-collect --monitor memroy -- true
}

@test "a monitor that runs for long is stored as it goes, and ends as one run with its whole series" {
    pb-collect monitor --modes memory --duration 2.5 --interval 100ms
    equal "$(run_count) $(pb-store list --format json | jq '.amendments > 0')" "1 true"
    between "$(figure median duration --role monitor)" 2.5 20
    pb-report plot --kind timeline --metric memory_used -o figure.svg --script figure.gp
    contains "$(cat figure.gp)" "time (s)"
    between "$(sed -n 's/^set xrange \[0:\(.*\)\]/\1/p' figure.gp)" 2.5 22
}

@test "a monitor's request is checked before anything is stored" {
    refused "say what to watch" pb-collect monitor
    refused "--duration must be from 1" pb-collect monitor --modes os --duration 0.1
    refused "--interval must be above 0" pb-collect monitor --modes os --duration 1 --interval 0
    equal "$(pb-collect monitor --modes os,memory --duration 5 --interval 1s --dry-run)" "# os, memory, every 1 s for 5 s"
    [ ! -e results.h5 ]
}

@test "a profiler of the user's runs in front of the command, with its files by point and without the preload" {
    stand_in profiler <<'END'
echo "[$LD_PRELOAD]" >"$1/seen"
shift
exec "$@"
END
    # shellcheck disable=SC2016 # the command expands it
    pb-collect profile --with 'profiler {dir}' --profile-dir kept -p x=1,2 -t j:LD_PRELOAD=libjemalloc.so.2 -- \
        sh -c 'echo "{x} $(basename "$LD_PRELOAD")"'
    equal "$(cat kept/*/seen | paste -sd' ')" "[] []"
    equal "$(cat kept/*/stdout | cut -d. -f1 | paste -sd' ')" "1 libjemalloc 2 libjemalloc"
    refused '"nosuch" is not in the PATH' pb-collect profile --with nosuch -- true
}

@test "perf is told where to put its file" {
    stand_in perf </dev/null
    contains "$(pb-collect profile --with 'perf record -g' --profile-dir kept --dry-run -- true)" \
        "perf record -o $PWD/kept/" "/perf.data -g true"
}

@test "under glibc's memusage, a known pattern of allocations is counted" {
    /sbin/ldconfig -p | grep -q libmemusage || skip "libmemusage.so is not installed"
    pb-collect profile -q --with memusage -- allocate
    equal "$(figure median heap_peak --role profile)" 140000
}

@test "a monitor's mode, device and interval must fit together" {
    refused "name the device, as in npu:0" pb-collect --monitor aicore -- true
    refused "name one NPU by its number" pb-collect --monitor aicore --device npu:first -- true
    refused "below the limit of 1ms" pb-collect --monitor os --interval 10us -- true
    echo 'benchmarks: {b: {command: "true", monitor: aicore, device: "npu:0", aic_metrics: Pipe}}' >c.yaml
    refused PipeUtilization pb-collect c.yaml
}

@test "an event is counted or named as missing, and an unknown one is refused" {
    run -0 --separate-stderr once --events cycles,r00c0 -- true
    if [ "$(jq '.metrics.cycles // .metrics."cycles:u" // 0 | . > 0' <<<"$output")" = false ]; then
        contains "$stderr" "count cycles" "The runs go without"
        equal "$(jq '.metrics | has("cycles")' <<<"$output")" false
    fi
    refused 'did you mean "cycles"' pb-collect --events bicycles -- true
}

@test "libpfm4's names are counted" {
    /sbin/ldconfig -p | grep -q libpfm.so.4 || skip "libpfm4 is not installed"
    once --events page-faults:u,perf::PERF_COUNT_SW_PAGE_FAULTS:u -- true | jq .metrics >metrics.json
    jq -e 'has("page-faults:u")' metrics.json || skip "this system allows no counters"
    equal "$(jq '."perf::PERF_COUNT_SW_PAGE_FAULTS:u"' metrics.json)" "$(jq '."page-faults:u"' metrics.json)"
    refused "libpfm4's name for an event of this CPU," pb-collect --events NO_SUCH_UNIT:ANY -- true
}
