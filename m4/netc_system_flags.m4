# NETC_UNLESS(WHAT, CONDITION, FLAGS)
# Add to SYSTEM_CFLAGS unless a constant expression holds as it is.  It must then hold with them.
AC_DEFUN([NETC_UNLESS], [
  AC_MSG_CHECKING([for the flags that give $1])
  netc_cflags=$CFLAGS netc_found=no
  for netc_flags in "" "$3"; do
    CFLAGS="$netc_cflags $netc_flags"
    AC_COMPILE_IFELSE([AC_LANG_SOURCE([[
#include <float.h>
#include <sys/types.h>
_Static_assert($2, "");
]])], [netc_found=yes; break])
  done
  CFLAGS=$netc_cflags
  AS_IF([test "$netc_found" = no], [AC_MSG_ERROR([netc needs $1])])
  AC_MSG_RESULT([${netc_flags:-none needed}])
  AS_IF([test -n "$netc_flags"], [SYSTEM_CFLAGS="$SYSTEM_CFLAGS $netc_flags"])
])

# NETC_SYSTEM_FLAGS
# Find the flags that make this system behave as netc assumes.
AC_DEFUN([NETC_SYSTEM_FLAGS], [
  # Dates go up to the year 9999, and tables beyond 2 GB.
  NETC_UNLESS([64-bit times and file sizes], [sizeof(time_t) >= 8 && sizeof(off_t) >= 8],
              [-D_FILE_OFFSET_BITS=64 -D_TIME_BITS=64])
  # The x87 keeps extra bits, which would round numbers twice, and break the rounding by addition
  # in runtime/float_bits.h.
  NETC_UNLESS([arithmetic without excess precision], [FLT_EVAL_METHOD == 0], [-msse2 -mfpmath=sse])
  AC_SUBST([SYSTEM_CFLAGS])
])
