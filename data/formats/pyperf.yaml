# pyperf and pyperformance. In their JSON, each worker process is a run.
recognise:
  - '"runs" *: *\[\s*\{\s*"(?:metadata|values|warmups)" *:'
  - '(?:Mean|Median) \+- (?:std dev|MAD): (?:\[.*?\] )?[\d.]+ \S+ \+- '
units: {second: s, byte: B, integer: '', kB: KiB, MB: MiB}

forms:
  - input: json
    each:
      - benchmarks[*]
      - {path: 'runs[*]', where: {'values[0]': .+}}
    # What all runs share stands with their benchmark, and what all of those share at the top.
    benchmark: [metadata.name, ^.metadata.name, $.metadata.name]
    conditions:
      '{name}':
        - "^.metadata['python_implementation','python_version','python_executable','commit_id','cpu_model_name','timeit_stmt','timeit_setup','command']"
        - "$.metadata['python_implementation','python_version','python_executable','commit_id','cpu_model_name','timeit_stmt','timeit_setup','command']"
    date: [metadata.date, ^.metadata.date, $.metadata.date]
    host: [metadata.hostname, ^.metadata.hostname, $.metadata.hostname]
    metrics:
      '{name}':
        path: values[*]
        match: all
        better: lower
        unit: [metadata.unit, ^.metadata.unit, $.metadata.unit, {text: second}]
        name:
          - {path: "^.metadata.unit", regex: byte, text: memory}
          - {path: "$.metadata.unit", regex: byte, text: memory}
          - {path: "^.metadata.unit", regex: integer, text: count}
          - {path: "$.metadata.unit", regex: integer, text: count}
          - {text: time}
    details:
      peak_rss: {path: "metadata['command_max_rss','mem_max_rss']", match: first, unit: B}
    left_out:
      warm-ups: warmups[0][1]

  - fallback: true
    each:
      # pyperformance prints its results as it goes, and all of them again at its end.
      - regex: '^(?<repeated>\[ *1/\d+\] \S+\.\.\.\n(?:(?!### |\[ *1/).*\n)*+(?=### ))|^(?=### )|\A'
        where: {repeated: ''}
      - '^(?:### (?<heading>.+) ###\n|(?<id>.+): )?(?:Mean|Median) \+- (?:std dev|MAD): (?<mean>[\d.]+ (?<printed>\S+)) \+- (?<spread>[\d.]+ \S+)$'
    benchmark: [{path: id, optional: true}, heading]
    metrics: &mean
      '{name}':
        path: mean
        summary: true
        name: &kind [{path: printed, regex: 'B|byte', text: memory}, {text: time}]
    details: &spread
      '{name}_spread': {path: spread, name: *kind}

  # A comparison has two results on a line. Under a title, each line repeats the first of them.
  - each:
      - '^(?:### (?<heading>.+) ###\n|(?<title>.+)\n=+\n+|(?<id>.+): )?(?:Mean|Median) \+- (?:std dev|MAD): (?<first>.* -> ).*(?:\n(?:(?:Significant|Not significant).*\n)?Mean \+- std dev: \k<first>.*)*+'
      - '(?:\A[\s\S]*?\+- (?:std dev|MAD):|(?:\G|^Mean \+- .*) (?<arrow>->)) (?:\[(?<file>.*?)\] )?(?<mean>[\d.]+ (?<printed>\S+)) \+- (?<spread>[\d.]+ [^\s:]+)(?= ->|: (?:[\d.]+x |no change))'
    benchmark: [{path: id, optional: true}, heading, title]
    keys:
      side: [file, {text: new, where: {arrow: .+}}, {text: old, where: {mean: .+}}]
    metrics: *mean
    details: *spread

  - each: '^Benchmark hidden because not significant'
    left_out:
      lines that name benchmarks which compare_to hid: '\ABenchmark'
  - each: '^(?!.*\+- (?:std dev|MAD): )(?:- )?[\w.-]+: (?:\[.*?\] )?[\d.]+ (?:[num]s|sec|[kM]i?B|bytes?)(?:(?: \+- [\d.]+ \S+)? -> .*)?$'
    left_out:
      lines with a single value, or comparisons that are grouped by speed: '\A\S'
  - each: '^ERROR: Benchmark (?<id>\S+) (?<reason>failed.*|timed out.*)'
    benchmark: id
    failed: reason
