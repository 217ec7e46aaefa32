#!/usr/bin/env bats
# Host monitors against load that the tests make; GPUs, NPUs and RAPL against stand-ins.
load common

watch() {
    once --interval 20ms --monitor "$@" | jq -c .metrics
}

use_stand_in_nvml() {
    ln -s "$PROGRAMS/libnvml-stand-in.so" libnvidia-ml.so.1
    export LD_LIBRARY_PATH=$PWD
}

stand_in() {
    { echo '#!/bin/sh' && cat; } >"$1"
    chmod +x "$1"
    PATH=$PWD:$PATH
}

@test "os sees a busy core, and memory what is used" {
    watch os,memory -- sh -c 'touch-memory 200 400 & timeout 0.4 sh -c "while :; do :; done"; wait' >metrics.json
    between "$(jq .memory_used_peak metrics.json)" $((200 << 20)) 1e15
    between "$(jq .cpu_use_mean metrics.json)" 50 $((150 * $(nproc --all)))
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

@test "Ctrl-C keeps what a monitor has" {
    set -m
    pb-collect monitor -q --modes memory --duration 600 3>&- &
    eventually compgen -G 'results.h5.spool-*'
    sleep 0.5
    kill -INT $!
    wait $! || status=$?
    equal "$status $(figure n memory_used_peak --role monitor)" "130 1"
}

@test "NVML: GPUs stay apart, and what one does not offer is absent" {
    use_stand_in_nvml
    equal "$(watch gpu -- sleep 0.2 |
        jq -c '[."gpu_utilization_peak:0", ."gpu_utilization_peak:1", ."gpu_power_peak:0", ."gpu_power_peak:1"]')" \
        "[40,80,250,null]"
    refused "no GPU 2" pb-collect --monitor gpu --device gpu:2 -- true
    NVML_FAULT=driver refused driver pb-collect --monitor gpu -- true
}

@test "a source that hangs blocks neither the run nor the exit" {
    use_stand_in_nvml
    NVML_FAULT=hang run -0 timeout 30 pb-collect -n 1 --warmup 0 --interval 20ms --monitor gpu -- sleep 0.4
    contains "$output" gpu
    equal "$(run_count)" 1
}

@test "nvidia-smi serves where NVML is missing" {
    ! /sbin/ldconfig -p | grep -q libnvidia-ml || skip "a real NVML is installed"
    stand_in nvidia-smi <<'END'
while echo '0, 55, 1024, 2048, [N/A], 60, 1500, 800'; do
    case "$*" in *-l*) sleep 0.02 ;; *) exit ;; esac
done
END
    equal "$(watch gpu -- sleep 0.3 | jq -c 'with_entries(.key |= rtrimstr(":0")) | [.gpu_memory_peak, .gpu_power_peak]')" \
        "[1073741824,null]"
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

@test "msprof is started with the modes' flags, and its files are imported" {
    stand_in msprof <<'END'
out=${1#--output=}/PROF_1/mindstudio_profiler_output
mkdir -p "$out"
printf 'Device_id,Metric,Read(MB/s),Write(MB/s)\n0,Average,40,80\n' >"$out/hbm_20260101.csv"
END
    options=(monitor -q --modes memory --device npu:0:910B --duration 1)
    contains "$(pb-collect "${options[@]}" --dry-run)" --sys-devices=0 --sys-hardware-mem=on
    pb-collect "${options[@]}"
    equal "$(figure median npu_hbm_read --role monitor)" 40000000
}

@test "an unknown mode is refused with those there are" {
    refused memory pb-collect --monitor memroy -- true
}
