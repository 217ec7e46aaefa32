# Rust's criterion: what it prints, cargo-criterion's JSON, and its files estimates.json,
# sample.json and raw.csv. Also the lines of libtest's `cargo bench`, and the report of Haskell's criterion.
recognise:
  - 'time: +\[[\d.]+ \S?s [\d.]+ \S?s [\d.]+ \S?s\]'
  - '(?:^test .* \.\.\. |^)bench: +[\d,.]+ \w+/iter'
  - '^Benchmarking .*: Warming up for '
  - '"reason" *: *"benchmark-complete"'
  - '\A\{\s*"mean" *: *\{\s*"confidence_interval"'
  - '\A\{\s*"sampling_mode" *:'
  - '^group\W+function\W+value\W.*sample_measured_value'
  - '^benchmarking .*\ntime +[\d.]+ \S?s +\('
decimal: point
units: {elem/s: 1/s, Kelem/s: k/s, Melem/s: M/s, Gelem/s: G/s}

forms:
  - input: json
    where: {reason: benchmark-complete}
    benchmark: id
    metrics:
      time: {path: typical.estimate, unit: {path: typical.unit}}
    details:
      time_low: {path: typical.lower_bound, unit: {path: typical.unit}}
      time_high: {path: typical.upper_bound, unit: {path: typical.unit}}
      time_mean: {path: mean.estimate, unit: {path: mean.unit}}
      time_median: {path: median.estimate, unit: {path: median.unit}}
      sample_time:
        {path: 'measured_values[*]', per: 'iteration_count[*]', match: samples, unit: {path: unit}}

  # These two lie in target/criterion/NAME/BASELINE/. The folder `change` holds ratios instead.
  - input: json
    where: {std_dev.point_estimate: .+}
    benchmark: &folder {path: file(), regex: '(?:.*criterion/|\A)(.+)/[^/]+/[^/]+\.json$', optional: true}
    conditions: &baseline
      baseline: {path: file(), regex: '([^/]+)/[^/]+\.json$'}
    metrics:
      time: [{path: slope.point_estimate, unit: ns}, {path: mean.point_estimate, unit: ns}]
    details:
      time_mean: {path: mean.point_estimate, unit: ns}
      time_median: {path: median.point_estimate, unit: ns}
      time_stddev: {path: std_dev.point_estimate, unit: ns}
  - input: json
    where: {'iters[0]': .+}
    benchmark: *folder
    conditions: *baseline
    metrics:
      time: {path: 'times[*]', per: 'iters[*]', match: all, unit: ns}
    details:
      sample_time: {path: 'times[*]', per: 'iters[*]', match: samples, unit: ns}
  - input: table
    heading: '^group\W+function\W+value\W.*sample_measured_value'
    each: {path: '[*]', by: [group, function, value]}
    benchmark: '[0].group'
    keys: {function: '[0].function', value: '[0].value'}
    metrics:
      time: &sampled
        path: '[*].sample_measured_value'
        per: '[*].iteration_count'
        match: all
        unit: {path: '[0].unit'}
    details:
      sample_time: {<<: *sampled, match: samples}

  # A name of more than 23 bytes has a line to itself.
  - each:
      - &program '\A|^ *Running (?:.*\()?\S*deps[/\\](?<program>\w+)-[0-9a-f]+'
      - '^(?<id>\S.*?)\s+time: +\[(?<low>[\d.]+ \S+) (?<typical>[\d.]+ \S+) (?<high>[\d.]+ [^\s\]]+)\]'
    benchmark: id
    conditions: [program]
    metrics:
      time: typical
      bandwidth: {regex: 'thrpt: +\[[\d.]+ +\S+ +([\d.]+ +\w*B/s) ', optional: true}
      throughput: {regex: 'thrpt: +\[[\d.]+ +\S+ +([\d.]+ +\w?elem/s) ', optional: true}
    details:
      time_low: low
      time_high: high

  - each:
      - *program
      - '^test (?<id>.+?) +\.\.\. (?:(?!test ).*\n)*?bench: +(?<typical>[\d,.]+ \w+)/iter(?: \(\+/- (?<spread>[\d,.]+)\))?(?: = (?<rate>\d+ MB/s))?'
    benchmark: id
    conditions: [program]
    metrics:
      time: typical
      bandwidth: {path: rate, optional: true}
    details:
      time_spread: {path: spread, unit: {path: typical, regex: ' (\w+)'}}

  - each: '^benchmarking (?<id>.+)\ntime +(?<typical>[\d.]+ \S+) +\((?<low>.+?) \.\. (?<high>.+?)\)'
    benchmark: id
    metrics:
      time: typical
    details:
      time_low: low
      time_high: high
      time_mean: '^mean +([\d.]+ \S+)'
      time_stddev: '^std dev +([\d.]+ \S+)'

  # libtest names what failed, and shows its panic later.
  - each: '^(?:Benchmarking (?<id>.+?)(?:: Warming up for .*?|: Collecting \d+ samples .*?)?\s*)?(?<!stdout ----\n|stdout ----\n\n)(?<panic>thread ''.*panicked at .*(?:(?<=:)\n.*)?)'
    benchmark: id
    failed: panic
  - each: '^test (?<id>.+?) +\.\.\. FAILED$'
    benchmark: id
    failed: '\.\.\. (FAILED)$'
