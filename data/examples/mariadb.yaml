# Allocators under MariaDB, with sysbench as the client.
# Debian's packages: mariadb-server-core mariadb-client-core sysbench.
# The server has a data folder of its own and listens on a Unix socket only.
description: Allocators under MariaDB's read-only OLTP load
runs: 10
warmup: 0
timeout: 5m
requires: [/usr/sbin/mariadbd, mariadb-install-db, sysbench]
vars:
  folder: "{env.HOME}/.cache/permbench-mariadb"
  rows: 100000
  seconds: 10

targets:
  glibc:
  jemalloc: {preload: [libjemalloc.so.2]}
  tcmalloc: {preload: [libtcmalloc_minimal.so.4]}

benchmarks:
  oltp:
    args:
      threads: [1, 4]
    command: >-
      sysbench oltp_read_only run --threads={threads} --time={seconds} --table-size={rows}
      --mysql-socket={folder}/socket --mysql-user=root --mysql-db=sbtest
    metrics:
      transactions: {regex: 'transactions:\s+\d+\s+\((\S+) per sec', unit: 1/s, better: higher}
    server:
      shell: >-
        exec /usr/sbin/mariadbd --no-defaults --user="$(id -un)" --datadir={folder}/data
        --socket={folder}/socket --skip-networking
      ready: {socket: "{folder}/socket"}
      prepare:
        shell: >-
          mariadb --no-defaults --socket={folder}/socket -u root
          -e 'drop database if exists sbtest; create database sbtest' &&
          sysbench oltp_read_only prepare --table-size={rows}
          --mysql-socket={folder}/socket --mysql-user=root --mysql-db=sbtest
    hooks:
      setup:
        shell: >-
          mkdir -p -m 700 {folder} && rm -rf {folder}/data &&
          mariadb-install-db --no-defaults --datadir={folder}/data --skip-test-db
          --auth-root-authentication-method=normal
      teardown: {shell: "rm -rf {folder}/data"}
