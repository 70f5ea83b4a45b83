check_PROGRAMS += tests/fuzz/test
tests_fuzz_test_SOURCES = tests/fuzz/replay.c tests/fuzz/targets.c tests/fuzz/targets.h
EXTRA_DIST += tests/fuzz/cases tests/fuzz/run.sh tests/fuzz/words

# `make fuzz` needs clang-22. It builds the parsers again, under fuzz/, and runs each target.
FUZZ_SECONDS = 60
fuzz:
	$(srcdir)/tests/fuzz/run.sh fuzz $(FUZZ_SECONDS)
fuzzer: $(BUILT_SOURCES)
	$(MAKE) tests/fuzz/fuzzer
.PHONY: fuzz fuzzer

EXTRA_PROGRAMS += tests/fuzz/fuzzer
tests_fuzz_fuzzer_SOURCES = tests/fuzz/fuzzer.c tests/fuzz/targets.c
tests_fuzz_fuzzer_LDADD = libcore.la
tests_fuzz_fuzzer_LDFLAGS = -fsanitize=fuzzer
