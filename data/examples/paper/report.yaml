# Every figure, table and number of paper.tex.
names:
  glibc: ptmalloc2
  peak_rss: peak memory
  user_time: user
  system_time: system
  benchmark: Workload
order:
  target: [glibc, jemalloc, mimalloc, tcmalloc]
where: [threads=2]  # the workloads without threads pass too
metric: primary
size: 3.3x2in
notes: caption

figures:
  overview.pdf: {kind: bar, x: benchmark, baseline: target=glibc, size: 7x2in, yrange: '0:3'}
  memory.pdf: {kind: bar, x: benchmark, baseline: target=glibc, metric: memory, size: 7x1.8in}
  scaling.pdf: {kind: line, x: threads, where: [benchmark=small-blocks]}
  time.pdf: {kind: stacked, metric: [user_time, system_time], where: ['benchmark=python,perl,jq'], x: benchmark}

tables:
  results.tex: {pivot: target, baseline: target=glibc}

numbers:
  jemallocSpeedup: {overall: true, baseline: target=glibc, candidate: target=jemalloc}
  mimallocSpeedup: {overall: true, baseline: target=glibc, candidate: target=mimalloc}
  tcmallocSpeedup: {overall: true, baseline: target=glibc, candidate: target=tcmalloc}
  tcmallocMemory: {overall: true, baseline: target=glibc, candidate: target=tcmalloc, metric: memory}
  pythonTime: {metric: wall_time, where: [benchmark=python, target=glibc]}
  runCount: {statistic: n, where: [benchmark=python, target=glibc]}
