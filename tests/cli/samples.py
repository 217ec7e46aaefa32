"""Checks pb-collect import and pb-report against the folder that SAMPLES names."""
import csv
import json
import math
import os
import subprocess
import sys
from pathlib import Path

SAMPLES = Path(os.environ["SAMPLES"])
MIB = 1 << 20
COLUMNS = {
    "nvidia-smi/eight-gpus-noheader.csv":
        "index,uuid,name,temperature.gpu,utilization.gpu,memory.used,memory.total",
    "nvidia-smi/not-supported-noheader.csv":
        "memory.total,memory.free,memory.used,temperature.gpu,fan.speed,utilization.gpu,"
        "utilization.memory",
}
# File, metric, a value that it must have (None: it must have none), and keys that go with it.
READINGS = [
    ("allocbench/loop-py311.save", "VmHWM", 25924 * 1024, "jemalloc", "1024", "2"),
    ("allocbench/loop-py36.save", "task-clock", 0.04863, "jemalloc", "1024", "2"),
    ("allocbench/loop-py36.save", "cycles", None),
    ("benchmarkdotnet/fib-full.json", "time", 24.4202085009643e-9, "Fib10"),
    ("benchmarkdotnet/fib-full.json", "time_median", 51.40195590257645e-9, "Fib20"),
    ("benchmarkdotnet/two-brief.json", "time_median", 10360382.6953125e-9, "Sleep10"),
    ("criterion/bencher-format.txt", "time", 1672496e-9, "Fibonacci (Execution)"),
    ("criterion/long-names.txt", "time", 3.4632e-6, "Adapter::Magic (JSON)"),
    ("criterion/many.txt", "time", 323.9e-12, "file"),
    ("criterion/many.txt", "time", 18.019e-6, "tracing_file"),
    ("fio/randread.json", "iops", 8752.136752, "rr", "read"),
    ("fio/randread.json", "clat_p99", 2023424e-9),
    ("fio/randread.json", "iops", None, "write"),
    ("fio/write-normal.txt", "bandwidth", 889 * MIB, "sw", "write"),
    ("fio/write-normal.txt", "clat_mean", 53.87e-6),
    ("gnu-time/default.txt", "peak_rss", 1912 * 1024),
    ("gnu-time/verbose.txt", "wall_time", 0.24),
    ("llama-bench/depth.md", "throughput", 116.71, "tg128 @ d512"),
    ("llama-bench/pp-tg.jsonl", "throughput", 119.844681, "128"),
    ("more/pyperf/track_memory.json", "memory", 7360512),
    ("pyperf/timeit.json", "time", 5.851367999639479e-06, "sort"),
    ("redis-benchmark/full.txt", "latency_p99", 3.335e-3, "SET"),
    ("redis-benchmark/set-get.csv", "throughput", 16000, "GET"),
    ("sysbench/cpu.txt", "latency_p95", 2.26e-3),
    ("sysbench/oltp.txt", "query_throughput", 19730.45),
    ("wrk/all-404.txt", "error_responses", 680),
    ("wrk/latency.txt", "bandwidth", 115.41 * 1024),
    ("csv/ab-percentiles.csv", "Time in ms", 0.004, "0"),
    ("gobench/bent-size.txt", "total-bytes", 10149055, "Benchmarkuber_zap_total"),
    ("jmh/arraycopy.csv", "throughput", 254.897516, "10000"),
    ("osu/ibarrier.txt", "overall", 89.72e-6),
    ("osu/ibarrier.txt", "overlap", 65.64),
    ("perf-stat-text/default.txt", "wall_time", 0.178858765),
    ("perf-stat-text/default.txt", "task-clock", 0.09244),
    ("perf-stat-text/default.txt", "cycles", None),
    ("gbench/console-error-label-bigo.txt", "real_time", 1527e-9, "BM_copy/65536"),
    ("gbench/console-error-label-bigo.txt", "real_time", None, "BM_open"),
    ("gbench/iree-repetitions-ms.txt", "real_time_mean", 0.0927),
    ("gbench/repetitions-nan-error.json", "real_time_mean", 2.0682231111600733e-3),
    ("gbench/single-run-bigo.json", "real_time", 71.547024060908711e-9, "BM_copy/4096"),
    ("gbench/single-run-bigo.json", "real_time", None, "BM_copy_BigO"),
    ("gobench/fiber-duplicate-names.txt", "time", 0.3733e-9,
     "github.com/gofiber/fiber/v3/middleware/csrf"),
    ("gobench/issue19565.txt", "time", None, "BenchmarkC", "before"),
    ("gobench/new.txt", "time", 1423e-9, "BenchmarkEncode/format=json-48"),
    ("gobench/odd-names-custom-unit.txt", "auxMetricUnits", 4, "BenchmarkFib22-16"),
    ("gobench/units.txt", "text-bytes", 105, "after"),
    ("gobench/zero.txt", "b-bytes", 171717171717),
    ("hyperfine/bencher-two.json", "wall_time", 0.10586876872, "sleep 0.1"),
    ("hyperfine/v1.15-decimal-scan.json", "wall_time", 0.011733393, "0.01"),
    ("hyperfine/v1.15-quoting-unicode.json", "wall_time", 0.01143372082, "a b"),
    ("hyperfine/v1.20-allocators-matrix.json", "wall_time", 0.005173998, ""),
    ("hyperfine/v1.20-failing-exit-codes.json", "wall_time", 0.011368664),
    ("hyperfine/v1.20-memory-carried-over.json", "peak_rss", None, "./touchmem 1"),
    ("hyperfine/v1.20-single-run-reference.json", "wall_time", 0.011529471),
    ("jmh/lottery-gc-profiler-nan.json", "throughput", 9192153.816025723, "DrawK"),
    ("malloc-trace/chattymalloc-events-sed.data", "realloc_calls", 98),
    ("malloc-trace/chattymalloc-sizes-sed.data", "allocated_bytes", 73145),
    ("malloc-trace/chattymalloc-sizes-sort.data", "allocations", 149),
    ("malloc-trace/memusage-perl.txt", "bin_calls", 531, "0", "15"),
    ("msprof/api_statistic_vector.csv", "time", 252.04e-6, "aclrtMemcpy", "host"),
    ("msprof/hbm_constructed.csv", "read", 40.136e6, "Average"),
    ("msprof/kernel_details_quoted_shapes.csv", "cube_utilization", 95.517),
    ("msprof/npu_mem_constructed.csv", "memory_peak", 262144 * 1024, "APP"),
    ("msprof/op_statistic_cube.csv", "total_time", 155.92e-6, "3"),
    ("msprof/op_summary_cube.csv", "aic_mte2_ratio", 0.659),
    ("nccl/allreduce-old-columns.txt", "busbw", 235.26e9, "8589934592", "out-of-place"),
    ("nccl/allreduce-root-wrong-columns.txt", "time", 2709.7e-6, "1048576", "in-place"),
    ("nccl/alltoall-blank-redop.txt", "busbw", 226.16e9, "8589934592", "in-place"),
    ("nvidia-smi/all-fields-h100-mig.csv", "utilization.gpu", None),
    ("nvidia-smi/all-fields-l40s.csv", "memory.used", 1235 * MIB),
    ("nvidia-smi/compute-apps-h200.csv", "used_gpu_memory", 28234 * MIB, "10309"),
    ("nvidia-smi/eight-gpus-noheader.csv", "memory.used", 10032 * MIB, "1"),
    ("nvidia-smi/insufficient-permissions.csv", "memory.used", None),
    ("nvidia-smi/not-supported-noheader.csv", "utilization.gpu", 0),
    ("nvshmem/constructed-boxed-put-latency.txt", "latency", 4.64384e-6, "Block", "16"),
    ("nvshmem/constructed-machine-readable-stats.txt", "bandwidth", 2.9e9, "512"),
    ("nvshmem/constructed-machine-readable.txt", "latency", 4.39296e-6, "Warp", "8"),
    ("nvshmem/constructed-plain-put-bw.txt", "bandwidth", 48.902417e9, "33554432"),
    ("nvshmem/plain-reduction-on-stream.txt", "busbw", 0.119e9, "512"),
    ("osu/allreduce-full-v5.7.txt", "max_latency", 130.89e-6, "8"),
    ("osu/bandwidth-v7.5.txt", "bandwidth", 9321.61e6, "4194304"),
    ("osu/barrier-no-size-v5.7.txt", "latency", 41.14e-6),
    ("osu/latency-v7.1.txt", "latency", 241.71e-6, "4194304"),
    ("osu/message-rate-v5.7.txt", "message_rate", 31580641.88, "8"),
    ("perf-stat/dd-not-supported.csv", "cycles", None),
    ("perf-stat/decimal-comma.csv", "task-clock", 2.99e-3),
    ("perf-stat/hybrid-topdown.csv", "cpu_atom/cycles/u", 775564),
    ("perf-stat/interval-not-counted.csv", "page-faults", 77),
    ("perf-stat/json-lines.json", "task-clock", 3.54086e-3),
    ("perf-stat/old-task-clock-no-unit.csv", "task-clock", 0.524149e-3),
    ("perf-stat/per-cpu.csv", "context-switches", 32, "CPU1"),
    ("perf-stat/program-stderr-glued.csv", "task-clock", 0.97e-3),
    ("perf-stat/raw-event-commas-tracepoints.csv", "page-faults:k", 12),
    ("perf-stat/repeat-variance-header.csv", "task-clock_variation", 1.99),
    ("perf-stat/task-clock-nanoseconds.csv", "task-clock:u", 0.044863879),
    ("pytest-benchmark/params-raw-data.json", "time_mean", 6.852366664134024e-06, "1000"),
    ("pytest-benchmark/saved-2015.json", "time_mean", 2.61205074138546e-07),
    ("pytest-benchmark/several-units.json", "time_mean", 2.0038430469999997),
    ("rebench/v1.3-allocators-matrix.data", "MaxRSS", 7112 * 1024, "tcmalloc", "64"),
    ("rebench/v1.3-interrupted-resumed.data", "total", 0.2, "0.2"),
    ("tflite/info-prefix-scientific.txt", "latency", 1.24027),
    ("tflite/old-inference-line.txt", "warmup", 0.083235),
    ("tflite/old-no-stats-op-profile.txt", "latency", 0.394183),
    ("tflite/peak-memory-op-profile.txt", "first_inference", 0.027087),
]
# File, metric and keys; then the statistic over its runs.
SUMMARIES = [
    ("csv/ab-percentiles.csv", "Time in ms", [], "n", 1),
    ("csv/queues.csv", "Time", ["Mutex Queue"], "median", 0.155),
    ("csv/queues.csv", "Time", ["LockFree Queue"], "median", 0.139),
    ("gobench/old.txt", "time", ["BenchmarkEncode/format=json-48"], "median", 1718e-9),
    ("gobench/new.txt", "time", ["BenchmarkEncode/format=json-48"], "median", 1422.5e-9),
    ("jmh/caffeine-six.json", "throughput", ["ConcurrentHashMap"], "n", 1),
    ("jmh/fs2.json", "throughput", [], "n", 5),
    ("jmh/hollow-four-modes.json", "time", ["sample"], "n", 1),
    ("more/pyperf/telco.json", "time", [], "n", 40),
    ("rebench/v1.2-iterations.data", "total", ["256"], "n", 2),
]


def output(*words):
    return subprocess.check_output([str(word) for word in words], text=True)


def store_of(name, *options):
    store = Path(name.replace("/", "-") + ".h5")
    output("pb-collect", "import", "-q", SAMPLES / name, "-s", store, *options)
    return store


def report(*words):
    return json.loads(output("pb-report", *words, "--format", "json"))


def values(name, metric, keys):
    options = ["--as", "nvidia-smi", "--columns", COLUMNS[name]] if name in COLUMNS else []
    for run in map(json.loads, output("pb-store", "export", store_of(name, *options)).splitlines()):
        point = {run.get("benchmark"), run.get("target"),
                 *run.get("args", {}).values(), *run.get("labels", {}).values()}
        for owner in [run, *run.get("rows", [])]:
            own = point | set(owner.get("keys", {}).values())
            if metric in owner.get("metrics", {}) and own >= set(keys):
                yield owner["metrics"][metric]


def readings():
    for name, metric, expected, *keys in READINGS:
        found = list(values(name, metric, keys))
        if found if expected is None else not any(math.isclose(v, expected) for v in found):
            yield name, metric, expected, found[:10]
    for name, metric, keys, statistic, expected in SUMMARIES:
        line = next(line for line in report("summary", store_of(name), "--metric", metric)
                    if set(keys) <= set(line.values()))
        if not math.isclose(line[statistic], expected):
            yield name, expected, line


def statistics():
    columns = {"n": "n", "mean": "mean", "sd": "sd", "median": "median",
               "median_ci_low": "median_low", "median_ci_high": "median_high"}
    compared = {"hl_ratio": "ratio", "hl_ratio_ci_low": "ratio_low",
                "hl_ratio_ci_high": "ratio_high", "p_exact": "p", "p_holm": "p_adjusted"}
    reports = {}
    for row in csv.DictReader(open(SAMPLES / "stats/expected.csv")):
        column = columns.get(row["statistic"]) or compared.get(row["statistic"])
        if not column:
            continue
        compares = row["statistic"] in compared
        if (row["file"], compares) not in reports:
            store = store_of("stats/" + row["file"])
            words = ["compare", store, "--baseline", "old"] if compares else ["summary", store]
            reports[row["file"], compares] = report(*words)
        found = next(line[column] for line in reports[row["file"], compares]
                     if line["benchmark"] == row["benchmark"]
                     and (compares or line["target"] == row["target"]))
        if (found is None) != (row["value"] == "none") or (
                found is not None
                and abs(found - float(row["value"])) > float(row["abs_tolerance"])):
            yield row, found


def changes():
    for name, expected in [("mongodb-flat", []), ("mongodb-spike-then-step", [15]),
                           ("mongodb-three-levels", [20, 40]), ("tcpd-quality_control_5", [])]:
        store = store_of(f"changepoint/{name}.csv", "--keys", "index")
        found = [int(line["at"]) for line in report("history", store, "--along", "index")]
        # The last ten values of the three levels do lie higher, and Otava reports them too.
        # The first of those would fit either level.
        if [at for at in found if (name, at) != ("mongodb-three-levels", 50)] != expected:
            yield name, expected, found


faults = list(globals()[sys.argv[1]]())
print(*faults, sep="\n")
sys.exit(bool(faults))
