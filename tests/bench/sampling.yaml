# What watching costs the job that is watched. The outer pb-collect hardly samples.
runs: 40
warmup: 0
cwd: '{work}'
interval: 1h
benchmarks:
  # On one CPU, all that the harness does is taken from the job, which `stretch` shows free of noise.
  one-cpu: &job
    cpus: 0
    runs: 10
    args:
      bound: [cpu, memory]
    metrics:
      rate: {regex: 'rate (\S+)', unit: 1/s, better: higher, stream: stderr}
      stretch: {regex: 'stretch (\S+)', better: lower, stream: stderr}
    targets:
      alone:
        command: 'busy {bound}'
      sampled:
        command: 'pb-collect -q -n 1 --warmup 0 -s - --show-output -- busy {bound}'
      monitored:
        command: 'pb-collect -q -n 1 --warmup 0 -s - --show-output --monitor os,memory,link -- busy {bound}'
  any-cpu:
    <<: *job
    cpus:
    runs: 40
  profile:
    runs: 12
    args:
      threads: [1, 2]
    metrics:
      throughput: {regex: 'Throughput = (\S+)', unit: 1/s, better: higher}
    targets:
      memusage:
        command: env LD_PRELOAD=libmemusage.so loop {threads} 64
      permbench:
        shell: pb-collect profile -q -s - --show-output -- loop {threads} 64 >/dev/null
