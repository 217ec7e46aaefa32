# NVSHMEM's perftests under each launcher and bootstrap, as its own perftestRunner.py starts them.
#   pb-collect nvshmem.yaml --var list=perftest-ib.list --logs logs --junit junit.xml --ends
# --where launcher=mpi runs one launcher, and --var node=node1,node2 runs on two hosts.
description: NVSHMEM's performance tests
timeout: 10m
vars:
  list: perftest-p2p-nvlink.list
  node: localhost
  gpus: 8
  bind: socket
  # Further arguments for every test, such as --mmap.
  args: ""
  # A script that goes before each rank's test, such as one that picks its GPU.
  gpubind: "{env.GPUBIND_SCRIPT:-env}"
  nvshmem: "{env.NVSHMEM_HOME:-/usr/local/nvshmem}"
  cuda: "{env.CUDA_HOME:-/usr/local/cuda}"
  # These add their folders only if their variable is set.
  gdrcopy: "{env.GDRCOPY_HOME:+:{env.GDRCOPY_HOME}/lib:{env.GDRCOPY_HOME}/lib64}"
  nccl: "{env.NCCL_HOME:+:{env.NCCL_HOME}/lib64:{env.NCCL_HOME}/lib}"
  pmix: "{env.PMIX_HOME:+:{env.PMIX_HOME}/lib}"
  mpi: "{env.MPI_HOME:+:{env.MPI_HOME}/lib}"
  inherited: "{env.LD_LIBRARY_PATH:+:{env.LD_LIBRARY_PATH}}"
  mpi_path: "{env.MPI_HOME:+{env.MPI_HOME}/bin:}{env.PATH}"

suite:
  list: "{list}"
  root: "{env.PERFTEST_HOME:-/usr/local/nvshmem-perftest}"
  args: "{args}"
  rules:
    - {match: pt-to-pt, ranks: 2}
    - {match: [coll, init, tile], least_ranks: 2}

env:
  LD_LIBRARY_PATH: "{cuda}/lib64{gdrcopy}{nccl}{pmix}:{nvshmem}/lib{mpi}{inherited}"

launcher:
  - &open_mpi
    name: mpi
    kind: mpirun
    hosts: "{node}"
    per_node: [1, 2, 4, 8, 16]
    max_per_node: "{gpus}"
    bind: "{bind}"
    wrapper: ["{gpubind}"]
    options: [--mca, btl, ^uct, --allow-run-as-root, -oversubscribe]
    env: {PATH: "{mpi_path}", NVSHMEMTEST_USE_MPI_LAUNCHER: 1}
  - {<<: *open_mpi, name: uid, env: {PATH: "{mpi_path}", NVSHMEMTEST_USE_UID_BOOTSTRAP: 1}}
  - {<<: *open_mpi, name: plugin, env: {PATH: "{mpi_path}", NVSHMEM_BOOTSTRAP: MPI}}
  - {<<: *open_mpi, name: shmem, kind: oshrun, env: {PATH: "{mpi_path}", NVSHMEMTEST_USE_SHMEM_LAUNCHER: 1}}
  - <<: *open_mpi
    name: pmi
    kind: hydra
    path: nvshmrun
    options: [--launcher, ssh]
    env: {PATH: "{nvshmem}/bin:{env.PATH}"}
