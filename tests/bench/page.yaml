# The page of 500 series over 2,000 commits, and that of 80,000 points.
runs: 3
warmup: 0
cwd: '{work}'
interval: 1h
output: discard
hooks:
  setup: '{here}/prepare {work} commits rows'
benchmarks:
  history:
    command: pb-report html nightly.h5 -o nightly.html
    metrics: {page_size: {file_size: '{work}/nightly.html'}}
  points:
    command: pb-report html rows-10.h5 -o points.html
    metrics: {page_size: {file_size: '{work}/points.html'}}
