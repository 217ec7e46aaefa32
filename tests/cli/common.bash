# shellcheck shell=bash
# shellcheck disable=SC2034,SC2154 # the tests read these variables, and bats's `run` sets others
# Loaded by every bats file. A test starts in an empty folder of its own, with the programs and the
# fixture programs on its PATH. A file with a setup() of its own calls enter_test_folder first.

bats_require_minimum_version 1.5.0

ROOT=$(cd "$(dirname "${BASH_SOURCE[0]}")/../.." && pwd)
BUILD=${BUILD:-$ROOT/build}
FIXTURES=$ROOT/tests/fixtures
PROGRAMS=$BUILD/tests/programs
PYTHON=/usr/bin/python3
PATH=$BUILD/bin:$PROGRAMS:$PATH:/usr/sbin

enter_test_folder() {
    cd "$BATS_TEST_TMPDIR" || return
}

setup() {
    enter_test_folder
}

fail() {
    printf '%s\n' "$@" >&2
    return 1
}

# needs PROGRAM...: skips the test, saying why, unless all are installed.
needs() {
    local program
    for program; do
        command -v "$program" >/dev/null || skip "$program is not installed"
    done
}

# needs_python MODULE...
needs_python() {
    local module
    for module; do
        "$PYTHON" -c "import importlib.util as u, sys; sys.exit(not u.find_spec('$module'))" ||
            skip "Python's $module is not installed"
    done
}

needs_samples() {
    [ -n "${SAMPLES:-}" ] || skip "SAMPLES names no folder of recorded files"
}

# equal ACTUAL EXPECTED
equal() {
    [ "$1" = "$2" ] || fail "expected: $2" "     got: $1"
}

# contains TEXT PART...
contains() {
    local text=$1 part
    shift
    for part; do
        [[ $text == *"$part"* ]] || fail "expected to find: $part" "in: $text" || return
    done
}

# lacks TEXT PART
lacks() {
    [[ $1 != *"$2"* ]] || fail "expected not to find: $2" "in: $1"
}

# between NUMBER LOW HIGH
between() {
    awk -v x="$1" -v low="$2" -v high="$3" \
        'BEGIN { exit !(x ~ /^-?[0-9.]+([eE][-+]?[0-9]+)?$/ && x + 0 >= low + 0 && x + 0 <= high + 0) }' ||
        fail "expected a number from $2 to $3, got: $1"
}

# refused 'PART OF THE MESSAGE' COMMAND...: exit status 2, that message, and no results.
refused() {
    local part=$1
    shift
    run --separate-stderr "$@"
    equal "exit $status" "exit 2" && contains "$stderr" "$part" && equal "$output" ""
}

# column NAME <CSV: the column's values, a line each. For CSV without quoted commas.
column() {
    awk -F, -v name="$1" '
        NR == 1 { for (i = 1; i <= NF; i++) if ($i == name) at = i; if (!at) exit 1; next }
        { print $at }'
}

# figure COLUMN METRIC [OPTION...]: that column of the summary of results.h5.
figure() {
    pb-report summary results.h5 --format csv --metric "${@:2}" 2>/dev/null | column "$1" | paste -sd' '
}

run_count() {
    pb-store export "${1:-results.h5}" | awk '!/^\{"kind":/ { runs++ } END { print runs + 0 }'
}

# once ARGUMENT...: the record of one run, which is not stored.
once() {
    pb-collect -q -n 1 --warmup 0 -s - "$@" | jq -c 'select(.benchmark)'
}

# timings BENCHMARK TARGET SECONDS...: a record for each.
timings() {
    # No loop, since bats takes half a millisecond to trace each command.
    local start="{\"benchmark\":\"$1\",\"target\":\"$2\""
    start=${start//\\/\\\\}
    shift 2
    # shellcheck disable=SC2059 # the start is escaped
    [ $# = 0 ] || printf "${start//%/%%}"',"metrics":{"wall_time":%s}}\n' "$@"
}

# snippet PAGE LANGUAGE
snippet() {
    # shellcheck disable=SC2016 # Markdown's fences
    sed -n '/^```'"$2"'$/,/^```$/{/^```/!p}' "$ROOT/docs/$1"
}

# follow PAGE: runs the page's blocks of `sh`, after saving each block of `yaml` under the name in its first line.
follow() {
    awk '/^```/ { kind = substr($0, 4); file = ""; next }
         kind == "yaml" { if (!file) file = $2; print >file }
         kind == "sh" { print >"page.sh" }' "$ROOT/$1"
    bash -e page.sh
}

# eventually COMMAND...: waits up to ten seconds for it to succeed.
eventually() {
    for _ in $(seq 200); do
        "$@" && return
        sleep 0.05
    done
    fail "never succeeded: $*"
}

no_process() {
    ! pgrep -f "$1" >/dev/null
}
