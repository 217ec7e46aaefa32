# Twenty figures from a million runs: from one report file, by 20 commands, and by gnuplot alone.
runs: 8
warmup: 0
cwd: '{work}'
interval: 1h
output: discard
hooks:
  setup: '{here}/prepare {work} table figures'
  before_run: rm -rf {work}/paper
targets:
  make: {command: pb-report make figures.yaml runs.h5 -o paper}
  separate: {command: sh figures.sh}
  gnuplot: {shell: 'for script in figure-*.gp; do gnuplot "$script"; done'}
