"""Inputs for the benchmarks, and the same work done with other tools, in the current folder."""
import json
import sqlite3
import sys

KEYS = ["benchmark", "target", "size"]
METRICS = [f"m{i}" for i in range(20)]


def generate(count):
    """Half of the metrics are times in whole nanoseconds, and half are counts."""
    import numpy as np
    import pandas as pd
    random, run = np.random.default_rng(1), np.arange(int(count))
    table = pd.DataFrame({"benchmark": "b", "target": [f"t{i % 4}" for i in run],
                          "size": 1 << (run // 4 % 25)})
    for i, metric in enumerate(METRICS):
        values = np.round(random.lognormal(0, 0.02, len(run)) * 1e7)
        table[metric] = values.astype(int) // 100 if i % 2 else values / 1e9
    table.to_csv("runs.csv", index=False)
    table.to_sql("runs", sqlite3.connect("runs.sqlite"), index=False)
    with open("runs.jsonl", "w") as out:
        for benchmark, target, size, *values in table.itertuples(index=False):
            print(json.dumps({"benchmark": benchmark, "target": target, "args": {"size": size},
                              "metrics": dict(zip(METRICS, values))}), file=out)


def shape(kind, count):
    """Runs of one benchmark, many benchmarks of 20 runs, or fewer with metrics of their own."""
    for run in range(int(count)):
        benchmark = {"runs": 0, "benchmarks": run // 20, "metrics": run // 1000}[kind]
        metrics = {f"m{benchmark * (kind == 'metrics')}_{i}": run % 97 + i for i in range(5)}
        print(json.dumps({"benchmark": f"b{benchmark}", "metrics": metrics}))


def read_json():
    import pandas as pd
    print(len(pd.read_json("runs.jsonl", lines=True)))


def pandas(*metrics):
    import pandas as pd
    table = pd.read_csv("runs.csv", usecols=KEYS + list(metrics or METRICS))
    print(table.groupby(KEYS).agg(["count", "mean", "std", "median", "min", "max"]).to_csv())


def sqlite(m):
    """SQLite has no median, so it does less."""
    print(sqlite3.connect("runs.sqlite").execute(
        f"select count(*), avg({m}), avg({m} * {m}), min({m}), max({m}) from runs "
        f"group by {', '.join(KEYS)}").fetchall())


globals()[sys.argv[1]](*sys.argv[2:])
