"""Holds one chart to values that are computed here. Usage: charts.py CHECK, in an empty folder."""
import csv
import glob
import itertools
import json
import math
import random
import re
import statistics
import subprocess
import sys
from xml.etree import ElementTree

from drawing import INK, Figure

TARGETS, SIZES, THREADS, RUNS = ("old", "new"), (64, 256, 1024), (1, 2), 9
SIZE_LABELS = ("64", "256", "1Ki")
random.seed(1)


def skewed(scale):
    """With one far outlier, so that a mean cannot pass for a median."""
    return [scale * random.lognormvariate(0, 0.1) for _ in range(RUNS - 1)] + [scale * 1.9]


POINTS = list(itertools.product(TARGETS, SIZES, THREADS))
MILLISECONDS = {
    point: skewed((3 + point[1] / 50) / point[2] * (1 + TARGETS.index(point[0]) / 2))
    for point in POINTS
}
MEBIBYTES = {point: skewed(20 + 10 * TARGETS.index(point[0])) for point in POINTS}


def store(records):
    text = "".join(json.dumps({"benchmark": "b", **record}) + "\n" for record in records)
    subprocess.run(["pb-store", "append", "results.h5"], input=text.encode(), check=True)


def store_sweep():
    store(
        {
            "target": point[0],
            "args": {"size": point[1], "threads": point[2]},
            "metrics": {"wall_time": time / 1000, "peak_rss": memory * 2**20},
        }
        for point in POINTS
        for time, memory in zip(MILLISECONDS[point], MEBIBYTES[point])
    )


def plot(flags):
    return subprocess.check_output(["pb-report", "plot", "results.h5", *flags.split()], text=True)


def draw(flags):
    plot(f"-o figure.svg --script figure.gp {flags}")
    return Figure("figure.gp")


def only_panel(flags):
    [panel] = draw(flags).panels
    return panel


def is_close(actual, expected):
    if not isinstance(expected, (list, tuple)):
        return math.isclose(actual, expected, rel_tol=1e-8, abs_tol=1e-9)
    return len(actual) == len(expected) and all(map(is_close, actual, expected))


def close(actual, expected):
    assert is_close(actual, expected), f"drawn: {actual}\nexpected: {expected}"


def among(marks, expected):
    assert any(is_close(mark, expected) for mark in marks), f"drawn: {marks}\nexpected: {expected}"


def median_of(values):
    """With its interval. Of nine runs, the second and the eighth bound it at 95%."""
    assert len(values) == 9
    return statistics.median(values), sorted(values)[1], sorted(values)[7]


def ratio_of(size, threads):
    """Hodges-Lehmann, with its interval. For nine runs a side, the critical U at 5% is 17."""
    old, new = (MILLISECONDS[target, size, threads] for target in TARGETS)
    ratios = sorted(after / before for before in old for after in new)
    return ratios[40], ratios[17], ratios[-18]


def upright(x, low, high):
    return [[x, low], [x, high]]


def level(y, left, right):
    return [[left, y], [right, y]]


def check_lines(panel, threads):
    assert re.fullmatch(
        rf"size (wall_time \(ms\), lower is better )?b threads={threads}", panel.wording
    ), panel.labels
    assert panel.ticks["x"] == dict(zip(SIZE_LABELS, SIZES))
    assert all(float(label) == at for label, at in panel.ticks["y"].items())
    for target in TARGETS:
        medians = {size: median_of(MILLISECONDS[target, size, threads]) for size in SIZES}
        course = [[size, medians[size][0]] for size in SIZES]
        close(panel.points(target), course)
        close(panel.lines(target), [course] + [upright(size, *medians[size][1:]) for size in SIZES])
        assert panel.ranges["y"][0] == 0 and panel.ranges["y"][1] > medians[1024][2]


def line():
    store_sweep()
    for panel, threads in zip(draw("").panels, THREADS, strict=True):
        check_lines(panel, threads)
        assert panel.logarithmic == {"x"}


def svg():
    """Reads the markers back from the picture, as a person would: against the ticks."""
    store_sweep()
    figure = draw("--where threads=1 --linearx")
    picture = ElementTree.parse("figure.svg").getroot()
    places, markers = {}, {}
    for element in picture.iter():
        moved = re.match(r"translate\((.*?),(.*?)\)", element.get("transform", ""))
        if moved and element.tag.endswith("use"):
            colour = "#%02x%02x%02x" % tuple(map(int, re.findall(r"\d+", element.get("color"))))
            markers.setdefault(colour, []).append(tuple(map(float, moved.groups())))
        elif moved:
            places["".join(element.itertext()).strip()] = tuple(map(float, moved.groups()))
    top = max(figure.panels[0].ticks["y"], key=float)
    per_pixel = float(top) / (places["0"][1] - places[top][1])
    offsets = []
    for target in TARGETS:
        for size, (_, y) in zip(SIZES, markers[figure.colours[target]][:3], strict=True):
            offsets.append(
                places["0"][1] - y - statistics.median(MILLISECONDS[target, size, 1]) / per_pixel
            )
    # A tick's text stands a little below the tick.
    assert 0 < min(offsets) and max(offsets) < 6 and max(offsets) - min(offsets) < 0.5, offsets


def split():
    store_sweep()
    assert plot("--split -o f.svg --script f.gp").split() == [
        "f-b+threads=1.svg",
        "f-b+threads=2.svg",
    ]
    for threads in THREADS:
        [panel] = Figure(f"f-b+threads={threads}.gp").panels
        check_lines(panel, threads)
        assert (
            f"b threads={threads}"
            in ElementTree.parse(f"f-b+threads={threads}.svg").getroot().itertext()
        )
    names = plot(
        "--split -o m.svg --script m.gp --where threads=1 --metric wall_time,peak_rss"
    ).split()
    assert names == ["m-b+threads=1+wall_time.svg", "m-b+threads=1+peak_rss.svg"], names
    check_lines(Figure("m-b+threads=1+wall_time.gp").panels[0], 1)


def atlas():
    store_sweep()
    plot("--all all --metric wall_time")
    seen = set()
    for path in glob.glob("all/**/*.csv", recursive=True):
        ElementTree.parse(path.removesuffix("csv") + "svg")
        with open(path) as table:
            for row in csv.DictReader(table):
                point = row["target"], int(row["size"]), int(row["threads"])
                drawn = [
                    1000 * float(row[name]) for name in ("median", "median_low", "median_high")
                ]
                close(drawn, median_of(MILLISECONDS[point]))
                seen.add(point)
    assert seen == set(POINTS)


def check_bar(panel, target, label, value, low=None, high=None):
    [box] = [
        box
        for box in panel.boxes(target)
        if abs((box[0] + box[1]) / 2 - panel.ticks["x"][label]) < 0.5
    ]
    close(box[2:], [0, value])
    if low:
        among(panel.lines(INK), upright((box[0] + box[1]) / 2, low, high))


def bar():
    store_sweep()
    panel = only_panel("--kind bar --where threads=2")
    for target, (size, label) in itertools.product(TARGETS, zip(SIZES, SIZE_LABELS)):
        check_bar(panel, target, label, *median_of(MILLISECONDS[target, size, 2]))
    boxes = sorted(panel.boxes("old") + panel.boxes("new"))
    assert all(left[1] <= right[0] for left, right in zip(boxes, boxes[1:])), "bars overlap"


def relative_bar():
    store_sweep()
    panel = only_panel("--kind bar --where threads=2 --baseline target=old")
    assert "wall_time relative to old" in panel.wording
    for size, label in zip(SIZES, SIZE_LABELS):
        check_bar(panel, "new", label, *ratio_of(size, 2))
    check_bar(
        panel, "new", "geomean", statistics.geometric_mean(ratio_of(size, 2)[0] for size in SIZES)
    )
    among(panel.lines(INK), level(1, *panel.ranges["x"]))


def box():
    store_sweep()
    panel = only_panel("--kind box -x size --where threads=1 --where size=256")
    for target in TARGETS:
        values = MILLISECONDS[target, 256, 1]
        first, median, third = statistics.quantiles(values, method="inclusive")
        inside = [
            value
            for value in values
            if first - 1.5 * (third - first) <= value <= third + 1.5 * (third - first)
        ]
        assert max(inside) < max(values)
        [[left, right, *quartiles]] = panel.boxes(target)
        close(quartiles, [first, third])
        middle = (left + right) / 2
        close(
            panel.lines(target),
            [upright(middle, min(inside), first), upright(middle, third, max(inside))],
        )
        among(panel.lines(INK), level(median, left, right))
        close(sorted(y for x, y in panel.points(target) if left < x < right), sorted(values))


def histogram():
    store_sweep()
    panel = only_panel("--kind histogram --where threads=1 --where size=256")
    bins = panel.boxes("old") + panel.boxes("new")
    close([right - left for left, right, _, _ in bins], [bins[0][1] - bins[0][0]] * len(bins))
    for target in TARGETS:
        assert sum(count for *_, count in panel.boxes(target)) == RUNS
        for left, right, _, count in panel.boxes(target):
            assert count == sum(
                left - 1e-7 < value < right + 1e-7 for value in MILLISECONDS[target, 256, 1]
            )


def cdf():
    store_sweep()
    panel = only_panel("--kind cdf --where threads=1 --where size=256")
    for target in TARGETS:
        values = sorted(MILLISECONDS[target, 256, 1])
        steps = [
            upright(value, 100 * below / RUNS, 100 * (below + 1) / RUNS)
            for below, value in enumerate(values)
        ]
        close(panel.lines(target), [sum(steps, [])])
        close(panel.points(target), [[statistics.median(values), 50]])


def heatmap():
    store_sweep()
    figure = draw("--kind heatmap -x size -y threads")
    shades = []
    for panel, target in zip(figure.panels, TARGETS, strict=True):
        assert f"b {target}" in panel.labels
        texts = {(round(x), round(y)): text for text, x, y in panel.texts}
        [cells] = panel.strokes("boxxyerror", "variable")
        colours = {
            (round(left + 0.5), round(bottom + 0.5)): rgb for left, _, bottom, _, rgb in cells
        }
        for (size, label), threads in itertools.product(zip(SIZES, SIZE_LABELS), THREADS):
            cell = panel.ticks["x"][label], panel.ticks["y"][str(threads)]
            median = statistics.median(MILLISECONDS[target, size, threads])
            assert texts[cell] == f"{median:.3g}", (texts, cell, median)
            shades.append((median, -colours[cell]))
    assert sorted(shades) == sorted(
        shades, key=lambda shade: shade[::-1]
    ), "higher is not darker in all panels"
    assert f"in ms: from {min(shades)[0]:.3g} (pale) to {max(shades)[0]:.3g} (dark)" in figure.notes


def scatter():
    store_sweep()
    for flags, across, up, label in (
        ("", MEBIBYTES, MILLISECONDS, "wall_time (ms)"),
        ("-x wall_time -y peak_rss", MILLISECONDS, MEBIBYTES, "peak_rss (MiB)"),
    ):
        panel = only_panel(f"--kind scatter --where threads=1 --where size=64 {flags}")
        assert label in panel.wording
        for target in TARGETS:
            (x, *x_interval), (y, *y_interval) = median_of(across[target, 64, 1]), median_of(
                up[target, 64, 1]
            )
            close(panel.points(target), [[x, y]])
            close(panel.lines(target), [upright(x, *y_interval), level(y, *x_interval)])


def forest():
    store_sweep()
    panel = only_panel("--kind forest --baseline target=old")
    assert len(panel.points("new")) == len(SIZES) * len(THREADS)
    for size, threads in itertools.product(SIZES, THREADS):
        y, (ratio, *interval) = panel.ticks["y"][f"b size={size} threads={threads}"], ratio_of(
            size, threads
        )
        among(panel.points("new"), [ratio, y])
        among(panel.lines("new"), level(y, *interval))
    close(panel.lines(INK), [upright(1, *panel.ranges["y"])])


def timeline():
    def run(target, values):
        series = {
            "metric": "rss",
            "time": list(range(len(values))),
            "values": [value * 2**20 for value in values],
        }
        return {
            "target": target,
            "metrics": {"wall_time": 1},
            "units": {"rss": {"unit": "B"}},
            "series": [series],
        }

    long = [{1234: 90, 4321: 1}.get(at, 10) for at in range(5000)]
    store([run("old", [7, 7, 7]), run("old", [2, 30, 5]), run("new", long)])
    panel = only_panel("--kind timeline")
    assert {"time (s)", "rss (MiB)"} <= set(panel.labels), panel.labels
    close(panel.lines("old"), [[[0, 2], [1, 30], [2, 5]]])
    [thinned] = panel.lines("new")
    assert len(thinned) < 2500 and [1234, 90] in thinned and [4321, 1] in thinned
    assert all(long[int(at)] == value for at, value in thinned)


def history():
    runs = [
        [(14 if commit >= 12 else 10) + random.gauss(0, 0.05) for _ in range(RUNS)]
        for commit in range(20)
    ]
    store(
        {"target": "old", "labels": {"commit": 100 + commit}, "metrics": {"wall_time": value}}
        for commit, values in enumerate(runs)
        for value in values
    )
    figure = draw("--kind history --along commit")
    [panel] = figure.panels
    medians = [statistics.median(values) for values in runs]
    assert all(int(label) == 100 + at for label, at in panel.ticks["x"].items() if label)
    close(panel.points("old"), list(enumerate(medians)))
    for commit, values in enumerate(runs):
        among(panel.lines("old"), upright(commit, *median_of(values)[1:]))
    among(panel.lines("old"), level(statistics.median(medians[:12]), -0.5, 11.5))
    among(panel.lines("old"), level(statistics.median(medians[12:]), 11.5, 19.5))
    among(panel.lines("old"), upright(11.5, *panel.ranges["y"]))
    assert "changes at 112." in figure.notes


def allocations():
    subprocess.run(
        ["pb-collect", "profile", "-q", "--", "allocate"], check=True, stdout=subprocess.DEVNULL
    )
    sizes, heap = draw("--kind allocations").panels
    small, large = [box for layer in sizes.layers for box in sizes.boxes(layer[1])]
    assert small[0] <= 100 < small[1] and small[3] == 1000, small
    assert large[0] <= 4000 < large[1] and large[3] == 10, large
    assert "heap (KiB)" in heap.labels, heap.labels
    close(
        max(y for layer in heap.layers for stroke in heap.lines(layer[1]) for _, y in stroke),
        140000 / 1024,
    )


def failure():
    store(
        {"target": "old", "args": {"size": size}, "metrics": {"wall_time": size}} for size in (1, 3)
    )
    store(
        [{"target": "old", "args": {"size": 2}, "status": "failed", "metrics": {"wall_time": 0.5}}]
    )
    for kind in ("line", "bar", "box"):
        panel = only_panel(f"--kind {kind} -x size")
        [(text, x, _)] = panel.texts
        assert (text, round(x)) == ("failed", panel.ticks["x"]["2"]), panel.texts
        colour = panel.layers[0][1]
        heights = [mark[-1] for mark in panel.points(colour) or panel.boxes(colour)]
        assert heights == [1, 3], (kind, heights)


def axes():
    store_sweep()
    figure = draw(
        "--where threads=1 --yrange 1ms:0.1 --logy --linearx --xrange 0:2000 "
        "--title Sorting --xlabel Items --ylabel Time --size 6x3in"
    )
    [panel] = figure.panels
    assert panel.ranges == {"x": (0, 2000), "y": (1, 100)} and panel.logarithmic == {
        "y"
    }, panel.ranges
    assert (
        sorted(panel.labels) == ["Items", "Time (ms)"] and "Sorting" in figure.notes
    ), panel.labels
    close(
        panel.points("old"),
        [[size, statistics.median(MILLISECONDS["old", size, 1])] for size in SIZES],
    )
    assert ElementTree.parse("figure.svg").getroot().get("viewBox") == "0 0 576 288"


if __name__ == "__main__":
    globals()[sys.argv[1]]()
