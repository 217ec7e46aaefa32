#!/usr/bin/env bats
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
