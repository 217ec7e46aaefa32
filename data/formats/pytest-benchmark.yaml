# pytest-benchmark's JSON. A test's rounds ran in one process, so they are one run.
recognise: '"(?:machine_info|ld15iqr)"\s*:'
input: json
each: benchmarks[*]

# Parameters that are objects have no values that last, but the test's id tells them apart too.
benchmark:
  - path: "['fullname','name']"
    regex: '\A[^[]*'
    where: &plain {params.*.name(): '(?s).+', params.*: '(?s)(?!UNSERIALIZABLE).*'}
  - fullname
  - name
keys:
  '{name}': {path: params.*, where: *plain}
conditions:
  python: $.machine_info.python_version
  implementation: $.machine_info.python_implementation
  cpu: [$.machine_info.cpu.brand_raw, $.machine_info.cpu.brand]
  revision: $.commit_info.id
date: $.datetime
host: $.machine_info.node

# Of an abridged list of rounds, only the summary can be trusted.
metrics:
  time:
    - {path: 'stats.data[*]', where: &whole {'stats.data[*]': '-?\d[-+\d.eE]*'}, match: all, unit: s}
    - {path: stats.median, unit: s, summary: true}
details:
  round_time: {path: 'stats.data[*]', where: *whole, match: samples, unit: s}
  'time_{name}': {path: "stats['mean','min','max','stddev']", unit: s}
