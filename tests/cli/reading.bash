# Helpers for the tests of what a format reads.

# imports [OPTION...] <FILE: keeps the runs for `gives`, and what was said in the file `said`.
imports() {
    cat >input
    pb-collect import -s - input "$@" >runs 2>said || fail "$(cat said)"
}

# parses 'YAML' <OUTPUT: the same for one run that prints this, under these keys of a campaign.
parses() {
    cat >output
    printf 'command: cat output\n%s\n' "$1" >c.yaml
    once c.yaml >runs 2>said || true
    [ -s runs ] || fail "$(cat said)"
}

# gives FILTER JSON...: what the filter makes of each run.
gives() {
    equal "$(jq -cS "$1" runs)" "$(printf '%s\n' "${@:2}" | jq -cS .)"
}

# means METRIC UNIT DIRECTION: as the first run declares it, with - for none.
means() {
    equal "$(jq -rs --arg m "$1" '.[0].units[$m] | "\(.unit // "-") \(.better // "-")"' runs)" "$2 $3"
}

# rejects 'PART OF THE MESSAGE' [OPTION...] <FILE
rejects() {
    cat >input
    refused "$1" pb-collect import -s - input "${@:2}"
}
