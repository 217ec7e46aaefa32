# NVSHMEM's perftests under each launcher and bootstrap. It reads NVSHMEM_HOME, CUDA_HOME, NCCL_HOME,
# GDRCOPY_HOME and PERFTEST_HOME, the folder that the perftests were installed in.
#   pb-collect nvshmem.yaml --var list=perftest-ib.list --logs logs --junit junit.xml --ends
description: NVSHMEM's performance tests
timeout: 10m
vars:
  list: perftest-p2p-nvlink.list
  node: localhost
  gpus: 8

suite: {list: "{list}", root: "{env.PERFTEST_HOME}"}

env:
  LD_LIBRARY_PATH: "{env.NVSHMEM_HOME}/lib:{env.CUDA_HOME}/lib64:{env.NCCL_HOME}/lib:{env.GDRCOPY_HOME}/lib"

# For two hosts, write hosts: [node1, node2]. --where launcher=mpi runs one entry.
launcher:
  - {name: pmi, kind: hydra, path: nvshmrun, hosts: ["{node}"], max_per_node: "{gpus}"}
  - {name: mpi, kind: mpirun, hosts: ["{node}"], max_per_node: "{gpus}", env: {NVSHMEMTEST_USE_MPI_LAUNCHER: 1}}
  - {name: uid, kind: mpirun, hosts: ["{node}"], max_per_node: "{gpus}", env: {NVSHMEMTEST_USE_UID_BOOTSTRAP: 1}}
  - {name: plugin, kind: mpirun, hosts: ["{node}"], max_per_node: "{gpus}", env: {NVSHMEM_BOOTSTRAP: MPI}}
  - {name: shmem, kind: oshrun, hosts: ["{node}"], max_per_node: "{gpus}", env: {NVSHMEMTEST_USE_SHMEM_LAUNCHER: 1}}
