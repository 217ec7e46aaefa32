"""Holds figures for papers to values that are known here. Usage: printing.py CHECK."""
import csv
import io
import itertools
import math
import re
import shlex
import subprocess
import sys

from charts import among, check_bar, close, store, upright
from drawing import INK, Figure

ALLOCATORS = ("glibc", "jemalloc", "mimalloc", "tcmalloc")
WORKLOADS = "cfrac espresso larson xmalloc-test cache-scratch redis lean z3 sh6bench".split()
# Of nine runs, the fifth is the median, and the second and the eighth bound its interval.
SPREAD = [1 + step / 100 for step in range(-4, 5)]
RATE = {"units": {"rate": {"unit": "Mops/s", "better": "higher"}}}


def runs(benchmark, target, metrics, **more):
    return [
        {
            "benchmark": benchmark,
            "target": target,
            "metrics": {name: value * factor for name, value in metrics.items()},
            **more,
        }
        for factor in SPREAD
    ]


def store_all(*points):
    store(itertools.chain(*points))


def report(line):
    command = ["pb-report", *shlex.split(line)]
    return subprocess.run(command, check=True, capture_output=True, text=True)


def draw(flags):
    """With the lines of its CSV as `values`, and its warnings as `said`."""
    said = report(f"plot -o figure.svg --script figure.gp --csv figure.csv {flags}").stderr
    figure = Figure("figure.gp")
    with open("figure.csv") as table:
        figure.values = list(csv.DictReader(table))
    figure.said, figure.panel = said, figure.panels[0]
    return figure


def numbers(row, name):
    return [float(row[name + end]) for end in ("", "_low", "_high")]


def check_means(figure, flags):
    """Drawn, written and as compare has them."""
    means = list(csv.DictReader(io.StringIO(report(f"compare --overall -f csv {flags}").stdout)))
    rows = [row for row in figure.values if row["benchmark"] == "geomean"]
    for mean, row in zip(means, rows, strict=True):
        assert mean.items() - row.items() == {("verdict", mean["verdict"])}, (mean, row)
        check_bar(figure.panel, mean["target"], "geomean", *numbers(mean, "ratio"))


def overview():
    store_all(
        runs("rate", "old", {"rate": 1}, args={"threads": 2}, **RATE),
        runs("rate", "new", {"rate": 4}, args={"threads": 2}, **RATE),
        runs("rate", "old", {"rate": 1}, args={"threads": 1}, **RATE),
        runs("rate", "new", {"rate": 1}, args={"threads": 1}, **RATE),
        runs("time", "old", {"wall_time": 2}),
        runs("time", "new", {"wall_time": 1}),
    )
    for flags in ("--metric primary --where threads=2", "--kind bar -x benchmark"):
        figure = draw(f"--baseline old {flags}")
        assert "speed-up over old" in figure.panel.wording
        check_bar(figure.panel, "new", "time", 2)
    check_bar(figure.panel, "new", "geomean", 2)
    check_means(figure, "--baseline old -m primary")
    drawn = {(row["stands_for"], row["threads"]): float(row["ratio"]) for row in figure.values}
    close([drawn["rate", "1"], drawn["rate", "2"], drawn["wall_time", ""]], [1, 4, 2])
    assert "no wall_time: rate" in draw("--baseline old -x benchmark -m wall_time").said


def directions():
    def score(unit, better):
        return {"units": {"score": {"unit": unit, "better": better}}}

    store_all(
        runs("rate", "old", {"score": 1}, **score("1/s", "higher")),
        runs("rate", "new", {"score": 4}, **score("1/s", "higher")),
        runs("time", "old", {"score": 4}, **score("s", "lower")),
        runs("time", "new", {"score": 1}, **score("s", "lower")),
    )
    panel = draw("--kind bar -x benchmark --baseline old").panel
    close([box[3] for box in panel.boxes("new")], [4, 4, 4])


def mean_of_rows():
    times = {"old": [10, 10, 10, 10, 13, 13, 13], "new": [7, 7, 7, 10, 10, 10, 10]}
    store(
        {"benchmark": benchmark, "target": target, "metrics": {"wall_time": time}}
        for benchmark, target in itertools.product("ab", times)
        for time in times[target]
    )
    figure = draw("--baseline old")
    close([box[3] for box in figure.panel.boxes("new")], [10 / 13] * 3)
    check_means(figure, "--baseline old")


def crash():
    times = {"old": (1, 1, 1), "good": (0.8, 0.8, 4), "crashy": (0.9, 0.9)}
    store_all(
        *(runs(b, t, {"wall_time": time}) for t in times for b, time in zip("abc", times[t])),
        runs("c", "crashy", {}, status="failed"),
    )
    figure = draw("--baseline old")
    check_bar(figure.panel, "good", "geomean", 0.8)
    check_bar(figure.panel, "crashy", "geomean", 0.9)
    check_means(figure, "--baseline old")
    assert [text for text, _, _ in figure.panel.texts] == ["failed"]
    assert [row["note"] for row in figure.values if not row["ratio"]] == ["failed"]
    left_out = "leaves out c (failed in crashy)"
    assert left_out in figure.notes and left_out in figure.said

    figure = draw("--baseline old --caption caption.tex")
    with open("caption.tex") as file:
        caption = file.read()
    assert "leaves out" not in figure.notes
    assert "95\\% intervals" in caption and left_out in caption, caption
    assert f"{left_out}. Failed" in draw("--baseline old --notes caption").said


def store_suite(names=WORKLOADS, targets=ALLOCATORS):
    """The second and the third target are 40 and 25 times as fast in the fifth benchmark."""
    store_all(
        *(
            runs(name, target, {"wall_time": 1 / {(4, 1): 40, (4, 2): 25}.get((b, t), 1 + t / 10)})
            for (b, name), (t, target) in itertools.product(enumerate(names), enumerate(targets))
        )
    )


def cut():
    store_suite()
    overview_flags = "-m primary --baseline glibc --size 3.3x2in"
    for flags in ("", "--yrange 0:2"):
        figure = draw(f"{overview_flags} {flags}")
        assert figure.panel.ranges["y"][1] <= 2 and not figure.said.count("room"), figure.said
        (first, left, _), (second, right, _) = figure.panel.texts
        assert (first, second) == ("40.0", "25.0") and 3.4 < left < right < 4.4
        assert [len(cuts) for cuts in figure.panel.ornaments("cuts")] == [1, 1]
        check_bar(figure.panel, "jemalloc", "cache-scratch", 40)
    whole = draw(f"{overview_flags} --lineary").panel
    assert whole.ranges["y"][1] > 40 and not whole.texts and not whole.ornaments("cuts")
    assert len(draw(f"{overview_flags} --yrange 0:1.25").panel.texts) == 2 + 9 + 3


def room():
    long_names = [f"{name}-with-the-large-input" for name in WORKLOADS]
    store_suite(WORKLOADS + long_names)
    for names in (WORKLOADS, long_names):
        figure = draw(f"-m primary --baseline glibc --size 3.3x2in -w benchmark={','.join(names)}")
        labels = list(figure.panel.ticks["x"])
        assert figure.panel.share >= 0.5, figure.panel.share
        for label, name in zip(labels, names + ["geomean"], strict=True):
            assert re.fullmatch(re.escape(label.rstrip("…")) + "(-.*)?", name), (label, name)
    assert "shortened" in figure.said


def store_phases():
    store_all(
        runs("b", "old", {"user_time": 3, "system_time": 1}),
        runs("b", "new", {"user_time": 1.5, "system_time": 0.5}),
    )


def words():
    store_phases()
    for panel, metric in zip(
        draw("--kind bar -m user_time,system_time --size 3.3x1.5in --columns 1").panels,
        ("user_time", "system_time"),
        strict=True,
    ):
        lines = re.findall(r'^set label "(.*)" .*rotate by 90', panel.text, re.M)
        assert len(lines) <= 2 and metric in " ".join(lines).split(), lines


def stacked():
    store_phases()
    for flags, column, by in (("", "median", 1), ("--baseline old", "share", 4)):
        figure = draw(f"--kind stacked --values {flags}")
        boxes = [box for _, colour, _ in figure.panel.layers for box in figure.panel.boxes(colour)]
        heights = [[0, 3], [3, 4], [0, 1.5], [1.5, 2]]
        close([box[2:] for box in boxes], [[end / by for end in ends] for ends in heights])
        among(figure.panel.lines(INK), upright(0, 4 * 0.97 / by, 4 * 1.03 / by))
        close([float(text) for text, _, _ in figure.panel.texts], [4 / by, 2 / by])
        close([by * float(row[column]) for row in figure.values], [3, 1, 1.5, 0.5])
        close([by * float(row["total"]) for row in figure.values], [4, 4, 2, 2])


def metric_series():
    store_phases()
    figure = draw("--series metric -m user_time,system_time --values")
    check_bar(figure.panel, "user_time", "old", 3, 2.91, 3.09)
    check_bar(figure.panel, "system_time", "new", 0.5)
    assert [text for text, _, _ in figure.panel.texts] == ["3.00", "1.00", "1.50", "0.50"]
    assert "time (s)" in figure.panel.wording


def store_scaling():
    """`old` scales with the root of the threads, and `new` with their number."""
    store_all(
        *(
            runs(benchmark, target, metrics, args={"threads": threads}, **more)
            for target, power in (("old", 0.5), ("new", 1))
            for threads in (2, 4, 8)
            for benchmark, metrics, more in (
                ("rate", {"rate": 5 * threads**power}, RATE),
                ("time", {"wall_time": 5 / threads**power}, {}),
            )
        )
    )


def speedup():
    store_scaling()
    figure = draw("--kind speedup")
    assert len(figure.panels) == 2 and "speed-up over threads=2" in figure.panel.wording
    assert len({panel.ranges["y"] for panel in figure.panels}) == 1
    for panel in figure.panels:
        close(panel.points("old"), [[2, 1], [4, math.sqrt(2)], [8, 2]])
        close(panel.points("new"), [[2, 1], [4, 2], [8, 4]])
        [ideal] = panel.lines("ideal")
        close([y for _, y in ideal], [x / 2 for x, _ in ideal])
        close([ideal[0][0], ideal[-1][0]], [2, 8])
    close([float(row["speedup"]) for row in figure.values if row["threads"] == "8"], [2, 4] * 2)


def units():
    store_scaling()
    panel = draw("--where benchmark=rate").panel
    assert "rate (Mops/s)" in panel.wording
    close(panel.points("new"), [[2, 10], [4, 20], [8, 40]])
    for table in ("", "--pivot target", "--full", "compare --baseline old", "runs"):
        assert "Mops/s" in report(f"{table} --where benchmark=rate").stdout, table
    with open("report.yaml", "w") as file:
        file.write("numbers: {best: {where: [benchmark=rate, target=new, threads=8]}}")
    report("make report.yaml -o out")
    with open("out/numbers.tex") as file:
        assert "{\\best}{40.0\\,Mops/s}" in file.read()


def arrangement():
    store_scaling()

    def margins(figure, side):
        return [re.search(f"set {side}margin.*", panel.text)[0] for panel in figure.panels]

    def legend(flags):
        found = re.search(r'label "new" at screen (\S+), (\S+)', draw(flags).head)
        return found and [float(place) for place in found.groups()]

    flags = "--where benchmark=time --kind bar -x target"
    apart, shared = draw(f"{flags} --columns 1"), draw(f"{flags} --columns 3 --share y")
    assert len(set(margins(apart, "l"))) == len(set(margins(shared, "t"))) == 1
    assert len({panel.ranges["y"] for panel in apart.panels}) == 3
    assert {panel.ranges["y"] for panel in shared.panels} == {apart.panel.ranges["y"]}
    assert legend("")[1] > 0.9 and legend("--legend below")[1] < 0.1
    assert legend("--legend right")[0] > 0.9 and not legend("--legend none")


def dodging():
    store_all(
        *(
            runs("b", target, {"wall_time": size}, args={"size": size})
            for target, size in itertools.product(ALLOCATORS, (1, 2, 3))
        )
    )
    panel = draw("").panel
    caps = sorted((x, x + dx) for (x, _, dx, _), *_ in panel.ornaments("caps"))
    assert len(caps) == 4 and all(one[1] < other[0] for one, other in zip(caps, caps[1:])), caps


def looks():
    store_suite(WORKLOADS[:2])

    def slopes(figure):
        return [
            frozenset(round(dy / dx) for _, _, dx, dy in strokes if dx > 0.5)
            for strokes in figure.panel.ornaments("hatching")
        ]

    usual = draw("")
    assert len(set(usual.colours.values())) == 4 and slopes(usual) == [{1}, {-1}, {1, -1}]
    assert not slopes(draw("--no-hatch"))
    other = draw(
        "-w target=tcmalloc,jemalloc --order target=tcmalloc --order benchmark=espresso "
        "--names tcmalloc=TC --names cfrac=CFRAC --names wall_time=Time"
    )
    assert list(other.colours.items()) == [
        ("TC", usual.colours["tcmalloc"]),
        ("jemalloc", usual.colours["jemalloc"]),
    ]
    assert slopes(other) == [{1, -1}, {1}] and list(other.panel.ticks["x"]) == ["espresso", "CFRAC"]
    assert "Time (ms)" in other.panel.wording and other.values[0]["target"] == "tcmalloc"
    check_bar(other.panel, "TC", "CFRAC", 1000 / 1.3)


def server():
    def series(client, own):
        return [
            {"metric": metric, "time": [0, 1], "values": [0, top * 2**20]}
            for metric, top in (("rss", client), ("server_rss", own))
        ]

    bytes_each = {name: {"unit": "B"} for name in ("rss", "server_rss")}
    memory = {"wall_time": 1, "peak_rss": 8 * 2**20, "server_peak_rss": 50 * 2**20}
    store(runs("db", "old", memory, series=series(8, 50), units=bytes_each))
    for flags, label, top in (
        ("-m memory", "peak memory of the server (MiB)", 50),
        ("-m peak_rss", "peak_rss of the client (MiB)", 8),
        ("--kind timeline", "server_rss (MiB)", 50),
        ("--kind timeline -m rss", "rss of the client (MiB)", 8),
    ):
        [panel] = draw(flags).panels
        colour = panel.layers[0][1]
        assert label in panel.wording, panel.wording
        close((panel.boxes(colour) or panel.points(colour))[-1][-1], top)


def warnings():
    store_all(
        *(
            runs(
                "b",
                target,
                {"wall_time": size, "user_time": 1, "system_time": 1, "peak_rss": 1},
                args={"size": size},
                host=f"{target}-host",
                batch=target,
                start=f"2020-01-0{day}T00:00:00Z",
            )
            for day, target in ((1, "old"), (2, "new"))
            for size in (1, 2, 3)
        )
    )
    expected = report("compare --baseline old").stderr
    assert "different machines" in expected and "not interleaved" in expected, expected
    for kind in (
        "line",
        "speedup",
        "stacked",
        "cdf",
        "scatter",
        "heatmap",
        "forest --baseline old",
    ):
        assert draw(f"--kind {kind}").said == expected, kind


def read(path):
    with open(path, encoding="utf-8") as file:
        return file.read()


def words_of(figure):
    return [text for text, _, _ in figure.panel.texts]


def missing_part():
    whole, half = {"user_time": 1, "system_time": 1}, {"user_time": 1}
    store_all(
        runs("a", "old", whole),
        runs("a", "new", half),
        runs("b", "old", half),
        runs("b", "new", whole),
        runs("c", "old", whole),
    )
    figure = draw("--kind stacked --baseline old")
    absent = [row for row in figure.values if not row["total"]]
    assert {(row["benchmark"], row["target"], row["note"]) for row in absent} == {
        ("a", "new", "missing"),
        ("b", "old", "missing"),
        ("b", "new", "no ratio"),
    }
    assert {row["total"] for row in figure.values} == {"", "1"}
    assert "a new (no system_time), b old (no system_time)" in figure.said
    assert words_of(figure).count("missing") == 3
    assert "a new (no system_time)" in draw("--kind scatter -m user_time,system_time").said
    for flags in (
        "--kind bar -x benchmark",
        "--kind box -x benchmark",
        "--kind bar --series metric -m user_time,system_time -w benchmark=a",
    ):
        assert words_of(draw(flags)) == ["missing"], flags


def store_far_apart():
    store_all(
        *(
            runs("b", target, {"wall_time": time, "user_time": time}, args={"size": size})
            for target, times in (("old", (1, 1, 1)), ("new", (1, 40, 0.02)))
            for size, time in zip((1, 2, 3), times)
        )
    )


def beyond():
    store_far_apart()
    for flags, arrows in (
        ("forest -m wall_time --baseline old --xrange 0.5:2", {"40.0→", "←0.020"}),
        ("line --yrange 0.5:2", {"↑40.0", "↓0.020"}),
        ("box --yrange 0.5:2", {"↑40.0", "↓0.020"}),
        ("history --along size -m wall_time --yrange 0.5:2", {"↑40.0", "↓0.020"}),
        ("speedup --yrange 0.5:2", {"↓0.025", "↑50.0"}),
        ("scatter -x user_time -y wall_time -w size=2 --xrange 0:2", {"40.0→"}),
    ):
        figure = draw(f"--kind {flags} --caption caption.txt")
        assert set(words_of(figure)) == arrows, (flags, words_of(figure))
        assert "An arrow stands for a point beyond" in read("caption.txt")
    for flags in ("line --xrange 1:2", "histogram --xrange 0:2", "cdf --xrange 0:2"):
        draw(f"--kind {flags} --caption caption.txt")
        assert "beyond the axes" in read("caption.txt"), flags
        draw(f"--kind {flags.split()[0]} --caption caption.txt")
        assert "beyond" not in read("caption.txt"), flags


def unused_flags():
    store_far_apart()
    for kind, flags in (
        ("bar", ("--logx", "--xrange 1:2", "--along size", "--format pdf", "--logy --lineary")),
        ("stacked -m wall_time,user_time", ("--logx",)),
        ("forest --baseline old", ("--logy", "--yrange 0:1", "-y size", "-x size")),
        ("forest --baseline old", ("--series size",)),
        ("heatmap", ("--logy", "--legend below")),
        ("history --along size", ("-x target", "-y size", "--series nothing")),
        ("scatter -x user_time -y wall_time", ("--metric wall_time",)),
    ):
        plain = draw(f"--kind {kind}")
        for flag in flags:
            figure = draw(f"--kind {kind} {flag}")
            assert re.search(f"{flag.split()[0]} (\\w+ )?has no effect", figure.said), (kind, flag)
            assert figure.values == plain.values or "nothing" in flag, (kind, flag)
            assert figure.panel.ranges == plain.panel.ranges or "nothing" in flag, (kind, flag)


def defaults():
    metrics = {"wall_time": 2, "user_time": 1, "system_time": 1, "peak_rss": 1}
    store_all(
        *(
            runs(b, t, metrics, args={"size": size})
            for b, t, size in itertools.product("ab", ("old", "new"), (1, 2, 3))
        )
    )
    kinds = "bar speedup stacked box histogram cdf scatter forest heatmap".split()
    with open("report.yaml", "w") as file:
        file.write("metric: primary\nbaseline: old\nx: benchmark\nvalues: true\nlogx: true\n")
        file.write("yrange: '0:3'\nalong: size\nfigures:\n")
        file.writelines(f"  {kind}.svg: {{kind: {kind}}}\n" for kind in kinds)
        file.write("  own.svg: {kind: bar, logx: true}\n")
    said = report("make report.yaml -o out").stderr
    [warning] = [line for line in said.splitlines() if "warning" in line]
    assert "own.svg" in warning and "--logx has no effect" in warning, said
    assert "ratio" in read("out/bar.csv") and "ratio" not in read("out/box.csv")


def cautions():
    store_all(
        *(
            runs(name, target, {metric: 1}, batch=target, start=f"2020-01-0{day}T00:00:00Z")
            for day, target in ((1, "old"), (2, "new"))
            for name, metric in (("a", "wall_time"), ("b", "user_time"))
        )
    )
    for kind in ("bar -x benchmark", "forest", "heatmap -y benchmark"):
        draw(f"--kind {kind} -m wall_time --baseline old --names b=B --caption caption.txt")
        caption = read("caption.txt")
        assert "not interleaved" in caption and "have no wall_time: B." in caption, caption
        assert "campaign" not in caption and "--" not in caption, caption


def heatmap():
    store_all(
        *(
            runs("rate", t, {"rate": r}, args={"threads": n}, **RATE)
            for t, n, r in (("old", 1, 1), ("new", 1, 3), ("old", 2, 1), ("new", 2, 4))
        ),
        runs("time", "old", {"wall_time": 2}),
        runs("time", "new", {"wall_time": 1}),
    )
    for axes in ("", "-y benchmark", "-x target -y benchmark"):
        figure = draw(f"--kind heatmap -m primary --baseline old {axes} --caption caption.txt")
        [panel] = figure.panels
        assert panel.ticks["y"] == {"rate threads=1": 2, "rate threads=2": 1, "time": 0}
        column = panel.ticks["x"]["new"]
        cells = {round(y): text for text, x, y in panel.texts if round(x) == column}
        assert cells == {2: "3", 1: "4", 0: "2"} and "ratios" in read("caption.txt")
    notes = draw("--kind heatmap -m primary -x target -y benchmark").notes
    assert "from 1 (pale) to 4 (dark)" in notes and "from 1 (pale) to 2 (dark)" in notes, notes


def characters():
    store_phases()
    unassigned = "\U0003fffd"
    names = f"--kind bar -m user_time --names old=α≤2 --names new=x{unassigned}"
    said = report(f"plot {names} -o figure.pdf --script figure.gp").stderr
    assert f"no installed font has the characters {unassigned}, so" in said, said
    assert '"x?"' in read("figure.gp") and '"α≤2"' in read("figure.gp")
    assert f"cannot print {unassigned};" in report(f"plot {names} -o figure.tex").stderr
    assert "$\\alpha$$\\leq$2" in read("figure.tex") and "U+" not in read("figure.tex")
    table = report(f"-f latex --names old=α --names new={unassigned}")
    assert "$\\alpha$" in table.stdout and f"cannot print {unassigned};" in table.stderr


if __name__ == "__main__":
    globals()[sys.argv[1]]()
