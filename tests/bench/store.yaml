# Storing and summarising a million runs of 20 metrics at 100 points.
runs: 8
warmup: 0
cwd: '{work}'
interval: 1h
output: discard
hooks:
  setup: '{here}/prepare {work} table large demo'
benchmarks:
  append:
    hooks:
      before_run: rm -f {work}/new.h5
    targets:
      pandas: {command: '{here}/peers.py read_json'}
      permbench: {command: pb-store append new.h5 runs.jsonl}
      import: {command: 'pb-collect import -q runs.csv --keys benchmark,target,size -s new.h5'}
  one-metric:
    targets:
      pandas: {command: '{here}/peers.py pandas m0'}
      pickle: {command: '{here}/peers.py pickle m0'}
      sqlite: {command: '{here}/peers.py sqlite m0'}
      bytes: {command: dd if=m0.bytes of=/dev/null bs=8M}
      permbench: {command: pb-report runs.h5 -m m0 -f csv}
      figure: {command: pb-report plot runs.h5 -m m0 -o figure.svg}
  all-metrics:
    targets:
      pandas: {command: '{here}/peers.py pandas'}
      permbench: {command: pb-report runs.h5 -f csv}
  # One campaign's 100,000 runs, in a store of their own and among 9,900,000 others.
  one-campaign:
    runs: 30
    targets:
      own: {command: pb-report own.h5 --where benchmark=b50 -f csv}
      large: {command: pb-report large.h5 --where benchmark=b50 -f csv}
  commit:
    runs: 30
    stdin: '{work}/one.jsonl'
    targets:
      own: {command: pb-store append own.h5}
      large: {command: pb-store append large.h5}
  start-up:
    runs: 200
    targets:
      open: {command: open-shared demo.h5}
      permbench: {command: pb-report summary demo.h5}
