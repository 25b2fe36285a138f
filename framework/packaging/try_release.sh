#!/usr/bin/env bash
# Builds a clone of HEAD and installs its .deb. With each of the two programs, outside the checkout,
# it runs perrcas, and builds and runs a scaffolded plugin. It needs root or sudo, and purges the
# package on exit. Arguments are passed to cmake.
set -euo pipefail

if command -v knockon >/dev/null; then
    echo "try_release: remove $(command -v knockon) from this machine or the PATH first" >&2
    exit 2
fi
as_root=()
((EUID == 0)) || as_root=(sudo)

checkout=$(git -C "$(dirname "$0")" rev-parse --show-toplevel)
temporary_directory=$(mktemp -d)
is_installed=false
remove_artifacts() {
    rm -rf "$temporary_directory"
    if $is_installed; then "${as_root[@]}" dpkg --purge knockon; fi
}
trap remove_artifacts EXIT

# run_smoke_test PROGRAM
run_smoke_test() (
    cd "$(mktemp -d -p "$temporary_directory")"
    "$1" run simulate -o . --set log.cases=5000
    "$1" run perrcas log.csv -o built-in
    grep -q '"nodes"' built-in/cascades.json

    "$1" new-plugin next_step --kind rule
    cmake -S next_step -B plugin
    cmake --build plugin
    ctest --test-dir plugin --output-on-failure
    "$1" run perrcas log.csv -o external --plugin-dir plugin --set cascades.rule.type=next_step
    grep -q '"nodes"' external/cascades.json
    echo "try_release: $1 works"
)

git clone --quiet "file://$checkout" "$temporary_directory/clone"
cd "$temporary_directory/clone"
cmake --preset release "$@"
cmake --build build --target product
run_smoke_test "$PWD/build/bin/knockon"

cpack --config build/CPackConfig.cmake -G DEB
mv build/packages/knockon_*.deb "$temporary_directory/knockon.deb"
cd "$temporary_directory"
rm -rf clone
is_installed=true
"${as_root[@]}" apt-get install -y --no-install-recommends ./knockon.deb
run_smoke_test knockon
