#!/bin/bash
# shellcheck source=tests/support/tap.sh
. "$(dirname "$0")/../support/tap.sh"

check 'an unknown instruction set is refused' exits 2 mmx env PERFMODEL_ISA=mmx perfmodel probe
check 'an output that cannot be written is refused first' exits 2 'cannot write' \
    perfmodel probe -o absent/mine.xml

check 'only a probe can be updated' exits 2 'not a probe' perfmodel probe --update phi7110

export PERFMODEL_ISA=portable
status=0
perfmodel probe --quick --host --peak 99GFLOP/s -o probe.json 2>messages || status=$?

stores_nothing() {
    grep 'too noisy' messages
    [ ! -e probe.json ] && [ -z "$(find cache -type f)" ]
}

describes_this_computer() {
    cat messages
    [ "$status" = 0 ]
    jq -e '.isa == "portable" and (.core_peak_gflops / 99 - 1 | fabs) < 0.01 and
        (.staircase | length > 8 and all(.[]; .latency_seconds > 0 and .bytes_per_second > 0))' probe.json
    jq -j .machine_file probe.json | cmp - cache/perfmodel/host-portable-*.xml
}

host_is_not_probed_again() {
    holds '.machine_figures == "probed" and .seconds >= .ceiling_seconds' perfmodel predict host dgemm
    [ -z "$(perfmodel predict host triad 2>&1 >/dev/null)" ]
}

update_keeps_the_figures_of_one_core() {
    perfmodel probe --quick --update host -o updated.json || { [ $? = 3 ] && return; }
    jq -j .machine_file updated.json | cmp - cache/perfmodel/host-portable-*.xml
    local own='[.figures[] | select(.name | test("L1|vector|divider|TLB"))]'
    [ "$(jq "$own | length" probe.json)" -gt 20 ]
    [ "$(jq "$own" probe.json)" = "$(jq "$own" updated.json)" ]
}

# The lock is held here, as by a first use that is probing.
second_first_use_waits() {
    local file
    file=$(echo cache/perfmodel/host-*.xml)
    mv "$file" kept.xml
    exec 9<cache/perfmodel
    flock 9
    perfmodel predict host triad >/dev/null 2>waited 9<&- &
    sleep 0.2
    mv kept.xml "$file"
    flock -u 9
    wait $!
    [ ! -s waited ]
}

if [ $status = 3 ]; then
    check 'a noisy probe stores nothing' stores_nothing
else
    check 'the probe describes this computer' describes_this_computer
    check 'host is not probed again' host_is_not_probed_again
    check 'an update keeps the figures of one core' update_keeps_the_figures_of_one_core
    check 'a second first use waits for the first' second_first_use_waits
fi
