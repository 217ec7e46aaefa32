window.BENCHMARK_DATA = {
  "lastUpdate": 1767312000000,
  "repoUrl": "https://example.org/p",
  "entries": {
    "Benchmark": [
      {"commit": {"id": "aaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaa", "message": "Add the parser\n\nAt last.", "timestamp": "2026-01-01T09:00:00+09:00",
                  "url": "https://example.org/p/commit/aaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaa"},
       "date": 1767229200000, "tool": "go", "benches": [
         {"name": "BenchmarkParse", "value": 250, "unit": "ns/op\t      48 B/op\t       2 allocs/op"},
         {"name": "BenchmarkParse - allocs/op", "value": 2, "unit": "allocs/op"}]}
    ],
    "Web": [
      {"commit": {"id": "aaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaa"}, "date": 1767229300000, "tool": "benchmarkjs",
       "benches": [{"name": "render", "value": 1200, "range": "±0.5%", "unit": "ops/sec"}]},
      {"commit": {"id": "aaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaa"}, "date": 1767229400000, "tool": "customBiggerIsBetter",
       "benches": [{"name": "score", "value": 97, "unit": "points"}]}
    ]
  }
}
