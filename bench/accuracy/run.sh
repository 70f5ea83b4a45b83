#!/bin/bash
# `make accuracy`, run in the build folder: for each instruction set, probes this computer and runs
# the suite. The best one gets the most cases and the most time, and the others share what is left;
# where that is short, their probes are quick ones. Machine files and measurements stay in accuracy/.
set -u
seed=${SEED:-$RANDOM} scale=1 status=0 whole_seconds=560 until=310
read -ra isas <<<"${ISAS:-$(bench/accuracy/suite --isas | xargs)}"
left=${#isas[@]}
mkdir -p accuracy
for isa in "${isas[@]}"; do
    quick=()
    ((until - SECONDS > 150)) || quick=(--quick)
    PERFMODEL_ISA=$isa ./perfmodel probe "${quick[@]}" -o "accuracy/$isa.xml" || exit
    bench/accuracy/suite "accuracy/$isa.xml" --seed "$seed" --only "${ONLY:-}" --scale "$scale" \
        --within $((until - SECONDS)) --csv "accuracy/$isa.csv" || status=$?
    scale=0.4
    ((--left == 0)) || until=$((SECONDS + (whole_seconds - SECONDS) / left))
done
echo "The suite took $SECONDS s. To draw the same cases again: make accuracy SEED=$seed"
exit $status
