#!/usr/bin/env bats
# shellcheck disable=SC2154 # bats's `run` sets stderr
# `check --against` and `bisect`, on small repositories whose program prints its own cost.

load common

setup() {
    enter_test_folder
    needs git
    export PERMBENCH_CACHE=$PWD/cache GIT_CONFIG_GLOBAL=/dev/null GIT_CONFIG_SYSTEM=/dev/null
    git init -q -b main repo
    cat >build <<EOF
git log -1 --format=%s >>"$PWD/built"
if grep -q broken value; then echo "value.c:1:1: error: it is broken"; exit 2; fi
EOF
    cat >c.yaml <<'EOF'
source: {git: repo, build: 'sh {folder}/build', url: 'https://example.org/{commit}'}
warmup: 0
runs: 1
gate: {judge: [primary]}
benchmarks:
  b:
    command: grep cost {tree}/value
    metrics: {cost: {regex: 'cost (\d+)', better: lower, exact: true}}
EOF
}

# commits TEXT...: a commit for each, tagged c0, c1 and so on. A number stands for that cost.
commits() {
    local text place=0
    for text; do
        [[ $text != [0-9]* ]] || text="cost $text"
        printf 'commit refs/heads/main\ncommitter a <a@example.org> 1700000000 +0000\ndata <<.\nc%d\n.\n' $place
        printf 'M 644 inline value\ndata <<.\n%s\n.\nreset refs/tags/c%d\nfrom refs/heads/main\n' "$text" $((place++))
    done | git -C repo fast-import --quiet
    git -C repo reset -q --hard
}

hash_of() {
    git -C repo rev-parse "$1"
}

# bisect STATUS OPTION...: from the first commit to the last.
bisect() {
    run "-$1" --separate-stderr pb-collect bisect c.yaml --good c0 --bad main "${@:2}"
}

@test "the work tree is judged as it is, also in files that only its program reads" {
    commits 100 100
    run -0 pb-collect check c.yaml --against c0 -s repo/results.h5
    run -0 pb-collect check c.yaml --against c0 -s repo/results.h5
    contains "$output" "nothing to run"
    echo cost 150 >repo/value
    run -1 pb-collect check c.yaml --against c0 -s repo/results.h5
    contains "$output" "Against tree=$(hash_of c0 | cut -c-10): 1 worse" +50.0%
    echo broken >repo/value
    run -1 pb-collect check c.yaml --against c0 -s repo/results.h5
    contains "$output" "value.c:1:1: error: it is broken" "check failed"
    equal "$(grep -c c0 built)" 1
}

@test "against a commit, each target meets itself" {
    commits $'cost 100 small\ncost 900 large'
    sed -i 's/grep cost/grep {target}/; $a targets: {small: , large: }' c.yaml
    sed -i 's/900/990/' repo/value
    run -1 --separate-stderr pb-collect check c.yaml --against HEAD --format json
    equal "$(jq -r 'map("\(.target) \(.ratio) \(.verdict)") | sort | join(", ")' <<<"$output")" \
        "large 1.1 worse, small 1 within"
}

@test "bisect steps round commits that do not build or fail, and resumes for nothing" {
    commits 100 100 120 120 broken fails 120 120 120
    bisect 0
    contains "$output" "cost of b is +20.0% against its parent" "https://example.org/$(hash_of c2)"
    equal "${lines[-1]}" "$(hash_of c2)"
    equal "$(grep -c skipped <<<"$stderr")" 2
    before="$(cat built) $(run_count)"
    bisect 0
    equal "${lines[-1]}" "$(hash_of c2)"
    equal "$(cat built) $(run_count)" "$before"
}

@test "bisect says when the ends do not differ, the change is spread, or the budget is spent" {
    commits 100 110 120 130 140 100
    bisect 3
    contains "$output" "ends do not differ"
    bisect 3 --bad c4 --budget 0s
    contains "$output" "budget is too small"
    bisect 3 --bad c4
    contains "$output" "spread over several commits"
    equal "${lines[-1]}" "$(hash_of c0)..$(hash_of c4)"
}

@test "bisect follows one row, and names what regressed elsewhere" {
    commits $'a,10\nb,10\nc,10' $'a,10\nb,12\nc,10' $'a,20\nb,12\nc,11'
    cat >c.yaml <<'EOF'
source: {git: repo}
gate: {judge: [cost], rules: [{metric: cost, threshold: 5%, catch: 300%}]}
benchmarks:
  b:
    command: cat {tree}/value
    metrics: {cost: {regex: '(?<name>\w),(?<cost>\d+)', better: lower, exact: true}}
EOF
    bisect 0
    contains "$output" $'there too:\n  cost of b name=c, +10.0%' $'--judge:\n  cost of b name=b, +20.0%'
    equal "${lines[-1]}" "$(hash_of c2)"
}

@test "bisect judges memory unasked" {
    commits 1 40
    cat >c.yaml <<'EOF'
source: {git: repo}
benchmarks:
  b:
    shell: 'read _ size <{tree}/value; echo cost 1; exec dd if=/dev/zero of=/dev/null bs=$size"M" count=1'
    metrics: {cost: {regex: 'cost (\d+)', better: lower, exact: true}}
EOF
    bisect 0
    contains "$output" "peak_rss of b is +"
}

@test "checks and bisections leave the history in their store as it was, and learn from it" {
    commits 100 100 broken 120 120
    run -1 pb-collect -q c.yaml --commits c0,c2,c4 --reference c0
    before=$(pb-report history results.h5 2>&1 && pb-report history results.h5 --format csv 2>&1)
    pb-collect check c.yaml -q --against c4 --fresh
    rm built
    bisect 3
    contains "$output" "one of 2 commits"
    equal "${lines[-1]}" "$(hash_of c1)..$(hash_of c3)"
    lacks "$(cat built)" c2
    equal "$(pb-report history results.h5 2>&1 && pb-report history results.h5 --format csv 2>&1)" "$before"
}

@test "wrong ends and flags are refused" {
    commits broken 100
    refused "--good v1.0 --bad HEAD" pb-collect bisect c.yaml --good c0
    refused '--bad: "nope" is no commit' pb-collect bisect c.yaml --good c0 --bad nope
    refused "the same commit" pb-collect bisect c.yaml --good c1 --bad main
    refused "must be the older" pb-collect bisect c.yaml --good c1 --bad c0
    refused "it is broken" pb-collect bisect c.yaml --good c0 --bad c1
    refused "name another commit with --against" pb-collect check c.yaml --against c0
    refused "remove --baseline" pb-collect check c.yaml --against c1 --baseline a
    refused "name a commit with --against" pb-collect check c.yaml
    refused "needs a key such as source" pb-collect check --against c1 -- true
}

@test "a culprit whose change did not last is named with a caution" {
    commits 100 100 100 150 150 150 100 100 120 120
    bisect 0
    contains "$output" "Later commits took much of that back"
}
