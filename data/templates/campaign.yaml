# A campaign for permbench. `pb-collect campaign.yaml` runs it, and running that again only adds
# what is missing. `man permbench-campaign` lists every key.

runs: 10      # of each point
warmup: 1     # runs before those, which are not stored
timeout: 60s

# The things compared. Each may have env, preload, prefix, vars, a color or a command of its own.
targets:
  bytewise:
    env: {LC_ALL: C}
  unicode:
    env: {LC_ALL: C.UTF-8}
  # jemalloc: {preload: [libjemalloc.so.2], color: "#d55e00"}

benchmarks:
  search:
    description: Count the lines that hold a letter or a 7
    # `command:` starts a program without a shell. `shell:` is for pipes and redirections.
    shell: seq {lines} | grep -ci '[[:alpha:]7]'
    # Every permutation is a point. Values are a list, or a range by step or by factor.
    args:
      lines: {from: 10000, to: 1000000, factor: 10}
    # Times, memory, faults and switches are always measured. Further metrics come from the output.
    # metrics:
    #   throughput: {regex: 'Throughput = (\S+)', unit: MB/s, better: higher}
    # hooks:
    #   setup: make
