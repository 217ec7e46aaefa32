#!/usr/bin/python3
"""The benchmarks' work, done with other tools. Each imports only what it needs: that is timed."""
import sys

KEYS = ["benchmark", "target", "size"]
METRICS = [f"m{i}" for i in range(20)]


def read_json():
    import pandas as pd
    print(len(pd.read_json("runs.jsonl", lines=True)))


def with_pandas(*metrics):
    import pandas as pd
    table = pd.read_csv("runs.csv", usecols=KEYS + list(metrics or METRICS))
    print(table.groupby(KEYS).agg(["count", "mean", "std", "median", "min", "max"]).to_csv())


def with_pickle(metric):
    """A list of dictionaries for each point."""
    import pickle
    import numpy as np
    with open("runs.pickle", "rb") as file:
        for point, runs in pickle.load(file).items():
            values = np.array([run[metric] for run in runs])
            print(point, len(values), values.mean(), values.std(ddof=1), np.median(values),
                  values.min(), values.max())


def with_sqlite(metric):
    """SQLite has no median, so it does less."""
    import sqlite3
    print(sqlite3.connect("runs.sqlite").execute(
        f"select count(*), avg({metric}), avg({metric} * {metric}), min({metric}), max({metric}) "
        f"from runs group by {', '.join(KEYS)}").fetchall())


PEERS = {"read_json": read_json, "pandas": with_pandas, "pickle": with_pickle,
         "sqlite": with_sqlite}
PEERS[sys.argv[1]](*sys.argv[2:])
