EXTRA_PROGRAMS += bench/accuracy/suite
bench_accuracy_suite_SOURCES = bench/accuracy/main.c \
	bench/accuracy/draw.c bench/accuracy/draw.h \
	bench/accuracy/follow.c bench/accuracy/follow.h \
	bench/accuracy/groups.c bench/accuracy/groups.h \
	bench/accuracy/results.c bench/accuracy/results.h \
	bench/accuracy/roofline.c bench/accuracy/roofline.h
bench_accuracy_suite_LDADD = $(all_libraries)
EXTRA_DIST += bench/accuracy/run.sh

# SEED=N repeats a run; ISAS='avx2 avx' and ONLY=gemm,stream shorten it.
accuracy: all
	@$(MAKE) -s bench/accuracy/suite$(EXEEXT)
	@SEED='$(SEED)' ISAS='$(ISAS)' ONLY='$(ONLY)' bash $(srcdir)/bench/accuracy/run.sh
.PHONY: accuracy

benchmarks += bench-probe
EXTRA_DIST += bench/probe.sh
bench-probe: all
	@bash $(srcdir)/bench/probe.sh

EXTRA_PROGRAMS += bench/speed/stopwatch bench/speed/library
bench_speed_stopwatch_SOURCES = bench/speed/stopwatch.c
bench_speed_stopwatch_LDADD = $(all_libraries)
bench_speed_library_SOURCES = bench/speed/library.c
bench_speed_library_LDADD = libperfmodel.la $(all_libraries)
EXTRA_DIST += bench/speed/run.sh
benchmarks += bench-speed
bench-speed: all
	@$(MAKE) -s bench/speed/stopwatch$(EXEEXT) bench/speed/library$(EXEEXT)
	@bash $(srcdir)/bench/speed/run.sh
