#!/usr/bin/env bats
# What a build's fingerprint covers, and the warnings about allocators.
# shellcheck disable=SC2016,SC2154 # the measured shell expands these, and `run` sets stderr

load common

setup_file() {
    cd "$BATS_FILE_TMPDIR" || return
    for value in 1 2; do
        echo "int value(void) { return $value; }" | cc -shared -fPIC -xc - -o "value$value.so"
    done
    echo 'int value(void); int main(void) { return value() > 2; }' >prog.c
    cp value1.so libvalue.so
    cc prog.c -o prog -L. -lvalue
}

setup() {
    enter_test_folder
    cp "$BATS_FILE_TMPDIR"/{value?.so,prog,prog.c} .
}

# build ARGUMENT...: the build of a run, which must succeed.
build() {
    once "$@" | jq -er 'select(.status == "ok") | .build'
}

# follows FILE ARGUMENT...: the command's build is new exactly when the library FILE is.
follows() {
    local first second
    install -D value1.so "$1"
    first=$(build "${@:2}")
    install value2.so "$1"
    second=$(build "${@:2}")
    [ "$first" != "$second" ] || fail "$1 is no part of the build of: ${*:2}"
    install value1.so "$1"
    equal "$(build "${@:2}")" "$first"
}

@test "a library that env leads to is part of the build" {
    follows lib/libvalue.so -- env LD_LIBRARY_PATH=lib ./prog
    follows 'a b/libvalue.so' -- env -i 'LD_LIBRARY_PATH=a b' nice ./prog
    follows deep/lib/libvalue.so -- env -C deep LD_LIBRARY_PATH=lib ../prog
    follows extra.so -- env LD_PRELOAD=./extra.so true
    echo 'benchmarks: {b: {prefix: env LD_LIBRARY_PATH=lib, command: ./prog}}' >c.yaml
    follows lib/libvalue.so c.yaml
}

@test "a library that a shell line leads to is part of the build" {
    follows lib/libvalue.so --shell -c 'LD_LIBRARY_PATH=lib ./prog'
    follows lib/libvalue.so --shell -c 'export LD_LIBRARY_PATH=$(pwd)/lib${LD_LIBRARY_PATH:+:$LD_LIBRARY_PATH}; ./prog'
    follows lib/libvalue.so --shell -c 'd=lib; LD_LIBRARY_PATH="$PWD/$d"; export LD_LIBRARY_PATH; (cd /; true); ./prog'
    follows lib/libvalue.so --shell -c 'cd lib && LD_LIBRARY_PATH=. ../prog'
}

@test "a library that env takes out of the way is no part of the build" {
    install -D value1.so own/libvalue.so
    cc prog.c -o prog -Lown -lvalue -Wl,--enable-new-dtags,-rpath,"$PWD/own"
    install -D value2.so lib/libvalue.so
    follows own/libvalue.so -e LD_LIBRARY_PATH=lib -- env -u LD_LIBRARY_PATH ./prog
    follows own/libvalue.so -e LD_LIBRARY_PATH=lib -- env -i ./prog
}

@test "an argument that picks the library picks the build, and another does not" {
    install -D value1.so 1/libvalue.so
    install -D value2.so 2/libvalue.so
    pb-collect -q -n 1 -s - -p v=1,2 -p n=1..3 -- env 'N={n}' 'LD_LIBRARY_PATH={v}' ./prog >records
    equal "$(jq -r 'select(.benchmark).build' records | sort -u | wc -l)" 2
    equal "$(jq 'select(.kind == "batch").builds | length' records)" 2
}

@test "the loader's own folders count, as seen from the file behind a link" {
    install -D value1.so real/lib/libvalue.so
    cc prog.c -o real/prog -Lreal/lib -lvalue -Wl,-rpath,'$ORIGIN/$LIB:$ORIGIN/lib'
    ln -s real/prog link
    follows real/lib/libvalue.so -- ./link
    # The loader's first choice is a folder of glibc-hwcaps below $LIB, where the processor has one.
    best=$(LD_DEBUG=libs ./link 2>&1 | sed -n 's/.*trying file=//p' | head -n 1)
    follows "$best" -- ./link
}

@test "taking a fingerprint runs no code of the program or its libraries" {
    echo '#include <fcntl.h>
        __attribute__((constructor)) static void mark(void) { creat("ran", 0600); }
        int value(void) { return 0; }' | cc -shared -fPIC -xc - -o libvalue.so
    pb-collect --dry-run -t a:LD_PRELOAD=./libvalue.so -e LD_LIBRARY_PATH=. -- ./prog
    pb-collect --dry-run -- env LD_PRELOAD=./libvalue.so ./prog
    [ ! -e ran ]
}

@test "a baseline that links an allocator is named once, if another target preloads one" {
    echo 'int main(void) { return 0; }' | cc -xc - -o linked -Wl,--no-as-needed -l:libjemalloc.so.2
    compare=(pb-collect --dry-run -p n=1..2 -t glibc -t tc:LD_PRELOAD=libtcmalloc_minimal.so.4)
    run "${compare[@]}" -- nice ./linked '{n}'
    equal "$(grep -c 'linked already links libjemalloc.so.2, so the target "glibc"' <<<"$output")" 1
    run "${compare[@]}" -- true '{n}'
    lacks "$output" warning
    run pb-collect --dry-run -t plain -t other:LD_PRELOAD=./value1.so -- ./linked
    lacks "$output" warning
}

@test "a program with a malloc of its own is said to ignore the preload" {
    echo 'void *__libc_malloc(unsigned long);
        void *malloc(unsigned long size) { return __libc_malloc(size); }
        int main(void) { return 0; }' | cc -s -xc - -o own
    run pb-collect --dry-run -t glibc -t je:LD_PRELOAD=libjemalloc.so.2 -- ./own
    contains "$output" "links an allocator of its own" "ignores the allocator libjemalloc.so.2"
}

@test "a program that a shell line names in a roundabout way is part of the build" {
    mkdir sub
    local line first
    # shellcheck disable=SC2088 # the campaign's shell expands it
    for line in '$PWD/p' '$(pwd)/p' '~/p' 'D=.; $D/p' '${{Q:-./p}}' '(cd sub && ../p)' '{{ ./p; }} | cat' \
        '</dev/null ./p' '2> /dev/null ./p' 'case x in x) ./p;; esac' 'f() { ./p; }; f' 'unshare ./p'; do
        cp /bin/true p
        first=$(HOME=$PWD build --shell -c "$line")
        cp /bin/echo p
        [ "$first" != "$(HOME=$PWD build --shell -c "$line")" ] || fail "p is no part of the build of: $line"
    done
}

@test "a link that leads out of a depends folder is named, until depends names it too" {
    mkdir -p data/real outside
    ln -s real data/inner
    ln -s ../outside data/current
    echo 'benchmarks: {b: {command: "true", depends: [data/]}}' >c.yaml
    run -0 pb-collect -q -n 1 c.yaml
    contains "$output" "current is a link to a folder outside"
    sed -i 's|data/|data, data/current|' c.yaml
    run -0 pb-collect -q -n 1 c.yaml
    [[ $output != *"is a link"* ]]
}

@test "a program in a nested shell, a substitution, a loop or a branch is part of the build" {
    local line first
    for line in "bash -c './p | cat'" "sh -c 'true; ./p'" "taskset 1 sh -c './p;'" 'P=./p; $P' \
        'for x in ./p true; do $x; done' 'x=$(./p)' 'echo "a $(echo "$(./p)")"' \
        'if true; then P=./p; else P=true; fi; $P'; do
        cp /bin/true p
        run -0 --separate-stderr build --shell -c "$line"
        first=$output
        lacks "$stderr" depends
        cp /bin/echo p
        [ "$first" != "$(build --shell -c "$line")" ] || fail "p is no part of the build of: $line"
    done
}

@test "the data of an inline script is no part of the build" {
    echo 1 >data
    first=$(build --shell -c "awk 'NR; NR' data")
    echo 2 >data
    equal "$(build --shell -c "awk 'NR; NR' data")" "$first"
}

@test "a library is part of the build whichever branch of a shell line leads to it" {
    install -D value1.so other/libvalue.so
    follows lib/libvalue.so --shell -c 'set -ea; LD_LIBRARY_PATH=lib; ./prog'
    follows lib/libvalue.so --shell -c 'if true; then export LD_LIBRARY_PATH=lib; else export LD_LIBRARY_PATH=other; fi; ./prog'
    follows lib/libvalue.so --shell -c 'for d in lib other; do LD_LIBRARY_PATH=$d ./prog; done'
}

@test "code that a build may miss gets a warning, until depends names it" {
    cp /bin/true p
    echo ./p >name
    local line
    for line in '$(cat name)' 'for x in ./p*; do $x; done' '. ./name' 'find . -name name -exec ./p \;' \
        'LD_LIBRARY_PATH=$(cat name) ls'; do
        run -0 pb-collect --dry-run --shell -c "$line"
        contains "$output" warning depends
        run -0 pb-collect --dry-run --depends p --shell -c "$line"
        lacks "$output" warning
    done
    run -0 pb-collect --dry-run --shell -c 'i=0; while [ $i -lt $(nproc) ]; do i=$(($i + 1)); done; cc -o p prog.c'
    lacks "$output" warning
}
