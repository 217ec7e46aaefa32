#!/usr/bin/env bats
# Real Open MPI and MPICH, on the loopback of a network namespace of their own.
load ../common
load ranks

OPEN_MPI='--allow-run-as-root, --oversubscribe, --mca, oob_tcp_if_include, lo, --mca, btl, "self,vader"'
export UCX_TLS=self,sm UCX_NET_DEVICES=lo

setup() {
    enter_test_folder
    unshare -rn true || skip "there is no network namespace to keep the launchers in"
}

in_namespace() {
    unshare -rn sh -c 'ip link set lo up && exec "$@"' - "$@"
}

pb-collect() {
    in_namespace pb-collect "$@"
}

# measures_ranks COMPILER LAUNCHER
measures_ranks() {
    needs "$1"
    "$1" -o ranks "$FIXTURES/cluster/ranks.c"
    cat >c.yaml <<END
targets: {t: {env: {MODE: 1}, preload: [libjemalloc.so.2]}}
benchmarks: {b: {command: ./ranks, parse: keyvalue, launcher: {ranks: [2, 3], $2}}}
END
    pb-collect c.yaml -q -n 1 --warmup 0
    equal "$(figure ranks seen), $(figure median seen), $(figure median with_mode)" "2 3, 2 3, 2 3"
    between "$(figure median peak_rss --where ranks=2)" $((80 << 20)) $((115 << 20))
    between "$(figure median tree_peak_rss --where ranks=2)" $((120 << 20)) $((185 << 20))
}

@test "mpirun: the target reaches every rank, and memory describes the ranks" {
    measures_ranks mpicc.openmpi "kind: mpirun, path: mpirun.openmpi, options: [$OPEN_MPI]"
}

@test "hydra: the target reaches every rank, and memory describes the ranks" {
    measures_ranks mpicc.mpich "kind: hydra, options: [-iface, lo]"
}

@test "mpirun: each rank gets exactly the target's variables, search paths and arguments" {
    needs mpirun.openmpi
    gets_exactly_its_own "kind: mpirun, options: [$OPEN_MPI]" in_namespace
}

@test "mpirun: a library path that nobody set stays unset, and the shell's PATH comes first" {
    needs mpirun.openmpi
    echo "benchmarks: {b: {shell: 'echo \${LD_LIBRARY_PATH-unset} \$PATH', launcher: {kind: mpirun, ranks: 1, options: [$OPEN_MPI]}}}" >c.yaml
    unset LD_LIBRARY_PATH
    equal "$(once c.yaml | jq -r .output.stdout)" "unset $PATH"
}

@test "hydra: each rank gets exactly the target's variables, search paths and arguments" {
    needs mpiexec.hydra
    gets_exactly_its_own "kind: hydra, options: [-iface, lo]" in_namespace
}

@test "under mpirun and hydra, a dead rank fails the run at once and leaves no other" {
    needs mpirun.openmpi mpiexec.hydra
    fails_with_a_dead_rank "kind: mpirun, options: [$OPEN_MPI]" in_namespace
    fails_with_a_dead_rank "kind: hydra, options: [-iface, lo]" in_namespace
}

@test "under mpirun and hydra, ok_exit excuses one rank, and the others run on and are judged" {
    needs mpirun.openmpi mpiexec.hydra
    judges_each_rank "kind: mpirun, options: [$OPEN_MPI]" in_namespace
    judges_each_rank "kind: hydra, options: [-iface, lo]" in_namespace
}

@test "a program of another MPI is warned of, whatever starts it" {
    needs mpicc.mpich mpirun.openmpi srun
    mpicc.mpich -o ranks "$FIXTURES/cluster/ranks.c"
    printf '#!/bin/sh\nexec "$@"\n' >wrap && chmod +x wrap
    warnings() {
        echo "benchmarks: {b: {$1, launcher: {ranks: 2, $2}}}" >c.yaml
        pb-collect c.yaml --dry-run 2>&1 | grep -c "rank 0 of 1"
    }
    for start in "command: ./ranks, prefix: nice" "command: env A=1 ./ranks" "shell: ./ranks" "command: ./wrap ./ranks"; do
        equal "$(warnings "$start" "kind: mpirun") $(warnings "$start" "kind: hydra")" "1 0"
    done
    equal "$(warnings "$start" "kind: srun") $(warnings "$start" "kind: srun, options: [--mpi=pmi2]")" "1 0"
}

@test "oshrun starts an OpenSHMEM program" {
    needs oshcc
    oshcc -o elements "$FIXTURES/cluster/elements.c"
    echo "benchmarks: {b: {command: ./elements, parse: keyvalue,
        launcher: {kind: oshrun, ranks: 2, options: [$OPEN_MPI, --mca, memory, ^patcher]}}}" >c.yaml
    equal "$(once c.yaml | jq .metrics.seen)" 2
}

@test "a check pairs the runs of a real launcher" {
    needs mpicc.mpich
    mpicc.mpich -o ranks "$FIXTURES/cluster/ranks.c"
    cat >c.yaml <<'END'
targets: {old: {env: {MODE: 1}}, new: {}}
benchmarks:
  b:
    command: ./ranks
    parse: keyvalue
    metrics: {with_mode: {path: with_mode, better: higher, exact: true}}
    launcher: {kind: hydra, ranks: 2, options: [-iface, lo]}
END
    run -1 --separate-stderr pb-collect check c.yaml --judge with_mode --format csv
    equal "$(column verdict <<<"$output")" worse
}

@test "a timeout leaves no rank" {
    needs mpirun.openmpi
    echo "benchmarks: {b: {command: sleep 63.$$, timeout: 2s,
        launcher: {kind: mpirun, path: mpirun.openmpi, ranks: 2, options: [$OPEN_MPI]}}}" >c.yaml
    equal "$(once c.yaml | jq -r .status)" timeout
    no_process "sleep 63.$$"
}

@test "the NVSHMEM example runs under real Hydra and Open MPI, with none of the optional folders" {
    needs mpiexec.hydra mpirun.openmpi
    mkdir -p bin host/pt-to-pt
    ln -s "$(command -v mpiexec.hydra)" bin/nvshmrun
    ln -s "$(command -v hydra_pmi_proxy)" bin
    cat >host/pt-to-pt/bw <<END
#!/bin/sh
echo "\$LD_LIBRARY_PATH" >>paths
[ "\${PMI_RANK:-\$OMPI_COMM_WORLD_RANK}" != 0 ] || exec "$FIXTURES/cluster/perftest" bw
END
    chmod +x host/pt-to-pt/bw
    echo /host/pt-to-pt/bw >tests.list
    cp "$ROOT/data/examples/nvshmem.yaml" .
    unset CUDA_HOME NCCL_HOME GDRCOPY_HOME PMIX_HOME MPI_HOME
    NVSHMEM_HOME=$PWD PERFTEST_HOME=$PWD LD_LIBRARY_PATH=/inherited OMPI_MCA_oob_tcp_if_include=lo \
        run -0 pb-collect nvshmem.yaml --var list=tests.list --where launcher=pmi,mpi
    equal "$(sort -u paths)" "/usr/local/cuda/lib64:$PWD/lib:/inherited"
    equal "$(figure median bandwidth --where size=4)" "1500000000 1500000000"
}

@test "a suite sweeps its collectives, goes on past a missing test, and removes only its own shared memory" {
    needs mpiexec.hydra
    mkdir -p pt-to-pt coll
    printf '#!/bin/sh\nexec 9>/dev/shm/permbench-%s-own; sleep 0.3\n' $$ | tee pt-to-pt/put >coll/sum
    chmod +x pt-to-pt/put coll/sum
    printf '/pt-to-pt/put\n/pt-to-pt/gone\n/coll/sum\n' >tests.list
    printf 'suite: {list: tests.list, root: .}\nlauncher: {kind: hydra, max_per_node: 3}\n' >c.yaml
    touch "/dev/shm/permbench-$$-other"
    run -1 pb-collect c.yaml
    rm "/dev/shm/permbench-$$-other"
    contains "$output" "3 passed, 1 failed" "FAILED  /pt-to-pt/gone"
    [ ! -e "/dev/shm/permbench-$$-own" ]
    echo 'A 1 B' >coll/sum.env
    refused "sum.env:1: an odd number" pb-collect c.yaml
}
