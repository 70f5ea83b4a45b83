libtools_a_SOURCES += \
	src/native/library/audit.c src/native/library/audit.h src/native/library/audit_text.c \
	src/native/library/call.c src/native/library/call.h \
	src/native/library/check.c src/native/library/check.h \
	src/native/library/data.c src/native/library/data.h \
	src/native/library/emit.c src/native/library/emit.h \
	src/native/library/equation.c src/native/library/equation.h \
	src/native/library/freivalds.c \
	src/native/library/guard.c src/native/library/guard.h \
	src/native/library/kernel.c \
	src/native/library/library.c src/native/library/library.h \
	src/native/library/matrix.c src/native/library/matrix.h \
	src/native/library/recognise.c src/native/library/recognise.h \
	src/native/library/runner.c \
	src/native/library/signature.c src/native/library/signature.h \
	src/native/library/threads.c
perfmodel_SOURCES += src/cli/audit.c

EXTRA_DIST += src/native/library/driver.c.in

check_PROGRAMS += tests/native/library/test
tests_native_library_test_SOURCES = tests/native/library/routines.c
script_tests += tests/cli/library.sh
EXTRA_DIST += tests/native/library/mock.c
