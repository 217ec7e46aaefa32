# Valgrind's cachegrind: the summary that it prints, and its file cachegrind.out.PID.
recognise:
  - '^==\d+== I +refs: +\d'
  - '^cmd: .*\nevents: Ir\b'
wraps: true
decimal: point
# The counts of each line of source, which make the file large.
ignore: '^\d+(?: \d+)+$'

forms:
  - each:
      # In a container, one process after another has the same number.
      - until: '^==(\d+)== I +refs:.*\n(?:(?!==\d+==).*\n|==\1==(?! Cachegrind, ).*\n)*+(?===\1== Cachegrind, )'
      - '^==(?<pid>\d+)== I +refs: +(?<instructions>[\d,]+)'
    conditions:
      command:
        - {regex: '^==(?<pid>\d+)== Command: (.*)', outer: true}
        - {text: a forked child}
    metrics:
      simulated_instructions: {path: instructions, better: lower, exact: true}
    details:
      i1_misses: {regex: '== I1 +misses: +([\d,]+)', better: lower}
      lli_misses: {regex: '== L[L2]i misses: +([\d,]+)', better: lower}
      data_reads: {regex: '== D +refs: .*\( *([\d,]+) rd', better: lower}
      d1_read_misses: {regex: '== D1 +misses: .*\( *([\d,]+) rd', better: lower}
      lld_read_misses: {regex: '== L[L2]d misses: .*\( *([\d,]+) rd', better: lower}
      data_writes: {regex: '== D +refs: .*\+ *([\d,]+) wr', better: lower}
      d1_write_misses: {regex: '== D1 +misses: .*\+ *([\d,]+) wr', better: lower}
      lld_write_misses: {regex: '== L[L2]d misses: .*\+ *([\d,]+) wr', better: lower}
      conditional_branches: {regex: '== Branches: .*\( *([\d,]+) cond', better: lower}
      conditional_mispredicts: {regex: '== Mispredicts: .*\( *([\d,]+) cond', better: lower}
      indirect_branches: {regex: '== Branches: .*\+ *([\d,]+) ind', better: lower}
      indirect_mispredicts: {regex: '== Mispredicts: .*\+ *([\d,]+) ind', better: lower}
    failed: {regex: '^==(?<pid>\d+)== (Process terminating with .*)', outer: true}

  # The summary has a number for each of the events. Caches and branches are each optional.
  - each:
      - until: '^summary: .*'
      - '^events: Ir(?<caches> I1mr I[L2]mr Dr D1mr D[L2]mr Dw D1mw D[L2]mw)?(?<branches> Bc Bcm Bi Bim)?$'
    conditions:
      command: '^cmd: (.*)'
      '{name}_cache': '^desc: (?<name>\w+) cache: +(.*)'
    metrics:
      simulated_instructions: {regex: '^summary: (\d+)', better: lower, exact: true}
    details:
      i1_misses: &cache {regex: '^summary:(?: \d+){1} (\d+)', where: {caches: .+}, better: lower}
      lli_misses: {<<: *cache, regex: '^summary:(?: \d+){2} (\d+)'}
      data_reads: {<<: *cache, regex: '^summary:(?: \d+){3} (\d+)'}
      d1_read_misses: {<<: *cache, regex: '^summary:(?: \d+){4} (\d+)'}
      lld_read_misses: {<<: *cache, regex: '^summary:(?: \d+){5} (\d+)'}
      data_writes: {<<: *cache, regex: '^summary:(?: \d+){6} (\d+)'}
      d1_write_misses: {<<: *cache, regex: '^summary:(?: \d+){7} (\d+)'}
      lld_write_misses: {<<: *cache, regex: '^summary:(?: \d+){8} (\d+)'}
      conditional_branches:
        &branch {regex: '^summary:.* (\d+)(?: \d+){3}$', where: {branches: .+}, better: lower}
      conditional_mispredicts: {<<: *branch, regex: '^summary:.* (\d+)(?: \d+){2}$'}
      indirect_branches: {<<: *branch, regex: '^summary:.* (\d+) \d+$'}
      indirect_mispredicts: {<<: *branch, regex: '^summary:.* (\d+)$'}
    left_out:
      counts by function and line: '^fn='
