#!/usr/bin/env bats
# shellcheck disable=SC2016,SC2154 # measured shells and jq expand their own variables; `run` sets stderr
# Programs that change in the middle of a campaign.
load common

# Each version prints its number, and in the Nth start of any runs the commands in the file at-N.
setup() {
    enter_test_folder
    for version in 1 2; do
        printf '#!/bin/sh\necho %s; echo >>log; n=$(wc -l <log); [ ! -e at-$n ] || . ./at-$n\n' "$version" >"v$version"
        chmod +x "v$version"
    done
    cp v1 prog
}

put() {
    echo "cp v$1 next; mv next prog;"
}

measure() {
    pb-collect -q --warmup 0 -b b -m 'v=(\d+)' "$@"
}

# For each build, the values of its ok runs.
by_build() {
    pb-store export results.h5 | jq -rs 'map(select(.status == "ok")) | group_by(.build) |
        map(map(.metrics.v | tostring) | add) | sort | join(" ")'
}

@test "a campaign goes on under the new build, and the old one resumes with its own runs" {
    put 2 >at-3
    run -0 measure -n 4 -- ./prog
    contains "$output" "prog changed during the campaign"
    equal "$(by_build), $(figure median v)" "11 2222, 2"
    cp v1 prog
    measure -n 4 -- ./prog
    equal "$(by_build), $(figure median v)" "1111 2222, 1"
}

@test "a program that appears earlier in the PATH, and goes again, is the one that runs meanwhile" {
    mkdir early
    echo 'cp v2 next; mv next early/prog' >at-2
    echo 'rm early/prog' >at-5
    PATH=$PWD/early:$PWD:$PATH measure -n 4 -- prog
    equal "$(by_build)" "1111 22"
}

@test "a program that changes back keeps each version's runs apart, and ends with exactly the goal" {
    put 2 >at-2
    put 1 >at-5
    measure -n 4 --fresh -- ./prog
    equal "$(by_build), $(figure n v) $(figure median v)" "1111 22, 4 1"
}

@test "a run within which the program changed and changed back is made again" {
    echo "$(put 2) $(put 1)" >at-2
    measure -n 3 -- ./prog
    equal "$(by_build) $(wc -l <log)" "111 4"
}

@test "a target that had all its runs is measured again when the shared program changes" {
    put 2 >at-4
    measure -n 2 -t a -t b -- ./prog
    equal "$(figure median v), $(figure n v)" "2 2, 2 2"
}

@test "the new build is warmed up, and records go on to standard output too" {
    put 2 >at-3
    equal "$(pb-collect -q -s - --warmup 1 -n 2 -m 'v=(\d+)' -- ./prog | jq -r '.metrics.v // empty' | paste -sd' ')" "1 2 2"
    equal "$(wc -l <log)" 6
}

@test "a hook that puts each target's program in place gives each its own build, and resumes" {
    cat >c.yaml <<'END'
targets: {one: {vars: {v: 1}}, two: {vars: {v: 2}}}
benchmarks: {b: {command: ./prog}}
hooks: {before_run: 'cp v{v} prog'}
END
    measure c.yaml -n 3
    measure c.yaml -n 4
    measure c.yaml -n 4
    equal "$(by_build), $(figure median v), $(figure n v)" "1111 2222, 1 2, 4 4"
}

@test "a server that is rebuilt is started again" {
    printf '#!/bin/sh\necho %s >served; echo up; exec sleep 30\n' 1 >v1
    printf '#!/bin/sh\necho %s >served; echo up; exec sleep 30\n' 2 >v2
    cp v1 prog
    cat >c.yaml <<END
benchmarks:
  b:
    shell: 'cat served; echo >>log; [ \$(wc -l <log) != 2 ] || ($(put 2))'
    server: {command: ./prog, ready: {output: up}, restart: target}
END
    measure c.yaml -n 2
    equal "$(by_build)" "1 22"
}

@test "a program that is deleted fails its point, under no build" {
    echo 'rm prog' >at-2
    run -1 measure -n 3 -- ./prog
    contains "$output" "prog does not exist"
    equal "$(by_build) $(pb-store export results.h5 | jq -r 'select(.status == "failed").build')" "1 none"
}

@test "a shell's array is no command, unless it is run" {
    # shellcheck disable=SC2016 # for the measured shell
    run -0 pb-collect -q -n 1 -- bash -c 'i=1; words+=("w$i")'
    lacks "$output" "cannot tell which programs"
    # shellcheck disable=SC2016
    run -0 pb-collect -q -n 1 -- bash -c 'words=(true a); "${words[@]}"'
    contains "$output" "cannot tell which programs"
}
