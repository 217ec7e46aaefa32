# GNU time, in its usual form, with -v and with -p. The metrics are named as pb-collect's own are.
recognise:
  - '^\s*Maximum resident set size \(kbytes\): \d'
  - '\d+user [\d.,]+system [\d:.,]+elapsed'
  - '^real\s+[\dm.,]+s?\nuser\s+[\dm.,]+s?\nsys\s+\d'
wraps: true
each:
  until: 'Exit status: \d+|maxresident\)k(?:\n.*swaps)?|^sys\s+\d.*'

conditions:
  command: 'Command being timed: "(.*?)"?$'

metrics:
  wall_time:
    - {regex: 'Elapsed \(wall clock\) time \(.*\): (\S+)', unit: s}
    - {regex: 'system ([\d:.,]+)elapsed', unit: s}
    - {regex: '^real\s+(\d\S*)$', unit: s}
  user_time:
    - {regex: 'User time \(seconds\): (\S+)', unit: s, optional: true}
    - {regex: '(\d+[.,]\d\d)user [\d.,]+system', unit: s}
    - {regex: '^user\s+(\d\S*)$', unit: s}
  system_time:
    - {regex: 'System time \(seconds\): (\S+)', unit: s, optional: true}
    - {regex: 'user ([\d.,]+)system', unit: s}
    - {regex: '^sys\s+(\d\S*)$', unit: s}
  peak_rss:
    - {regex: 'Maximum resident set size \(kbytes\): (\d+)', unit: KiB, optional: true}
    - {regex: '(\d+)maxresident\)k', unit: KiB}

details:
  major_faults:
    {regex: 'Major \(requiring I/O\) page faults: (\d+)|\((\d+)major\+', better: lower}
  minor_faults:
    {regex: 'Minor \(reclaiming a frame\) page faults: (\d+)|major\+(\d+)minor', better: lower}
  voluntary_switches: {regex: 'Voluntary context switches: (\d+)', better: lower}
  involuntary_switches: {regex: 'Involuntary context switches: (\d+)', better: lower}
  file_inputs: {regex: 'File system inputs: (\d+)|^(\d+)inputs\+', better: lower}
  file_outputs: {regex: 'File system outputs: (\d+)|inputs\+(\d+)outputs', better: lower}

failed:
  - 'Command (?:exited with non-zero status|terminated by signal) \d+'
  - 'Exit status: [1-9]\d*'
left_out:
  texts that the timed command printed: '\A\s*+(?!Command |User time|[\d.,]+user |real\s)\S'
