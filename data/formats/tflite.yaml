# benchmark_model, of TensorFlow Lite and of its successor LiteRT.
recognise:
  - '[Ii]nference timings in us'
  - 'Inference \(avg\): +[\d.]+ ms \(\d+ runs\)'
# The op profile repeats the line of counts, with figures of its own.
ignore: '.*\) ?: count=.*'
# The line of counts stands before the timings, and the memory after them.
each:
  until: '(?:nference timings in us|Inference \(avg\): +[\d.]+ ms).*(?:\n(?!.*(?:STARTING!|Graph: \[|\bcount=|nference timings in us|Model initialization:|Inference \(avg\):)).*)*+'
# Its megabytes are kilobytes divided by 1024.
units: {MB: MiB, MB/s: MiB/s}

conditions:
  graph: 'Graph: \[(.*)\]'
  threads: ['Num threads: \[(.*)\]', &default {regex: 'Graph: \[', text: default}]
  'use_{name}': '\bUse (?<name>(?i)gpu|npu|nnapi|xnnpack|hexagon|coreml) ?: \[(.*)\]'
  delegate: ['Explicitly applied (\S+) delegate', *default]

metrics:
  latency:
    - {regex: 'timings in us.*(?:Inference \(avg\)| Inference|no stats): ([\d.e+]+)', unit: us}
    - 'Inference \(avg\): +(?!0\.00 )([\d.]+ ms)'
    # LiteRT prints 0.00 ms for a small model.
    - {regex: 'count=.* avg=([\d.e+]+)(?=[\s\S]*Inference \(avg\): +0\.00 ms)', match: last, unit: us}
  memory_overall:
    - {regex: 'emory footprint.*\(MB\).*overall=([-\d.e+]+)', unit: MB, match: last, optional: true}
    - 'Overall footprint: +([-\d.]+ MB)'

details:
  init:
    - {regex: 'timings in us.*Init: ([\d.e+]+)', unit: us}
    - 'Model initialization: +([\d.]+ ms)'
  first_inference:
    - {regex: 'timings in us.*First inference: ([\d.e+]+)', unit: us}
    - 'Warmup \(first\): +([\d.]+ ms)'
  warmup:
    - {regex: 'timings in us.*Warmup(?: \(avg\))?: ([\d.e+]+)', unit: us}
    - 'Warmup \(avg\): +([\d.]+ ms)'
  # Of the lines of counts, the warm-up's comes first and the run's last.
  'latency_{name}':
    - {regex: ' (?<name>min|max|std|p5|median|p95)=([\d.e+]+)(?=[^\n]*+(?![\s\S]*count=))', unit: us}
    - {regex: 'Inference \((?<name>min|max|std)\): +([\d.]+)', unit: ms}
  memory_init:
    - {regex: 'emory footprint.*\(MB\).*init=([-\d.e+]+)', unit: MB, match: last}
    - 'Init footprint: +([-\d.]+ MB)'
  memory_peak: 'Peak memory: +([\d.]+ MB)'
  input_bandwidth: 'Throughput: +([\d.]+ MB/s)'

failed: 'Benchmarking failed\.'
