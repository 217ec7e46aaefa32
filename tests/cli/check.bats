#!/usr/bin/env bats
# shellcheck disable=SC2154 # bats's `run` sets stderr
# `pb-collect check`. The commands print their own metric, so that no verdict depends on the machine.
load common

# `cost VALUE NOISE ROUND` prints VALUE, and NOISE more in even rounds or less in odd ones.
setup() {
    enter_test_folder
    cat >cost <<'END'
#!/bin/sh
echo "cost: $(($1 + ${2:-0} * (1 - ${3:-0} % 2 * 2)))"
END
    chmod +x cost
}

COST='metrics: {cost: {regex: "cost: (\\d+)", better: lower}}'

# campaign OLD NEW [KEYS]: the two costs, and keys of the benchmark beside those in $COST.
campaign() {
    cat >c.yaml <<END
targets: {old: {vars: {value: $1}}, new: {vars: {value: $2}}}
benchmarks:
  b: {command: './cost {value} 0 {round}', $COST, ${3:-}}
END
}

# check STATUS ARGUMENT...: leaves the verdict in $output, as CSV.
check() {
    run "-$1" --separate-stderr pb-collect check --format csv "${@:2}"
}

told() {
    column "$1" <<<"$output" | paste -sd' '
}

# runs FILTER: jq's answer about the list of stored runs.
runs() {
    pb-store export results.h5 | jq -src "map(select(.benchmark)) | $1"
}

# Whether the runs of each round and benchmark are two, of one batch, and started one after the other.
# shellcheck disable=SC2016 # the variable is jq's
all_paired() {
    runs 'sort_by(.start) | [range(0; length; 2) as $i | .[$i:$i + 2] | map([.benchmark, .args, .round, .batch])]
        | all(.[0] == .[1]) and (length == (unique | length))'
}

@test "a check passes what is unchanged or better, and fails what is worse" {
    campaign 1000 1000
    check 0 c.yaml
    equal "$(told target) $(told metric) $(told verdict)" "new cost within"
    campaign 1000 1100
    check 1 c.yaml
    equal "$(told verdict)" worse
    between "$(told ratio)" 1.099 1.101
    check 0 c.yaml --baseline new
    equal "$(told target)" old
}

@test "a check forgets excluded runs and their partners, and measures what it then lacks" {
    campaign usual.txt cost.txt
    # shellcheck disable=SC2016 # for the benchmark's shell
    sed -i 's/command:/shell:/; s/{value}/$(cat <{value})/' c.yaml
    echo 1000 >usual.txt
    echo 1100 >cost.txt
    check 1 c.yaml
    before=$(runs length)
    echo 1000 >cost.txt
    pb-store exclude results.h5 --where target=new --why 'a backup ran'
    check 0 c.yaml
    contains "$stderr" "runs are excluded: a backup ran"
    equal "$(told ratio) $(told n)" "1 $((($(runs length) - before) / 2))"
    all_runs=$(runs length)
    check 0 c.yaml
    equal "$(runs length)" "$all_runs"
}

@test "two commands are enough, and the verdict alone goes to standard output" {
    run -1 --separate-stderr pb-collect check -c './cost 100' -c './cost 120' -m 'cost[B,lower]=cost: (\d+)'
    contains "${lines[0]}" "The check failed"
    contains "$stderr" 'checking 1 point against "./cost 100"'
    lacks "$output" pb-collect:
    pb-collect check -q -c './cost 100' -c './cost 101' -m 'cost[B,lower]=cost: (\d+)' -f json | jq -e '.[0].verdict == "within"'
}

@test "without declared metrics, CPU time and net wall time are judged, and a sleep is caught" {
    check 1 -c 'work 0 5' -c 'work 0 5 40' --catch 100% --threshold 50%
    # The check ends with the first regression, so the CPU time may still be open.
    equal "$(told metric) $(told verdict | sed s/unclear/within/)" "cpu_time net_wall_time within worse"
}

@test "targets run back to back in random order, and further pairs go only to what is open" {
    cat >c.yaml <<END
targets: {old: {}, new: {}}
benchmarks:
  settled: {command: './cost 1000', ${COST/lower/lower, exact: true}}
  open: {command: './cost 1000', args: {size: [1, 2, 3]}, $COST}
END
    check 0 c.yaml
    equal "$(all_paired)" true
    equal "$(runs 'sort_by(.start) | [.[range(0; length; 2)].target] | unique')" '["new","old"]'
    equal "$(runs 'map(select(.benchmark == "settled")) | length')" 2
}

@test "run again, a check repeats its verdict without a run, and so does compare --sequential" {
    campaign 1000 1100
    check 1 c.yaml
    verdict=$output count=$(run_count)
    check 1 c.yaml
    equal "$output" "$verdict"
    contains "$stderr" "nothing to run"
    equal "$(run_count)" "$count"
    equal "$(pb-report compare results.h5 --baseline target=old --sequential --format csv)" "$verdict"
    check 1 c.yaml --fresh
    between "$(run_count)" $((count + 2)) 1000
    between "$(told n)" 1 $(($(run_count) / 2 - count / 2))
}

@test "an interrupted check has no verdict, and resumes with higher rounds" {
    campaign 1000 1000 "hooks: {before_run: {shell: '[ {round} != 4 ] || ! rm pid.go || { kill -INT \$(cat pid); sleep 5; }'}}"
    touch pid.go
    run -130 --separate-stderr sh -c 'echo $$ >pid; exec pb-collect check c.yaml'
    equal "$output" ""
    contains "$stderr" "the same command goes on from here"
    equal "$(run_count)" 6
    check 0 c.yaml
    equal "$(all_paired)" true
}

@test "a rebuilt candidate gets new pairs, and its earlier runs have no say" {
    echo "{targets: {old: {}, new: {}}, benchmarks: {b: {command: './{target}', $COST}}}" >c.yaml
    printf '#!/bin/sh\necho cost: 100\n' | tee old >new
    chmod +x old new
    check 0 c.yaml
    printf '#!/bin/sh\necho cost: 150\n' >new
    check 1 c.yaml
    between "$(told ratio)" 1.499 1.501
    equal "$(all_paired)" true
}

@test "a metric or a format that came after the stored runs is not passed unjudged" {
    local one='one: {regex: "(1)", better: lower, exact: true}'
    for reading in "${COST/\{/{$one, }" "parse: keyvalue, metrics: {$one}"; do
        rm -f results.h5
        COST="metrics: {$one}" campaign 1000 1100
        check 0 c.yaml
        COST=$reading campaign 1000 1100
        refused "were not read from its stored runs" pb-collect check c.yaml
        pb-collect reparse c.yaml
        run pb-collect check c.yaml
        contains "$output" cost +10.0%
    done
}

@test "targets that a hook builds into one place are told apart" {
    cat >c.yaml <<END
targets: {old: {vars: {value: 100}}, new: {vars: {value: 120}}}
benchmarks:
  b:
    command: ./built
    $COST
    hooks:
      setup: cp cost built
      before_target: {shell: 'printf "#!/bin/sh\necho cost: %s\n" {value} >built'}
END
    check 1 c.yaml
    between "$(told ratio)" 1.199 1.201
}

@test "a spent budget leaves the check undecided, and a further one goes on" {
    campaign 1000 1000 "hooks: {after_run: {shell: '[ {round} != 2 ] || ! rm slow || sleep 1'}}"
    touch slow
    run -3 --separate-stderr pb-collect check c.yaml --budget 1s
    contains "$output" "cannot decide"
    contains "$stderr" "the budget is spent"
    check 0 c.yaml
}

@test "earlier runs pass no point that --fresh or a rebuild has not reached" {
    campaign 1000 1000
    check 0 c.yaml
    check 3 c.yaml --fresh --budget 0
    check 0 c.yaml
    echo '# changed' >>cost
    check 3 c.yaml --budget 0
}

@test "what the budget cannot settle is given up early, and the rest is settled" {
    cat >c.yaml <<END
targets: {old: {vars: {loud: 0}}, new: {vars: {loud: 1}}}
benchmarks:
  calm: {command: './cost 1000', $COST}
  wild: {shell: 'sleep 0.01; ./cost 1000 \$(({loud} * 500)) {round}', $COST}
END
    run -3 --separate-stderr pb-collect check c.yaml --budget 20s
    contains "$stderr" "gave up on 1 comparison"
    contains "$output" "1 unclear" "1 within" "cost of wild new" "more pairs"
}

@test "flags override the policy, which otherwise holds" {
    campaign 1000 1100
    echo 'gate: {threshold: 20%, catch: 40%}' >>c.yaml
    check 0 c.yaml
    check 1 c.yaml --threshold 2% --catch 5%
    check 1 c.yaml --threshold cost=3% --catch 5%
    check 0 c.yaml --judge minor_faults
    equal "$(told metric)" minor_faults
}

@test "a candidate that fails, or is gone, fails the check, and one that is added does not" {
    run -1 --separate-stderr pb-collect check -c true -c false
    contains "$output" "3 of 3 runs failed: exit code 1"
    cat >c.yaml <<END
targets: {old: {}, new: {}}
benchmarks:
  added: {command: './cost 1', targets: [new], $COST}
  kept: {command: './cost 1', $COST}
  gone: {command: './cost 1', targets: [old], $COST}
END
    run -0 pb-collect check c.yaml -b added -b kept
    contains "$output" "1 added"
    run -1 pb-collect check c.yaml
    contains "$output" "1 removed"
    equal "$(runs 'map(select(.benchmark == "added" or .benchmark == "gone")) | length')" 2
}

@test "a candidate that no longer builds fails, whatever its earlier build did" {
    campaign 1000 1000 "hooks: {setup: 'test ! -e broken-{target}'}"
    check 0 c.yaml
    touch broken-new
    check 3 c.yaml --budget 0
    check 1 c.yaml
    contains "$(told verdict) $(told verdict_note)" "failed 1 of 1 run failed: setup failed"
    rm broken-new
    check 0 c.yaml
}

@test "each of several candidates is paired with the baseline" {
    check 1 -c './cost 100' -c './cost 101' -c './cost 130' --name 'a,b' --name same --name slow -m 'cost[B,lower]=cost: (\d+)'
    equal "$(told target), $(told verdict)" "same slow, within worse"
}

@test "each parsed row is judged, and one that only some runs print ends the check all the same" {
    cat >c.yaml <<'END'
targets: {old: {vars: {value: 100}}, new: {vars: {value: 99}}}
benchmarks:
  b:
    shell: 'echo parse 100; echo encode {value}; [ {round} != 1 ] || echo rare 5'
    metrics: {cost: {regex: '(?<name>[a-z]+) (?<cost>\d+)', better: lower}}
END
    check 3 c.yaml
    equal "$(paste -d: <(column name <<<"$output") <(column verdict <<<"$output") | sort | paste -sd' ')" \
        "encode:within parse:within rare:unclear"
    lacks "$stderr" "budget is spent"
    sed -i s/99/130/ c.yaml
    check 1 c.yaml
    contains "$(grep encode <<<"$output")" worse
}

@test "a check takes servers, hooks, preloads and launchers" {
    cat >launcher <<'END'
#!/bin/sh
until [ "${1##*/}" = pb-spawner ]; do shift; done
exec "$@"
END
    chmod +x launcher
    cat >c.yaml <<END
targets: {old: {vars: {value: 100}}, new: {vars: {value: 150}}}
benchmarks:
  served:
    command: cat answer
    $COST
    server: {shell: './cost {value} >answer; echo up; exec sleep 64.$$', ready: {output: up}, restart: target}
    hooks: {setup: touch set-up, teardown: rm set-up}
  launched: {command: './cost {value}', $COST, launcher: {kind: hydra, path: ./launcher, ranks: 1}}
  preloaded: {command: './cost {value}', $COST, preload: [libjemalloc.so.2]}
END
    check 1 c.yaml
    equal "$(told verdict)" "worse worse worse"
    equal "$(all_paired)" true
    no_process "sleep 64.$$"
    [ ! -e set-up ]
}

@test "a duet's sides run at once on one CPU, and stay apart from ordinary runs" {
    # Neither side ends unless the other has started.
    cat >meet <<'END'
#!/bin/sh
touch "$1.$2"
until [ -e "old.$2" ] && [ -e "new.$2" ]; do sleep 0.01; done
grep Cpus_allowed_list /proc/self/status
exec work 0 "$3"
END
    chmod +x meet
    cat >c.yaml <<'END'
targets: {old: {vars: {work: 1}}, new: {vars: {work: 40}}}
benchmarks: {b: {command: './meet {target} {round} {work}', warmup: 0, timeout: 10s}}
END
    check 1 c.yaml --duet
    equal "$(told check) $(told metric) $(told verdict)" "duet cpu_time worse"
    [[ $(runs 'map(.output.stdout) | unique | add') =~ ^Cpus_allowed_list:.[0-9]+$ ]]
    check 3 c.yaml --budget 0
    equal "$(runs 'map(.labels.check) | unique')" '["duet"]'
}

@test "--simulate counts the instructions of one run a side, those of children too" {
    needs valgrind
    cat >c.yaml <<'END'
targets: {old: {vars: {steps: 20000}}, same: {vars: {steps: 20000}}, more: {vars: {steps: 22000}}}
benchmarks: {b: {shell: 'awk "BEGIN {{ while (i < $STEPS) i++ }}"; true', env: {STEPS: '{steps}'}}}
END
    mkdir 'tmp%p'
    TMPDIR=$PWD/tmp%p check 1 c.yaml --simulate
    equal "$(told target), $(told verdict), $(run_count)" "same more, within worse, 3"
    equal "$(runs 'map([.labels.check] + (.metrics | keys)) | unique')" '[["simulate","simulated_instructions"]]'
    equal "$(find 'tmp%p' -name '*.[0-9]*')" ""
    contains "$(pb-report results.h5)" simulated_instructions
    check 0 c.yaml -t old -t same --threshold 500% --catch 1000%
    equal "$(told metric)" "cpu_time net_wall_time"
}

@test "--simulate has no count of a run that fails, or whose child is killed" {
    needs valgrind
    cat >killer <<'END'
#!/bin/sh
(echo >up; read -r _ <never) &
read -r _ <up
kill -KILL $!
wait
END
    chmod +x killer
    mkfifo up never
    check 1 -c true -c false -c ./killer --simulate --warmup 0
    contains "$stderr" "exit code 1" "valgrind left no count for a process"
    lacks "$stderr" "LL cache"
    equal "$(runs 'map(select(.metrics.simulated_instructions).target) | unique')" '["true"]'
}

@test "a check that cannot be right is refused before anything runs" {
    campaign 1 2 "hooks: {setup: touch ran}"
    refused "here is only one" pb-collect check -c true
    refused 'there is no target "main"; the targets are old, new' pb-collect check c.yaml --baseline main
    refused '--catch: "much" is no share' pb-collect check c.yaml --catch much
    refused '--threshold: "x" is no share' pb-collect check c.yaml --threshold cost=x
    refused "remove one" pb-collect check c.yaml --duet --simulate
    refused "-s -" pb-collect check c.yaml -s -
    refused "give the label another name" pb-collect check c.yaml -l check=1
    refused "wall_time cannot be judged" pb-collect check c.yaml --duet --judge cpu_time,wall_time
    refused "remove it from --threshold" pb-collect check c.yaml --duet --threshold net_wall_time=3%
    refused "peak_rss would describe valgrind" pb-collect check c.yaml --simulate --judge peak_rss
    refused "needs valgrind" env PATH="$BUILD/bin" pb-collect check c.yaml --simulate
    refused "choose two" pb-collect check -c true -c false -c pwd --duet
    campaign 1 2 "server: {command: sleep 9, ready: {output: up}}"
    refused "has a server" pb-collect check c.yaml --duet
    refused "has a server" pb-collect check c.yaml --simulate
    [ ! -e ran ]
    [ ! -e results.h5 ]
}

@test "a dry run shows one pair, and starts nothing" {
    campaign 1 2
    run -0 pb-collect check c.yaml --dry-run
    contains "$output" "./cost 1 0 1" "./cost 2 0 1"
    [ ! -e results.h5 ]
}

@test "the example workflow's check builds both commits, and fails the slower one" {
    export PERMBENCH_CACHE=$PWD/.git/cache
    git init -q
    mkdir bench
    cp "$ROOT/data/examples/pull-request.yaml" bench
    for milliseconds in 1 30; do
        printf 'benchmark:\n\tprintf "#!/bin/sh\\nexec work 0 %s" >benchmark; chmod +x benchmark\n' "$milliseconds" >Makefile
        git add Makefile
        git -c user.name=test -c user.email=test@example.org commit -qm "$milliseconds"
    done
    run -1 sh -c "$(sed -n 's/.*run: \(pb-collect check\)/\1/p' "$ROOT/data/examples/github-workflow.yml")"
    contains "$(cat verdict.md)" "check failed" worse
}

@test "a check refuses its stored verdict once a direction, a metric or a hook was edited" {
    cat >c.yaml <<'END'
targets: {old: {vars: {v: 100}}, new: {vars: {v: 200}}}
benchmarks: {b: {command: cat in}}
hooks: {before_run: {shell: 'echo {v} >in'}}
metrics:
  t: {regex: '(\d+)', better: higher, exact: true}
  u: {regex: '(\d)', better: higher, exact: true}
END
    run -0 pb-collect check -q c.yaml
    run -0 pb-collect check -q c.yaml
    refused 'metric "speed"' pb-collect check -q c.yaml --threshold speed=1%
    local edit
    for edit in 's/higher/lower/' 's/, exact: true//' '/  u:/d' 's/200/50/'; do
        sed "$edit" c.yaml >edited.yaml
        refused "their verdict would be stale" pb-collect check -q edited.yaml
    done
    run -1 pb-collect check -q edited.yaml --fresh
}
