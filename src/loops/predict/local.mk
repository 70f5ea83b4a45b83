libcore_la_SOURCES += \
	src/loops/predict/accesses.c src/loops/predict/addresses.c src/loops/predict/bound.c \
	src/loops/predict/carry.c src/loops/predict/chain.c src/loops/predict/clash.c \
	src/loops/predict/course.c src/loops/predict/course.h src/loops/predict/crowd.c \
	src/loops/predict/crowd.h src/loops/predict/domain.c src/loops/predict/explain.c \
	src/loops/predict/faults.c src/loops/predict/flow.c src/loops/predict/flow.h \
	src/loops/predict/footprint.c src/loops/predict/footprint.h src/loops/predict/instructions.c \
	src/loops/predict/kernel.c src/loops/predict/kernel.h src/loops/predict/kind.c \
	src/loops/predict/layers.c src/loops/predict/layout.c src/loops/predict/outline.c \
	src/loops/predict/outline.h src/loops/predict/piece.c src/loops/predict/plan.c \
	src/loops/predict/plan.h src/loops/predict/play.c src/loops/predict/record.c \
	src/loops/predict/region.c src/loops/predict/region.h src/loops/predict/reuse.c \
	src/loops/predict/reuse.h src/loops/predict/sample.c src/loops/predict/sample.h \
	src/loops/predict/scaling.c src/loops/predict/search.c src/loops/predict/shadow.c \
	src/loops/predict/shadow.h src/loops/predict/sharing.c src/loops/predict/starts.c \
	src/loops/predict/threads.c src/loops/predict/touched.c src/loops/predict/touched.h \
	src/loops/predict/traffic.c src/loops/predict/uneven.c src/loops/predict/uneven.h \
	src/loops/predict/unrolled.c src/loops/predict/vectorise.c

shipped += models/blur.c models/heat.c models/jacobi.c models/jacobi3d.c \
	models/lower-matvec.c models/matmul.c models/matmul-ikj.c models/matmul-jki.c \
	models/transpose.c models/wave3d.c

check_PROGRAMS += tests/loops/predict/test
tests_loops_predict_test_SOURCES = tests/loops/predict/core.c tests/loops/predict/nests.c \
	tests/loops/predict/nests.h tests/loops/predict/ports.c tests/loops/predict/traffic.c
