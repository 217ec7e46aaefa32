#!/usr/bin/env bats
# Recorded files of other tools, against the readings that come with them: make test SAMPLES=FOLDER.
load common

@test "each recorded file reads as stated" {
    needs_samples
    "$PYTHON" "$BATS_TEST_DIRNAME/samples.py" readings
}

@test "statistics match the NIST and benchstat reference values" {
    needs_samples
    "$PYTHON" "$BATS_TEST_DIRNAME/samples.py" statistics
}

@test "history finds the known changes" {
    needs_samples
    "$PYTHON" "$BATS_TEST_DIRNAME/samples.py" changes
}
