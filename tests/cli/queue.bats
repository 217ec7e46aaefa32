#!/usr/bin/env bats
# shellcheck disable=SC2016,SC2154 # the scripts expand their own variables, and bats's `run` sets stderr
# What a one-cluster Slurm cannot show, against scripts that follow sbatch(1) and squeue(1). extended/slurm.bats has the real one.
load common

setup() {
    enter_test_folder
    PATH=$PWD:$PATH
    cat >sbatch <<'END'
#!/bin/sh
for script; do :; done
touch queued
[ -e held ] || (SLURM_ARRAY_TASK_ID=1 sh "$script"; rm queued) >/dev/null 2>&1 3>&- &
echo "Welcome to the cluster"
echo "77;far"
END
    cat >squeue <<'END'
#!/bin/sh
case " $* " in *" --clusters=far "*) echo "CLUSTER: far" ;; *) echo "slurm_load_jobs error: Invalid job id specified" >&2; exit 1 ;; esac
[ ! -e queued ] || [ -e blind ] || [ -n "$SQUEUE_QOS" ] || echo 77_1
END
    printf '#!/bin/sh\necho "$*$SCANCEL_QOS" >cancelled\nrm queued\n' >scancel
    chmod +x sbatch squeue scancel
}

@test "an array on another cluster is followed and cancelled there, and files stay until its shards have ended" {
    touch held
    SQUEUE_QOS=other SCANCEL_QOS=other env --default-signal=INT pb-collect -n 2 --slurm=--clusters=far -- true 2>said 3>&- &
    eventually grep -q "1 shard left" said
    kill -INT $!
    wait $! || true
    equal "$(cat cancelled)" "--clusters=far 77"
    contains "$(cat said)" "1 shard of the job array 77;far left the queue without ending properly"
    [ -e results.h5.slurm/counted ]
}

@test "a shard that squeue does not show is waited for, and its folder goes only then" {
    touch blind
    run -0 --separate-stderr pb-collect -q -n 2 --warmup 0 --slurm -- sleep 0.35
    contains "$stderr" "squeue does not list it"
    equal "$(run_count)" 2
    [ ! -e results.h5.slurm ]
}

# The task of an array that was held.
run_shard() {
    (cd / && SLURM_ARRAY_TASK_ID=1 sh "$OLDPWD/results.h5.slurm/shard.sh")
}

@test "setup runs once for an array, and teardown only when it has ended" {
    echo 'hooks: {setup: {shell: echo up >>hooks}, teardown: {shell: echo down >>hooks}}
benchmarks: {b: {command: "true", requires: [./needed]}}' >c.yaml
    touch held needed
    pb-collect c.yaml -n 2 --slurm --detach
    pb-collect c.yaml -n 2 --slurm --detach
    refused "attach to it with --slurm" pb-collect c.yaml -n 2
    sed 's/"true"/nosuch/' c.yaml >broken.yaml
    refused nosuch pb-collect broken.yaml -n 2 --slurm
    equal "$(cat hooks)" up
    run_shard && rm queued
    pb-collect c.yaml -n 2 --slurm
    equal "$(paste -sd' ' hooks) $(run_count)" "up down 2"
}

@test "nothing is submitted after a failed setup" {
    refused "while a setup fails" pb-collect --slurm --setup false -- true
    [ ! -e queued ]
}

@test "the command that comes back for an ended array's runs neither adds to them nor retires them" {
    touch held
    for goal in "--fresh -n 2" "--more 2"; do
        # shellcheck disable=SC2086 # two flags
        set -- $goal --slurm
        pb-collect "$@" --detach -- true
        run_shard && rm queued
        pb-collect "$@" -- true
        [ ! -e queued ]
    done
    equal "$(figure n wall_time) $(run_count)" "4 4"
    pb-collect "$@" --detach -- true
    [ -e queued ]
}

@test "a shard that starts again counts its own runs towards --more, and no others" {
    pb-collect -q -n 2 -- true
    touch held
    pb-collect --more 3 --slurm --detach -- true
    run_shard
    sed -i '$d' results.h5.slurm/1.*.jsonl
    run_shard && rm queued
    pb-collect --more 3 --slurm -- true
    equal "$(run_count)" 5
}

@test "shards measure the campaign as it was submitted, wherever Slurm starts them" {
    echo 'benchmarks: {b: {shell: echo version=1, parse: keyvalue}}' >c.yaml
    touch held
    run -0 pb-collect c.yaml -n 1 --slurm=--chdir=/ --detach
    contains "$output" "--chdir=/ does not move the commands"
    sed -i s/=1/=2/ c.yaml
    run -0 pb-collect c.yaml -n 1 --slurm --detach
    contains "$output" "another text of the campaign file"
    run_shard
    equal "$(jq '.metrics.version | values' results.h5.slurm/1.*.jsonl)" 1
    rm queued
    pb-collect c.yaml -n 1 --slurm --detach
    run_shard
    equal "$(jq '.metrics.version | values' results.h5.slurm/1.*.jsonl)" 2
}
