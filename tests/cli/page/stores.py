"""Prints the records of a store for the page's tests. Usage: stores.py FUNCTION"""
import hashlib
import itertools
import json
import random
import sys

noise = random.Random(1)

HOSTILE = "</script><img src=x onerror=faults.push(1)>\"'&,=1+1"


def emit(**record):
    print(json.dumps(record))


def near(value, spread=0.004):
    return value * noise.lognormvariate(0, spread)


def commit(number):
    return hashlib.sha1(str(number).encode()).hexdigest()


def day(number):
    return f"2026-{1 + number // 28:02}-{1 + number % 28:02}T02:00:00Z"


def nightly_time(benchmark, target, number):
    if benchmark == "parse" and target == "gcc" and number >= 41:
        return 1.08
    if benchmark == "encode" and number >= 12:
        return 1.2
    return 1.15 if benchmark == "sort" and 20 <= number < 30 else 1


def nightly():
    """Of 60 commits, 41 slows parse, 12 slows encode and is accepted, and 30 mends sort."""
    policy = f"accepted: [{{at: {commit(12)[:8]}, why: Checksums were added}}]"
    # Backfilled, so that the order of measuring is not that of the commits.
    for number in [*range(10, 60), *range(10)]:
        host = "old" if number < 50 else "new"
        shared = {"labels": {"commit": commit(number)}, "host": host, "start": day(number)}
        described = {"hash": commit(number), "parents": [commit(number - 1)] if number else [],
                     "date": day(number), "subject": f"Change number {number}"}
        emit(kind="batch", id=f"night-{number}", commits=[described], machine={"cpu": host},
             commit_url="https://example.org/c/{commit}", gate=policy, **shared)
        for benchmark, target, _ in itertools.product(
                ["parse", "encode", "sort"], ["gcc", "clang"], range(6)):
            run = {"benchmark": benchmark, "target": target, "batch": f"night-{number}", **shared}
            run["args"] = {"size": "4K"} if benchmark == "sort" else {}
            if benchmark == "parse" and number == 25:
                emit(**run, status="failed", reason="exit status 3", metrics={})
            elif benchmark != "parse" or not 5 <= number < 8:
                emit(**run, metrics={"wall_time": near(nightly_time(benchmark, target, number))})


def failures(run):
    for address in ("0x55a1", "0x7ffe"):
        noisy = "first words\n" + "noise\n" * 2000 + f"heap corruption at {address}\n"
        emit(**run, status="failed", reason="aborted", signal=6, metrics={},
             command="./loop --hard", output={"stderr": noisy})
    emit(**run, status="timeout", reason="timed out", metrics={}, output={"stdout": "waiting"})


def targets():
    """`fat` is as fast as `base` with three times the memory, and `quick` is twice as fast."""
    for batch, month in (("first", 1), ("second", 2)):
        emit(kind="batch", id=batch, host=f"node{month}", start=f"2026-0{month}-01T10:00:00Z",
             command=f"pb-collect {batch}.yaml", campaign=f"# {batch}", machine={"kernel": batch})
    sides = {"base": (1, 1), "fat": (1, 3), "quick": (0.5, 1)}
    for target, size, threads, count in itertools.product(
            sides, ["1M", "512", "4K"], [1, 2], range(12)):
        run = {"benchmark": "loop", "target": target, "args": {"size": size, "threads": threads},
               "batch": "first", "host": "node1", "start": "2026-01-01T10:00:05Z"}
        time, memory = sides[target]
        if (target, size, threads) != ("quick", "512", 2):
            emit(**run, metrics={"wall_time": near(0.02 * len(size) * time / threads),
                                 "peak_rss": round(near(memory * 2e7))})
        elif count == 0:
            failures(run)
    for number, target, offset, _ in itertools.product(
            range(5), sides, ["0.25", "-10", "0.1", "-2"], range(12)):
        emit(benchmark=f"b{number}", target=target, args={"offset": offset}, batch="second",
             host="node2", units={f"rate{number}": {"unit": "ops/s", "better": "higher"}},
             metrics={f"rate{number}": near(1000 / sides[target][0])})


def hostile():
    """The same text wherever a user's text can stand."""
    for number in range(12):
        emit(kind="batch", id=f"{number}", host=HOSTILE, command=HOSTILE, campaign=HOSTILE,
             machine={HOSTILE: HOSTILE}, commit_url="javascript:faults.push('{commit}')",
             commits=[{"hash": commit(number), "subject": HOSTILE,
                       "parents": [commit(number - 1)] if number else []}])
        run = {"benchmark": "=" + HOSTILE, "labels": {"commit": commit(number)}, "host": HOSTILE,
               "args": {"__proto__": HOSTILE, "metric": "constructor"}, "batch": f"{number}"}
        for target in (HOSTILE, "plain"):
            emit(**run, target=target, metrics={"<b>": near(1 if number < 6 else 2)},
                 units={"<b>": {"unit": "<i>", "better": "lower"}})
    emit(**run, target="plain", status="failed", reason=HOSTILE, metrics={},
         output={"stderr": HOSTILE})


def one():
    emit(benchmark="b", metrics={"wall_time": 1})


def failed():
    emit(benchmark="b", status="failed", reason="exit status 1", metrics={})


def zeros():
    """Values that have no ratio, or no logarithm."""
    for (target, value), size, _ in itertools.product(
            [("t0", 5), ("t1", 0), ("t2", -5)], [0, 1, 2], range(8)):
        emit(benchmark="b", target=target, args={"size": size}, metrics={"score": value * size})


def tails():
    for target, _ in itertools.product(["old", "new"], range(3)):
        latencies = [near(0.001, 0.5) for _ in range(2000)]
        emit(benchmark="b", target=target, metrics={"wall_time": near(1)},
             distributions=[{"metric": "latency", "values": latencies}])


def versions():
    """Measured newest first. 1.10 is the first slow one."""
    for minor, _ in itertools.product(range(16, 0, -1), range(3)):
        emit(benchmark="b", labels={"version": f"1.{minor}"},
             metrics={"wall_time": near(1.5 if minor >= 10 else 1)})


if __name__ == "__main__":
    STORES = (nightly, targets, hostile, one, failed, zeros, tails, versions)
    {store.__name__: store for store in STORES}[sys.argv[1]]()
