#!/usr/bin/env bats
# shellcheck disable=SC2154 # `run` sets stderr
# A file that is imported a second time: unchanged, grown, or read in another way.
load common

@test "a file that is read with other options replaces its earlier reading" {
    printf 'name;k;v\na;1;1,234\n' >x.csv
    pb-collect import -q x.csv --decimal point
    pb-collect import -q x.csv --decimal point --unit v=s
    equal "$(figure n v) $(figure mean v) $(figure unit v)" "1 1234 s"
    contains "$(pb-collect import x.csv --decimal comma --unit v=MB 2>&1)" "replaces 1 run"
    equal "$(figure n v) $(figure mean v) $(figure unit v)" "1 1234000 B"
    pb-collect import -q x.csv --decimal point --keys name,k
    equal "$(figure k v) $(figure mean v) $(figure unit v)" "1 1234 "
    pb-collect import -q x.csv --decimal point --unit v=s
    equal "$(figure n v) $(figure mean v) $(figure unit v)" "1 1234 s"
    lacks "$(pb-collect import x.csv --decimal point --unit v=s 2>&1)" replaces
    lacks "$(pb-report results.h5 2>&1)" excluded
    pb-store verify results.h5
}

@test "replaced runs stay out in a copy of the store, and after an exclusion is undone" {
    printf 'name,v\na,1\na,3\n' >x.csv
    pb-collect import -q x.csv
    pb-store exclude results.h5 --where v=3 --why odd
    contains "$(pb-collect import x.csv --unit v=ms 2>&1)" "1 of the replaced runs had been excluded"
    pb-store exclude results.h5 --undo
    pb-store export results.h5 | pb-store append copy.h5
    mv copy.h5 results.h5
    pb-collect import -q x.csv --unit v=ms
    equal "$(figure n v) $(figure mean v)" "2 0.002"
}

@test "a unit changes only for all of a metric's files at once" {
    printf 'name,v\na,1\n' >x.csv
    printf 'name,v\na,3\n' >y.csv
    pb-collect import -q x.csv y.csv -b b
    refused "import all of their files together" pb-collect import x.csv -b b --unit v=ms
    equal "$(figure mean v)" 2
    pb-collect import -q x.csv y.csv -b b --unit v=ms
    equal "$(figure n v) $(figure mean v)" "2 0.002"
}

@test "a direction alone takes effect, and --benchmark corrects the file's name" {
    printf 'name,v\na,1\n' >x.csv
    pb-collect import -q x.csv
    for better in higher lower; do
        pb-collect import -q x.csv --unit v=$better
        equal "$(pb-store export --current results.h5 | jq -r '.units.v.better // empty')" $better
    done
    pb-collect import -q x.csv -b sort
    equal "$(figure benchmark v)" sort
}

@test "a metric that a store has without a unit gets none from its name" {
    echo '{"benchmark":"x","args":{"name":"a"},"metrics":{"time_ms":4}}' | pb-store append results.h5
    printf 'name,time_ms\na,6\n' >x.csv
    contains "$(pb-collect import -q x.csv 2>&1)" "time_ms gets no unit"
    equal "$(figure mean time_ms)" 5
}

@test "a renamed file is known, and a grown one corrects a run that was cut short" {
    printf '# OSU MPI Latency Test\n# Size Latency (us)\n8 1\n' >a.txt
    pb-collect import -q a.txt
    echo '16 2' >>a.txt
    pb-collect import -q a.txt
    equal "$(figure n latency)" "1 1"
    printf 'name,v\na,1\n' | tee x.csv >y.csv
    pb-collect import -q x.csv
    contains "$(pb-collect import -q y.csv 2>&1)" "stored as the benchmark x" "import both in one command"
    equal "$(figure benchmark v)" x
}

@test "equal files that name two benchmarks are both stored, and each only once" {
    printf 'v\n1\n' | tee sort.csv >hash.csv
    pb-collect import -q sort.csv
    for files in 'hash.csv sort.csv' 'sort.csv hash.csv' hash.csv 'hash.csv -b hash'; do
        # shellcheck disable=SC2086
        equal "$(pb-collect import -q $files 2>&1)" ""
        equal "$(figure benchmark v) $(figure n v)" "sort hash 1 1"
    done
    rm results.h5
    pb-collect import -q sort.csv hash.csv
    echo 2 >>hash.csv
    pb-collect import -q hash.csv
    equal "$(figure benchmark v) $(figure n v)" "sort hash 1 2"
    rm results.h5
    echo 'BenchmarkA 1 5 ns/op' | tee a.txt >b.txt
    contains "$(pb-collect import a.txt b.txt 2>&1)" "b.txt: it has the same contents as a.txt"
    equal "$(run_count)" 1
}

@test "a file is known with other line ends, and an edited one gets a warning" {
    for text in 'name,v\na,1\na,2\n' 'name,v\r\na,1\r\na,2\r\n' '\xef\xbb\xbfname,v\r\na,1\r\na,2' \
        'name,v\r\na,1\r\na,2\r\na,3\r\n' 'name,v\na,1\na,2\na,3'; do
        printf '%b' "$text" >x.csv
        equal "$(pb-collect import -q x.csv 2>&1)" ""
    done
    equal "$(run_count)" 3
    printf 'name;v\na;1\na;2\na;4\n' >x.csv
    contains "$(pb-collect import -q x.csv 2>&1)" "2 of its runs equal runs from an earlier import"
}

@test "of a JSON list that has grown, only the new items are stored" {
    for count in 2 3 5; do
        jq -nc "[range($count) | {name: \"a\", t: [.]}]" >flat.json
        jq '{results: .}' flat.json >nested.json
        pb-collect import -q flat.json nested.json
        equal "$(run_count)" $((2 * count))
    done
}

@test "of a file that has grown, only the new runs are stored" {
    for end in '\n' '\r\n'; do
        rm -f results.h5
        printf '%b' "name,v${end}a,1${end}a,2" >x.csv
        for more in '' "${end}a,9$end" "a,1${end}a,2$end" ''; do
            printf '%b' "$more" >>x.csv
            pb-collect import -q x.csv -l night=1 --unit v=s
        done
        equal "$(figure n v) $(figure mean v)" "5 3"
    done
    echo a,4 >>x.csv
    equal "$(pb-collect import -q x.csv -l night=1 --unit v=ms 2>&1)" ""
    equal "$(figure n v) $(figure max v)" "6 0.009"
}

@test "a file that begins like another is stored whole under another benchmark or label" {
    printf 'name,v\na,1\n' >x.csv
    printf 'name,v\na,1\na,2\n' >y.csv
    pb-collect import -q x.csv
    pb-collect import -q y.csv
    pb-collect import -q y.csv -l night=2
    equal "$(run_count)" 5
}
