# The report file of the part `scale`.
metric: primary
baseline: t0
tables:
  results.tex: {pivot: target}
numbers:
  speedup: {overall: true, candidate: t1}
