#!/usr/bin/env bats
# Metrics that are the sizes of files.

load common

# campaign LINE...: it measures the files old and new, as the targets of those names.
campaign() {
    printf '%s\n' 'runs: 2' 'targets: {old: {}, new: {}}' "$@" >c.yaml
}

@test "a file's size is an exact metric, taken after the command and before the hook that removes it" {
    campaign 'args: {n: [10, 20]}' "shell: head -c {n} /dev/zero >out; [ {target} = old ] || echo >>out" \
        'hooks: {after_run: rm out}' 'metrics: {size: {file_size: out}}'
    pb-collect -q c.yaml
    equal "$(figure median size) $(figure unit size)" "10 11 20 21 B B B B"
    run -1 pb-report compare results.h5 --baseline old --gate
    contains "$output" "+10.0%" "+5.0%" exact
}

@test "a check settles sizes with one run of each side" {
    head -c 1000 /dev/zero >old && head -c 1030 /dev/zero >new
    campaign 'command: "true"' "metrics: {size: {file_size: '{target}'}}" "depends: ['{target}']"
    run -1 pb-collect check c.yaml
    equal "$(run_count)" 2
    head -c 1010 /dev/zero >new
    run -0 pb-collect check c.yaml
    equal "$(run_count)" 4
}

@test "resuming refuses a stale size of a file that no run writes, and goes on where runs write it" {
    echo 1 >old && echo 1 >new
    campaign 'command: "true"' "metrics: {size: {file_size: '{target}'}}"
    pb-collect -q c.yaml
    pb-collect -q c.yaml -n 3
    echo 1234 >new
    refused "has 5 bytes, but the stored runs of this build found 2" pb-collect -q c.yaml -n 4
    pb-collect -q c.yaml --fresh
    equal "$(figure median size)" "2 5"

    campaign 'shell: echo {target} >out' 'metrics: {size: {file_size: out}}'
    pb-collect -q c.yaml -s written.h5
    echo half-written >out
    pb-collect -q c.yaml -s written.h5 -n 3
    equal "$(run_count written.h5)" 6
}

@test "sizes of other files, or none, are not pooled with the present ones" {
    campaign 'shell: echo 1 >a; echo 123 >b'
    pb-collect -q c.yaml
    echo 'metrics: {size: {file_size: a}}' >>c.yaml
    refused 'lack "size"' pb-collect -q c.yaml -n 3
    pb-collect -q c.yaml --fresh
    sed -i 's/file_size: a/file_size: b/' c.yaml
    refused "the size of a" pb-collect -q c.yaml -n 3
}

@test "a missing file or a folder makes the run invalid, unless the size is optional" {
    mkdir new
    campaign 'command: "true"' "metrics: {size: {file_size: '{target}'}}"
    run -1 pb-collect -q c.yaml
    contains "$output" "No such file" "no ordinary file"
    sed -i "s/'}}/', optional: true}}/" c.yaml
    pb-collect -q c.yaml -s optional.h5
    equal "$(pb-store export optional.h5 | jq -s 'map(.metrics.size // empty) | length')" 0
}

@test "a size takes no key that belongs to output" {
    campaign 'command: "true"' 'metrics: {size: {file_size: a, unit: KiB}}'
    refused "takes no unit" pb-collect c.yaml
    campaign 'command: "true"' 'metrics: {peak_rss: {file_size: a}}'
    refused "built-in" pb-collect c.yaml
    campaign 'command: "true"' 'metrics: {size: {file_size: }}'
    refused "needs the path" pb-collect c.yaml
}

@test "a check that passes on a size alone says that it judged no time" {
    printf 'targets: [old, new]\nshell: echo x >out\nmetrics: {size: {file_size: out}}\n' >c.yaml
    run -0 pb-collect check c.yaml -q
    contains "$output" "it judged no time, only size"
}
