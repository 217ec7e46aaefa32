#!/usr/bin/env bats
# The page in real browsers, each in a network namespace of its own. page/test_page.py has the cases.
load ../common

setup_file() {
    cd "$BATS_FILE_TMPDIR" || return
    for name in nightly targets hostile one zeros tails failed versions; do
        "$PYTHON" "$ROOT/tests/cli/page/stores.py" $name | pb-store append $name.h5
        pb-report html $name.h5 -o $name.html
    done
    pb-report html hostile.h5 --baseline plain -o hostile-targets.html
}

# drive BROWSER
drive() {
    needs pdftotext ip
    needs_python websocket
    unshare -rn true || skip "there is no network namespace to keep the browser in"
    cd "$BATS_FILE_TMPDIR" || return
    BROWSER=$1 unshare -rn sh -c 'ip link set lo up && exec "$@"' - \
        "$PYTHON" -B "$ROOT/tests/cli/page/test_page.py"
}

@test "both kinds of page work in Chromium" {
    needs chromium chromedriver
    drive chromium
}

@test "both kinds of page work in Firefox" {
    needs firefox-esr
    drive firefox
}
