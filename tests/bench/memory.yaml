# The memory of each report on one metric, and on 20, of a million runs.
runs: 1
warmup: 0
cwd: '{work}'
output: discard
hooks:
  setup: '{here}/prepare {work} table'
args:
  metrics: [1, 20]
  names: [m0, all]
zip: [[metrics, names]]
benchmarks:
  summary: {command: 'pb-report runs.h5 -m {names}'}
  runs: {command: 'pb-report runs runs.h5 -m {names} -f csv'}
  compare: {command: 'pb-report compare runs.h5 -m {names} --baseline t0'}
  history: {command: 'pb-report history runs.h5 -m {names} --along size'}
  plot: {command: 'pb-report plot runs.h5 -m {names} -o figure.svg'}
  html: {command: 'pb-report html runs.h5 -m {names} -o report.html'}
