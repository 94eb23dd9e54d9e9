# NETC_TRY_LLVM(LLVM-CONFIG)
# Set have_llvm=yes, LLVM_CPPFLAGS and LLVM_LIBS if this llvm-config leads to the headers and the
# shared library of LLVM 14 or newer.
AC_DEFUN([NETC_TRY_LLVM], [
  AC_MSG_CHECKING([whether $1 gives a usable LLVM])
  llvm_version=$("$1" --version 2>&AS_MESSAGE_LOG_FD)
  llvm_libdir=$("$1" --libdir 2>&AS_MESSAGE_LOG_FD)
  LLVM_CPPFLAGS="-isystem $("$1" --includedir 2>&AS_MESSAGE_LOG_FD)"
  # The library goes by its path.  LLVM's folder may hold a libgomp.so that is really libomp, so -L
  # would give the JIT a second OpenMP runtime.  Libtool passes a path on only after -Wl.
  LLVM_LIBS="-Wl,$("$1" --link-shared --libfiles 2>&AS_MESSAGE_LOG_FD | tr ' ' ,)"

  netc_cppflags=$CPPFLAGS netc_libs=$LIBS
  CPPFLAGS="$CPPFLAGS $LLVM_CPPFLAGS" LIBS="$LLVM_LIBS $LIBS"
  AC_LINK_IFELSE([AC_LANG_PROGRAM([[
#include <llvm-c/LLJIT.h>
#include <llvm/Config/llvm-config.h>
#if LLVM_VERSION_MAJOR < 14
#error too old
#endif
]], [[LLVMOrcDisposeLLJITBuilder(LLVMOrcCreateLLJITBuilder());]])], [
    have_llvm=yes
    AC_MSG_RESULT([$llvm_version])
    # Only a library that the loader would not find gets a run-time search path.
    ./conftest$EXEEXT 2>&AS_MESSAGE_LOG_FD || LLVM_LIBS="-R$llvm_libdir $LLVM_LIBS"
  ], [AC_MSG_RESULT([no])])
  AS_IF([test "$have_llvm" = no], [LLVM_CPPFLAGS= LLVM_LIBS=])
  CPPFLAGS=$netc_cppflags LIBS=$netc_libs
])

# NETC_LLVM
# Handle --with-llvm and --without-llvm, and set the conditional and the macro HAVE_LLVM.
AC_DEFUN([NETC_LLVM], [
  AC_ARG_WITH([llvm],
    [AS_HELP_STRING([--with-llvm@<:@=LLVM-CONFIG@:>@],
                    [build the JIT with LLVM 14 or newer @<:@default: if it is found@:>@])
AS_HELP_STRING([--without-llvm], [train on the interpreter alone])],
    [], [with_llvm=auto])

  have_llvm=no
  AS_CASE([$with_llvm],
    [no], [],
    [yes | auto], [
      for llvm_suffix in "" m4_for([major], [30], [14], [-1], [-major ]); do
        llvm_config=$(command -v "llvm-config$llvm_suffix") || continue
        NETC_TRY_LLVM([$llvm_config])
        test "$have_llvm" = yes && break
      done],
    [NETC_TRY_LLVM([$with_llvm])])

  AS_CASE([$have_llvm,$with_llvm],
    [yes,*], [AC_DEFINE([HAVE_LLVM], [1], [Define to 1 if the JIT module is built.])],
    [no,no | no,auto], [],
    [AC_MSG_ERROR([--with-llvm needs the headers and the shared library of LLVM 14 or newer])])
  AM_CONDITIONAL([HAVE_LLVM], [test "$have_llvm" = yes])
  AC_SUBST([LLVM_CPPFLAGS])
  AC_SUBST([LLVM_LIBS])
])
