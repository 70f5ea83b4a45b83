libcore_la_SOURCES += src/base/arithmetic.h src/cost/bottleneck.c src/cost/bottleneck.h \
	src/cost/ceiling.c src/cost/ceiling.h src/cost/core.c src/cost/cost.c src/cost/cost.h \
	src/cost/data.c src/cost/demand.c src/cost/demand.h src/cost/parts.h src/cost/path.c \
	src/cost/path.h src/cost/team.c src/cost/team.h src/cost/loads.c src/cost/reads.c src/cost/walk.h

check_PROGRAMS += tests/cost/test
tests_cost_test_SOURCES = tests/cost/ceiling.c tests/cost/cost.c tests/cost/plain.h \
	tests/cost/team.c
EXTRA_DIST += tests/cost/plain.xml
