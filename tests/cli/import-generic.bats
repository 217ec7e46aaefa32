#!/usr/bin/env bats
# What the readers for any table, any JSON and any `name: value` text make of names and numbers.
load common
load reading

@test "a column that is swept becomes a key, and one that is measured does not" {
    imports <<<$'n,input,time_ms\n100,random,1\n10000,random,900'
    gives '[.args, .metrics]' '[{"n":"100","input":"random"},{"time_ms":0.001}]' \
        '[{"n":"10000","input":"random"},{"time_ms":0.9}]'
    imports <<<$'x,y\n1,5.5\n2,7.1\n4,9.3'
    gives .args.x '"1"' '"2"' '"4"'
    imports <<<$'name,t,bytes,peak_size\na,1,1023,4096\na,2,1029,8192'
    gives '[.args, .metrics.bytes]' '[{"name":"a"},1023]' '[{"name":"a"},1029]'
    imports <<<$'name,threads,t\na,1,5\nb,2,6'
    gives .metrics.threads 1 2
}

@test "a column that may be swept gets a warning where it stays a metric" {
    imports <<<$'level,ratio\n1,2.5\n2,2.7\n3,2.9'
    contains "$(cat said)" "name it in --keys (level)"
    imports --keys name <<<$'name,threads,t\na,1,5\na,2,6'
    gives .metrics.threads 1 2
    contains "$(cat said)" "name it in --keys (threads)"
    parses 'parse: csv' <<<$'threads,t\n1,5\n2,6'
    contains "$(cat said)" "name it in \`keys\` under parse (threads)"
}

@test "a setting that first changes in another file, or far down, is a key of all runs" {
    printf 'threads,t\n1,5\n' >one.csv
    printf 'threads,t\n2,6\n' >two.csv
    pb-collect import -q one.csv two.csv -b b -s - >runs
    gives '[.args, .metrics]' '[{"threads":"1"},{"t":5}]' '[{"threads":"2"},{"t":6}]'
    { echo threads,t && seq -f 1,%g 6000 && echo 2,7; } | pb-collect import -q -
    equal "$(figure threads t) $(figure n t)" "1 2 6000 1"
}

@test "a fault far down in a file leaves no run in the store" {
    timings b t 1 | pb-store append -q results.h5
    { echo name,t && seq -f a,%g 9000 && echo a,oops; } >long.csv
    refused 'long.csv:9002: "oops"' pb-collect import long.csv
    equal "$(run_count)" 1
    refused long.csv pb-collect import long.csv -s new.h5
    [ ! -e new.h5 ]
}

@test "percentiles are the rows of one run, until they start again" {
    imports <<<$'quantile,Time in ms\n0.5,10\n0.99,20\n0.5,11\n0.99,25'
    gives '[.rows[] | [.keys.quantile, .metrics["Time in ms"]]]' '[["0.5",0.01],["0.99",0.02]]' \
        '[["0.5",0.011],["0.99",0.025]]'
}

@test "names give units and directions only where they leave no doubt" {
    imports <<<$'name,time_us,ops_per_sec,allocs,errors_per_sec,mem_mb,score\na,2,3,4,5,6,7'
    gives '.metrics | [.time_us, .mem_mb]' '[2e-6, 6]'
    means time_us s lower
    means ops_per_sec 1/s higher
    means allocs - lower
    means errors_per_sec - -
    means mem_mb - lower
    means score - -
    imports <<<$'Requests/sec: 1.2k\nTransfer/sec: 2MB'
    gives .metrics '{"Requests/sec":1200,"Transfer/sec":2e6}'
    means Transfer/sec B/s higher
}

@test "a column or field of units applies to its metrics, and another kind is another metric" {
    imports <<<$'name,iterations,mean,stddev,unit\na,100,989,1,ns\nb,200,7,2,ops/s'
    gives '[.args, .metrics]' '[{"name":"a"},{"iterations":100,"mean":9.89e-7,"stddev":1e-9}]' \
        '[{"name":"b"},{"iterations":200,"mean (1/s)":7,"stddev (1/s)":2}]'
    imports <<<$'name,load_time,hits,time_unit\na,5,6,ms'
    gives .metrics '{"load_time":0.005,"hits":6}'
    imports <<<$'unit,t\nALU,1\nFPU,2'
    gives .args.unit '"ALU"' '"FPU"'
    imports <<<'[{"name":"a","unit":"ms","value":5,"range":"± 3"}]'
    gives '[.args, .metrics]' '[{"name":"a"},{"value":0.005}]'
}

@test "--unit gives a unit, a direction or both in any format, and says where it has no effect" {
    imports --unit a.t=ms,higher --unit n=lower --unit z=s <<<'{"a":{"t":1},"n":2}'
    gives .metrics '{"a.t":0.001,"n":2}'
    means a.t s higher
    means n - lower
    contains "$(cat said)" "--unit z is not used"
    imports --unit wait=us <<<'BenchmarkA 1 5 ns/op 3 wait'
    gives .metrics.wait 3e-6
    imports --unit t=us <<<$'name,t (ms)\na,1'
    contains "$(cat said)" "--unit is not used where the file names another"
    rejects "write lower or higher" --unit t=ms,up <<<$'name,t\na,1'
}

@test "a last row that sums up the others is left out" {
    imports --keys lib,threads <<<$'lib,threads,t\na,1,100\na,2,60\nTotal,3,160'
    gives .metrics.t 100 60
    contains "$(cat said)" "rows of totals (1, such as Total)"
    imports <<<$'phase,t\nlex,1\nparse,2\ntotal,3\nlink,4'
    gives .metrics.t 1 2 3 4
}

@test "tables in Markdown and between blanks are read, and a second table is named" {
    imports <<<$'| name | time (ms) |\n|---|---:|\n| a | 1.5 |'
    gives '[.args, .metrics]' '[{"name":"a"},{"time":0.0015}]'
    imports <<<$'name    size  time_us\n------  ----  -------\ncopy    64    1.5\ncopy    128   2.5'
    gives '[.args.size, .metrics.time_us]' '["64",15e-7]' '["128",25e-7]'
    rejects "input:5: a second table" <<<$'name,t\na,1\nb,2\n\ntool,mem\na,100'
}

@test "a margin of error is left out of its value, and a time that is no number gets a warning" {
    imports <<<$'name,time\na,2.4 ms ± 0.8\nb,3 s +/- 1'
    gives .metrics.time 0.0024 3
    contains "$(cat said)" "margins of error"
    imports <<<$'elapsed,n\n0:01.20,1\n0:02.40,2'
    contains "$(cat said)" "seems to hold measurements"
}

@test "a quoted cell may span lines that have no quote" {
    imports <<<$'name,t\n"a\nb,1\nc",2\nd,3'
    gives '[.args.name, .metrics.t]' '["a\nb,1\nc",2]' '["d",3]'
}

@test "dates are read in the order that the table or --dates shows" {
    imports <<<$'date,t\n01/02/2026,1\n13/02/2026,2'
    gives '.start[:10]' '"2026-02-01"' '"2026-02-13"'
    imports <<<$'date,t\n01/02/2026,1'
    gives '[.start, .notes.date]' '[null,"01/02/2026"]'
    contains "$(cat said)" "--dates day-first|month-first"
    imports --dates month-first <<<$'date,t\n01/02/2026,1'
    gives '.start[:10]' '"2026-01-02"'
}

@test "both spellings of an accent are one key, and a name with a stray space gets a warning" {
    printf 'case,t\ncaf\xc3\xa9,1\ncafe\xcc\x81,2\n' | imports
    gives .args.case '"café"' '"café"'
    contains "$(timings ' loop' t 1 | pb-store append results.h5 2>&1)" '" loop" starts or ends with a space'
}

@test "JSON documents are kept apart by the fields in which they differ" {
    imports <<'END'
{"impl":"a","os":"linux","threads":1,"t":1,"at":"2026-01-01T00:00:00Z","run_id":"x"}
{"impl":"b","os":"linux","threads":1,"t":2,"at":"2026-01-02T00:00:00Z","run_id":"y"}
{"impl":"a","os":"linux","threads":2,"t":3}
done in 5 s
END
    gives '[.args, .metrics, .start[:10]]' '[{"impl":"a","threads":"1"},{"t":1},"2026-01-01"]' \
        '[{"impl":"b","threads":"1"},{"t":2},"2026-01-02"]' '[{"impl":"a","threads":"2"},{"t":3},null]'
    contains "$(cat said)" "lines with numbers that are no JSON"
    parses 'parse: json' <<<$'{"impl":"a","t":1}\n{"impl":"b","t":3}'
    gives .metrics.t 2
    contains "$(cat said)" "not kept apart" "(impl)"
}

@test "a list of named results inside JSON is a table, unless the format is named" {
    local data='{"host":"h","results":[{"size":64,"latency":"12 ms"},{"size":128,"latency":"14 ms"}]}'
    imports <<<"$data"
    gives '[.host, .args, .metrics]' '["h",{"size":"64"},{"latency":0.012}]' '["h",{"size":"128"},{"latency":0.014}]'
    imports --as json <<<"$data"
    gives '.metrics["results.1.latency"]' 0.014
}

@test "a name that recurs under another heading or setting is another run" {
    imports <<<$'Reads:\n  avg: 1 ms\nWrites:\n  avg: 5 ms'
    gives '[.args, .metrics]' '[{"section":"Reads"},{"avg":0.001}]' '[{"section":"Writes"},{"avg":0.005}]'
    imports <<<$'algo=quick n=100 t=1\nalgo=quick n=1000 t=12\nalgo=merge n=100 t=2'
    gives '[.args.algo, .args.n, .metrics]' '["quick","100",{"t":1}]' '["quick","1000",{"t":12}]' '["merge","100",{"t":2}]'
    imports <<<$'algo=quick n=100 t=1\nalgo=merge n=100 t=2'
    gives '[.args.algo, .metrics.n, .metrics.t]' '["quick",100,1]' '["merge",100,2]'
    imports <<<$'t: 1\nname: a\nm: 2\nt: 3\nname: b\nm: 4'
    gives '[.args.name, .metrics]' '["a",{"t":1,"m":2}]' '["b",{"t":3,"m":4}]'
}

@test "a name that just recurs counts by its median, or as runs on request" {
    imports <<<$'Run 1:\nt: 1\nRun 2:\nt: 3'
    gives .metrics.t 2
    contains "$(cat said)" --each-repetition
    imports --each-repetition <<<$'t: 1\nt: 3'
    gives .metrics.t 1 3
}

@test "a text that is only partly names and values is read on request alone" {
    local data=$'frames: 300 (60 per second)\nelapsed: 5 s'
    rejects 'input:1: cannot tell its format' <<<"$data"
    imports --as keyvalue <<<"$data"
    gives .metrics '{"elapsed":5}'
    contains "$(cat said)" "left out: lines with numbers in another form"
}

@test "--dry-run shows the reading, and stores nothing" {
    printf 'name,time_ms,score\na,1.5,3\na,2,4\n' >x.csv
    run --separate-stderr pb-collect import x.csv --dry-run
    contains "$output" "time_ms: stored in s, lower is better" "score: no unit, no direction" \
        "x name=a (2 runs)" "time_ms = 1.5 ms, score = 3"
    [ ! -e results.h5 ]
    pb-collect import -q x.csv
    contains "$(pb-collect import x.csv --dry-run --unit score=ms 2>&1)" "would replace 2 runs"
    equal "$(figure mean score)" 3.5
}

@test "the manual's table reads as the manual shows" {
    snippet importing.md csv >sweep.csv
    contains "$(cat "$ROOT/docs/importing.md")" "$(pb-collect import sweep.csv --dry-run)"
}

@test "a column with a name that permbench uses itself keeps results apart" {
    for keys in '' --keys=model,batch; do
        imports ${keys:+"$keys"} <<<$'model,batch,t\na,1,5\na,8,40'
        gives '[.args.batch_, .metrics]' '["1",{"t":5}]' '["8",{"t":40}]'
        imports ${keys:+"$keys"} <<<$'{"model":"a","batch":1,"t":5}\n{"model":"a","batch":8,"t":40}'
        gives '[.args.batch_, .metrics]' '["1",{"t":5}]' '["8",{"t":40}]'
        imports ${keys:+"$keys"} <<<$'model=a batch=1 t=5\nmodel=a batch=8 t=40'
        gives '[.args.batch_, .metrics]' '["1",{"t":5}]' '["8",{"t":40}]'
    done
    for name in host build batch round date id; do
        imports --keys $name <<<"$name,t"$'\n1,5\n2,6'
        gives '[.args[]]' '["1"]' '["2"]'
        parses "parse: {format: csv, keys: [$name]}" <<<"$name,t"$'\n1,5\n2,6'
        gives '[.rows[].metrics.t]' '[5,6]'
    done
    imports <<<$'build,role,t\ndebug,reference,5\nrelease,candidate,1'
    gives .args '{"build_":"debug","role":"reference"}' '{"build_":"release","role":"candidate"}'
}

@test "such a column is named where it is no key" {
    printf 'host,round,t\na,1,5\nb,1,6\n' >x.csv
    contains "$(pb-collect import x.csv --dry-run 2>&1)" "do not tell points apart: host, round" "several hosts are pooled"
    imports --keys model <<<$'model,batch,t\na,1,5\na,8,40'
    contains "$(cat said)" "name it in --keys (batch)"
    parses 'parse: csv' <<<$'batch,t\n1,5\n8,40'
    contains "$(cat said)" "under parse (batch)"
}

@test "a column is dropped as a counter only where it counts" {
    imports <<<$'run,index,trial,id,t\nbaseline,btree,t1,3f9a01c,1\npatched,hash,t2,77b0e2d,2'
    gives .args '{"run":"baseline","index":"btree"}' '{"run":"patched","index":"hash"}'
    imports <<<$'{"run":"baseline","t":1}\n{"run":"patched","t":2}'
    gives .args.run '"baseline"' '"patched"'
    imports <<<$'iteration,t\n10,1\n1000,90'
    contains "$(cat said)" "name it in --keys (iteration)"
}

@test "versions and levels are settings, and a size after a time may be measured" {
    imports <<<$'version,t\n1.1,1\n1.10,2'
    gives .args.version '"1.1"' '"1.10"'
    imports <<<$'compression_level,time_s,size_bytes\n1,1,1000\n3,2,900\n19,9,700'
    gives '[.args.compression_level, .metrics.size_bytes]' '["1",1000]' '["3",900]' '["19",700]'
    imports <<<$'effort,t\n1,1\n3,2\n19,9'
    contains "$(cat said)" "name it in --keys (effort)"
}

@test "JSON lists of one length are a table if one of them is a key" {
    imports <<<'{"sizes":[1,3],"time":[5,9],"unit":"ms"}'
    gives '[.args, .metrics]' '[{"sizes":"1"},{"time":0.005}]' '[{"sizes":"3"},{"time":0.009}]'
    imports <<<'{"sizes":["1","2"],"time_ms":[null,"9"]}'
    gives '[.args, .metrics]' '[{"sizes":"2"},{"time_ms":0.009}]'
    parses 'parse: {format: json, keys: [q]}' <<<'{"q":[7,3],"t":[5,9]}'
    gives '.rows[] | [.keys.q, .metrics.t]' '["7",5]' '["3",9]'
    imports --keys nothing <<<'{"user":[1,2,4],"time":[5,9,7]}'
    gives .metrics '{"user":2,"time":7}'
    contains "$(cat said)" "--keys nothing is not used"
    imports <<<'{"quick":[{"n":1,"t":2}],"merge":[{"n":1,"t":3}]}'
    gives .args.section '"quick"' '"merge"'
}

@test "only a rate of work is better higher" {
    imports --unit spills=1/s <<<$'gc_pauses_per_sec,hiccups_per_sec,hashes_per_sec,spills,free_bytes,time_to_failure_ms\n1,2,3,4,5,6'
    gives '.units | map_values(.better // empty)' '{"hashes_per_sec":"higher"}'
    imports <<<'BenchmarkA 1 5 evictions/s 6 widgets/s'
    gives '.units | map_values(.better // empty)' '{"widgets/s":"higher"}'
}

@test "keys that show early and late in a long file are keys of all its runs" {
    { seq -f '{"a":"x","b":"p","t":%g}' 5 && seq -f '{"a":"y","b":"p","t":%g}' 2500 && echo '{"a":"y","b":"q","t":1}'; } |
        pb-collect import -q -
    equal "$(figure a t) $(figure b t) $(figure n t)" "x y y p p q 5 2500 1"
}
