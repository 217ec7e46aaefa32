# Every command on an input, and on one that is ten times as large in one respect.
runs: 3
warmup: 0
cwd: '{work}'
interval: 1h
output: discard
timeout: 20s
vars:
  input: '{shape}-{times}'
args:
  shape: [runs, points, benchmarks, targets, metrics, rows, batches, commits]
  times: [1, 10]
hooks:
  setup: '{here}/prepare {work} shapes'
  before_run: rm -f {work}/new.h5
benchmarks:
  append: {command: 'pb-store append new.h5 {input}.jsonl'}
  list: {command: 'pb-store list {input}.h5'}
  export: {command: 'pb-store export {input}.h5'}
  verify: {command: 'pb-store verify {input}.h5'}
  merge: {command: 'pb-store merge new.h5 {input}.h5 --where target=t0'}
  exclude:
    command: pb-store exclude new.h5 --where target=t0 --why noise
    hooks: &copy {before_run: 'cp {work}/{input}.h5 {work}/new.h5'}
  rename: {command: pb-store rename new.h5 target t0 first, hooks: *copy}
  summary: {command: 'pb-report summary {input}.h5'}
  pivot: {command: 'pb-report summary {input}.h5 --pivot target'}
  winner: {command: 'pb-report summary {input}.h5 --winner --full'}
  runs: {command: 'pb-report runs {input}.h5 -f csv'}
  compare: {command: 'pb-report compare {input}.h5 --baseline t0'}
  overall: {command: 'pb-report compare {input}.h5 --baseline t0 --metric primary --overall'}
  digest: {command: 'pb-report summary {input}.h5 --digest'}
  details: {command: 'pb-report runs {input}.h5 --details -f csv'}
  show: {shell: 'read -r id <{input}.id && exec pb-report show {input}.h5 "$id"'}
  samples: {command: 'pb-report samples {input}.h5 --metric rss -f csv'}
  machines: {command: 'pb-report machines {input}.h5'}
  history: {command: 'pb-report history {input}.h5 --along size'}
  # Left out are the shapes whose figures are past the limits.
  plot:
    command: 'pb-report plot {input}.h5 -o figure.svg'
    exclude: &too-many-series [{shape: targets}]
  box:
    command: 'pb-report plot {input}.h5 --kind box -o figure.svg'
    exclude: *too-many-series
  heatmap:
    command: 'pb-report plot {input}.h5 --kind heatmap -o figure.svg'
    exclude: *too-many-series
  forest:
    command: 'pb-report plot {input}.h5 --kind forest --baseline t0 -o figure.svg'
    exclude: [{shape: points}, {shape: benchmarks}, {shape: targets}, {shape: rows}, {shape: commits}]
  init: {command: 'pb-report init {input}.h5 -o -'}
  make: {command: 'pb-report make {here}/tables.yaml {input}.h5 -o paper'}
  html: {command: 'pb-report html {input}.h5 -o report.html'}
  import: {command: 'pb-collect import -q {input}.csv -s new.h5'}
  resume: {command: 'pb-collect {input}.yaml --dry-run -s {input}.h5'}
