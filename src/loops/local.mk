libcore_la_SOURCES += \
	src/loops/analysis/analyse.c src/loops/analysis/dependence.c \
	src/loops/analysis/dependence.h src/loops/analysis/domain.c src/loops/analysis/domain.h \
	src/loops/analysis/legality.c src/loops/analysis/liveness.c src/loops/analysis/liveness.h \
	src/loops/analysis/screen.c src/loops/analysis/screen.h src/loops/analysis/solver.c \
	src/loops/analysis/solver.h src/loops/bind.c src/loops/bind.h src/loops/build.c \
	src/loops/builder.c src/loops/builder.h src/loops/expr.c src/loops/expr.h \
	src/loops/item.c src/loops/item.h src/loops/load.c src/loops/measure.c src/loops/nest.c \
	src/loops/nest.h src/loops/polynomial.c src/loops/polynomial.h src/loops/program.h \
	src/loops/read/call.c src/loops/read/change.c src/loops/read/element.c \
	src/loops/read/expression.c \
	src/loops/read/loop.c src/loops/read/mention.c src/loops/read/name.c \
	src/loops/read/openmp.c src/loops/read/preprocess.c src/loops/read/preprocess.h \
	src/loops/read/read.c src/loops/read/read.h src/loops/read/reader.h \
	src/loops/read/region.c src/loops/read/region.h src/loops/read/scope.c \
	src/loops/read/shape.c src/loops/read/shape.h src/loops/read/signature.c \
	src/loops/read/size.c src/loops/read/statement.c src/loops/read/swap.c \
	src/loops/read/usage.c src/loops/simplify.c src/loops/source.h src/loops/summary.c \
	src/loops/summary.h src/loops/transform/band.c src/loops/transform/bounds.c \
	src/loops/transform/bounds.h src/loops/transform/distribute.c src/loops/transform/edits.h \
	src/loops/transform/fuse.c src/loops/transform/index.c src/loops/transform/marks.c \
	src/loops/transform/order.c src/loops/transform/split.c src/loops/transform/tile.c \
	src/loops/transform/transform.c src/loops/transform/transform.h \
	src/loops/transform/unroll.c src/loops/write/apart.c src/loops/write/body.c \
	src/loops/write/directive.c \
	src/loops/write/file.c src/loops/write/lines.c src/loops/write/lines.h \
	src/loops/write/text.c src/loops/write/text.h

libtools_a_SOURCES += src/report/loops.h src/report/loops_json.c src/report/loops_text.c
perfmodel_SOURCES += src/cli/loops.c
shipped += models/cycle.c models/diagonal.c models/recurrence.c models/relax.c \
	models/row-sums.c models/switched.c models/two-passes.c

check_PROGRAMS += tests/loops/test
tests_loops_test_SOURCES = tests/loops/analysis.c tests/loops/meaning.c \
	tests/loops/nests.c tests/loops/nests.h \
	tests/loops/properties.c tests/loops/random_nest.c tests/loops/read.c tests/loops/transform.c
script_tests += tests/cli/loops.sh
