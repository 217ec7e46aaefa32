# The history that github-action-benchmark keeps, as data.js or as plain JSON.
recognise:
  - '^window\.BENCHMARK_DATA = \{'
  - '\A\s*\{\s*"lastUpdate" *:\s*\d+,\s*"repoUrl" *:'
json_after: 'window.BENCHMARK_DATA = '
input: json
each: [entries.*, '[*]', 'benches[*]']

benchmark: name
keys:
  suite: {path: ^.^.name(), regex: '\A(?!Benchmark\z).+'}
date: ^.date
commit: ^.commit.id
commit_date: [^.commit.timestamp, ^.date]
commit_subject: {path: ^.commit.message, regex: '\A.*'}
commit_url: ^.commit.url

# Only the custom tools state a direction. For the others a rate is better higher, and all else lower.
metrics:
  '{name}':
    - &value
      path: value
      where: {^.tool: customBiggerIsBetter}
      better: higher
      # Go's other figures may follow the unit, after a tab.
      unit: {path: unit, regex: '\A[^\t]+'}
      name:
        - {path: unit, regex: '\A(?:[pnuµμm]?s|sec|secs|(?:milli|micro|nano)?seconds?)(?:/(?:op|ops|iter))?(?:\t|\z)', text: time}
        - {path: unit, regex: &rate '\A[^\t]*/(?:[numµ]?s|sec|second|min)(?:\t.*)?\z', text: throughput}
        - {text: value}
    - {<<: *value, where: {^.tool: customSmallerIsBetter}, better: lower}
    - {<<: *value, where: {unit: *rate}}
    - {<<: *value, where: {}, better: lower}
details:
  bytes_per_op: {path: unit, regex: '\t *([\d.]+) B/op', unit: B}
  allocs_per_op: {path: unit, regex: '\t *([\d.]+) allocs/op', better: lower}
left_out:
  ranges around the values: range
