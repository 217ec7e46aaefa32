#!/usr/bin/env bats
# Format files: what their rules find, how they serve campaigns, and what is said about a bad one.
load common
load reading

# describes 'YAML' [OPTION...] <FILE
describes() {
    printf '%s\n' "$1" >own.yaml
    imports --as own.yaml "${@:2}"
}

# faults 'PART OF THE MESSAGE' 'YAML' <FILE
faults() {
    printf '%s\n' "$2" >own.yaml
    rejects "$1" --as own.yaml
}

@test "the manual's format is under 15 lines, and gives what the manual shows" {
    follow docs/formats.md >shown
    between "$(wc -l <queue.yaml)" 1 14
    contains "$(cat "$ROOT/docs/formats.md")" "$(sed 's/^/    /' shown)"
    imports --as queue.yaml <queue.log
    gives '[.benchmark, .args.size, .status, .metrics]' '["push","64","ok",{"rate":1.5e6,"p99":12e-6}]' \
        '["push","4096","ok",{"rate":310000,"p99":0.0002}]' '["pop","64","failed",{}]'
    means rate 1/s higher
    { cat queue.log && sed 's/4 consumers/8 consumers/' queue.log; } >twice
    imports --as queue.yaml <twice
    gives .args.consumers '"4"'{,,} '"8"'{,,}
}

@test "the shipped formats fit the shipped schema, which is the program's" {
    needs_python jsonschema yaml
    pb-collect init --format-schema | cmp - "$ROOT/data/format.schema.json"
    "$PYTHON" -c '
import json, sys, jsonschema, yaml
validator = jsonschema.Draft7Validator(json.load(open(sys.argv[1])))
for path in sys.argv[2:]:
    validator.validate(yaml.safe_load(open(path)))
assert not validator.is_valid({"metrics": {"t": {"regx": "x"}}})
' "$ROOT/data/format.schema.json" "$ROOT"/data/formats/*.yaml
}

@test "numbers are read with their multipliers, clocks and units" {
    describes "{each: '^(?<n>.+)', metrics: {v: {path: n}}}" <<<$'1,234.5\n14.2k\n2M'
    gives .metrics.v 1234.5 14200 2e6
    describes "{each: '^(?<n>.+)', units: {m: min}, metrics: {v: {path: n, unit: s}}}" <<<$'5 µs\n1:02.5\n1:00:01\n1m2.5s\n2m\n3'
    gives .metrics.v 5e-6 62.5 3601 62.5 120 3
    faults 'decimal comma' "metrics: {v: 'is (.*)'}" <<<'is 1,234'
    faults 'does not convert to s' "metrics: {v: {regex: 'is (.*)', unit: s}}" <<<'is 3 MB'
    faults '"fast" is no number' "metrics: {v: 'is (.*)'}" <<<'is fast'
}

@test "a second unit stays with its value in a preview and in a campaign, and one benchmark has only one" {
    printf '%s\n' "{each: '^(?<n>\\w+) (?<v>.+)', benchmark: n, metrics: {lat: v}}" >own.yaml
    printf '%s\n' 'a 50 sec' 'b 3 mins' 'c 5 kB' >three
    pb-collect import three --as own.yaml --dry-run >shown
    equal "$(grep -o 'lat = .*' shown)" $'lat = 50 s\nlat = 3 mins\nlat = 4.8828125 KiB'
    contains "$(cat shown)" 'lat, in other benchmarks: stored in B, lower is better'
    printf '%s\n' 'a 1 ms' 'a 5 MB' >one
    refused 'one:2: the metric "lat" of "a" is in B here' pb-collect import one --as own.yaml --dry-run
    refused 'does not convert' pb-collect import one --as own.yaml
    printf '%s\n' 'z 0' 'a 1 ms' 'b 5 MB' 'c 2 s' 'd 7' 'e 0' | parses 'parse: own.yaml'
    gives '.rows[].metrics' '{"lat":0}' '{"lat":0.001}' '{"lat (B)":5e6}' '{"lat":2}' '{"lat (no unit)":7}' '{"lat":0}'
    gives '.units | [.lat.unit, .["lat (B)"].unit]' '["s", "B"]'
    contains "$(jq .notes runs)" 'units that do not convert'
}

@test "each result finds its own lines in the text around it" {
    describes "{each: '^end (?<p>.)(?<q>.) (?<v>.+)', metrics: {v: {}}, keys: {
        tied: {regex: '^(?<p>.)(?<q>.) is (.+)', outer: true, match: all},
        loose: {regex: '^(?:(?<p>.).|all) is (.+)', outer: true, match: all}}}" \
        <<<$'a1 is x\nall is w\nb1 is y\nend b1 1\na2 is z\nend a1 2\na1 is u\nend c1 3'
    gives .args '{"tied":"y","loose":"w,y"}' '{"tied":"x,u","loose":"x,w,z,u"}' '{"loose":"w"}'
}

@test "a form may only name what is left out, and a repeated result may get a warning" {
    describes "forms: [{each: '^(?<n>\\w) (?<v>\\d)', benchmark: n, metrics: [v], if_repeated: seen before},
        {each: '^skip', left_out: {skips: skip}}]" <<<$'skip\na 1\nskip'
    contains "$(cat said)" 'left out: skips (2)'
    describes "{each: [{until: end}, '^(?<n>\\w) (?<v>\\d)'], benchmark: n, metrics: [v], if_repeated: seen before}" \
        <<<$'a 1\nb 2\nend\na 1\nb 2\nb 3'
    contains "$(cat said)" 'warning: input: seen before (b)'
}

@test "several values of a metric need a match, which picks among them" {
    faults 'more than once' "metrics: {v: 'v=(\d+)'}" <<<'v=1 v=2'
    for pick in first:1 last:9 mean:4 all:2; do
        describes "metrics: {v: {regex: 'v=(\d+)', match: ${pick%:*}}}" <<<'v=1 v=2 v=9'
        gives .metrics.v "${pick#*:}"
    done
    describes "metrics: {v: {regex: 'v=(\d+)', match: all}}" --each-repetition <<<'v=1 v=2 v=9'
    gives .metrics.v 1 2 9
    describes "metrics: {v: {regex: '(\d+)ms (?<count>\d+)', match: samples, cumulative: true, unit: ms}}" <<<'1ms 3 2ms 10'
    gives '.distributions[0] | [.values, .counts]' '[[0.001, 0.002], [3, 7]]'
}

@test "paths reach members, enclosing parts and the document" {
    describes '
input: json
each: [suites.*, "[*]"]
benchmark: name
keys: {suite: ^.name(), version: $.version, "{name}": config.*}
metrics: {time: {path: "t[-1]", unit: {path: unit}}, "{name}_count": {path: "[a, b]", optional: true}}
' <<<'{"version": "1.10", "suites": {"io": [{"name": "x", "config": {"n": 8}, "t": [9, 5], "unit": "ms", "b": 2}]}}'
    gives '[.benchmark, .args, .metrics]' '["x", {"suite":"io","version":"1.10","n":"8"}, {"time":0.005,"b_count":2}]'
}

@test "a table is found among other lines, with any usual delimiter" {
    local format="{input: table, heading: '^\W*op\b', keys: [op], metrics: {took: {unit: ms}}}"
    describes "$format" <<<$'starting\nop;took\nget;1,5\nwarning\nput;2'
    gives '[.args.op, .metrics.took]' '["get", 0.0015]' '["put", 0.002]'
    describes "$format" <<<$'|\xc2\xa0op | Took |\n|---|--:|\n| get | 3\xc2\xa0us |'
    gives '[.args.op, .metrics.took]' '["get", 3e-6]'
    faults 'input:2: the row has 3 cells where the heading has 2' "$format" <<<$'op,took\nget,1,2'
}

@test "a result that is not whole is named, and makes a campaign's run invalid" {
    describes "{each: '^(?<op>\w+):', benchmark: op, metrics: {t: 't=(\d+)'}}" <<<$'a: t=1\nb: oops'
    gives .benchmark '"a"'
    contains "$(cat said)" 'line 2: b lacks the metric "t"'
    parses 'parse: own.yaml' <<<$'a: t=1\nb: oops'
    gives .status '"invalid"'
    faults 'nothing matches the format' "{each: '^x', metrics: {t: 't=(\d+)'}}" <<<'t=1'
    faults 'none of its metrics' "metrics: {t: 't=(\d+)'}" <<<'nothing'
}

@test "a heading counts for the results below it, and a second one needs a level of its own" {
    local format="{each: '^t=(?<t>\d+)', keys: {mode: 'mode (\w+)'}, metrics: [t]}"
    describes "$format" <<<$'mode a\nt=1\nt=2'
    gives .args.mode '"a"' '"a"'
    faults 'input:2: "b" may belong to this result or head the next' "$format" <<<$'mode a\nt=1\nmode b\nt=2'
}

@test "a fault in a format file is reported with its line" {
    faults 'own.yaml:2: unknown key "metircs"' $'each: x\nmetircs: {}' <<<x
    faults 'own.yaml:2: bad regular expression' $'metrics:\n  t: "(x"' <<<x
    faults 'own.yaml:1: there are no metrics' 'each: x' <<<x
    faults 'nothing finds "sise"' "{each: '(?<size>x)', keys: [sise], metrics: {t: x}}" <<<x
    faults "bad path 'a[?(@.b)]'" '{input: json, metrics: {t: "a[?(@.b)]"}}' <<<x
    faults 'more levels than the limit of 8' '{each: [a,a,a,a,a,a,a,a,a], metrics: {t: x}}' <<<x
    faults 'takes too many steps' "metrics: {t: '^(a+)+\d'}" <<<"$(printf 'a%.0s' {1..60})!1"
    rejects 'absent.yaml' --as absent.yaml <<<x
}

@test "a campaign finds its format beside itself, and notices when it changes" {
    mkdir folder
    echo "metrics: {took: {regex: 'took (\d+)', unit: ms}}" >folder/own.yaml
    echo '{command: echo took 5, parse: own.yaml, runs: 1, warmup: 0}' >folder/c.yaml
    pb-collect -q folder/c.yaml -s results.h5
    equal "$(figure median took)" 0.005
    echo '# A comment changes nothing.' >>folder/own.yaml
    pb-collect -q folder/c.yaml -s results.h5
    sed -i 's/unit: ms/unit: us/' folder/own.yaml
    refused reparse pb-collect -q folder/c.yaml -s results.h5 --runs 2
    pb-collect reparse folder/c.yaml -s results.h5
    equal "$(figure median took)" 0.000005
    equal "$(once folder/c.yaml --parse folder/own.yaml | jq .metrics.took)" 5e-06
}

@test "a corrected format replaces what an import read by the earlier one" {
    echo 'took 5' >log
    for unit in s ms; do
        echo "metrics: {took: {regex: 'took (\d+)', unit: $unit}}" >own.yaml
        pb-collect import log --as own.yaml
    done
    equal "$(figure n took) $(figure median took)" '1 0.005'
}
