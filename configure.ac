AC_INIT([netc], [0.2.0])
AC_CONFIG_AUX_DIR([build-aux])
AC_CONFIG_MACRO_DIRS([m4])
AC_CONFIG_HEADERS([config.h])
AM_INIT_AUTOMAKE([1.16 foreign subdir-objects -Wall -Wno-portability -Wno-override])
AM_SILENT_RULES([yes])

AC_PROG_CC
AC_USE_SYSTEM_EXTENSIONS
# Only the Parquet module needs C++.
AC_PROG_CXX
AM_PROG_AR
LT_INIT([disable-static dlopen])
AC_OPENMP
AS_IF([test "$enable_openmp" = no || test "$ac_cv_prog_c_openmp" = unsupported],
  [AC_MSG_ERROR([a compiler with OpenMP is needed: GCC, or Clang with libomp])])
NETC_SYSTEM_FLAGS
NETC_TARGET_CLONES
AC_SEARCH_LIBS([exp], [m])
AC_SEARCH_LIBS([dlopen], [dl])

PKG_CHECK_MODULES([LIBRARIES], [jansson libutf8proc zlib])
PKG_CHECK_MODULES([CMOCKA], [cmocka], [],
  [CMOCKA_LIBS=-lcmocka; AC_MSG_WARN([cmocka was not found; only "make check" needs it])])
NETC_LLVM
NETC_MPI
NETC_ONNX
NETC_PARQUET

AC_ARG_VAR([BISON], [GNU Bison, 3.8 or newer])
AC_ARG_VAR([FLEX], [Flex, 2.6 or newer])
AC_CHECK_PROGS([BISON], [bison])
AC_CHECK_PROGS([FLEX], [flex])
AS_IF([test -z "$BISON" || test -z "$FLEX"], [AC_MSG_ERROR([Bison and Flex are needed])])
AC_MSG_CHECKING([whether Bison is 3.8 or newer])
echo '%require "3.8" %% start: %empty;' >conftest.y
AS_IF([$BISON -o conftest.c conftest.y 2>&AS_MESSAGE_LOG_FD],
  [AC_MSG_RESULT([yes])],
  [AC_MSG_RESULT([no]); AC_MSG_ERROR([Bison 3.8 or newer is needed; BISON=PATH names another])])

AC_ARG_ENABLE([werror], [AS_HELP_STRING([--enable-werror], [treat warnings as errors])])
WARNINGS="-Wall -Wextra -Wshadow -Wstrict-prototypes -Wmissing-prototypes -Wvla -Wformat=2"
AS_IF([test "$enable_werror" = yes], [WARNINGS="$WARNINGS -Werror"])
AC_SUBST([WARNINGS])

# Make finds these tests with a wildcard, which Automake must not try to read as a list of names.
AC_SUBST([FILE_TESTS], ['$(file_tests)'])

AC_CONFIG_FILES([Makefile netc.pc:src/library/netc.pc.in])
AC_OUTPUT

AS_CASE([$have_llvm,$with_llvm],
  [yes,*], [AC_MSG_NOTICE([engines: the interpreter, and the JIT on LLVM $llvm_version])],
  [no,no], [AC_MSG_NOTICE([engines: the interpreter alone])],
  [AC_MSG_NOTICE([engines: the interpreter alone, since LLVM 14 or newer was not found])])
