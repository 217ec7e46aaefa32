# llama.cpp's llama-bench: JSON, JSON Lines, CSV and Markdown. The model is the benchmark.
recognise:
  - '"avg_ts" *:'
  - &heading '(?i)^(?=.*\bmodel.type\b).*[,;\t]\W*avg.ts\b(?!" *:)'
  - '^ *\| *model +\|.*\| *t/s *\|'
  - '\| +(?:pp|tg) ?\d+[^|\n]*\| +[\d.]+ (?:±|\+/-) +[\d.]+ *\|'

forms:
  - &fields
    input: json
    benchmark: model_type
    keys: [n_prompt, n_gen, n_depth]
    conditions:
      '{name}':
        path: '*'
        except: '(?i)model.(?:type|size|n.params)|n.(?:prompt|gen|depth)|build.number|test.time|.*[ _](?:ts|ns)'
    date: test_time
    metrics:
      throughput: {path: avg_ts, unit: tokens/s, repetitions: 'samples_ts[*]'}
    details:
      throughput_stddev: {path: stddev_ts, unit: tokens/s, better: lower}
      time: {path: avg_ns, unit: ns}
      repetition_time: {path: 'samples_ns[*]', match: samples, unit: ns}

  - <<: *fields
    input: table
    fallback: true
    heading: *heading

  # The table has a column for each setting that is not at its default.
  - input: table
    fallback: true
    heading: '^ *\| *model +\|.*\| *t/s *\|'
    benchmark: model
    keys: [test]
    conditions:
      '{name}': {path: '*', except: 'model|params|test|t/s'}
      columns:
        - {path: '*.name()', except: 'model|size|params|backend|test|t/s', match: all}
        - {text: none}
      build_commit: {regex: '^build: (\w+)', outer: true}
    metrics:
      throughput: {path: t/s, regex: '\A[\d.,]+', unit: tokens/s}
    details:
      throughput_stddev: {path: t/s, regex: ' ([\d.,]+)$', unit: tokens/s, better: lower}

  # Rows that were pasted without their heading.
  - fallback: true
    each: '^ *\| (?<model>[^|]+?) *\| *(?<settings>.*?) *\| +(?<test>(?:pp|tg) ?\d+[^|]*?) *\| +(?<rate>[\d.]+) (?:±|\+/-) +(?<spread>[\d.]+) *\|'
    benchmark: model
    keys: [test]
    conditions: [settings]
    metrics:
      throughput: {path: rate, unit: tokens/s}
    details:
      throughput_stddev: {path: spread, unit: tokens/s, better: lower}

  - each: '^\w+: error: (?<reason>failed to .*)'
    failed: reason
