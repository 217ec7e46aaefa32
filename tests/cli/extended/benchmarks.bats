#!/usr/bin/env bats
# The shipped formats read what the real programs print today.
load ../common

@test "parse: fio finds blocks of 4 KiB in text, JSON and terse output" {
    needs fio
    for form in normal json+ terse; do
        once --parse fio -- fio --name=j --filename=data --size=1m --rw=randrw --output-format=$form >record
        equal "$(jq -c '[.status, [.rows[].keys.direction]]' record)" '["ok",["read","write"]]'
        between "$(jq '.rows[0].metrics | .bandwidth / .iops' record)" 4000 4200
    done
}

@test "parse: sysbench reads every event of its histogram" {
    needs sysbench
    once --parse sysbench -- sysbench cpu --events=30 --histogram run >record
    equal "$(jq -c '[.metrics.events, (.distributions[0].counts | add)]' record)" '[30,30]'
}

@test "GNU time is read in its three forms" {
    needs /usr/bin/time
    for flag in -v -p --; do
        /usr/bin/time -a -o "times$flag" $flag sleep 0.1
        between "$(pb-collect import -s - "times$flag" | jq .metrics.wall_time)" 0.1 60
    done
}

@test "cachegrind's summary and file agree" {
    needs valgrind
    valgrind --tool=cachegrind --cache-sim=yes --branch-sim=yes --cachegrind-out-file=counts true 2>summary
    pb-collect import -s - counts summary | jq -cS .metrics >metrics
    equal "$(uniq metrics | jq length)" 13
}

@test "redis-benchmark's distribution holds every request" {
    needs redis-server redis-benchmark
    cat >c.yaml <<END
server: {command: redis-server --port 0 --unixsocket $PWD/socket --dir $PWD, ready: {command: redis-cli -s $PWD/socket ping}}
command: redis-benchmark -s $PWD/socket -n 500 -t set,get
parse: redis-benchmark
END
    once c.yaml >record
    equal "$(jq -c '[.distributions[] | .keys.name, (.counts | add)]' record)" '["SET",500,"GET",500]'
}
