# shellcheck shell=bash
# For the tests of monitors.

# watch MODES ARGUMENT...: the metrics of one run.
watch() {
    once --interval 20ms --monitor "$@" | jq -c .metrics
}

# stand_in NAME <SCRIPT: a program in the PATH.
stand_in() {
    { echo '#!/bin/sh' && cat; } >"$1"
    chmod +x "$1"
    PATH=$PWD:$PATH
}
