# What it costs to time a program that does nothing, 2,000 times.
runs: 20
cwd: '{work}'
interval: 1h
hooks:
  before_run: rm -f {work}/no-op.h5
benchmarks:
  no-op:
    args:
      program: [static-bare, static-nothing]
    metrics:
      reported: {regex: '^(\S+)$', unit: s, better: lower, stream: stdout}
    targets:
      hyperfine:
        shell: hyperfine -N -r 2000 --style none --export-csv /dev/stdout {program} | tail -1 | cut -d, -f4
      floor:
        shell: floor "$(command -v {program})" 2000
      permbench:
        shell: >-
          pb-collect -q -n 2000 -s no-op.h5 -- {program} &&
          pb-report no-op.h5 -m wall_time -f csv | tail -1 | cut -d, -f8
