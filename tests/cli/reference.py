"""Checks pb-report's statistics against NumPy and SciPy, in the current folder."""
import json
import subprocess

import numpy as np
from scipy import stats


def report(*words):
    return json.loads(subprocess.check_output(["pb-report", *words, "results.h5", "-f", "json"]))


def close(actual, expected):
    assert abs(actual - expected) <= 1e-9 * abs(expected), (actual, expected)


random = np.random.default_rng(1)
samples = {
    (f"b{n}", target): np.sort(random.lognormal(shift, 0.1, n + extra))
    for n in (6, 9, 20, 37)
    for target, shift, extra in (("old", 0, 0), ("new", 0.08, 2))
}
records = "".join(
    json.dumps({"benchmark": name, "target": target, "metrics": {"wall_time": value}}) + "\n"
    for (name, target), values in samples.items()
    for value in values
)
subprocess.run(["pb-store", "append", "results.h5"], input=records.encode(), check=True)

summary = report("summary")
assert len(summary) == len(samples)
for line in summary:
    values = samples[line["benchmark"], line["target"]]
    n = len(values)
    k = max(k for k in range(1, n) if stats.binom.cdf(k - 1, n, 0.5) <= 0.025)
    close(line["mean"], values.mean())
    close(line["sd"], values.std(ddof=1))
    close(line["mean_high"], values.mean() + stats.t.ppf(0.975, n - 1) * stats.sem(values))
    close(line["median"], np.median(values))
    assert (line["median_low"], line["median_high"]) == (values[k - 1], values[n - k])

comparison = sorted(report("compare", "--baseline", "old"), key=lambda line: line["p"])
assert len(comparison) == 4
holm = 0
for rank, line in enumerate(comparison):
    old, new = samples[line["benchmark"], "old"], samples[line["benchmark"], "new"]
    close(line["p"], stats.mannwhitneyu(old, new, method="exact").pvalue)
    close(line["ratio"], np.exp(np.median(np.log(np.divide.outer(new, old)))))
    holm = max(holm, min(1, line["p"] * (len(comparison) - rank)))
    close(line["p_adjusted"], holm)

tied = {target: random.integers(10, 18 + shift, 60) for target, shift in (("old", 0), ("new", 2))}
records = "".join(
    json.dumps({"benchmark": "tied", "target": target, "metrics": {"wall_time": value}}) + "\n"
    for target, values in tied.items()
    for value in values.tolist()
)
subprocess.run(["pb-store", "append", "results.h5"], input=records.encode(), check=True)
[line] = report("compare", "--baseline", "old", "--where", "benchmark=tied")
close(line["p"], stats.mannwhitneyu(tied["old"], tied["new"], method="asymptotic").pvalue)
