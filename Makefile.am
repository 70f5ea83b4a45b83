# One Makefile for the whole tree. Each folder's local.mk adds its sources and tests.
ACLOCAL_AMFLAGS = -I autotools
AM_CPPFLAGS = -D_GNU_SOURCE -I$(srcdir)/src -I$(builddir)/src -I$(srcdir)/tests \
	$(CORE_CFLAGS) $(TOOLS_CFLAGS)
AM_CFLAGS = -std=c23 -fno-math-errno $(OPENMP_CFLAGS) -Wall -Wextra -Wshadow -Wconversion \
	-Wstrict-prototypes -Wmissing-prototypes $(WERROR)
AM_LDFLAGS = -Wl,--as-needed
ARFLAGS = cr
AR_FLAGS = cr

bin_PROGRAMS = perfmodel
perfmodel_SOURCES =
perfmodel_LDADD = $(all_libraries)

# libcore predicts, and is all that libperfmodel holds. libtools measures, studies and reports.
noinst_LTLIBRARIES = libcore.la
libcore_la_SOURCES =
nodist_libcore_la_SOURCES = shipped.c
libcore_la_LIBADD = $(CORE_LIBS)
noinst_LIBRARIES = libtools.a
libtools_a_SOURCES =
isa_sources =
all_libraries = libtools.a $(isa_libraries) libcore.la $(TOOLS_LIBS)

# The shipped machines and models are compiled in, and installed as examples to copy.
shipped = machines/machine.xsd models/model.xsd
nobase_dist_pkgdata_DATA = $(shipped)
shipped.c: $(shipped) src/base/embed.sh Makefile
	$(AM_V_GEN)$(SHELL) $(srcdir)/src/base/embed.sh $(srcdir) $(shipped) >$@.new
	@mv $@.new $@

# Unit tests are cmocka programs and tests of the command are scripts; both speak TAP.
check_PROGRAMS =
script_tests =
TESTS = $(check_PROGRAMS) $(script_tests)
check_LIBRARIES = libtest.a
libtest_a_SOURCES = tests/support/test.c tests/support/test.h
libtest_a_CPPFLAGS = $(AM_CPPFLAGS) -DPM_TOP='"$(abs_srcdir)"'
LDADD = libtest.a $(all_libraries) $(CMOCKA_LIBS)
TEST_EXTENSIONS = .sh
LOG_DRIVER = env AM_TAP_AWK='$(AWK)' $(SHELL) $(srcdir)/autotools/tap-driver.sh
SH_LOG_DRIVER = $(LOG_DRIVER)
SH_LOG_COMPILER = bash
AM_TESTS_ENVIRONMENT = export CMOCKA_MESSAGE_OUTPUT=TAP PM_BUILD='$(abs_builddir)' CC='$(CC)' \
	LSAN_OPTIONS='suppressions=$(abs_srcdir)/tests/support/leaks.txt:print_suppressions=0';

# `make bench` runs each of `benchmarks` in turn; they are targets of the folders' own. One that
# misses its target does not keep the others from running.
benchmarks =
EXTRA_PROGRAMS =
bench: all
	@status=0; for target in $(benchmarks); do $(MAKE) -s $$target || status=$$?; done; exit $$status
.PHONY: bench $(benchmarks)

BUILT_SOURCES =
CLEANFILES = shipped.c $(EXTRA_PROGRAMS)
EXTRA_DIST = $(script_tests) src/base/embed.sh tests/support/tap.sh tests/support/leaks.txt \
	setup.sh README.md NEWS docs

include src/base/local.mk
include src/syntax/local.mk
include src/machine/local.mk
include src/cost/local.mk
include src/reuse/local.mk
include src/workload/local.mk
include src/cache/local.mk
include src/schedule/local.mk
include src/blas/local.mk
include src/blas/gemm/local.mk
include src/blas/vector/local.mk
include src/loops/local.mk
include src/loops/predict/local.mk
include src/model/local.mk
include src/native/isa/local.mk
include src/native/measure/local.mk
include src/native/probe/local.mk
include src/native/probe/memory/local.mk
include src/native/validate/local.mk
include src/native/gemm/local.mk
include src/native/library/local.mk
include src/native/stream/local.mk
include src/native/schedule/local.mk
include src/native/nest/local.mk
include src/topology/local.mk
include src/study/local.mk
include src/report/local.mk
include src/draw/local.mk
include src/cli/local.mk
include bench/local.mk
