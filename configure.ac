AC_INIT([pendula], [1.1.0])
AC_CONFIG_SRCDIR([src/core/system/system.h])
AC_CONFIG_AUX_DIR([build-aux])
AC_CONFIG_HEADERS([config.h])
AM_INIT_AUTOMAKE([1.15 foreign subdir-objects tar-ustar -Wall])
AM_SILENT_RULES([yes])

AC_PROG_CC
AC_USE_SYSTEM_EXTENSIONS
AC_SYS_LARGEFILE
AC_PROG_CXX
AM_PROG_AR
AC_PROG_RANLIB
AC_PROG_AWK
m4_ifndef([PKG_PROG_PKG_CONFIG], [m4_fatal([pkg-config is needed: install it and try again])])
PKG_PROG_PKG_CONFIG

AC_SEARCH_LIBS([cos], [m])
AC_SEARCH_LIBS([pthread_create], [pthread], [], [AC_MSG_ERROR([POSIX threads are needed])])
AC_SEARCH_LIBS([iconv_open], [iconv], [], [AC_MSG_ERROR([iconv is needed])])
AC_CHECK_FUNCS([memfd_create sched_getaffinity])

AC_CHECK_MEMBER([struct stat.st_mtimespec],
  [AC_DEFINE([st_mtim], [st_mtimespec], [Define to the name of a file's time on macOS.])],
  [], [[#include <sys/stat.h>]])

# Every evaluator must round alike, which the x87's wider registers do not.
AC_MSG_CHECKING([how to keep arithmetic in double precision])
plain_CFLAGS=$CFLAGS
precision_flags=unknown
for flags in '' '-msse2 -mfpmath=sse'; do
  CFLAGS="$plain_CFLAGS $flags"
  AC_COMPILE_IFELSE([AC_LANG_SOURCE([[#include <math.h>
      _Static_assert(sizeof(double_t) == sizeof(double), "excess precision");]])],
    [precision_flags=$flags; break])
done
CFLAGS=$plain_CFLAGS
AC_MSG_RESULT([${precision_flags:-nothing needed}])
AS_IF([test "$precision_flags" = unknown],
  [AC_MSG_ERROR([doubles with no excess precision are needed (on x86: SSE2)])])
AC_SUBST([precision_flags])

PKG_CHECK_MODULES([CURSES], [ncursesw], [],
  [AC_CHECK_LIB([ncursesw], [setcchar], [CURSES_LIBS=-lncursesw],
    [AC_MSG_ERROR([ncursesw is needed (Debian: libncurses-dev)])])])
PKG_CHECK_MODULES([TERMKEY], [termkey], [],
  [AC_CHECK_LIB([termkey], [termkey_new_abstract], [TERMKEY_LIBS=-ltermkey],
    [AC_MSG_ERROR([libtermkey is needed (Debian: libtermkey-dev)])])])

PKG_CHECK_MODULES([CHECK], [check vterm jansson], [can_test=yes],
  [can_test=no
   AC_MSG_WARN(['make check' needs Check, libvterm and Jansson])])
AM_CONDITIONAL([CAN_TEST], [test "$can_test" = yes])

# The vector kernels are built again for each of these instruction sets, and chosen at run time.
# PENDULA_CHECK_ISA(NAME, FEATURE, AN INTEGER THAT USES IT)
AC_DEFUN([PENDULA_CHECK_ISA], [
  AC_MSG_CHECKING([whether $CC can build for $1])
  plain_CFLAGS=$CFLAGS
  CFLAGS="$CFLAGS -m$2"
  AC_LINK_IFELSE([AC_LANG_PROGRAM([[#include <immintrin.h>]],
      [[return __builtin_cpu_supports("$2") + $3;]])],
    [have_isa=yes
     AC_DEFINE([HAVE_$1], [1], [Define if vector kernels are also built for $1.])],
    [have_isa=no])
  CFLAGS=$plain_CFLAGS
  AC_MSG_RESULT([$have_isa])
  AM_CONDITIONAL([HAVE_$1], [test "$have_isa" = yes])])
PENDULA_CHECK_ISA([AVX2], [avx2], [_mm256_movemask_pd(_mm256_set1_pd(1))])
PENDULA_CHECK_ISA([AVX512], [avx512dq], [_mm512_movepi64_mask(_mm512_set1_epi64(1))])

AC_ARG_ENABLE([werror], [AS_HELP_STRING([--enable-werror], [treat warnings as errors])])
AS_IF([test "$enable_werror" = yes], [AC_SUBST([WERROR], [-Werror])])

AC_CONFIG_FILES([Makefile])
AC_OUTPUT
