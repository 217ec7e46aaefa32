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
