#!/bin/sh
# Installs the Debian packages that are missing, then builds in build/.
# Arguments go to configure, as in: ./setup.sh --prefix="$HOME/.local"
set -eu
cd "$(dirname "$0")"

to_build='build-essential autoconf automake libtool pkg-config flex bison libxml2-dev libgsl-dev
    libgraphviz-dev libhwloc-dev libjansson-dev libisl-dev libgmp-dev libcsv-dev zlib1g-dev
    libzstd-dev'
to_run='graphviz gnuplot-nox fonts-dejavu-core libopenblas0-pthread'
to_test='libcmocka-dev jq libxml2-utils hwloc-nox libblis4-openmp libomp5-19 parallel zstd'
packages="$to_build $to_run $to_test ${EXTRA_PACKAGES:-}"

installed() {
    # gnuplot comes in several packages, which exclude each other; so do hwloc and libomp.
    case $1 in
    gnuplot-nox) command -v gnuplot >/dev/null ;;
    hwloc-nox) command -v lstopo-no-graphics >/dev/null ;;
    libomp5-*) /sbin/ldconfig -p | grep -q 'libomp\.so\.5 ' ;;
    *) dpkg-query -W -f '${Status}' "$1" 2>/dev/null | grep -q 'ok installed' ;;
    esac
}

if command -v apt-get >/dev/null; then
    missing=
    for package in $packages; do
        installed "$package" || missing="$missing $package"
    done
    if [ -n "$missing" ]; then
        echo "setup: installing$missing" >&2
        sudo=
        [ "$(id -u)" = 0 ] || sudo=sudo
        $sudo apt-get update -qq >&2
        # shellcheck disable=SC2086
        $sudo env DEBIAN_FRONTEND=noninteractive \
            apt-get install -y -qq --no-install-recommends $missing >&2
    fi
elif [ ! -f build/Makefile ]; then
    echo "setup: there is no apt here. If the build fails, install the equivalents of:" >&2
    # shellcheck disable=SC2086
    echo $packages | fold -s >&2
fi

[ -f configure ] || autoreconf -i >&2
mkdir -p build
if [ ! -f build/Makefile ] || [ $# -gt 0 ]; then
    (cd build && ../configure -q "$@") >&2
fi
make -s -C build -j"$(nproc)" >&2
