# sysbench, with any of its tests. An event is the test's unit of work, such as a transaction.
recognise:
  - '^sysbench \d\S* \(using .*LuaJIT'
  - '^ *total number of events: +\d'
  - '^ *transactions: +\d+ +\([\d.]+ per sec\.\)'
each:
  until: 'execution time \(avg/stddev\).*|^(?=sysbench \d|Number of threads:)'
# Before version 1.0, MB stood for MiB.
units: {MB/sec: MiB/s, Mb/sec: MiB/s, Kb/sec: KiB/s, Gb/sec: GiB/s}

conditions:
  test:
    - {regex: '^SQL statistics:|^OLTP test statistics:', text: sql}
    - {regex: '^CPU speed:|^Prime numbers limit:', text: cpu}
    - {regex: '^Total operations:|memory speed test', text: memory}
    - {regex: '^File operations:|^Extra file open flags:', text: fileio}
    # mutex and threads print no name, but in mutex each thread has one event.
    - {regex: 'events \(avg/stddev\): +1\.0+/0\.0+$', text: single-event}
    - {text: other}
  threads: '^Number of threads: (\d+)'
  rate: ['^Target transaction rate: (\d+)', {regex: '^Number of threads:', text: unlimited}]
  prime_limit: '^Prime numbers limit: (\d+)'
  block_size: '^ *[Bb]lock size:? (\S+)'
  total_size: ['^ *total size: (\S+)', '^(\S+) total file size']
  operation: ['^ *operation: (\S+)', '^Doing (.*) test$']
  scope: '^ *scope: (\S+)'
  file_flags: '^Extra file open flags: (.*)'
  io_mode: '^Using (.*) I/O mode'
  files: '^(\d+) files, '
  read_write_ratio: '^Read/Write ratio .*: (\S+)'
  fsync_every: ['calling fsync\(\) each (\d+)', {regex: '^Extra file open flags:', text: never}]
  # The script's name is not printed, but its kinds of query are.
  queries:
    - {regex: '^ *read: +\d+\n *write: +0\n *other: +0$', text: selects}
    - {regex: '^ *read: +\d+\n *write: +0$', text: read-only}
    - {regex: '^ *read: +0\n *write: +\d+$', text: write-only}
    - {regex: '^ *read: +\d+\n *write: +\d+$', text: read-write}

metrics:
  throughput:
    - {regex: '^ *transactions: +\d+ +\(([\d.]+) per sec', unit: 1/s}
    - {regex: '^ *(?:events per second|events/s \(eps\)): +([\d.]+)', unit: 1/s, match: first}
    - {regex: '^(?:Total operations|Operations performed): \d+ \( *([\d.]+) ', unit: 1/s}
    - {regex: 'total number of events: +(\d+)', per: '(?:total time|time elapsed): +([\d.]+)s', unit: 1/s}
  query_throughput:
    {regex: '^ *(?:queries|read/write requests): +\d+ +\(([\d.]+) per sec', unit: 1/s, optional: true}
  bandwidth: {regex: 'transferred.*\(([\d.]+ ?\w+/sec)\)', optional: true}
  read_bandwidth: {regex: '^ *read(?:, MiB/s: +|: +IOPS=\S+ )([\d.]+)', unit: MiB/s, optional: true}
  write_bandwidth:
    {regex: '^ *(?:written, MiB/s: +|write: +IOPS=\S+ )([\d.]+)', unit: MiB/s, optional: true}
  # A latency of 0.00 ms was too short to print.
  latency_mean:
    - {regex: '^ *avg: +(?!0\.00(?!\d))([\d.]+)', unit: ms, optional: true}
    - {regex: '^ *sum: +([\d.]+)', per: 'total number of events: +(\d+)', unit: ms}
  'latency_p{name}':
    {regex: '(?<name>\d+)(?:th)? percentile: +(?!0\.00(?!\d))([\d.]+)', unit: ms, optional: true}

details:
  'latency_{name}': {regex: '^ *(?<name>min|max): +(?!0\.00(?!\d))([\d.]+)', unit: ms}
  latency: {regex: '^ *([\d.]+) \|\** +(?<count>\d+)$', match: samples, unit: ms}
  '{name}_throughput':
    {regex: '^ *(?<name>read|write|fsync)(?:s/s: +|: +IOPS=)([\d.]+)', unit: 1/s}
  events: 'total number of events: +(\d+)'
  ignored_errors: {regex: '^ *ignored errors: +(\d+)', better: lower}
  reconnects: {regex: '^ *reconnects: +(\d+)', better: lower}

failed:
  - '^FATAL: (.*)'
  - {regex: 'total number of events: +0$', text: no event was completed}
left_out:
  reports of the intervals within a run: '^\[ *[\d.]+s ?\] '
