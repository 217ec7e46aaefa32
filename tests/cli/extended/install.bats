#!/usr/bin/env bats
# Installed trees, away from the checkout.
load ../common

# works_from PREFIX: a campaign through to a chart, as an ordinary user.
works_from() {
    local work as_user=()
    work=$(mktemp -d /tmp/permbench-XXXXXX)
    cp -r "$1" "$work/moved"
    chmod -R a+rwX "$work"
    [ "$(id -u)" != 0 ] || as_user=(setpriv --reuid=65534 --regid=65534 --clear-groups)
    (cd "$work" && "${as_user[@]}" env -i HOME="$work" PATH="$work/moved/bin:/usr/bin:/bin" sh -ec '
        pb-collect init
        pb-collect campaign.yaml -q -n 2 --where lines=10000
        pb-collect profile campaign.yaml -q --where lines=10000
        pb-report plot results.h5 -o chart.svg')
    contains "$(cat "$work/chart.svg")" bytewise
    rm -r "$work"
}

@test "make install gives a tree that works anywhere, and uninstall leaves no file" {
    make -s -C "$ROOT" install BUILD="$(realpath --relative-to="$ROOT" "$BUILD")" DESTDIR="$PWD/root" PREFIX=/opt/pb
    works_from root/opt/pb
    contains "$(cat root/opt/pb/share/man/man5/permbench-campaign.5)" ".TH PERMBENCH-CAMPAIGN 5" warmup
    make -s -C "$ROOT" uninstall DESTDIR="$PWD/root" PREFIX=/opt/pb
    equal "$(find root -type f)" ""
}

@test "make deb gives a package that names its libraries, and works" {
    needs dpkg-shlibdeps
    make -s -C "$ROOT" deb BUILD="$(realpath --relative-to="$ROOT" "$BUILD")"
    contains "$(dpkg-deb -f "$BUILD"/permbench_*.deb Depends)" libyaml libjson-c libpcre2 libcsv
    dpkg-deb -x "$BUILD"/permbench_*.deb root
    works_from root/usr
}
