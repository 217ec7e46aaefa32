#!/usr/bin/env bats
# shellcheck disable=SC2016 # the scripts expand their own variables
# What launchers are told, and what a suite prints. Scripts stand in for the launchers here;
# extended/launchers.bats has real ones.
load common

setup() {
    enter_test_folder
    cat >launcher <<'END'
#!/bin/sh
until [ "${1##*/}" = pb-spawner ]; do shift; done
exec "$@"
END
    chmod +x launcher
}

campaign() {
    echo "benchmarks: {b: {command: 'true', env: {A: 1, B: 'x,y'}, launcher: {path: ./launcher, $1}}}" >c.yaml
}

# told 'LAUNCHER'S KEYS': the launcher's arguments, a line for each point.
told() {
    campaign "$1"
    pb-collect c.yaml --dry-run 2>/dev/null | sed -n 's/.*launcher \(.*\) true.*/\1/p'
}

@test "each kind of launcher gets the ranks, hosts, binding and environment in its own words" {
    keys="ranks: 4, per_node: 2, hosts: [n1, n2, n3], bind: core"
    equal "$(told "kind: mpirun, $keys")" "-np 4 --host n1:2,n2:2 --map-by ppr:2:node --bind-to core -x A=1 -x B=x,y"
    equal "$(told "kind: hydra, $keys")" "-n 4 -hosts n1,n2 -ppn 2 -bind-to core -genv A 1 -genv B x,y"
    equal "$(told "kind: srun, $keys")" \
        "--ntasks=4 --nodelist=n1,n2 --ntasks-per-node=2 --cpu-bind=cores --kill-on-bad-exit=1 --export=ALL env A=1 B=x,y"
}

@test "ranks are spread over the hosts, and per_node alone gives their number" {
    contains "$(told "kind: mpirun, ranks: 3, hosts: [n1, n2]")" "-np 3 --host n1:2,n2:2"
    contains "$(told "kind: hydra, ranks: 3, hosts: ['n1:1', 'n2:4']")" "-n 3 -hosts n1:1,n2:4"
    contains "$(told "kind: hydra, per_node: [1, 3], hosts: [n1, n2]")" "-n 2 -hosts n1,n2 -ppn 1" "-n 6 -hosts n1,n2 -ppn 3"
}

@test "a launcher that cannot be right is refused" {
    while IFS='|' read -r cause keys; do
        campaign "$keys"
        refused "$cause" pb-collect c.yaml --dry-run
    done <<'END'
needs a kind|ranks: 2
needs ranks or per_node|kind: hydra
"-x" is no host|kind: hydra, ranks: 2, hosts: ["-x"]
"n1:0" is no host|kind: hydra, ranks: 2, hosts: ["n1:0"]
"n1" is listed twice|kind: hydra, ranks: 2, hosts: [n1, "n1:2"]
END
}

@test "a run in which fewer ranks report than were asked for is invalid" {
    campaign "kind: hydra, ranks: 2"
    contains "$(once c.yaml | jq -r '.status + ": " + .reason')" "invalid: 1 of 2 ranks reported"
}

@test "a suite follows its rules and a test's environment, prints its tables' ends, and fails in JUnit" {
    mkdir solo
    cat >solo/table <<'END'
#!/bin/sh
for size in 1 2 4 8; do echo "size $size took $((size * FACTOR))"; done
END
    printf '#!/bin/sh\necho "a <bad> day" >&2\nexit 3\n' >solo/broken
    chmod +x solo/*
    echo 'FACTOR 10' >solo/table.env
    printf '/solo/table\n/solo/broken\n' >tests.list
    cat >c.yaml <<'END'
suite: {list: tests.list, root: ., rules: [{match: solo, ranks: 1}]}
launcher: {kind: hydra, path: ./launcher}
metrics: {took: {regex: 'size (?<size>\d+) took (\d+)', unit: s}}
END
    run -1 pb-collect c.yaml --ends --junit junit.xml
    contains "$output" "PASSED  /solo/table" "size=1  took 10" "size=8  took 80" "1 passed, 1 failed"
    lacks "$output" "size=2"
    equal "$("$PYTHON" -c '
import xml.etree.ElementTree as tree
[failure] = tree.parse("junit.xml").iter("failure")
print(failure.get("message"), failure.text.splitlines()[-1], sep="; ")')" "a rank: exit code 3; a <bad> day"
}

@test "the launcher gets those of a target's variables that are its own settings, and no others" {
    sed -i '2i echo "$OMPI_MCA_x,$HYDRA_X,$SLURM_X,$OTHER" >>seen' launcher
    for kind in mpirun hydra srun; do
        echo "benchmarks: {b: {command: 'true', launcher: {kind: $kind, path: ./launcher, ranks: 1}}}
targets: {t: {env: {OMPI_MCA_x: 1, HYDRA_X: 2, SLURM_X: 3, OTHER: 4}}}" >c.yaml
        once c.yaml
    done
    equal "$(paste -sd' ' seen)" "1,,, ,2,, ,,3,"
}

@test "ok_exit excuses a rank, but not a launcher that started none" {
    echo "benchmarks: {b: {shell: exit 3, ok_exit: [3], launcher: {kind: hydra, path: ./launcher, ranks: 1}}}" >c.yaml
    equal "$(once c.yaml | jq -r '"\(.status) \(.exit_code)"')" "ok 3"
    sed -i '2i exit 3' launcher
    equal "$(once c.yaml | jq -r .reason)" "the launcher: exit code 3"
}

@test "cpus holds wherever the launcher puts a rank, and a binding that was asked for must agree with it" {
    taskset -c 0 true && taskset -c 1 true || skip "this takes the CPUs 0 and 1"
    sed -i 's/^exec/exec taskset -c 0/' launcher
    echo "benchmarks: {b: {command: grep Cpus_allowed_list /proc/self/status, launcher: {kind: hydra, path: ./launcher, ranks: 1}}}" >c.yaml
    equal "$(once c.yaml --cpus 1 | jq -r .output.stdout | cut -f2)" 1
    equal "$(once c.yaml --cpus 0-1 | jq -r .output.stdout | cut -f2)" 0
    sed -i 's/ranks: 1/&, bind: core/' c.yaml
    contains "$(once c.yaml --cpus 1 | jq -r .reason)" "the launcher has bound a rank to others"
}

@test "one rank's memory is also that of its tree, and pss is said to have no effect" {
    campaign "kind: hydra, ranks: 1"
    equal "$(once c.yaml --stop-at-exit --pss 2>said | jq '.metrics | .tree_peak_rss - .peak_rss')" 0
    contains "$(cat said)" "pss has no effect under a launcher"
}

@test "a test's own variable is said to overrule the target's, and a nan in its table is absent" {
    printf '#!/bin/sh\nprintf "size(B) scope BW (GB/sec)\\n4 None $A\\n8 None nan\\n"\n' >bw
    chmod +x bw
    echo 'A 2' >bw.env
    echo /bw >tests.list
    printf 'suite: {list: tests.list}\ntargets: {t: {env: {A: 1}}}\n' >c.yaml
    run -0 pb-collect c.yaml
    contains "$output" "bw.env sets A"
    equal "$(figure median bandwidth)" 2000000000
}
