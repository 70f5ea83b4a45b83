#!/bin/bash
# `make check-cross`, on x86-64: builds every kernel for aarch64 and tests the GEMM there, then runs
# this build's tests of native code on an emulated Sandy Bridge, which has AVX but no FMA.
# Needs qemu-user, and in CROSS_CC a GCC for aarch64 that knows C23.
# Usage, in the build folder: cross.sh 'ISA_SOURCES' 'TEST_PROGRAMS'
set -euo pipefail
top=$(cd "$(dirname "$0")/.." && pwd)
: "${CROSS_CC:=aarch64-linux-gnu-gcc}"
work=$(mktemp -d)
trap 'rm -rf "$work"' EXIT

cross_cc() {
    "$CROSS_CC" -std=c23 -O2 -D_GNU_SOURCE -I"$top/src" -fopenmp -ffp-contract=fast \
        -fno-math-errno -ffunction-sections -Wall -Wextra -Wshadow -Wconversion -Werror "$@"
}

for source in $1; do
    echo "aarch64: $source"
    cross_cc -DPM_ISA=neon -DPM_ISA_NEON -c "$top/$source" -o "$work/neon-${source//\//-}.o"
    cross_cc -DPM_ISA=portable -c "$top/$source" -o "$work/portable-${source//\//-}.o"
done
cross_cc "$top/tests/native/gemm/shapes.c" "$top/src/native/gemm/multiply.c" \
    "$top/src/native/isa/isa.c" "$work"/*-gemm-*.o -Wl,--gc-sections -static -o "$work/shapes"
qemu-aarch64 "$work/shapes" | tee "$work/log"
grep -q '^ok .* neon' "$work/log"

# The environment must not force kernels that this CPU lacks.
unset OPENBLAS_CORETYPE BLIS_ARCH_TYPE PERFMODEL_ISA
# QEMU 7.2 reads the lanes that a masked load leaves out, which no real CPU does.
export PM_TEST_READABLE_GUARDS=1
: >"$work/log"
for program in $2; do
    echo "Sandy Bridge: $program"
    CMOCKA_MESSAGE_OUTPUT=TAP qemu-x86_64 -cpu SandyBridge,-x2apic,-tsc-deadline "$program" |
        tee -a "$work/log"
done
grep -q '^ok .* avx,' "$work/log"
if grep -E '^ok .* (avx2|avx512),' "$work/log"; then
    echo "kernels beyond AVX were taken for usable" >&2
    exit 1
fi
