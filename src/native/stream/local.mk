isa_sources += src/native/stream/double.c src/native/stream/single.c
libtools_a_SOURCES += src/native/stream/bypass.h src/native/stream/columns.h \
	src/native/stream/element.h src/native/stream/kernels.h src/native/stream/lanes.h \
	src/native/stream/loops.h src/native/stream/matrix_runner.c \
	src/native/stream/merge.c src/native/stream/merge.h src/native/stream/panel.h \
	src/native/stream/runner.c src/native/stream/runners.h src/native/stream/search.h \
	src/native/stream/vector_runner.c

check_PROGRAMS += tests/native/stream/test
tests_native_stream_test_SOURCES = tests/native/stream/kernels.c
