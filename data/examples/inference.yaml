# One model under TensorFlow Lite and IREE. Both formats give the metric `latency`, so
#   pb-report plot results.h5 --kind scatter -x peak_rss -y latency -o runtimes.pdf
# sets speed against memory. Name the files with --var model=PATH, without their endings.
description: Inference latency and peak memory of two runtimes
runs: 10
timeout: 10m
vars:
  model: mobilenet
  input: 1x224x224x3xf32

benchmarks:
  inference:
    args:
      threads: [1, 2, 4]
    targets:
      tflite:
        command: benchmark_model --graph={model}.tflite --num_threads={threads}
        depends: ["{model}.tflite"]
        parse: tflite
      iree:
        command: >-
          iree-benchmark-module --module={model}.vmfb --device=local-task --function=main
          --input={input} --task_topology_group_count={threads}
        depends: ["{model}.vmfb"]
        parse: gbench
