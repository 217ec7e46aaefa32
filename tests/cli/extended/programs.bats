#!/usr/bin/env bats
# Other people's programs: a database, a benchmark library, LaTeX, a browser.
load ../common

@test "the MariaDB example runs, small" {
    needs /usr/sbin/mariadbd sysbench
    pb-collect "$ROOT/data/examples/mariadb.yaml" -q -n 1 --where threads=1 --where target=glibc,jemalloc \
        --var "folder=$PWD/db" --var rows=1000 --var seconds=1
    equal "$(figure n transactions)" "1 1"
    between "$(figure median server_peak_rss --where target=jemalloc)" 3e7 2e9
    no_process "$PWD/db"
}

@test "parse: gbench reads a real Google Benchmark program" {
    [ -e /usr/include/benchmark/benchmark.h ] || skip "libbenchmark-dev is not installed"
    g++ -x c++ -o naps - -lbenchmark -pthread <<'END'
#include <benchmark/benchmark.h>
#include <unistd.h>
static void nap(benchmark::State &state) { for (auto _ : state) usleep(2000); }
BENCHMARK(nap)->Iterations(10)->Repetitions(3);
BENCHMARK_MAIN();
END
    pb-collect -q -n 2 --parse gbench -p format=console,json -- ./naps '--benchmark_format={format}'
    equal "$(figure n real_time)" "2 2"
    between "$(figure min real_time --pool format)" 0.002 1
}

@test "pdflatex compiles a figure and a table with awkward names" {
    needs pdflatex pdftotext
    # shellcheck disable=SC2016
    name='50% a_b $x #1 {y} & <z> ~^'
    { timings b plain 1 2 3 4 5 6 && timings b "$name" 2 3 4 5 6 7; } | pb-store append results.h5
    pb-report plot results.h5 -o figure.tex
    pb-report summary results.h5 --format latex >table.tex
    printf '%s\n' '\documentclass{article}\usepackage{booktabs,graphicx,color}' \
        '\begin{document}\input{figure}\par\input{table}\end{document}' >paper.tex
    pdflatex -halt-on-error -interaction=nonstopmode paper.tex
    equal "$(pdftotext paper.pdf - | grep -c '50% a')" 2
}

@test "the example paper builds from its report file, with nothing too wide and nothing undefined" {
    needs pdflatex pdftotext gnuplot perl
    example=$ROOT/data/examples/paper
    pb-collect "$example/campaign.yaml" -q -n 6 --warmup 0 -s results.h5 --var "workloads=$BUILD/workloads"
    pb-report make "$example/report.yaml" -o generated
    for _ in 1 2; do
        pdflatex -halt-on-error -interaction=nonstopmode "$example/paper.tex"
    done
    equal "$(grep -E 'Overfull|undefined' paper.log)" ""
    mean=$(pb-report compare --baseline glibc --candidate tcmalloc -m primary -w threads=2 --overall -f csv | column ratio)
    contains "$(pdftotext paper.pdf - | paste -sd' ')" "ran 6 times" "$(LC_ALL=C printf '%.2f times' "$mean")"
}

@test "the guide to following a project finds its ninth commit" {
    PERMBENCH_CACHE=$PWD/cache follow docs/following.md >printed
    contains "$(cat printed)" "step  worse" "(Change 9)"
}
