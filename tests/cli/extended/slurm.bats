#!/usr/bin/env bats
# shellcheck disable=SC2016 # the measured shells expand their own variables
# A real two-node Slurm, in a network namespace of its own.
load ../common
load ranks

# All tests share one cluster. Its queue is empty between them.
setup_file() {
    [ -x /usr/sbin/slurmctld ] || skip "Slurm is not installed"
    unshare -n true || skip "a network namespace takes root"
    cd "$BATS_FILE_TMPDIR" || return
    mkfifo stop
    "$FIXTURES/cluster/with-slurm" sh -c 'echo $$ >holder; read -r _ <stop' 3>&- &
    eventually test -s holder
}

teardown_file() {
    [ ! -s "$BATS_FILE_TMPDIR/holder" ] || echo >"$BATS_FILE_TMPDIR/stop"
    wait
}

on_cluster() {
    SLURM_CONF=$BATS_FILE_TMPDIR/slurm/slurm.conf nsenter --net --target "$(cat "$BATS_FILE_TMPDIR/holder")" timeout 100 "$@"
}

@test "a campaign with one shard killed ends, after running it again, with exactly its runs" {
    cat >c.yaml <<'END'
runs: 5
warmup: 0
targets: {a: , b: }
benchmarks:
  b:
    args: {x: [1, 2, 3, 4]}
    shell: if [ {round} = 3 ] && mkdir killed; then scancel --full --signal=KILL "$SLURM_JOB_ID"; sleep 20; fi
END
    on_cluster bash -c 'pb-collect c.yaml -q --slurm --shards 2; echo $? >first
        pb-collect c.yaml -q --slurm --shards 2'
    [ -d killed ]
    [ "$(cat first)" != 0 ]
    equal "$(figure n wall_time) $(run_count)" "5 5 5 5 5 5 5 5 40"
    equal "$(pb-store export results.h5 | jq -rs 'map(.host | values) - ["'"$(hostname)"'"] | unique | join(" ")')" "n1 n2"
}

@test "after --detach, the same command attaches to the array, whatever squeue is set to show" {
    export SQUEUE_PARTITION=other SQUEUE_STATES=failed SQUEUE_NAMES=other SQUEUE_ACCOUNT=other SBATCH_WAIT=1
    on_cluster sh -ec 'run="pb-collect -q -n 3 -p x=1,2 --slurm"
        $run --detach -- sleep 0.3; $run -- sleep 0.3' 2>said
    equal "$(figure n wall_time) $(grep -c submitted said)" "3 3 1"
    contains "$(cat said)" attaching
    lacks "$(cat said)" "squeue does not list"
    equal "$(find . -name '*.jsonl' -o -name job)" ""
}

@test "srun starts ranks on both nodes, and their memory adds up" {
    echo 'benchmarks: {b: {command: touch-memory 30 400, launcher: {kind: srun, ranks: 2, per_node: 1}}}' >c.yaml
    on_cluster pb-collect c.yaml -q -n 1 --warmup 0
    between "$(figure median peak_rss)" $((30 << 20)) $((34 << 20))
    between "$(figure median tree_peak_rss)" $((60 << 20)) $((68 << 20))
}

@test "srun starts an MPI program as one job across both nodes" {
    needs mpicc.mpich
    mpicc.mpich -o ranks "$FIXTURES/cluster/ranks.c"
    echo 'benchmarks: {b: {command: ./ranks, parse: keyvalue, env: {MODE: 1, UCX_TLS: "self,tcp", UCX_NET_DEVICES: lo},
        timeout: 30s, launcher: {kind: srun, ranks: 2, per_node: 1, options: [--mpi=pmi2]}}}' >c.yaml
    on_cluster pb-collect c.yaml -q -n 1 --warmup 0
    equal "$(figure median seen) $(figure median with_mode)" "2 2"
}

@test "srun: each rank gets exactly the target's variables, search paths and arguments" {
    gets_exactly_its_own "kind: srun" on_cluster
}

@test "under srun, a dead rank fails the run at once and leaves no other" {
    fails_with_a_dead_rank "kind: srun, per_node: 1" on_cluster
}

@test "under srun, ok_exit excuses one rank, and the other runs on and is judged" {
    judges_each_rank "kind: srun" on_cluster
}

@test "a requeued shard goes on where it stopped" {
    echo 'benchmarks: {b: {shell: "if [ {round} = 3 ] && mkdir stuck; then sleep 40; fi"}}' >c.yaml
    on_cluster bash -ec '
        pb-collect c.yaml --more 5 --warmup 0 --slurm 2>said &
        until [ -e stuck ]; do sleep 0.1; done
        job=$(squeue -h -o %A)
        scontrol requeue "$job"
        until [ "$(squeue -h -o %t)" = PD ]; do sleep 0.1; done
        scontrol update jobid="$job" starttime=now
        wait $!'
    equal "$(figure n wall_time) $(run_count)" "5 5"
    equal "$(grep -c submitted said)" 1
}

@test "a refused submission is reported with its cause" {
    refused partition on_cluster pb-collect -q --slurm=--partition=none -- true
}

@test "Ctrl-C cancels the array, and keeps the runs that were made" {
    echo 'benchmarks: {b: {shell: "if [ {round} = 3 ]; then touch stuck; sleep 40; fi"}}' >c.yaml
    on_cluster bash -c '
        SCANCEL_PARTITION=other env --default-signal=INT pb-collect c.yaml -n 5 --warmup 0 --slurm --shards 1 2>said &
        until [ -e stuck ]; do sleep 0.1; done
        kill -INT $!; wait $!; echo "$? $(squeue -h | wc -l)" >ended'
    contains "$(cat said)" "cancelling the job array"
    equal "$(cat ended) $(figure n wall_time) $(run_count)" "130 0 2 2"
}
