#!/usr/bin/env bats
# Installed trees, away from the checkout.
load ../common

# An ordinary user cannot enter the test's own folder.
setup() {
    work=$(mktemp -d /tmp/permbench-XXXXXX)
    chmod 777 "$work"
    cd "$work" || return
}

teardown() {
    [ -z "${installed:-}" ] || dpkg --purge permbench >/dev/null
    rm -rf "$work"
}

make_here() {
    make -s -C "$ROOT" BUILD="$(realpath --relative-to="$ROOT" "$BUILD")" "$@"
}

# works_from PREFIX: a campaign through to a chart, as an ordinary user.
works_from() {
    local as_user=()
    [ "$(id -u)" != 0 ] || as_user=(setpriv --reuid=65534 --regid=65534 --clear-groups)
    "${as_user[@]}" env -i HOME="$work" PATH="$1/bin:/usr/bin:/bin" sh -ec '
        pb-collect init
        pb-collect campaign.yaml -q -n 2 --where lines=10000
        pb-collect profile campaign.yaml -q --where lines=10000
        pb-report plot results.h5 -o chart.svg'
    contains "$(cat chart.svg)" bytewise
    contains "$(head -1 campaign.yaml)" "=$1/share/permbench/campaign.schema.json"
}

@test "make install gives a tree that can move, and uninstall leaves no file" {
    make_here install DESTDIR="$PWD/root" PREFIX=/opt/pb
    cp -r root/opt/pb moved
    works_from "$PWD/moved"
    contains "$(cat moved/share/man/man5/permbench-campaign.5)" ".TH PERMBENCH-CAMPAIGN 5" warmup
    make_here uninstall DESTDIR="$PWD/root" PREFIX=/opt/pb
    equal "$(find root -type f)" ""
}

@test "a clone installs, and works once it and its build are gone" {
    git -C "$ROOT" rev-parse HEAD >/dev/null 2>&1 || skip "this is no git checkout"
    git clone -q "file://$ROOT" clone
    env -u MAKEFLAGS -u MAKELEVEL -u BUILD make -s -C clone install dist PREFIX="$PWD/prefix"
    equal "$(git -C clone status --porcelain)" ""
    equal "$(tar -tzf clone/build/permbench-*.tar.gz | grep -v '/$' | cut -d/ -f2-)" "$(git -C clone ls-files)"
    rm -rf clone
    works_from "$PWD/prefix"
}

@test "make deb gives a package that names its libraries" {
    needs dpkg-shlibdeps
    make_here deb
    contains "$(dpkg-deb -f "$BUILD"/permbench_*.deb Depends)" libyaml libjson-c libpcre2 libcsv
    dpkg-deb -x "$BUILD"/permbench_*.deb root
    works_from "$PWD/root/usr"
}

@test "the package installs, with its manual and completions" {
    [ -n "${INSTALL_PACKAGE:-}" ] || skip "this changes the system, so it needs INSTALL_PACKAGE=1"
    [ "$(id -u)" = 0 ] || skip "only root can install a package"
    ! dpkg -s permbench >/dev/null 2>&1 || skip "permbench is installed already"
    make_here deb
    installed=1
    dpkg --install "$BUILD"/permbench_*.deb
    works_from /usr
    contains "$(dpkg --listfiles permbench)" man1/pb-store.1.gz man5/permbench-store.5.gz completions/pb-report
}

@test "fish and zsh complete a store's metrics" {
    needs fish zsh
    timings b jemalloc 1 | pb-store append results.h5
    equal "$(fish -c "source $ROOT/data/completions/permbench.fish; complete -C 'pb-report results.h5 --metric wa'")" wall_time
    # zsh completes only at a terminal.
    mkdir functions && cp "$ROOT/data/completions/permbench.zsh" functions/_permbench
    # shellcheck disable=SC2016
    timeout 20 zsh -fc '
        zmodload zsh/zpty
        zpty shell zsh -fi
        zpty -w shell "fpath+=(\$PWD/functions); autoload compinit; compinit -u -D"
        zpty -w shell $'"'pb-report results.h5 --format csv --where target=je\\t >typed.csv; exit'"'
        while zpty -r shell line; do :; done'
    equal "$(column target <typed.csv)" jemalloc
}
