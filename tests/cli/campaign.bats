#!/usr/bin/env bats
# shellcheck disable=SC2154 # bats's `run` sets stderr
# From a campaign file or flags to the commands that start.
load common

printed() {
    once "$@" | jq -j .output.stdout | sort | paste -sd' '
}

@test "a decimal range ends on its last value, as spelled" {
    equal "$(printed -p x=0.1..0.3:0.1 -- echo '{x}')" "0.1 0.2 0.3"
}

@test "ranges, zip and exclude make the points, and --where takes a slice" {
    cat >c.yaml <<'END'
benchmarks:
  b:
    command: echo {a}{b}-{size}
    args: {a: [1, 2], b: [x, y], size: {from: 4, to: 70, factor: 4}}
    zip: [[a, b]]
    exclude: [{a: 2, size: 64}]
END
    equal "$(printed c.yaml)" "1x-16 1x-4 1x-64 2y-16 2y-4"
    equal "$(printed c.yaml --where size=16)" "1x-16 2y-16"
}

@test "awkward values arrive as one unchanged argument, also in a shell, and survive CSV" {
    cat >c.yaml <<'END'
args: {v: ["a b", "it's", "$HOME", "x,y", "{w}", "", "`id`; *"]}
benchmarks:
  direct: {command: "printf [%s] {v}"}
  script: {shell: "printf '[%s]' {v}"}
END
    pb-collect c.yaml -q -n 1
    equal "$(pb-store export results.h5 | jq -s 'map(select(.output.stdout == "[\(.args.v)]")) | length')" 14
    pb-report runs results.h5 --format csv --where benchmark=direct >runs.csv
    equal "$("$PYTHON" -c 'import csv; print(*sorted(r["v"] for r in csv.DictReader(open("runs.csv"))), sep="|")')" \
        "|\$HOME|\`id\`; *|a b|it's|x,y|{w}"
}

@test "a target brings its env, vars and prefix, or a command of its own" {
    cat >c.yaml <<'END'
targets:
  plain:
  tuned: {env: {MODE: fast}, vars: {suffix: -O3}, prefix: [env, OUTER=1]}
  other: {command: echo own}
benchmarks:
  b: {shell: "echo x{suffix}${MODE}${OUTER}", vars: {suffix: ""}}
END
    equal "$(printed c.yaml)" "own x x-O3fast1"
}

@test "--dry-run shows the commands and starts none" {
    run -0 pb-collect --dry-run -n 3 -p name=one,two -- touch '{name}'
    contains "$output" "touch one" "touch two" "6 runs"
    equal "$(ls)" ""
}

@test "each round has every point once, in an order of its own" {
    pb-collect -q -n 6 --warmup 0 -s - -p x=1..6 -- true >runs.jsonl
    jq -sc 'map(select(.benchmark)) | group_by(.round) | map(map(.args.x))' runs.jsonl >rounds.json
    equal "$(jq -c 'map(sort) | unique' rounds.json)" '[["1","2","3","4","5","6"]]'
    between "$(jq 'unique | length' rounds.json)" 2 6
}

@test "a mistake in a campaign is named with its line, and nothing is stored" {
    bad() {
        printf 'benchmarks:\n  b:\n    %s\n    %s\n' "$2" "$3" >c.yaml
        refused "$1" pb-collect c.yaml
    }
    bad 'c.yaml:4: unknown key "warmpu"' "command: 'true'" "warmpu: 1"
    contains "$stderr" warmup
    bad c.yaml:4 "command: 'true'" "command: 'false'"
    bad sise "command: echo {sise}" "args: {size: [1]}"
    bad c.yaml:4 "command: echo {x}" "args: {x: {from: 1, to: 9, step: 0}}"
    bad c.yaml:4 "command: echo {x}" "args: {x: {from: 9, to: 1, factor: 2}}"
    bad no-such-program "command: no-such-program" "runs: 1"
    [ ! -e results.h5 ]
}

@test "an unknown flag, an unwritable store and too many points are refused before any run" {
    refused --warmup pb-collect --warmpu 1 -- touch ran
    refused nowhere pb-collect -s nowhere/r.h5 -- touch ran
    refused 1000000000 pb-collect -p a=1..1000 -p b=1..1000 -p c=1..1000 -- touch ran
    [ ! -e ran ]
}

@test "a file with a byte order mark and CRLF reads like a clean one" {
    printf '\xef\xbb\xbfbenchmarks:\r\n  b:\r\n    command: echo hi\r\n' >c.yaml
    equal "$(printed c.yaml)" hi
}

@test "a variable of the environment chooses between texts, which may hold placeholders" {
    equal "$(SET=s EMPTY='' once -p x=1 -- echo '{env.SET:+a{env.SET}{x}},{env.EMPTY:+a},{env.UNSET:+{env.UNSET}},{env.EMPTY:-{env.SET}:b},{env.SET:-c}' |
        jq -r .output.stdout)" "as1,,,s:b,s"
}

@test "the shipped campaigns fit the shipped schema, which is the program's" {
    pb-collect init --schema | cmp - "$ROOT/data/campaign.schema.json"
    pb-collect init campaign.yaml
    "$PYTHON" -c '
import json, sys, jsonschema, yaml
for path in sys.argv[2:]:
    jsonschema.validate(yaml.safe_load(open(path)), json.load(open(sys.argv[1])))
' "$ROOT/data/campaign.schema.json" campaign.yaml "$ROOT"/data/examples/*.yaml
    equal "$(printed campaign.yaml --where lines=10000)" "3439 3439"
}
