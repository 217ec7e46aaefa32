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
      # Named by the unit, since that may change in the course of a history.
      name:
        - {path: unit, regex: '\A(?:[pnuµμm]?s|secs?|(?:milli|micro|nano)?seconds?)(?:/(?:ops?|iter))?(?:\t|\z)', text: time}
        - {path: unit, regex: '\A(?:ops?|iter|req|requests|items)/(?:[numµ]?s|sec|second|min)(?:\t|\z)', text: throughput}
        - {path: unit, regex: '\A(?:[kKMGT]i?)?B/(?:s|sec)(?:\t|\z)', text: bandwidth}
        - {path: unit, regex: '\A(?:(?:[kKMGT]i?)?B|[bB]ytes)(?:/op)?(?:\t|\z)', text: size}
        - {path: unit, regex: '\A[^\t]+'}
        - {text: value}
    - {<<: *value, where: {^.tool: customSmallerIsBetter}, better: lower}
    - {<<: *value, where: {unit: '[^\t]*/(?:[numµ]?s|sec|second|min)(?:\t.*)?'}}
    - {<<: *value, where: {}, better: lower}
details:
  bytes_per_op: {path: unit, regex: '\t *([\d.]+) B/op', unit: B}
  allocs_per_op: {path: unit, regex: '\t *([\d.]+) allocs/op', better: lower}
left_out:
  ranges around the values: range
