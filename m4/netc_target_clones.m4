# NETC_TARGET_CLONES
# Define HAVE_TARGET_CLONES if a function can be compiled for several levels of x86-64, of which
# the loader picks one.  That takes the compiler, the linker and the C library, so the probe runs.
AC_DEFUN([NETC_TARGET_CLONES], [
  AC_CACHE_CHECK([for the target_clones attribute], [netc_cv_target_clones], [
    netc_cflags=$CFLAGS
    CFLAGS="$CFLAGS -Werror"
    AC_RUN_IFELSE([AC_LANG_PROGRAM([[
#ifndef __x86_64__
#error another architecture
#endif
__attribute__((target_clones("arch=x86-64-v4", "arch=x86-64-v3", "default")))
static int twice(int x) { return 2 * x; }
]], [[volatile int one = 1; return twice(one) != 2;]])],
      [netc_cv_target_clones=yes], [netc_cv_target_clones=no], [netc_cv_target_clones=no])
    CFLAGS=$netc_cflags])
  AS_IF([test "$netc_cv_target_clones" = yes],
        [AC_DEFINE([HAVE_TARGET_CLONES], [1], [Define to 1 if target_clones works for x86-64.])])
])
