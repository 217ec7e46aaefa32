# BenchmarkDotNet: its JSON, and its summary table on the console, in Markdown and as CSV.
recognise:
  - '"BenchmarkDotNet(?:Caption|Version)" *:'
  - '\bMethod *\|.*\| *Mean *\|.*\b(?:Error|StdDev|StdErr)\b|\bMethod *\| *Mean *\| *(?:Error|StdDev|StdErr)\b'
  - '\bMethod *"?([,;\t]) *"? *Job *"?\1.*\bMean\b'
# Markdown's bold type.
ignore: '\*\*'
units: {KB: KiB, kB: KiB, MB: MiB, GB: GiB}
unique: true

forms:
  - input: json
    each: {path: 'Benchmarks[*]', where: {'Measurements[-1].LaunchIndex': '[01]?'}}
    benchmark: Method
    keys:
      '{name}': &parameters {path: Parameters, regex: '(?:\A|&)(?<name>\w+)=(.*?)(?=&\w+=|\z)'}
    conditions:
      Namespace:
      Type:
      # The name of an unnamed job changes from run to run.
      Job: &job {path: DisplayInfo, regex: ': (?:Job-[A-Z]{6})?(.*?)(?: \[.*)?$'}
      '{name}': &host "$.HostEnvironmentInfo['RuntimeVersion','ProcessorName']"
    metrics:
      time: {path: Statistics.Mean, unit: ns, repetitions: 'Statistics.OriginalValues[*]'}
      allocated: {path: Memory.BytesAllocatedPerOperation, unit: B, optional: true}
    details:
      time_median: {path: Statistics.Median, unit: ns}
      time_min: {path: Statistics.Min, unit: ns}
      time_max: {path: Statistics.Max, unit: ns}
      time_stddev: {path: Statistics.StandardDeviation, unit: ns}
      iteration_time: {path: 'Statistics.OriginalValues[*]', match: samples, unit: ns}
    failed: {where: {Method: .+, Statistics.N: ''}, text: the benchmark gave no measurements}

  # Each of several launches is a process, and so a run.
  - input: json
    unique: false
    each:
      - {path: 'Benchmarks[*]', where: {'Measurements[-1].LaunchIndex': '[2-9]|\d\d+'}}
      - path: Measurements[*]
        where: {"['IterationMode','IterationStage']": 'Workload|Result'}
        by: LaunchIndex
    benchmark: ^.Method
    keys:
      '{name}': {<<: *parameters, path: ^.Parameters}
    conditions:
      Namespace: ^.Namespace
      Type: ^.Type
      Job: {<<: *job, path: ^.DisplayInfo}
      '{name}': *host
    metrics:
      time: {path: '[*].Nanoseconds', per: '[*].Operations', match: mean, unit: ns}
      allocated: {path: ^.Memory.BytesAllocatedPerOperation, unit: B, optional: true}
    details:
      time_median: {path: '[*].Nanoseconds', per: '[*].Operations', match: all, unit: ns}
      iteration_time: {path: '[*].Nanoseconds', per: '[*].Operations', match: samples, unit: ns}

  - input: table
    fallback: true
    heading: '\bMethod"? *[|,;\t].*\bMean\b'
    benchmark: Method
    # The columns before Mean are the job's settings and the benchmark's parameters.
    keys:
      '{name}':
        path: '*'
        before: Mean
        except: "Method|Namespace|Type|Categories|Job|Runtime|Toolchain|Platform|Jit|Affinity|\
          Arguments|BuildConfiguration|Clock|Concurrent|CpuGroups|EngineFactory|Force|Server|\
          EnvironmentVariables|AnalyzeLaunchVariance|EvaluateOverhead|Max(?:Absolute|Relative)Error|\
          OutlierMode|RemoveOutliers|LargeAddressAware|PowerPlanMode|AllowVeryLargeObjects|\
          HeapAffinitizeMask|HeapCount|NoAffinitize|RetainVm|NuGetReferences|IsMutator|\
          MemoryRandomization|RunStrategy|UnrollFactor|(?:Min)?IterationTime|\
          (?:Min|Max)?(?:Invoke|Invocation|Iteration|Launch|Target|Warmup|WarmupIteration)Count"
    conditions:
      '{name}': {path: '*', before: Mean, except: Method}
    metrics:
      time: Mean
      allocated:
        - {path: Allocated, optional: true}
        - {where: {Allocated: '-'}, text: 0, unit: B}
    details:
      time_median: Median
      time_min: Min
      time_max: Max
      time_stddev: StdDev
      time_error: Error
    failed: {where: {Mean: NA}, text: the benchmark gave no measurements}
    left_out:
      counts of garbage collections: "['Gen0','Gen 0']"
