# NETC_PARQUET_IN_FOLDER(FOLDER)
# Take the headers and libraries of the Python package pyarrow, which need no Python.
AC_DEFUN([NETC_PARQUET_IN_FOLDER], [
  parquet_folder=$(cd "$1" 2>&AS_MESSAGE_LOG_FD && pwd)
  PARQUET_CFLAGS="-I$parquet_folder/include"
  PARQUET_LIBS=
  for parquet_file in "$parquet_folder"/libparquet.so.* "$parquet_folder"/libarrow.so.*; do
    PARQUET_BUNDLE="$PARQUET_BUNDLE $parquet_file"
    PARQUET_LIBS="$PARQUET_LIBS -Wl,$parquet_file"
  done
  for parquet_file in "$parquet_folder"/../pyarrow-*.dist-info/licenses/*.txt; do
    test -f "$parquet_file" && PARQUET_NOTICES="$PARQUET_NOTICES $parquet_file"
  done
  parquet_search=" -Wl,-rpath,'\$\$ORIGIN'"
])

# NETC_PARQUET
# Handle --with-parquet and --without-parquet, and set the conditional and the macro HAVE_PARQUET.
AC_DEFUN([NETC_PARQUET], [
  AC_ARG_WITH([parquet],
    [AS_HELP_STRING([--with-parquet@<:@=FOLDER@:>@],
                    [read and write Parquet, through Apache Arrow's libraries: those that pkg-config
                     knows, or those in a folder `pyarrow' @<:@default: if they are found@:>@])],
    [], [with_parquet=auto])

  have_parquet=no parquet_search=
  AS_CASE([$with_parquet],
    [no], [],
    [yes | auto], [PKG_CHECK_MODULES([PARQUET], [parquet arrow], [have_parquet=yes], [:])],
    [NETC_PARQUET_IN_FOLDER([$with_parquet])
     have_parquet=yes])

  AS_IF([test "$have_parquet" = yes], [
    PARQUET_CFLAGS=$(echo " $PARQUET_CFLAGS" | sed 's/ -I/ -isystem /g')
    AC_MSG_CHECKING([whether $CXX links with libparquet])
    AC_LANG_PUSH([C++])
    netc_cppflags=$CPPFLAGS netc_libs=$LIBS
    CPPFLAGS="$CPPFLAGS -std=c++20 $PARQUET_CFLAGS" LIBS="$PARQUET_LIBS $LIBS"
    AC_LINK_IFELSE([AC_LANG_PROGRAM([[#include <parquet/types.h>]],
                                    [[parquet::TypeToString(parquet::Type::INT32);]])],
      [], [have_parquet=no])
    CPPFLAGS=$netc_cppflags LIBS=$netc_libs
    AC_LANG_POP([C++])
    AC_MSG_RESULT([$have_parquet])
    PARQUET_LIBS=$PARQUET_LIBS$parquet_search])

  AS_CASE([$have_parquet,$with_parquet],
    [yes,*], [AC_DEFINE([HAVE_PARQUET], [1], [Define to 1 if the Parquet module is built.])],
    [no,no], [],
    [no,auto], [AC_MSG_NOTICE([no Parquet: it needs Apache Arrow's libparquet and a C++20 compiler])],
    [AC_MSG_ERROR([--with-parquet needs Apache Arrow's libparquet and a C++20 compiler])])
  AM_CONDITIONAL([HAVE_PARQUET], [test "$have_parquet" = yes])
  AC_SUBST([PARQUET_BUNDLE])
  AC_SUBST([PARQUET_NOTICES])
])
