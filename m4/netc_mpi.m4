# NETC_MPI
# Handle --with-mpi and --without-mpi, and set the conditional and the macro HAVE_MPI.
AC_DEFUN([NETC_MPI], [
  AC_ARG_WITH([mpi],
    [AS_HELP_STRING([--with-mpi@<:@=PACKAGE@:>@],
                    [share work among the ranks of mpirun, through the MPI that pkg-config knows by
                     that name @<:@default: ompi-c or mpich, if it is found@:>@])],
    [], [with_mpi=auto])

  AS_CASE([$with_mpi],
    [no], [mpi_packages=],
    [yes | auto], [mpi_packages="ompi-c mpich"],
    [mpi_packages=$with_mpi])
  have_mpi=no
  for mpi_package in $mpi_packages; do
    PKG_CHECK_MODULES([MPI], [$mpi_package], [have_mpi=yes; break], [:])
  done

  AS_CASE([$have_mpi,$with_mpi],
    [yes,*], [AC_DEFINE([HAVE_MPI], [1], [Define to 1 if the MPI module is built.])],
    [no,no], [],
    [no,auto], [AC_MSG_NOTICE([no sharing of work under mpirun: it needs Open MPI or MPICH])],
    [AC_MSG_ERROR([--with-mpi needs Open MPI or MPICH, with its headers])])
  AM_CONDITIONAL([HAVE_MPI], [test "$have_mpi" = yes])
])
