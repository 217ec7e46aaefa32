#!/usr/bin/python3
"""Prints a benchmark's input as JSON Lines, and saves its other forms in the current folder."""
import collections
import itertools
import json
import pickle
import random
import sqlite3
import sys

import numpy as np
import pandas as pd


def table(count=1_000_000):
    """Half of the metrics are times in whole nanoseconds, and half are counts."""
    noise, run = np.random.default_rng(1), np.arange(count)
    names = [f"m{i}" for i in range(20)]
    runs = pd.DataFrame({"benchmark": "b", "target": [f"t{i % 4}" for i in run],
                         "size": 1 << (run // 4 % 25)})
    # As a campaign's shuffled rounds would store them.
    runs = runs.iloc[np.argsort(run // 100 + noise.random(count))].reset_index(drop=True)
    for i, name in enumerate(names):
        values = np.round(noise.lognormal(0, 0.02, count) * 1e7)
        runs[name] = values.astype(int) // 100 if i % 2 else values / 1e9
    runs.to_csv("runs.csv", index=False)
    runs.to_sql("runs", sqlite3.connect("runs.sqlite"), index=False, if_exists="replace")
    runs["m0"].to_numpy().tofile("m0.bytes")
    by_point = collections.defaultdict(list)
    for benchmark, target, size, *values in runs.itertuples(index=False):
        metrics = dict(zip(names, values))
        by_point[benchmark, target, size].append(metrics)
        print(json.dumps({"benchmark": benchmark, "target": target, "args": {"size": size},
                          "metrics": metrics}))
    with open("runs.pickle", "wb") as file:
        pickle.dump(dict(by_point), file)


def campaigns(first, end):
    """Each has a benchmark of its own, with 100,000 runs of 3 metrics at 100 points."""
    for campaign in range(int(first), int(end)):
        noise = np.random.default_rng(campaign)
        points = np.concatenate([noise.permutation(100) for _ in range(1000)])
        for point, values in zip(points.tolist(), noise.integers(9e6, 11e6, (100_000, 3)).tolist()):
            print('{"benchmark":"b%d","target":"t%d","args":{"size":%d},'
                  '"metrics":{"m0":%d,"m1":%d,"m2":%d}}'
                  % (campaign, point % 4, point // 4, *values))


def shape(grown, times):
    """A small campaign, grown along one dimension. It is also saved as CSV and YAML."""
    sizes = {"runs": 6, "points": 2, "benchmarks": 1, "targets": 2, "metrics": 1, "rows": 0,
             "batches": 1, "commits": 1}
    sizes[grown] = int(times) * {"runs": 10000, "metrics": 900, "rows": 2000}.get(grown, 1000)
    benchmarks = [f"b{i}" for i in range(sizes["benchmarks"])]
    targets = [f"t{i}" for i in range(sizes["targets"])]
    builds = [{"benchmark": name, "target": target, "build": "b"}
              for name in benchmarks for target in targets]
    series = {"metric": "rss", "time": [0, 1], "values": [1e6, 2e6]}
    noise, lines = random.Random(1), []
    for number in range(sizes["batches"] * sizes["commits"]):
        shared = {"host": "h", "labels": {"commit": number} if grown == "commits" else {}}
        print(json.dumps({"kind": "batch", "id": str(number), "builds": builds, **shared,
                          "targets": [{"name": target} for target in targets]}))
        for build, size in list(itertools.product(builds, range(sizes["points"]))) * sizes["runs"]:
            metrics = {f"m{i}": noise.randrange(900, 1100) for i in range(sizes["metrics"])}
            rows = [{"keys": {"message": i}, "metrics": {"latency": noise.randrange(90, 110)}}
                    for i in range(sizes["rows"])]
            print(json.dumps({**build, **shared, "args": {"size": size}, "batch": str(number),
                              "metrics": metrics, "rows": rows, "series": [series]}))
            keys = (build["benchmark"], build["target"], size)
            lines += [(*keys, "", metric, value) for metric, value in metrics.items()]
            lines += [(*keys, i, "latency", row["metrics"]["latency"])
                      for i, row in enumerate(rows)]
    columns = ["benchmark", "target", "size", "message", "metric", "value"]
    pd.DataFrame(lines, columns=columns).to_csv(f"{grown}-{times}.csv", index=False)
    with open(f"{grown}-{times}.yaml", "w") as file:
        json.dump({"command": "true", "args": {"size": {"from": 0, "to": sizes["points"] - 1}},
                   "targets": targets, "benchmarks": {name: {} for name in benchmarks}}, file)


def commits(count=2000, series=500):
    """A nightly batch for each commit, with one run of each series. A tenth of them have a step."""
    noise, parent = np.random.default_rng(1), None
    steps = np.where(noise.random(series) < 0.1, noise.integers(0, count, series), count)
    for number in range(count):
        commit = noise.bytes(20).hex()
        described = {"hash": commit, "parents": [parent] if parent else [], "subject": "A change"}
        print(json.dumps({"kind": "batch", "id": commit[:32], "commits": [described]}))
        values = noise.lognormal(0, 0.01, series) * np.where(number >= steps, 1.1, 1)
        for name, value in enumerate(values.tolist()):
            print('{"benchmark":"b%d","labels":{"commit":"%s"},"batch":"%s",'
                  '"metrics":{"wall_time":%.6f}}' % (name, commit, commit[:32], value))
        parent = commit


def named(metrics):
    """300,000 runs with ids, in shuffled rounds of 100 points."""
    noise = np.random.default_rng(1)
    points = np.concatenate([noise.permutation(100) for _ in range(3000)])
    for run, point in enumerate(points.tolist()):
        print(json.dumps({"id": f"r{run}", "benchmark": "b", "target": f"t{point % 4}",
                          "args": {"size": point // 4}, "metrics": nanoseconds(noise, metrics)}))


def amendments(step, metrics):
    """Of one in `step` of those runs, as `reparse` writes them."""
    noise = np.random.default_rng(2)
    for run in range(0, 300_000, int(step)):
        print(json.dumps({"kind": "amend", "run": f"r{run}", "metrics": nanoseconds(noise, metrics),
                          "units": {"m0": {"unit": "s"}},
                          "rules": {"m0": r"the regex took (\S+)"}}))


def nanoseconds(noise, count):
    values = noise.integers(9e6, 11e6, int(count)).tolist()
    return {f"m{i}": value / 1e9 for i, value in enumerate(values)}


MAKERS = {"table": table, "campaigns": campaigns, "shape": shape, "commits": commits,
          "named": named, "amendments": amendments}
MAKERS[sys.argv[1]](*sys.argv[2:])
