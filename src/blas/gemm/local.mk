libcore_la_SOURCES += \
	src/blas/gemm/addresses.c src/blas/gemm/bill.c src/blas/gemm/bill.h \
	src/blas/gemm/blocking.c src/blas/gemm/blocking.h src/blas/gemm/choose.c \
	src/blas/gemm/code.c src/blas/gemm/demand.h src/blas/gemm/diagonal.c \
	src/blas/gemm/explain.c src/blas/gemm/footprint.c src/blas/gemm/job.c src/blas/gemm/job.h \
	src/blas/gemm/kernel.c src/blas/gemm/kind.c src/blas/gemm/kind.h src/blas/gemm/loops.c \
	src/blas/gemm/loops.h src/blas/gemm/model.c src/blas/gemm/model.h src/blas/gemm/openblas.c \
	src/blas/gemm/openblas.h src/blas/gemm/openblas_pack.c src/blas/gemm/openblas_tiles.c \
	src/blas/gemm/pack.c \
	src/blas/gemm/placement.c src/blas/gemm/plan.c src/blas/gemm/plan.h src/blas/gemm/price.c \
	src/blas/gemm/reuse.c src/blas/gemm/search.c src/blas/gemm/split.c src/blas/gemm/strides.c src/blas/gemm/supply.c \
	src/blas/gemm/sweep.c src/blas/gemm/tile.c src/blas/gemm/tile.h src/blas/gemm/view.c \
	src/blas/gemm/view.h
shipped += models/dgemm.xml models/dsymm.xml models/dsyr2k.xml models/dsyrk.xml models/dtrmm.xml \
	models/dtrsm.xml

check_PROGRAMS += tests/blas/gemm/test
tests_blas_gemm_test_SOURCES = \
	tests/blas/gemm/experts.c tests/blas/gemm/helpers.h tests/blas/gemm/level3.c \
	tests/blas/gemm/openblas.c tests/blas/gemm/phi.c tests/blas/gemm/plan.c tests/blas/gemm/routine.c \
	tests/blas/gemm/search.c tests/blas/gemm/traffic.c
