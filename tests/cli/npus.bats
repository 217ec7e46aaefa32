#!/usr/bin/env bats
# shellcheck disable=SC2154 # bats's `run` sets stderr
# Ascend NPUs, against stand-ins for npu-smi and msprof.
load common
load monitors

setup() {
    enter_test_folder
    stand_in msprof <<<"exec '$PYTHON' '$FIXTURES/cluster/msprof.py' \"\$@\""
}

# chips HEADINGS ROW...: what `npu-smi info -m` prints, given with | between the cells.
chips() {
    printf '%s\n' "$@" | awk -F'|' '{ printf "\t"; for (i = 1; i <= NF; i++) printf "%-31s", $i; print "" }' >table
    stand_in npu-smi <<<"cat '$PWD/table'"
}

plan() {
    pb-collect monitor --dry-run --duration 1 --modes "$1" --device "$2"
}

# rows METRIC KEY <RECORD
rows() {
    jq -r --arg metric "$1" --arg key "$2" '[.rows[] | select(.metrics[$metric]) | "\(.keys[$key])=\(.metrics[$metric])"] | join(" ")'
}

@test "the chip is found by the headings of each of npu-smi's tables" {
    chips 'NPU ID|Chip ID|Chip Logic ID|Chip Name' '4|0|0|Ascend 910B3' '4|1|-|Mcu'
    contains "$(plan power npu:0)" "--sys-devices=0 --ai-core=on"
    refused "there is no NPU 4" plan os npu:4
    chips 'NPU ID|Slot ID|Chip ID|Chip Phy-ID|Chip Name' '0|1|0|0|Ascend950PR' '1|2|0|1|Ascend950PR'
    contains "$(plan power npu:1)" "--sys-devices=1 --sys-lp=on"
    refused "there is no NPU 2" plan power npu:2
    chips 'NPU ID|Chip ID|Chip Logic ID|Chip Phy-ID|Chip Name' '0|0|0|0|Ascend910' '0|1|1|1|Ascend910' '0|2|-|-|Mcu'
    contains "$(plan power npu:1)" "--sys-devices=1 --ai-core=on"
}

@test "a chip that is not supported, and an npu-smi that fails, are refused beforehand in every mode" {
    chips 'NPU ID|Chip ID|Chip Logic ID|Chip Name' '0|0|0|Ascend 310P3'
    for mode in aicore dvpp os link memory power; do
        refused "the chip Ascend 310P3 is not supported" pb-collect --monitor "$mode" --device npu:0 -- touch ran
    done
    [ ! -e ran ]
    refused "does not support the mode dvpp" plan dvpp npu:0:910_96
    stand_in npu-smi <<<'echo dcmi module initialize failed; exit 187'
    refused "status 187: dcmi module" plan os npu:0
}

@test "a short run waits for msprof to start, and keeps components and ports apart" {
    MSPROF_DELAY=0.3 once --monitor memory,link,os --device npu:0:910B -- true >run.json
    equal "$(rows npu_hbm_read metric <run.json)" "Average=40000000"
    equal "$(rows npu_npu_module_mem_total_reserved component <run.json)" "APP=8192000 HCCL=409600"
    equal "$(rows npu_roce_bandwidth funcid <run.json)" "0=100000000 1=300000000"
    equal "$(rows npu_ub_ubrxportbandwidth portid <run.json)" "4=5000000 5=7000000"
    equal "$(rows npu_sys_mem_memory_total device_id <run.json)" "0=1024000"
}

@test "the mode power stores the frequency and the voltages from msprof's timeline" {
    pb-collect monitor -q --modes power --device npu:0:910B --duration 1
    between "$(figure median npu_aicore_frequency_mean --role monitor)" 1299999999 1300000001
    equal "$(figure median npu_aicore_voltage_peak --role monitor) $(figure median npu_bus_voltage_mean --role monitor)" "0.875 0.75"
    equal "$(watch power --device npu:0:950 -- true |
        jq -c '[."npu_aicore_frequency_mean:0", ."npu_aicore_frequency_mean:1"] | map(. / 1e6 | round)')" "[1400,1650]"
}

@test "an msprof that fails, or leaves half a timeline, is reported with its log" {
    MSPROF_CUT=1 run -0 --separate-stderr watch power --device npu:0:910B -- true
    contains "$stderr" "is not a whole timeline" msprof.log
    lacks "$output" npu_
    stand_in msprof <<<'echo no driver; exit 3'
    run -1 pb-collect monitor -q --modes memory --device npu:0:910B --duration 1
    contains "$output" "msprof failed" msprof.log
    contains "$(find . -name msprof.log -exec cat {} +)" "no driver"
}
