# McCalpin's STREAM, the benchmark of memory bandwidth, in C or Fortran.
recognise:
  - '^ *STREAM [Vv]ersion \$Revision'
  - '^ *(?:Copy|Scale|Add|Triad): +[\d.]+(?: +[\d.]+){3}$'
each:
  - until: '^ *Triad: .*(?:\n(?! *(?:STREAM [Vv]ersion|This system uses|Function |Copy:|Triad:)).*)*+'
  - '^ *(?<function>Copy|Scale|Add|Triad): +(?<rate>\S+)(?: +(?<mean>\S+) +(?<min>\S+) +(?<max>\S+)$)?'

benchmark: function
conditions:
  elements: 'Array size *= *(\d+)'
  offset: 'Offset *= *(\d+)'
  element_size: 'This system uses +(\d+) bytes per'
  threads: 'Number of Threads(?: counted)? *= *(\d+)'
  ranks: 'distributed across +(\d+) MPI ranks'

metrics:
  # The copy in HPC Challenge prints GB/s.
  bandwidth:
    path: rate
    where: {mean: .+}
    unit: [{regex: 'Rate \(?(\w+/s)', outer: true}, {text: MB/s}]
details:
  time_mean: {path: mean, unit: s}
  time_min: {path: min, unit: s}
  time_max: {path: max, unit: s}

failed: {regex: '^ *Failed Validation.*', outer: true}
