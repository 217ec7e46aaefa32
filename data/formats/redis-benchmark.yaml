# redis-benchmark and valkey-benchmark: the full report, -q and --csv.
recognise:
  - '^ *\d+ requests completed in [\d.]+ seconds'
  - '(?:^|: )[\d.]+ requests per second(?:$|, p50=)'
  - &heading '(?i)\btest\W+rps\W+avg.latency.ms'
  - '\A(?:"[A-Z][^"\n]*","[\d.]+"\n)*"(?:PING_INLINE|SET|GET|INCR|LPUSH)","[\d.]+"$'
  - ': rps=[\d.]+ \(overall: '
  - '^Could not connect to (?:Redis|Valkey|server) at '
# The line of progress, which a terminal overwrites.
ignore: '^.*: rps=\S+ \(overall: \S+\) avg_msec=\S+ \(overall: \S+\) *'

forms:
  - each:
      until: '^ *avg +min +p50.*\n.*|^[\d.]+ requests per second$|^(?= *====== )'
    benchmark: {regex: '^ *====== (.*) ======$', optional: true}
    conditions:
      requests: '(\d+) requests completed in'
      clients: '(\d+) parallel clients'
      payload: '(\d+) bytes payload'
      keep_alive: 'keep alive: (\d+)'
      threads: ['^ *threads: (\d+)', {regex: 'multi-thread: no', text: 1}]
      '{name}': 'host configuration "(?<name>\w+)": ?(.*)'
    metrics:
      throughput: {regex: '^(?: *throughput summary: )?(\S+) requests per second$', unit: 1/s}
      latency_mean: &column {regex: 'p99 +max\n *(\S+)', unit: ms, optional: true}
      latency_p99: {<<: *column, regex: 'p99 +max\n *(?:\S+ +){4}(\S+)'}
    details:
      latency_min: {<<: *column, regex: 'p99 +max\n *(?:\S+ +){1}(\S+)'}
      latency_p50: {<<: *column, regex: 'p99 +max\n *(?:\S+ +){2}(\S+)'}
      latency_p95: {<<: *column, regex: 'p99 +max\n *(?:\S+ +){3}(\S+)'}
      latency_max: {<<: *column, regex: 'p99 +max\n *(?:\S+ +){5}(\S+)'}
      latency:
        regex: '% <= ([\d.]+) milliseconds \(cumulative count (?<count>\d+)\)'
        match: samples
        cumulative: true
        unit: ms
    left_out:
      distributions that give shares without counts: '% <= [\d.]+ milliseconds$'

  - each: '^ *(?!throughput summary)(?<test>\S.*): (?<rate>\S+) requests per second(?:, p50=(?<p50>\S+) msec)?$'
    benchmark: test
    metrics:
      throughput: {path: rate, unit: 1/s}
    details:
      latency_p50: {path: p50, unit: ms}

  - input: table
    heading: *heading
    benchmark: test
    metrics:
      throughput: {path: rps, unit: 1/s}
      latency_mean: {path: avg_latency_ms, unit: ms, optional: true}
      latency_p99: {path: p99_latency_ms, unit: ms, optional: true}
    details:
      latency_min: {path: min_latency_ms, unit: ms}
      latency_p50: {path: p50_latency_ms, unit: ms}
      latency_p95: {path: p95_latency_ms, unit: ms}
      latency_max: {path: max_latency_ms, unit: ms}

  # --csv before version 6.2, and rows that have lost their heading.
  - fallback: true
    each: '^"(?<test>[^"\n].*?)","(?<rate>[\d.]+)"(?:,"(?<mean>[\d.]+)","(?<min>[\d.]+)","(?<p50>[\d.]+)","(?<p95>[\d.]+)","(?<p99>[\d.]+)","(?<max>[\d.]+)")?$'
    benchmark: test
    metrics:
      throughput: {path: rate, unit: 1/s}
      latency_mean: {path: mean, unit: ms, optional: true}
      latency_p99: {path: p99, unit: ms, optional: true}
    details:
      latency_min: {path: min, unit: ms}
      latency_p50: {path: p50, unit: ms}
      latency_p95: {path: p95, unit: ms}
      latency_max: {path: max, unit: ms}

  - failed: '^(?:Error from server.*|Error: .*|Could not connect to \w+ at .*)'
