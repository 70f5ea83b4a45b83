#!/bin/bash
# tests/stored holds files of format 1 as release 0.1.0 wrote them. They are never rewritten.
# shellcheck source=tests/support/tap.sh
. "$(dirname "$0")/../support/tap.sh"
stored=$TOP/tests/stored

keeps_every_figure() {
    perfmodel list "$stored/probed.xml" --format csv | grep -v ',default$' | cut -d, -f1,2 |
        diff - "$stored/figures.csv"
}

keeps_every_time() {
    perfmodel validate "$stored/probed.xml" "$stored/dgemm.xml" --measured "$stored/measured.csv" \
        --format csv | column_of measured_seconds >read.txt
    [ "$(wc -l <read.txt)" = 4 ]
    column_of measured_seconds <"$stored/measured.csv" | diff - read.txt
}

check 'a stored machine keeps every figure' keeps_every_figure
check 'a stored model predicts on it' holds '.parameters.m == 4000 and .seconds > .ceiling_seconds' \
    perfmodel predict "$stored/probed.xml" "$stored/dgemm.xml"
check 'stored measurements keep every time' keeps_every_time
