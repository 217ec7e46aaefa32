#!/usr/bin/env bats
# No output harms a store or an input, and no mishap to a store or a spool loses a run.
# shellcheck disable=SC2154 # bats's `run` sets stderr

load common

SPOOL=results.h5.spool-0000000000000000000001

# mishap SCRIPT [OPTION...]: a campaign of six runs, whose third runs the script.
mishap() {
    echo "$1" >mishap.sh
    # shellcheck disable=SC2016 # for the inner shells
    run --separate-stderr bash -c 'export COLLECT=$$; exec "$@"' - \
        pb-collect -n 6 --warmup 0 "${@:2}" -- sh -c \
        'echo >>count; case $(wc -l <count) in 3) . ./mishap.sh ;; 5) [ ! -e kill ] || kill -9 $COLLECT ;; esac'
}

# hold_unlocked: h5py keeps results.h5 open for writing, without a lock, until `release` exists.
hold_unlocked() {
    HDF5_USE_FILE_LOCKING=FALSE "$PYTHON" -c '
import h5py, os, time
with h5py.File("results.h5", "r+"):
    open("held", "w").close()
    for _ in range(600):
        if os.path.exists("release"):
            break
        time.sleep(0.05)' 3>&- &
    HOLDER=$!
    eventually test -e held
}

# Moves to a sticky folder that another user can reach, with the programs in it.
enter_shared_folder() {
    needs setpriv
    [ "$(id -u)" = 0 ] || skip "only root can act as another user"
    SHARED=$(mktemp -d /tmp/permbench-shared.XXXXXX)
    chmod 1777 "$SHARED"
    cp -rL "$BUILD/bin" "$BUILD/libexec" "$SHARED"
    chmod -R a+rX "$SHARED"
    cd "$SHARED" || return
    timings b t 1 | pb-store append results.h5
    chmod 666 results.h5
    timings b t 2 3 >"$SPOOL"
}

as_other() {
    TMPDIR=$SHARED setpriv --reuid=65534 --regid=65534 --clear-groups "bin/$1" "${@:2}"
}

teardown() {
    [ -z "${SHARED:-}" ] || rm -rf "$SHARED"
}

@test "no output replaces a store, under any name or in mid-commit" {
    timings b t 1 2 3 | pb-store append results.h5
    cp results.h5 other.svg
    cp results.h5 blank.svg
    head -c 8 /dev/zero | dd of=blank.svg conv=notrunc status=none
    ln -s results.h5 soft.svg
    ln results.h5 hard.svg
    timings b t 4 >"$SPOOL"
    ln "$SPOOL" spool.svg
    cp results.h5 figure-graphics.pdf
    sha256sum ./* >.sums
    for file in other.svg blank.svg soft.svg hard.svg spool.svg; do
        refused "will not write to $file" pb-report html -o "$file"
        refused "will not write to $file" pb-report plot -o "$file"
        refused "will not write to $file" pb-report plot -o new.svg --script "$file"
        refused "will not write to $file" pb-collect --junit "$file" -- touch ran
        refused "will not write to $file" pb-store append --set-aside "$file" results.h5 /dev/null
    done
    refused "a spool" pb-report html -o "$SPOOL"
    refused figure-graphics.pdf pb-report plot -o figure.tex
    refused "standard output" sh -c 'pb-report html -o - >>results.h5'
    sha256sum --quiet -c .sums
    [ ! -e ran ]
    [ ! -e new.svg ]
}

@test "no output takes the place of the store that the campaign will create" {
    ln -s results.h5 link.xml
    refused "a store" pb-collect --junit ./results.h5 -- touch ran
    refused "a store" pb-collect --junit link.xml -- touch ran
    refused "a store" pb-collect --logs results.h5 -- touch ran
    refused "a store" pb-collect profile --with env --profile-dir results.h5 -- touch ran
    [ ! -e ran ]
    [ ! -e results.h5 ]
}

@test "no output replaces an input" {
    mkdir data
    printf '#!/bin/sh\ntouch ran\n' >program
    chmod +x program
    echo program | tee list in.txt data/deep operand >/dev/null
    echo 'benchmarks: {b: {command: ./program operand, stdin: in.txt, depends: [data]}}' >c.yaml
    echo 'benchmarks: {s: {suite: {list: list}}}' >suite.yaml
    ln c.yaml hard
    for file in c.yaml hard program in.txt data/deep operand; do
        refused "will not write to $file, which is an input" pb-collect c.yaml --junit "$file"
    done
    refused "an input" pb-collect suite.yaml --junit list
    echo cat | tee parse.sh >named
    # shellcheck disable=SC2016 # for the measured shell
    echo 'benchmarks: {b: {shell: "cat $PWD/named", parse: {format: keyvalue, command: sh parse.sh}}}' >c.yaml
    refused "an input" pb-collect c.yaml --junit named
    refused "an input" pb-collect c.yaml --junit parse.sh
    [ ! -e ran ]

    timings b t 1 >runs.jsonl
    refused "an input" pb-store append --set-aside runs.jsonl results.h5 runs.jsonl
    refused "an input" sh -c 'pb-store append --set-aside runs.jsonl results.h5 <runs.jsonl'
    pb-store append results.h5 runs.jsonl
    cp "$ROOT/data/styles/slides" style
    refused "an input" pb-report plot --style style --script style
}

@test "a log, a profile or one of many figures that would harm a store is refused before any is written" {
    needs gnuplot
    pb-collect -q -n 2 -b b --logs logs -- true
    rm logs/b.1.log
    ln -f results.h5 logs/b.2.log
    refused "logs/b.2.log" pb-collect --fresh -b b --logs logs -- true
    equal "$(ls logs)" b.2.log

    mkdir -p profiles/b
    ln -s ../../results.h5 profiles/b/stdout
    refused "b/stdout" pb-collect profile -b b --with env -- touch ran
    [ ! -e ran ]

    timings c t 1 2 | pb-store append results.h5
    pb-report plot --metric wall_time --all all
    last=$(find all -name '*.csv' | sort | tail -1)
    rm all/*
    ln results.h5 "$last"
    refused "$last" pb-report plot --metric wall_time --all all
    equal "$(echo all/*)" "$last"
}

@test "a spool that is deleted, renamed or cut loses nothing, even to a later kill" {
    touch kill
    for harm in 'rm results.h5.spool-*' 'mv results.h5.spool-* away' 'truncate -s 5 results.h5.spool-*'; do
        rm -f results.h5 count
        mishap "$harm" -q
        contains "$stderr" "written anew"
        pb-store recover
        equal "$(run_count)" 4
    done
}

@test "a campaign follows a store that is renamed, and says so once" {
    mishap 'mv results.h5 old.h5'
    equal "$status $(run_count old.h5) $(grep -c 'follows its store' <<<"$stderr")" "0 6 1"
    contains "$output" wall_time
    equal "$(echo ./*.h5*)" ./old.h5
}

@test "--precision follows a store whose folder is renamed" {
    mkdir before
    mishap 'mv before after' -s before/results.h5 --precision 50%
    equal "$status $(run_count after/results.h5) $(ls after)" "0 6 results.h5"
}

@test "the spool moves with a renamed store, so that a kill loses nothing" {
    touch kill
    mishap 'mv results.h5 old.h5' -q
    pb-store recover old.h5
    equal "$(run_count old.h5)" 4
}

@test "a store that is deleted with its folder is written back, with its earlier runs" {
    mkdir out
    timings b t 1 2 | pb-store append out/results.h5
    mishap 'rm -r out' -q -s out/results.h5
    contains "$stderr" "was deleted"
    equal "$status $(run_count out/results.h5)" "0 8"
}

@test "a store that is replaced is saved beside the file that took its name" {
    timings b t 1 2 | pb-store append results.h5
    mishap 'echo text >new; mv new results.h5' -q
    contains "$stderr" "was replaced" results.rescued.h5
    equal "$status $(run_count results.rescued.h5) $(cat results.h5)" "0 8 text"
}

@test "a store that is overwritten in place gets the campaign's runs again" {
    timings b t 1 | pb-store append other.h5
    mishap 'cp other.h5 results.h5' -q
    contains "$stderr" "was overwritten"
    equal "$status $(run_count)" "0 7"
}

@test "a backup from the middle of a campaign that is copied back loses no run" {
    # shellcheck disable=SC2016 # for the inner shell; the pause lets the runs so far be committed
    echo 'case $(wc -l <count) in 2) cp results.h5 backup.h5; sleep 2.1 ;; 4) cp backup.h5 results.h5 ;; esac' >step.sh
    run -0 pb-collect -q -n 5 --warmup 0 -- sh -c 'echo >>count; . ./step.sh'
    contains "$output" "was overwritten"
    equal "$(run_count)" 5
}

@test "a store that is overwritten with text leaves all the campaign's runs in the spool" {
    # shellcheck disable=SC2016 # for the inner shell; the pause lets the first run be committed
    echo 'case $(wc -l <count) in 1) sleep 2.1 ;; 2) echo text >results.h5 ;; esac' >step.sh
    run -2 pb-collect -q -n 3 --warmup 0 -- sh -c 'echo >>count; . ./step.sh'
    contains "$output" "no HDF5 file" "safe in the spool"
    rm results.h5
    pb-store recover
    equal "$(run_count)" 3
}

@test "a campaign stays with its store when a link to it is changed, and spools beside the real file" {
    mkdir real
    ln -s real/first.h5 link.h5
    touch kill
    mishap 'ls real >listing; ln -sf real/second.h5 link.h5' -q -s link.h5
    contains "$(cat listing)" first.h5.spool-
    pb-store recover real/first.h5
    equal "$(run_count real/first.h5) $(ls real)" "4 first.h5"
}

@test "a spool that is named after a link is found under either name" {
    mkdir real
    timings b t 1 | pb-store append real/store.h5
    ln -s real/store.h5 results.h5
    for name in results.h5 real/store.h5; do
        timings b "$name" 2 >"$SPOOL"
        pb-store recover "$name"
    done
    equal "$(run_count)" 3
}

@test "another user's spool is taken in once, and not mentioned again" {
    enter_shared_folder
    chmod 644 "$SPOOL"
    run -0 as_other pb-collect -q -n 2 -- true
    contains "$output" "took in 2 runs" "the user root can delete it"
    run -0 as_other pb-collect -q -n 3 -- true
    lacks "$output $(as_other pb-report 2>&1)" spool
    pb-store recover
    equal "$(run_count) $(find . -name '*spool*')" "6 "
}

@test "another user's unreadable spool is left to them, and the campaign starts" {
    enter_shared_folder
    chmod 600 "$SPOOL"
    run -0 as_other pb-collect -q -n 2 -- true
    contains "$output" "cannot read $SPOOL" "the user root"
    equal "$(run_count)" 3
}

@test "nothing is committed while a program without a lock has the store open for writing" {
    needs_python h5py
    timings b t 1 | pb-store append results.h5
    hold_unlocked
    sha256sum results.h5 >sum
    run -75 pb-store append --no-wait results.h5 "$FIXTURES/format-1.jsonl"
    contains "$output" "open for writing"
    pb-collect -q -n 3 -- true 2>said 3>&- &
    eventually grep -q "waiting" said
    sha256sum --quiet -c sum
    touch release
    wait $!
    contains "$(cat said)" "its runs wait in the spool"
    pb-store verify
    equal "$(run_count)" 4
}

@test "the mark of a writer that died has a remedy that works" {
    needs_python h5py
    timings b t 1 | pb-store append results.h5
    hold_unlocked
    kill -9 "$HOLDER"
    wait "$HOLDER" || true
    run ! pb-store append --no-wait results.h5 /dev/null
    if [[ $output == *h5clear* ]]; then
        needs h5clear
        h5clear -s results.h5
    else
        contains "$output" "pb-store recover results.h5"
        pb-store recover results.h5
    fi
    timings b t 2 | pb-store append --no-wait results.h5
    equal "$(run_count)" 2
}

@test "a copy by h5repack reads the same, and recover makes a store of it" {
    needs h5repack
    pb-store append results.h5 "$FIXTURES/format-1.jsonl"
    # shellcheck disable=SC2046 # a word for each
    timings b t $(seq 5000) | pb-store append results.h5
    pb-store export results.h5 >expected
    for options in "" "-L -f GZIP=9" "-f NONE" "-L -f GZIP=1 -f SHUF -l CHUNK=1000" "-l CONTI"; do
        rm -f copy*.h5
        # shellcheck disable=SC2086 # several words
        h5repack $options results.h5 copy.h5
        pb-store export copy.h5 | cmp - expected
        refused "pb-store recover copy.h5" pb-store append copy.h5 "$FIXTURES/format-1.jsonl"
        pb-store recover copy.h5
        equal "$(run_count copy.recovered.h5)" "$(run_count)"
        timings b t 1 | pb-store append copy.recovered.h5
    done
}

@test "a copy with another filter names a remedy that works" {
    needs h5repack
    timings b t 1 2 | pb-store append results.h5
    h5repack -m 1 -f NBIT results.h5 copy.h5
    refused "h5repack -f NONE -l CHUNK=1024 copy.h5 plain.h5" pb-report copy.h5
    h5repack -f NONE -l CHUNK=1024 copy.h5 plain.h5
    equal "$(run_count plain.h5)" 2
}

@test "pb-report alone summarises results.h5, and the other programs still ask what to do" {
    timings b t 1 2 3 | pb-store append results.h5
    equal "$(pb-report)" "$(pb-report summary results.h5)"
    refused "nothing to do" pb-store
    refused "nothing to do" pb-collect
}

@test "a store that is emptied gets the campaign's runs again, and one message" {
    mishap ': >results.h5' -q
    contains "$stderr" "overwritten or emptied"
    lacks "$stderr" rescued
    equal "$status $(run_count) $(echo results*)" "0 6 results.h5"
}

@test "a running campaign is refused through a hard link to its store" {
    echo 'benchmarks: {b: {command: sh step.sh}}' >c.yaml
    echo 'if ln results.h5 link.h5; then pb-collect -n 1 c.yaml -s link.h5 2>second; fi; true' >step.sh
    pb-collect -q -n 1 --warmup 0 c.yaml
    contains "$(cat second)" "already running"
}

@test "no output replaces a campaign file, or a file that any of its commands names" {
    printf '# Mine\nruns: 1\nbenchmarks:\n  a: {command: "true"}\n  b: {command: "true if=1 --in=2 -i3 4"}\n' >c.yaml
    pb-collect -q c.yaml
    ln c.yaml linked
    echo 'gate: {}' | tee policy.yml 1 2 3 4
    local before file
    before=$(cat c.yaml policy.yml 1 2 3 4)
    for file in c.yaml linked policy.yml; do
        refused "will not write" pb-report html -o $file
        refused "will not write" pb-report plot -o x.svg --csv $file
    done
    for file in 1 2 3 4; do
        refused "an input" pb-collect c.yaml -b a --junit $file
    done
    equal "$(cat c.yaml policy.yml 1 2 3 4)" "$before"
}

@test "export says when it selects no run, and recover does not recommend itself" {
    timings a t 1 | pb-store append 'a;b.h5'
    timings b u 1 | pb-store append 'a;b.h5'
    run -0 --separate-stderr pb-store export 'a;b.h5' --where benchmark=a --where target=u
    contains "$stderr" "no run" "none passes"
    truncate -s -100 'a;b.h5'
    run pb-store recover 'a;b.h5'
    contains "$output" "a;b.h5 is damaged"
    lacks "$output" "pb-store recover"
}
