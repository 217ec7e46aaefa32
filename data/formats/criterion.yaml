# Rust's criterion: what it prints, cargo-criterion's JSON, and its files estimates.json,
# sample.json and raw.csv. Also the lines of libtest's `cargo bench`, and the report of Haskell's criterion.
recognise:
  - 'time: +\[[\d.]+ [^\d\]\n][^\]\n]*? [\d.]+ [^\]\n]+? [\d.]+ [^\]\n]+\]'
  - '(?:^test .* \.\.\. |^)bench: +[\d,.]+ \w+/iter'
  - '^Benchmarking .*: Warming up for '
  - '"reason" *: *"benchmark-complete"'
  - '\A\{\s*"mean" *: *\{\s*"confidence_interval"'
  - '\A\{\s*"sampling_mode" *:'
  - '^group\W+function\W+value\W.*sample_measured_value'
  - '^benchmarking .*\ntime +[\d.]+ \S?s +\('
decimal: point
units: {elem/s: 1/s, Kelem/s: k/s, Melem/s: M/s, Gelem/s: G/s, b/s: bit/s, Kb/s: kbit/s}

forms:
  - input: json
    where: {reason: benchmark-complete}
    benchmark: id
    metrics:
      time: {path: typical.estimate, unit: {path: typical.unit}, better: lower}
    details:
      time_low: {path: typical.lower_bound, unit: {path: typical.unit}, better: lower}
      time_high: {path: typical.upper_bound, unit: {path: typical.unit}, better: lower}
      time_mean: {path: mean.estimate, unit: {path: mean.unit}, better: lower}
      time_median: {path: median.estimate, unit: {path: median.unit}, better: lower}
      sample_time:
        path: measured_values[*]
        per: iteration_count[*]
        match: samples
        unit: {path: unit}
        better: lower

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
        better: lower
    details:
      sample_time: {<<: *sampled, match: samples}

  # A name of more than 23 bytes has a line to itself. What is called time may be in cycles.
  - each:
      - &cargo {until: '^ *Finished .*'}
      - &program '^ *Running (?:.*\()?\S*deps[/\\](?<program>\w+)-[0-9a-f]+|\A'
      - '^(?<id>\S.*?)\s+time: +\[(?<low>[\d.]+ [^\]\n]+?) (?<typical>[\d.]+ [^\]\n]+?) (?<high>[\d.]+ [^\]\n]+)\]'
    benchmark: id
    conditions: [program]
    if_repeated: &repeated
      a name recurs and counts as repeated runs, though it may belong to another bench program or crate
    metrics:
      time: {path: typical, better: lower}
      bandwidth: {regex: 'thrpt: +\[[\d.]+ +\S+ +([\d.]+ +\w*[Bb]/s) ', optional: true}
      throughput: {regex: 'thrpt: +\[[\d.]+ +\S+ +([\d.]+ +\w?elem/s) ', optional: true}
      cycles_per_byte: {regex: 'thrpt: +\[[\d.]+ \D+([\d.]+) cpb ', better: lower, optional: true}
      cycles_per_element: {regex: 'thrpt: +\[[\d.]+ \D+([\d.]+) c/e ', better: lower, optional: true}
    details:
      time_low: {path: low, better: lower}
      time_high: {path: high, better: lower}
    left_out:
      throughputs in units that are not known: 'thrpt: +\[[\d.]+ ++(?!(?:\w*[Bb]/s|\w?elem/s|cpb|c/e) )'

  - each:
      - *cargo
      - *program
      - '^test (?<id>.+?) +\.\.\. (?:(?!test ).*\n)*?bench: +(?<typical>[\d,.]+ \w+)/iter(?: \(\+/- (?<spread>[\d,.]+)\))?(?: = (?<rate>\d+ MB/s))?'
    benchmark: id
    conditions: [program]
    if_repeated: *repeated
    metrics:
      time: {path: typical, better: lower}
      bandwidth: {path: rate, optional: true}
    details:
      time_spread: {path: spread, unit: {path: typical, regex: ' (\w+)'}, better: lower}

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

  - each: '^test .+ \.\.\. ignored\b'
    left_out:
      tests and benchmarks that libtest ignored: '\Atest'
