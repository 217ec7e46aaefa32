#!/usr/bin/env bats
# NVSHMEM's perftests: every layout of table that they print, their suite, and the example campaign.
load common

TESTS=(bw latency malloc barrier_latency stream_latency shmem_st_bw shmem_p_bw shmem_atomic_ping_pong_latency
    bcast_latency reduction_latency broadcast_on_stream reduction_on_stream)

# first_rows <OUTPUT: keys and metrics of each table's first row.
first_rows() {
    pb-collect import -s - - 2>said | tee runs |
        jq -r '.rows[]? | select(.keys.size == "4") | [(.keys | del(.size))[], (.metrics | to_entries[] | "\(.key)=\(.value)")] | join("|")'
}

@test "every plain table gives its keys and figures, and no dummy bandwidth" {
    equal "$("$FIXTURES/cluster/perftest" "${TESTS[@]}" | first_rows)" "$(
        cat <<'END'
Bandwidth|None|bandwidth=1500000000
Latency|None|latency=1.5e-06
malloc|None|time=1.5e-06
barrier_device|warp|latency=1.5e-06
Stream_Latency|with _on_stream|latency=1.5e-06
Stream_Latency|without _on_stream|latency=1.5e-06
shmem_st_bw|None|bandwidth=1500000000
shmem_p_bw|None|bandwidth=1500000000
shmem_p_bw|None|msgrate=1500000
shmem_at_int_add_ping_lat|None|latency=1.5e-06
bcast_device|32-bit|warp|latency=1.5e-06|algbw=2000000|busbw=2000000
device_reduction|int32|sum|t|latency=1.5e-06|algbw=2000000|busbw=3000000
broadcast_on_stream|int|latency=1.5e-06|min_latency=1e-06|max_latency=4e-06|algbw=2000000|busbw=2000000
reduction_on_stream|int|sum|latency=1.5e-06|min_latency=1e-06|max_latency=4e-06|algbw=2000000|busbw=3000000
END
    )"
    equal "$(jq -r '.units.bandwidth | values | "\(.unit) \(.better)"' runs)" "B/s higher"
}

@test "machine-readable lines keep a scope's space, and GB is a rate there too" {
    equal "$(NVSHMEM_MACHINE_READABLE_OUTPUT=1 "$FIXTURES/cluster/perftest" bw stream_latency | first_rows | paste -sd';')" \
        "Bandwidth|None|bandwidth=1500000000;Stream_Latency|with _on_stream|latency=1.5e-06;Stream_Latency|without _on_stream|latency=1.5e-06"
    equal "$(jq -r '.units.bandwidth | values | "\(.unit) \(.better)"' runs)" "B/s higher"
}

@test "a suite reports output that it cannot read, and --ends keeps a rate's table apart from a bandwidth's" {
    printf '#!/bin/sh\nexec %s "$@"\n' "$FIXTURES/cluster/perftest" >whole
    printf '#!/bin/sh\n./whole bcast_latency | head -c -30\n' >./cut
    printf '#!/bin/sh\necho done\n' >other
    chmod +x whole cut other
    printf '%s\n' whole cut other >tests.list
    echo 'suite: {list: tests.list, args: shmem_p_bw}' >c.yaml
    run -1 pb-collect c.yaml --ends
    contains "$output" "size=16 scope=None  bandwidth 3.5" "size=4 scope=None  msgrate 1.5" "a row has 5 cells where its heading has 7" "2 passed, 1 failed"
    contains "$(grep 'PASSED  other' <<<"$output")" "no table was read"
    lacks "$(grep 'PASSED  whole' <<<"$output")" "no table was read"
    lacks "$output" size=8
}

@test "the example passes the flags and folders of NVSHMEM's own runner, and sweeps its numbers of ranks" {
    mkdir -p bin device/coll
    for program in bin/nvshmrun bin/mpirun bin/oshrun device/coll/sum; do cp /bin/true "$program"; done
    echo /device/coll/sum >tests.list
    plan() {
        env -u CUDA_HOME -u GDRCOPY_HOME -u PMIX_HOME -u LD_LIBRARY_PATH NCCL_HOME=/nccl NVSHMEM_HOME="$PWD" MPI_HOME="$PWD" PERFTEST_HOME="$PWD" \
            pb-collect "$ROOT/data/examples/nvshmem.yaml" --var "list=$PWD/tests.list" --dry-run "$@"
    }
    contains "$(plan --var gpus=2)" "bin/nvshmrun -n 2 -hosts localhost -ppn 2 -bind-to socket --launcher ssh" \
        "$PWD/bin/oshrun -np 2" "--bind-to socket --mca btl" "^uct" -oversubscribe NVSHMEMTEST_USE_UID_BOOTSTRAP=1 \
        "LD_LIBRARY_PATH=/usr/local/cuda/lib64:/nccl/lib64:/nccl/lib:$PWD/lib:$PWD/lib "
    equal "$(plan --var gpus=16 --var node=a,b --where launcher=mpi | grep -o 'ppr:[0-9]*' | sort -V | paste -sd' ')" \
        "ppr:1 ppr:2 ppr:4 ppr:8 ppr:16"
}
