# The measurements of paper.tex: four allocators on eight workloads. docs/papers.md has the steps.
description: Four allocators on three synthetic workloads and five programs
runs: 20
timeout: 30s
vars:
  workloads: ../../../build/workloads

targets:
  glibc:
  jemalloc: {preload: [libjemalloc.so]}
  mimalloc: {preload: [libmimalloc.so]}
  tcmalloc: {preload: [libtcmalloc_minimal.so]}

benchmarks:
  small-blocks:
    command: "{workloads}/loop {threads} 128"
    args: &threads {threads: [1, 2, 4]}
    metrics: &throughput
      throughput: {regex: 'Throughput = (\S+)', unit: ops/s, better: higher}
  large-blocks:
    command: "{workloads}/loop {threads} 16384"
    args: *threads
    metrics: *throughput
  false-sharing:
    command: "{workloads}/false-sharing {threads} 8"
    args: *threads
    metrics: *throughput
  python:
    command: [/usr/bin/python3, -Sc, 'words = [[str(i)] * 9 for i in range(100000)]']
    env: {PYTHONMALLOC: malloc}
  perl:
    command: [perl, -e, 'my @rows = map [$_, "x" x ($_ % 200)], 1 .. 100000']
  jq:
    command: [jq, -n, '[range(30000) | [., tostring]] | sort_by(.[1]) | length']
  bash:
    command: [bash, -c, 'for ((i = 0; i < 15000; i++)); do words+=("w$i"); done']
  gcc:
    command: gcc -O2 -S -o /dev/null ../../workloads/loop.c
