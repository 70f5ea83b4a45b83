#!/bin/bash
# validate --library, --kernel and --emit, and audit.
# shellcheck source=tests/support/tap.sh
. "$(dirname "$0")/../support/tap.sh"

bash "$TOP/tests/validate/computer.sh" >computer.xml

# mock NAME FLAGS...
mock() {
    ${CC:-cc} -shared -fPIC "${@:2}" "$TOP/tests/native/library/mock.c" -o "$1"
}

# A command that times may find this computer too noisy to judge.
timing() {
    perfmodel "$@" --time 5ms || [ $? = 3 ]
}

small_gemm=(validate computer.xml dgemm -D m=13 -D n=11 -D k=17 -D threads=1)
gemm() {
    timing "${small_gemm[@]}" "$@"
}

failing_gemm() {
    perfmodel "${small_gemm[@]}" --time 5ms "$@"
}

timed='all(.cases[]; .measured_seconds > 0)'
variants=(--vary 'layout=column,row' --vary 'transa=n,t' -D alpha=0.5 -D beta=2)

real_libraries() {
    holds "$timed"' and (.cases[0].ran | test("^dgemm_ in /.*OpenBLAS"))' gemm --library openblas
    holds "$timed"' and (.cases[0].ran | test("^dgemm_ in /.*BLIS"))' gemm --library libblis.so.4
}
check "OpenBLAS and BLIS are timed and named" real_libraries

interfaces() {
    mock plain.so
    holds "$timed"' and (.cases | length) == 4' gemm --library plain.so "${variants[@]}"
    mock c.so -DCBLAS -DFORTRAN=hidden
    holds "$timed"' and (.cases[0].ran | startswith("cblas_dgemm in"))' \
        gemm --library ./c.so "${variants[@]}"
}
check "either interface will do, by columns and by rows" interfaces

namesake() {
    mkdir namesake
    cp computer.xml namesake
    cd namesake
    mock libblas.so.3
    holds "$timed"' and (.cases[0].ran | contains("namesake") | not)' gemm -D precision=z
    holds '.cases[0].ran | contains("namesake")' gemm --library ./libblas.so.3
}
check "the system's BLAS is not taken from the current folder" namesake

wide_integers() {
    mock wide.so -DINTEGER=int64_t
    holds "$timed" gemm --library ./wide.so
    mock suffixed.so -DINTEGER=int64_t -DFORTRAN=dgemm_64_
    holds "$timed"' and (.cases[0].ran | startswith("dgemm_64_ in"))' gemm --library ./suffixed.so
}
check "builds with 64-bit integers work" wide_integers

wrong_results() {
    mock wrong.so '-DFAULT=sum += i == 3 && j == 2'
    exits 1 "column 3 of C" failing_gemm --library ./wrong.so
    failing_gemm --library ./wrong.so --format json >wrong.json || true
    jq -e '.cases[0] | .verdict == "wrong-result" and .measured_seconds == null' wrong.json
    mock rounded.so '-DFAULT=sum = (float)sum'
    exits 1 "wrong result" failing_gemm --library ./rounded.so
    mock crashing.so '-DFAULT=*(volatile int *)8 = 0'
    exits 1 "dgemm_ crashed" failing_gemm --library ./crashing.so
}
check "a wrong product, a rounded one and a crash are reported and not timed" wrong_results

thread_counts() {
    local cube=(validate computer.xml dgemm -D m=150 -D n=150 -D k=150)
    MOCK_VERBOSE=1 timing "${cube[@]}" --vary threads=1,2,1 --library ./plain.so 2>messages
    [ "$(grep loaded messages | sort | tr '\n' ' ')" = "loaded for 1 threads loaded for 2 threads " ]
    holds "$timed" timing "${cube[@]}" -D threads=2 --library openblas
}
[ "$(nproc)" = 1 ] || check "each thread count reaches the library" thread_counts

refusals() {
    exits 2 "cannot load the library" failing_gemm --library ./absent.so
    exits 2 "cannot load the library" failing_gemm --library computer.xml
    exits 2 "neither sgemm_ nor cblas_sgemm" failing_gemm --library ./plain.so -D precision=s
}
check "a library that cannot serve is refused" refusals

kernels() {
    local tile=(-D machine.vector.registers=32 -D mr=4 -D nr=3)
    holds "$timed"' and (.cases[0] | .predicted_gflops <= .ceiling_gflops and
        (.measured_gflops * .measured_seconds * 1e9 | round) == 2 * 4 * 3 * 16)' \
        gemm --kernel ./plain.so:tile_4x3 "${tile[@]}" -D kc=16
    exits 1 "as a 4 x 2 kernel" failing_gemm --kernel ./plain.so:tile_4x3 -D mr=4 -D nr=2
    exits 2 "-D mr=" failing_gemm --kernel ./plain.so:tile_4x3
    exits 2 "exports no 'absent'" failing_gemm --kernel ./plain.so:absent "${tile[@]}"
    exits 2 "LIB:SYMBOL" failing_gemm --kernel ./plain.so "${tile[@]}"
}
check "a micro-kernel is checked and timed alone" kernels

audits() {
    local small=(-D threads=1 -D machine.memory.capacity=16MiB)
    # shellcheck disable=SC2016 # a variable of jq's
    holds '[.cases[].efficiency] as $shares | $shares == ($shares | sort) and
        ([.cases[] | .routine + " " + .size] | sort) == ["cgemv large", "cgemv medium",
            "cgemv small", "ddot large", "ddot medium", "ddot small"]' \
        timing audit computer.xml --library openblas --routine cgemv,ddot "${small[@]}"
    exits 1 "Not in the library: ddot daxpy" perfmodel audit computer.xml --library ./wrong.so \
        -D precision=d -D m=9 -D n=9 -D k=9 "${small[@]}"
    exits 2 "--time is in cycles" perfmodel audit computer.xml --time 500cycles
    exits 2 "cannot write" perfmodel audit computer.xml --routine dgem -o missing/audit.txt
    exits 2 "no routine 'dgem'" perfmodel audit computer.xml --routine dgem
    exits 2 "did you mean 'threads'" perfmodel audit computer.xml -D thread=1
}
check "audit ranks the routines, worst first, and lists the missing" audits

# round_trip MODEL OPTIONS...
round_trip() {
    perfmodel validate computer.xml "$@" -D threads=1 --emit bench.c
    ${CC:-cc} -std=c99 -Wall -Wextra -Werror -fopenmp bench.c -o bench -ldl
    ./bench >times.csv
    perfmodel validate computer.xml "$1" --measured times.csv --format json >cases.json
}

emitted() {
    local odd='a "b"??/*\.so'
    mkdir "${odd%/*}"
    cp plain.so "$odd"
    round_trip dgemm --vary m,n,k=8,12 -D layout=row --library "$odd"
    jq -e '[.cases[].parameters | [.k, .layout]] == [[8, "row"], [12, "row"]]' cases.json
    exits 2 "has no dgemm_" ./bench ./c.so
    round_trip ctrsm -D m=9 -D n=9
    jq -e "$timed" cases.json
    round_trip triad -D n=1000
    jq -e "$timed" cases.json
    exits 2 "cannot vary machine.clock" perfmodel validate phi7110 dgemm --emit bench.c \
        --vary machine.clock=1GHz,2GHz
    [ -s bench.c ]
}
check "the emitted benchmark builds, runs and is read back" emitted
