# fio, the I/O tester: its text, json, json+ and terse output. Each direction of a job is a result.
recognise:
  - '"fio version" *:'
  - ': \(g(?:roupid)?=\d+(?:, jobs=\d+)?\): (?:rw|err)='
  - '^ *(?:read|write|trim|mixed): IOPS=\S+, BW='
  - '^[345];fio-\d'
  - '^fio: (?:failed to load engine|failed parsing |job \S+ dropped)'
unique: true
# As for an option that a job gives twice.
repeats_names: true

forms:
  - input: json
    each:
      - "['jobs','client_stats'][*]"
      - {path: "['read','write','trim','mixed']", where: {io_bytes: '(?!0$).+'}}
    benchmark: ^.jobname
    keys:
      direction: {path: name(), where: {io_bytes: .+}}
    conditions:
      '{name}':
        - {path: "^['job options'].*", except: name}
        - {path: "$['global options'].*", except: name}
      rw: {text: read}
      bs: {text: 4k}
      direct: {text: 0}
      iodepth: {text: 1}
      numjobs: {text: 1}
      ioengine: {text: default}
      # An option that only some jobs set tells them apart too.
      options:
        - &others {path: "^['job options'].*.name()", except: name|rw|bs|direct|iodepth|numjobs|ioengine, match: all}
        - {text: none}
      global_options: [{<<: *others, path: "$['global options'].*.name()"}, {text: none}]
      group: ^.groupid
      server: ^.hostname
    date: $.timestamp
    metrics:
      iops: {unit: 1/s}
      bandwidth: [{path: bw_bytes, unit: B/s}, {path: bw, unit: KiB/s}]
      clat_mean:
        - {path: clat_ns.mean, where: &timed {clat_ns.max: '(?!0$).+'}, unit: ns, optional: true}
        - {path: clat.mean, where: {clat.max: '(?!0$).+'}, unit: us}
      clat_p99:
        - {path: "clat_ns.percentile['99.000000']", where: *timed, unit: ns, optional: true}
        - {path: "clat.percentile['99.000000']", unit: us}
    details:
      clat_p50: {path: "clat_ns.percentile['50.000000']", where: *timed, unit: ns}
      clat_p90: {path: "clat_ns.percentile['90.000000']", where: *timed, unit: ns}
      clat_p95: {path: "clat_ns.percentile['95.000000']", where: *timed, unit: ns}
      clat_p999: {path: "clat_ns.percentile['99.900000']", where: *timed, unit: ns}
      clat_p9999: {path: "clat_ns.percentile['99.990000']", where: *timed, unit: ns}
      'clat_{name}': {path: "clat_ns['min','max','stddev']", where: *timed, unit: ns}
      clat: {path: clat_ns.bins.*.name(), counts: clat_ns.bins.*, match: samples, unit: ns}
      slat_mean: {path: slat_ns.mean, where: {slat_ns.max: '(?!0$).+'}, unit: ns}
      lat_mean: {path: lat_ns.mean, where: {lat_ns.max: '(?!0$).+'}, unit: ns}
      lat_p99: {path: "lat_ns.percentile['99.000000']", unit: ns}
      sync_mean: {path: ^.sync.lat_ns.mean, where: {^.sync.lat_ns.max: '(?!0$).+'}, unit: ns}
    failed: {where: {^.error: '[1-9]\d*'}, text: the job ended with an I/O error}

  - &text
    fallback: true
    each:
      - &process {until: '^Run status group 0 '}
      - &job '^(?<job>\S.*?): \(groupid=(?<group>\d+), jobs=(?<jobs>\d+)\): err= ?(?<error>.*): pid=\d+(?:: (?<when>.*))?'
      - &direction '^ *(?<direction>read|write|trim|mixed): IOPS='
    benchmark: job
    keys: [direction]
    conditions:
      rw: '^(?<job>\S.*?): \(g=(?<group>\d+)\): rw=(\w+)'
      bs:
        - '^(?<job>\S.*?): \(g=(?<group>\d+)\): .*bs=\(R\) ([^,]+), \(W\) \3, \(T\) \3,'
        - '^(?<job>\S.*?): \(g=(?<group>\d+)\): .*bs=([^,/(]+)(?:/\3)*,'
        - '^(?<job>\S.*?): \(g=(?<group>\d+)\): .*bs=(.*?), ioengine='
      ioengine: '^(?<job>\S.*?): \(g=(?<group>\d+)\): .*ioengine=([^,]+)'
      iodepth: '^(?<job>\S.*?): \(g=(?<group>\d+)\): .*iodepth=(\d+)'
      numjobs: jobs
      syncs: [{regex: '^ *fsync/fdatasync/', outer: true, text: 'yes'}, {text: 'no'}]
      group:
    date: when
    metrics:
      iops: {regex: '(?:: IOPS|, iops)=([\d.]+[kKM]?)', unit: 1/s}
      bandwidth: '(?:, BW|B, bw)=([\d.]+ ?\w+/s)'
      clat_mean: {regex: '^ *clat \((?<unit>\w+)\):.*avg= *([^,]+)', optional: true}
      clat_p99: {regex: 'clat percentiles \((?<unit>\w+)\):[^:]*? 99\.00+th=\[ *(\d+)', optional: true}
    details:
      clat_p50: 'clat percentiles \((?<unit>\w+)\):[^:]*? 50\.00+th=\[ *(\d+)'
      clat_p90: 'clat percentiles \((?<unit>\w+)\):[^:]*? 90\.00+th=\[ *(\d+)'
      clat_p95: 'clat percentiles \((?<unit>\w+)\):[^:]*? 95\.00+th=\[ *(\d+)'
      clat_p999: 'clat percentiles \((?<unit>\w+)\):[^:]*? 99\.90+th=\[ *(\d+)'
      clat_p9999: 'clat percentiles \((?<unit>\w+)\):[^:]*? 99\.990*th=\[ *(\d+)'
      clat_min: '^ *clat \((?<unit>\w+)\): min= *([^,]+)'
      clat_max: '^ *clat \((?<unit>\w+)\):.*max= *([^,]+)'
      clat_stddev: '^ *clat \((?<unit>\w+)\):.*stdev= *(\S+)'
      '{name}_mean': '^ *(?<name>slat|lat|sync) \((?<unit>\w+)\):.*avg= *([^,]+)'
      lat_p99: ' lat percentiles \((?<unit>\w+)\):[^:]*? 99\.00+th=\[ *(\d+)'
    failed:
      - {path: error, regex: '^[1-9].*'}
      - {where: {job: ''}, regex: '^fio: pid=\d+, (err=.*)'}
    warnings:
      a job failed, and may have left no report: '^fio: pid=\d+, (err=.*)'

  # Before version 3, the bytes count in steps of 1024 under the names of SI.
  - <<: *text
    each: [*process, *job, '^ *(?<direction>read|write|trim|mixed) ?: io=']
    units: {KB/s: KiB/s, MB/s: MiB/s, GB/s: GiB/s}

  # A report that was pasted without the job's line.
  - <<: *text
    each: *direction
    unique: false
    benchmark:
    conditions:
    date:
    failed:

  # The terse line has fields for reading, for writing and, after version 3, for trimming.
  - fallback: true
    unique: false
    each:
      - '^(?<version>[345]);fio-[^;]*;(?<job>[^;]*);(?<group>\d+);(?<error>\d+)'
      - regex: ';(?<kib>\d+);(?<rate>\d+);(?<iops>\d+);\d+;(?:[\d.]+;){6}(?<clat>[\d.]+);[\d.]+(?<percentiles>(?:;[\d.]+%=\d+){20});\d+;\d+;(?<lat>[\d.]+)(?=(?<rest>.*))'
        where: {kib: '[1-9]\d*'}
    benchmark: job
    keys:
      direction:
        - {text: read, where: {rest: '(?:[^=]*+=){40}.*'}}
        - {text: read, where: {version: 3, rest: '.*=.*'}}
        - {text: write, where: {version: 3, rest: .+}}
        - {text: write, where: {rest: '.*=.*'}}
        - {text: trim, where: {rest: .+}}
    conditions: [group]
    metrics:
      iops: {unit: 1/s}
      bandwidth: {path: rate, unit: KiB/s}
      clat_mean: {path: clat, where: &measured {clat: '.*[1-9].*'}, unit: us, optional: true}
      clat_p99:
        {path: percentiles, regex: ';99\.0+%=([1-9]\d*)', where: *measured, unit: us, optional: true}
    details:
      'clat_p{name}': {path: percentiles, regex: ';(?<name>50|90|95)\.0+%=([1-9]\d*)', unit: us}
      lat_mean: {path: lat, where: {lat: '.*[1-9].*'}, unit: us}
    failed: {where: {error: '[1-9]\d*'}, text: the job ended with an I/O error}

  # fio stopped before any job began. It says some of these things twice, or in two ways.
  - each: '^(?<reason>Bad option <.*|fio: (?:engine \S+ not loadable|failed to load engine|failed parsing .*|unrecognized option .*|unable to open .* job file|job \S+ dropped|.* not allowed with .*))$(?:\n(?:\k<reason>|Did you mean .*|fio: failed to load engine|fio: job \S+ dropped)$)*+'
    failed: reason
  - each: '^Starting \d+ (?:process|thread).*\n(?:(?!Starting \d|fio: pid=|.*\(groupid=).*\n)*+(?=Starting \d|\z)'
    left_out:
      processes that started and printed no report: '\AStarting'
