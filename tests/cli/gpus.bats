#!/usr/bin/env bats
# shellcheck disable=SC2016,SC2154 # measured shells expand their own variables; `run` sets stderr
# The mode gpu, against stand-ins. fixtures/programs/libnvml-stand-in.c describes its three GPUs.
load common
load monitors

setup() {
    enter_test_folder
    ln -s "$PROGRAMS/libnvml-stand-in.so" libnvidia-ml.so.1
    export LD_LIBRARY_PATH=$PWD
    unset CUDA_VISIBLE_DEVICES CUDA_DEVICE_ORDER SLURM_JOB_GPUS SLURM_STEP_GPUS
}

WATCHED='[.metrics | keys[] | select(startswith("gpu_memory_peak:")) | ltrimstr("gpu_memory_peak:")] | join(",")'

# watched OPTION...: the indices of the GPUs that a run has figures of.
watched() {
    once --monitor gpu "$@" -- true 2>said | jq -r "$WATCHED"
}

@test "a run is credited with the GPUs that CUDA_VISIBLE_DEVICES shows it, by number or UUID" {
    equal "$(watched)" 0,1,2
    equal "$(CUDA_VISIBLE_DEVICES=2,0 watched)" 0,2
    equal "$(CUDA_VISIBLE_DEVICES=GPU-ab watched)" 1
    equal "$(CUDA_VISIBLE_DEVICES=1,-1,2 watched)" 1
    lacks "$(cat said)" CUDA_VISIBLE_DEVICES
    equal "$(CUDA_VISIBLE_DEVICES=2,GPU-a,1 watched)" 2
    contains "$(cat said)" "names the GPU GPU-a, which is not here"
    equal "$(CUDA_VISIBLE_DEVICES=0 watched --device gpu:1,gpu:GPU-cc)" 1,2
    equal "$(CUDA_VISIBLE_DEVICES=-1 once --monitor gpu -- true | jq -r .notes.gpu)" "the run could see no GPU"
    CUDA_VISIBLE_DEVICES=7 refused "leaves no GPU to watch" pb-collect --monitor gpu -- true
    refused "no GPU 3" pb-collect --monitor gpu --device gpu:3 -- true
    NVML_FAULT=driver refused "driver is not loaded" pb-collect --monitor gpu -- true
}

@test "each point has its own GPUs, and its notes name them by their UUIDs" {
    cat >c.yaml <<'END'
monitor: gpu
args: {gpu: ["", "0", "1", MIG-dd333333-3333-3333-3333-333333333333]}
benchmarks: {b: {command: "true", env: {CUDA_VISIBLE_DEVICES: "{gpu}"}}}
END
    equal "$(CUDA_VISIBLE_DEVICES=2 once c.yaml | jq -r "($WATCHED)"' + (.notes | with_entries(select(.key | startswith("gpu"))) | tojson)' | LC_ALL=C sort)" \
        '0{"gpu:0":"GPU-aa000000-0000-0000-0000-000000000000"}
1{"gpu:1":"GPU-ab111111-1111-1111-1111-111111111111"}
2{"gpu:2":"GPU-cc222222-2222-2222-2222-222222222222, with all its MIG instances"}
{"gpu":"the run could see no GPU"}'
}

@test "Slurm's numbers are the whole node's, and CUDA's count only the GPUs that may be opened" {
    equal "$(SLURM_JOB_GPUS=1,2 watched)" 1,2
    equal "$(SLURM_JOB_GPUS=1,2 SLURM_STEP_GPUS=2 watched)" 2
    equal "$(SLURM_JOB_GPUS=5,6,7 watched)" 0,1,2
    equal "$(NVML_FORBIDDEN=01 SLURM_JOB_GPUS=2 CUDA_VISIBLE_DEVICES=0 watched)" 2
}

@test "a GPU of another job is no error, and a broken one is named before the first run" {
    NVML_FORBIDDEN=02 run -0 pb-collect monitor -q --modes gpu --duration 1
    equal "$output $(figure median gpu_memory_peak:1 --role monitor)" " 2000"
    NVML_FORBIDDEN=0 refused "GPU 0 cannot be read: you have no permission" pb-collect --monitor gpu --device gpu:0 -- true
    NVML_FORBIDDEN=012 refused "none of this machine's GPUs" pb-collect --monitor gpu -- true
    equal "$(NVML_LOST=1 watched)" 0,2
    contains "$(cat said)" "GPU 1 is not watched: it has fallen off the bus"
}

@test "among GPUs of several models, CUDA's numbers are doubted unless they follow the bus" {
    export NVML_MIXED=1 CUDA_VISIBLE_DEVICES=0
    equal "$(watched)" 0
    contains "$(cat said)" "set CUDA_DEVICE_ORDER=PCI_BUS_ID"
    equal "$(watched --env CUDA_DEVICE_ORDER=PCI_BUS_ID)" 0
    lacks "$(cat said)" CUDA_DEVICE_ORDER
}

@test "a counter of energy that fails midway leaves no total, and says so" {
    NVML_FAULT=energy once --monitor gpu --device gpu:0 -- sh -c 'sleep 1.2; touch broken' >run.json 2>said
    equal "$(jq -c '.metrics | [."gpu_energy:0", ."gpu_power_peak:0"]' run.json)" "[null,300]"
    contains "$(cat said)" "gpu_energy broke off"
}

@test "a short run gets no figure that the GPU averages or steps, and says so" {
    once --monitor gpu --interval 20ms -- sleep 0.04 >run.json 2>said
    equal "$(jq -r '[.metrics | keys[] | select(test("utilization|power|energy"))] | length' run.json)" 0
    equal "$(jq -r .notes.too_short_for run.json)" "gpu_utilization, gpu_power, gpu_energy_rate, gpu_energy"
    contains "$(cat said)" "too short for gpu_utilization"
}

@test "a longer run has nothing of the earlier load, no peak from a counter's step, and nothing that a GPU lacks" {
    watch gpu -- sleep 1.3 >metrics.json
    equal "$(jq -c '[."gpu_utilization_peak:0", ."gpu_utilization_mean:1", ."gpu_power_peak:0", ."gpu_power_peak:1", ."gpu_energy:1"] |
        map(if . then round else . end)' metrics.json)" "[10,20,300,null,null]"
    between "$(jq '."gpu_energy_rate_peak:0"' metrics.json)" 200 500
    between "$(jq '."gpu_energy:0" / .wall_time' metrics.json)" 250 1000
}

@test "a run's own memory includes its graphics and MPS processes, each once" {
    seq -f '%g 7' 5000001 5000030 >compute
    watch gpu -- sh -c 'sleep 0.3 & echo "$! 20" >mps
        sleep 0.3 & echo "$! 300" >graphics
        echo "$$ 4000" | tee -a compute >>graphics; wait' >metrics.json
    equal "$(jq -c '[."gpu_own_memory_peak:0", ."gpu_own_memory_peak:1"]' metrics.json)" "[4320,null]"
}

@test "a source that hangs blocks neither the run nor the exit" {
    NVML_FAULT=hang run -0 timeout 30 pb-collect -n 1 --warmup 0 --interval 20ms --monitor gpu -- sleep 0.4
    contains "$output" "the monitor gpu failed"
    equal "$(run_count)" 1
}

@test "nvidia-smi serves where NVML is missing, and its lines from before the run do not count" {
    ! /sbin/ldconfig -p | grep -q libnvidia-ml || skip "a real NVML is installed"
    rm libnvidia-ml.so.1
    stand_in nvidia-smi <<'END'
while echo "0, 55, 7, 2048, [N/A], 60, 1500, 800, GPU-aa, Large
1, [N/A], 1024, 2048, 200.00, [Insufficient Permissions], 1500, 800, GPU-bb, Large"; do
    case "$*" in *-lms*) sleep 0.05 ;; *) exit ;; esac
done
END
    CUDA_VISIBLE_DEVICES=GPU-bb once --monitor gpu --interval 20ms -- sleep 1.3 >run.json
    equal "$(jq -c "[($WATCHED)"', .notes."gpu:1", (.metrics | ."gpu_power_peak:1", ."gpu_temperature_peak:1", ."gpu_memory_peak:1")]' run.json)" '["1","GPU-bb",200,null,1073741824]'
    between "$(jq '.metrics | ."gpu_energy:1" / .wall_time' run.json)" 199 1000
    stand_in nvidia-smi <<'END'
case "$*" in *-lms*) exec sleep 5 ;; esac
echo "0, 55, 7, 2048, [N/A], 60, 1500, 800, GPU-aa, Large"
END
    equal "$(watched)" ""
    contains "$(cat said)" "too short for gpu_utilization, gpu_memory"
}
