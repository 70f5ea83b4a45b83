AC_INIT([perfmodel], [0.2.0])
AC_CONFIG_SRCDIR([src/cli/main.c])
AC_CONFIG_AUX_DIR([autotools])
AC_CONFIG_MACRO_DIRS([autotools])
AC_REQUIRE_AUX_FILE([tap-driver.sh])
AM_INIT_AUTOMAKE([foreign subdir-objects tar-ustar -Wall -Wno-portability])
AM_SILENT_RULES([yes])
AC_CANONICAL_HOST

AC_PROG_CC
AC_PROG_CPP
AC_MSG_CHECKING([for GCC 16 or Clang 22])
AC_PREPROC_IFELSE([AC_LANG_SOURCE([[#if __GNUC__ < 16 && __clang_major__ < 22
#error too old
#endif]])], [AC_MSG_RESULT([yes])],
    [AC_MSG_RESULT([no])
     AC_MSG_ERROR([perfmodel is written in C23 and needs GCC 16 or Clang 22, or later; name one as in CC=gcc-16])])
AM_PROG_AR
AC_PROG_AWK
LT_INIT([disable-static])
AC_OPENMP
AS_IF([test "$ac_cv_prog_c_openmp" = unsupported],
      [AC_MSG_ERROR([the compiler has no OpenMP; with clang, install libomp-22-dev])])
AC_CHECK_PROG([FLEX], [flex], [flex])
AC_CHECK_PROG([BISON], [bison], [bison])
AS_IF([test -z "$FLEX" || test -z "$BISON"], [AC_MSG_ERROR([flex and bison are needed])])

PKG_CHECK_MODULES([CORE], [libxml-2.0 isl zlib libzstd])
PKG_INSTALLDIR
PKG_CHECK_MODULES([TOOLS], [jansson hwloc gsl])
PKG_CHECK_MODULES([DRAW], [libgvc libcgraph jansson])
PKG_CHECK_MODULES([CMOCKA], [cmocka], [], [AC_MSG_WARN([without cmocka, make check cannot run])])
AC_CHECK_LIB([csv], [csv_parse], [CORE_LIBS="$CORE_LIBS -lcsv -lm"],
             [AC_MSG_ERROR([libcsv is needed])])

AC_ARG_ENABLE([werror], [AS_HELP_STRING([--enable-werror], [make warnings errors])])
AS_IF([test "$enable_werror" = yes], [AC_SUBST([WERROR], [-Werror])])

AM_CONDITIONAL([CROSS], [test "$cross_compiling" = yes])
AM_CONDITIONAL([X86], [test "$host_cpu" = x86_64])
AM_CONDITIONAL([ARM], [test "$host_cpu" = aarch64])

AC_CONFIG_FILES([Makefile perfmodel.pc:src/model/perfmodel.pc.in])
AC_OUTPUT
