# shellcheck shell=bash
# What every launcher must do. Each function takes the launcher's keys, and a command that runs another in its network.

gets_exactly_its_own() {
    mkdir own
    cat >own/date <<'END'
#!/bin/sh
printf '[%s]' "$OMP_NUM_THREADS" "$LD_LIBRARY_PATH" "${PATH%%:*}" "$ODD" "$COLON" "${EMPTY-unset}" "$@" >"seen.$OMP_NUM_THREADS.$$"
END
    chmod +x own/date
    cat >c.yaml <<END
args: {threads: [2, 4]}
env: {OMP_NUM_THREADS: "{threads}", LD_LIBRARY_PATH: /own, PATH: "$PWD/own:$PATH", ODD: "a,b='c' \"d\";e", COLON: ":", EMPTY: ""}
benchmarks: {b: {command: [date, ":", "", "two words", -n, 3, "\$HOME"], launcher: {ranks: 2, $1}}}
END
    export OMP_NUM_THREADS=1 LD_LIBRARY_PATH=/shell EMPTY=shell
    local rest="[/own][$PWD/own][a,b='c' \"d\";e][:][][:][][two words][-n][3][\$HOME]"
    "$2" pb-collect c.yaml -q -n 1 --warmup 0
    equal "$(cat seen.*)" "[2]${rest}[2]${rest}[4]${rest}[4]$rest"
    rm seen.*
    "$2" sh -c "$("$2" pb-collect c.yaml --dry-run --where threads=2 -s other.h5 | grep -v '^#')"
    equal "$(cat seen.*)" "[2]${rest}[2]$rest"
}

fails_with_a_dead_rank() {
    echo "benchmarks: {b: {shell: 'if mkdir first; then kill -KILL \$\$; fi; exec sleep 64.$$', timeout: 30s, launcher: {ranks: 2, $1}}}" >c.yaml
    rm -rf first
    equal "$("$2" pb-collect c.yaml -q -n 1 --warmup 0 -s - | jq -r 'select(.benchmark) | "\(.status) \(.signal)"')" "failed 9"
    eventually no_process "sleep 64.$$"
}

# The first rank exits at once with a code that is allowed.
judges_each_rank() {
    echo "args: {then: [exit 3, exit 5, kill -SEGV \$\$]}
benchmarks: {b: {shell: 'mkdir \"first {then}\" && exit 3; sleep 1.5; eval {then}', ok_exit: [3], launcher: {ranks: 2, $1}}}" >c.yaml
    rm -rf first*
    equal "$("$2" pb-collect c.yaml -q -n 1 --warmup 0 -s - |
        jq -r 'select(.benchmark) | "\(.status) \(.exit_code // .signal) \(.metrics.wall_time > 1.5)"' | sort | paste -sd,)" \
        "failed 11 true,failed 5 true,ok 3 true"
}
