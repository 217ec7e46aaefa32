"""How often the gate and history raise an alarm, on seeded data, in the current folder."""
import json
import os
import subprocess

import numpy as np

random = np.random.default_rng(1)
CAMPAIGNS, HISTORIES, NOISE = 300, 1000, 0.02


def report(records, *words):
    lines = "".join(json.dumps(record) + "\n" for record in records)
    subprocess.run(["pb-store", "append", "simulated.h5"], input=lines, text=True, check=True)
    result = subprocess.run(["pb-report", *words, "simulated.h5", "--format", "json"],
                            capture_output=True)
    os.remove("simulated.h5")
    assert result.returncode in (0, 1), result.stderr
    return result.returncode, json.loads(result.stdout)


def gate(regression):
    return report(
        ({"benchmark": f"b{i}", "target": target, "metrics": {"wall_time": value}}
         for i in range(100) for target in ("old", "new")
         for value in random.lognormal(np.log1p(regression * (i == 0 and target == "new")),
                                       NOISE, 20)),
        "compare", "--baseline", "old", "--gate")


def histories(make):
    _, changes = report(
        ({"benchmark": f"b{i}", "labels": {"commit": commit}, "metrics": {"wall_time": value}}
         for i in range(HISTORIES) for commit, value in enumerate(np.exp(make()))),
        "history", "--along", "commit")
    return changes


def independent():
    return random.normal(0, NOISE, 100)


def autocorrelated():
    values = independent()
    for i in range(1, 100):
        values[i] = 0.5 * values[i - 1] + 0.75 ** 0.5 * values[i]
    return values


def with_outliers():
    return independent() + 0.3 * (random.random(100) < 0.05)


fired = np.mean([gate(0)[0] for _ in range(CAMPAIGNS)])
print(f"gate, no change: fires in {fired:.1%} of {CAMPAIGNS}")
found = np.mean([gate(0.05)[1][0]["verdict"] == "worse" for _ in range(CAMPAIGNS)])
print(f"gate, one 5% regression: found in {found:.1%} of {CAMPAIGNS}")
for kind in independent, autocorrelated, with_outliers:
    alarms = len({change["benchmark"] for change in histories(kind)})
    print(f"history, {kind.__name__}: a false alarm in {alarms / HISTORIES:.1%} of {HISTORIES}")
steps = histories(lambda: independent() + np.log(1.02) * (np.arange(100) >= 50))
for margin in 5, 10, 50:
    hits = len({step["benchmark"] for step in steps if abs(int(step["at"]) - 50) <= margin})
    print(f"history, a 2% step: found within {margin} values in {hits / HISTORIES:.1%}")
