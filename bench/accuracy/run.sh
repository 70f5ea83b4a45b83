#!/bin/bash
# `make accuracy`, run in the build folder: for each instruction set, probes this computer and runs
# the suite. The best one gets the most cases, and from the third on the probe is a quick one.
# Machine files and measurements stay in accuracy/.
set -u
seed=${SEED:-$RANDOM} scale=1 status=0 probed=0
mkdir -p accuracy
for isa in ${ISAS:-$(bench/accuracy/suite --isas)}; do
    quick=()
    ((probed++ < 2)) || quick=(--quick)
    PERFMODEL_ISA=$isa ./perfmodel probe "${quick[@]}" -o "accuracy/$isa.xml" || exit
    bench/accuracy/suite "accuracy/$isa.xml" --seed "$seed" --only "${ONLY:-}" --scale "$scale" \
        --csv "accuracy/$isa.csv" || status=$?
    scale=0.4
done
echo "The suite took $SECONDS s. To draw the same cases again: make accuracy SEED=$seed"
exit $status
