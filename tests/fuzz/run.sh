#!/bin/bash
# Fuzzes the parsers with libFuzzer under ASan and UBSan: run.sh BUILD_FOLDER SECONDS [TARGET]...
# An input that breaks one is left in BUILD_FOLDER/found; fix it, and keep it under cases/TARGET.
set -eu
top=$(cd "$(dirname "$0")/../.." && pwd)
seconds=$2
mkdir -p "$1/found"
cd "$1"
shift 2
sanitize='-fsanitize=address,undefined,float-cast-overflow -fno-sanitize-recover=all'
[ -e Makefile ] || "$top/configure" --quiet CC=clang-22 --disable-shared --enable-static \
    CFLAGS="-O1 -gline-tables-only $sanitize -fsanitize=fuzzer-no-link"
make -s -j"$(nproc)" fuzzer

[ $# -gt 0 ] || mapfile -t targets < <(ls "$top/tests/fuzz/cases")
status=0
for target in "$@" "${targets[@]}"; do
    mkdir -p "corpus/$target" "files/$target"
    case $target in
    machine) cp "$top"/machines/*.xml "corpus/$target" ;;
    model) grep -L '<code' "$top"/models/*.xml | xargs cp -t "corpus/$target" ;;
    esac
    if FUZZ_TARGET=$target FUZZ_FOLDER=files/$target tests/fuzz/fuzzer -max_total_time="$seconds" \
        -timeout=120 -dict="$top/tests/fuzz/words" -max_len=6000 -artifact_prefix="found/$target-" \
        "corpus/$target" "$top/tests/fuzz/cases/$target" 2>"$target.log"; then
        echo "$target: $(tail -n 1 "$target.log")"
    else
        echo "$target: broken; see $PWD/$target.log"
        status=1
    fi
done
exit $status
