names: {a: A, 'threads=8': Eight}
order: {target: [b, 'a,c'], metric: [memory]}
where: ['threads>=2', 'benchmark~x*']
threshold: {peak_rss: 10%}
figures:
  one.pdf: {kind: bar, x: benchmark, metric: [primary], baseline: target=a, yrange: '0:2', logy: yes}
  two.tex: {where: null, derive: {ipc: instructions/cycles}, names: {b: B}, order: {target: a}}
tables:
  all.md: {pivot: target, baseline: a, medians: true, percentiles: [50, p99]}
numbers:
  gain: {overall: true, baseline: a, candidate: b, percent: true, decimals: 1}
  time: {statistic: mean, where: {benchmark: x, target: [a]}}
