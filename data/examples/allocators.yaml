# The campaign of `make demo`: four allocators on two small workloads, which `make` builds.
# Outside a checkout, compile those in ../workloads, and name their folder with --var workloads=DIR.
description: Four allocators on an allocate-and-free loop and a false-sharing test
runs: 15
timeout: 30s
vars:
  workloads: ../../build/workloads

targets:
  glibc:
  jemalloc: {preload: [libjemalloc.so]}
  mimalloc: {preload: [libmimalloc.so]}
  tcmalloc: {preload: [libtcmalloc_minimal.so]}

metrics:
  throughput: {regex: 'Throughput = (\S+)', unit: ops/s, better: higher}

benchmarks:
  loop:
    description: Replace random blocks of up to `size` bytes
    command: "{workloads}/loop {threads} {size}"
    args:
      threads: [1, 2]
      size: {from: 64, to: 16384, factor: 4}
  false-sharing:
    description: Write to small blocks that began as neighbours
    command: "{workloads}/false-sharing {threads} {size}"
    args:
      threads: [1, 2]
      size: [8, 32, 128]
