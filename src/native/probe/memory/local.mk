isa_sources += src/native/probe/memory/kernels.c
libtools_a_SOURCES += src/native/probe/memory/bandwidth.c src/native/probe/memory/chain.c \
	src/native/probe/memory/chain.h src/native/probe/memory/curve.c \
	src/native/probe/memory/curve.h src/native/probe/memory/kernels.h \
	src/native/probe/memory/latency.c src/native/probe/memory/memory.c \
	src/native/probe/memory/rates.c src/native/probe/memory/rates.h \
	src/native/probe/memory/retention.c src/native/probe/memory/fit.c src/native/probe/memory/fit.h \
	src/native/probe/memory/steps.h src/native/probe/memory/shared.c \
	src/native/probe/memory/trials.c src/native/probe/memory/trials.h src/native/probe/memory/tlb.c

check_PROGRAMS += tests/native/probe/memory/test
tests_native_probe_memory_test_SOURCES = tests/native/probe/memory/figures.c
