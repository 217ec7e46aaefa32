# wrk and wrk2, the HTTP load generators.
recognise:
  - '^ *Thread Stats +Avg +Stdev'
  - '^Requests/sec: +[\d.]+\nTransfer/sec:'
  - '^ *\d+ requests in [\d.]+\w+, [\d.]+\w+ read$'
each:
  until: '^ *Transfer/sec:.*|^unable to (?:connect to|resolve) .*'
# Its bytes count in steps of 1024.
units: {B: B/s, KB: KiB/s, MB: MiB/s, GB: GiB/s, TB: TiB/s, m: min}

conditions:
  url: 'Running \S+ test @ (.*)'
  duration: 'Running (\S+) test @'
  threads: '(\d+) threads and \d+ connections'
  connections: '\d+ threads and (\d+) connections'

metrics:
  throughput: {regex: '^ *Requests/sec: +(\S+)', unit: 1/s}
  bandwidth: {regex: '^ *Transfer/sec: +(\S+)', optional: true}
  latency_mean: {regex: '^ *Latency +([\d.]+\w+) ', optional: true}
  # wrk2 may print a second, uncorrected distribution.
  latency_p99: {regex: '^ *99(?:\.000)?% +(\S+)', match: first, optional: true}

details:
  latency_stddev: '^ *Latency +[\d.]+\w+ +([\d.]+\w+) '
  latency_max: '^ *Latency +[\d.]+\w+ +\S+ +([\d.]+\w+) '
  latency_p50: {regex: '^ *50(?:\.000)?% +(\S+)', match: first}
  latency_p75: {regex: '^ *75(?:\.000)?% +(\S+)', match: first}
  latency_p90: {regex: '^ *90(?:\.000)?% +(\S+)', match: first}
  latency_p999: {regex: '^ *99\.900% +(\S+)', match: first}
  # wrk2's spectrum of percentiles, without the uncorrected one.
  latency:
    - &spectrum
      regex: '^ *([\d.]+) +[01]\.\d+ +(?<count>\d+) +(?:[\d.]+|inf)$(?=[\s\S]*Uncorrected)'
      match: samples
      cumulative: true
      unit: ms
    - {<<: *spectrum, regex: '^ *([\d.]+) +[01]\.\d+ +(?<count>\d+) +(?:[\d.]+|inf)$'}
  requests: {regex: '^ *(\d+) requests in ', better: higher}
  # wrk prints these lines only if there were errors.
  error_responses:
    - {regex: 'Non-2xx or 3xx responses: (\d+)', better: lower}
    - {regex: '^ *\d+ requests in ', text: 0, better: lower}
  '{name}_errors':
    {regex: '(?:Socket errors:|\G,) (?<name>connect|read|write|timeout) (\d+)', better: lower}

failed:
  - regex: '^ *(\d+) requests in .*\n(?:.*\n)? *Non-2xx or 3xx responses: \1$'
    text: every response was an error
  - {regex: '^ *0 requests in ', text: no request was answered}
  - '^unable to (?:connect to|resolve) .*'
warnings:
  some requests failed, and the throughput includes the responses that were errors:
    'Non-2xx or 3xx responses: \d+'
  some requests timed out or lost their connection, and the latencies leave them out:
    'Socket errors: .*'
