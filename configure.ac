AC_PREREQ([2.71])
AC_INIT([Reprise], [0.1.0], [], [reprise])
AC_CONFIG_SRCDIR([primops/table.def])

AC_ARG_ENABLE([werror], [AS_HELP_STRING([--enable-werror], [treat warnings as errors])])
AC_ARG_ENABLE([sanitizers],
  [AS_HELP_STRING([--enable-sanitizers=LIST], [build everything with -fsanitize=LIST])])
AC_ARG_WITH([ghc], [AS_HELP_STRING([--with-ghc], [build the Haskell front end])])
AC_ARG_WITH([ghc-source],
  [AS_HELP_STRING([--with-ghc-source=DIR], [take GHC's library source from DIR])])
AC_ARG_VAR([CLANG], [Clang 22, for the fuzzers and the ports])
AC_ARG_VAR([GHC], [the Haskell compiler])
AC_ARG_VAR([PKG_CONFIG], [the pkg-config program])

# The reprise command finds its installation prefix from the path of its executable.
AS_IF([test "$exec_prefix $bindir $libdir $includedir" != \
    'NONE ${exec_prefix}/bin ${exec_prefix}/lib ${prefix}/include'],
  [AC_MSG_WARN([only --prefix decides where Reprise is installed])])

# The C compiler. DWARF 4, because Valgrind cannot read Clang's DWARF 5.
: "${CFLAGS=-O2 -gdwarf-4}" "${CXXFLAGS=-O2}" "${CLANG=clang-22}"
AC_PROG_CC([gcc-16 gcc])
AC_MSG_CHECKING([whether $CC is GCC 16 or Clang 22])
AC_COMPILE_IFELSE([AC_LANG_SOURCE([[
#if __GNUC__ < 16 && __clang_major__ < 22
#error too old
#endif
int version;
]])], [AC_MSG_RESULT([yes])],
  [AC_MSG_RESULT([no])
   AC_MSG_ERROR([Reprise needs GCC 16 or later (or Clang 22 or later), but CC=$CC is $($CC --version | sed q)])])

AC_CHECK_TOOL([AR], [ar])
AC_CHECK_TOOL([AS], [as])
AC_CHECK_TOOL([OBJCOPY], [objcopy])
AS_IF([test -z "$AR" || test -z "$AS" || test -z "$OBJCOPY"],
  [AC_MSG_ERROR([ar, as or objcopy is missing; on Debian, install binutils])])

AS_IF([test "$enable_werror" = yes], [WERROR=-Werror])
AC_SUBST([WERROR])

AS_CASE([$enable_sanitizers], [yes], [enable_sanitizers=address,undefined], [no], [enable_sanitizers=])
AS_IF([test -n "$enable_sanitizers"], [
  SANITIZE="-fsanitize=$enable_sanitizers -fno-sanitize-recover=all"
  AS_IF([RP_TRY_CC([$SANITIZE], [int main(void) { return 0; }])], [],
    [AC_MSG_ERROR([$CC cannot link with $SANITIZE; on Debian, install libclang-rt-22-dev])])])
AC_SUBST([SANITIZE])

# The collector counts bits in its inner loop. Every x86-64 since 2008 has an instruction for that.
AS_IF([RP_TRY_CC([-Werror -mpopcnt], [int main(void) { return 0; }])], [MACHINE=-mpopcnt])
AC_SUBST([MACHINE])

# The sanitizers see only what the C compiler generates.
AC_MSG_CHECKING([for the default back end])
BACKEND=C
AS_IF([test -z "$SANITIZE" && RP_TRY_CC([], [int main(void) { return __x86_64__; }])], [BACKEND=X86_64])
AC_MSG_RESULT([$BACKEND])
AC_SUBST([BACKEND])

AC_MSG_CHECKING([for the fastest linker])
for USE_LINKER in -fuse-ld=lld -fuse-ld=gold ''; do
  AS_IF([RP_TRY_CC([$SANITIZE $LDFLAGS $USE_LINKER -no-pie], [int main(void) { return 0; }])], [break])
done
AC_MSG_RESULT([${USE_LINKER:-the default}])
AC_SUBST([USE_LINKER])

# Libraries.
AC_CHECK_TOOL([PKG_CONFIG], [pkg-config])
AS_IF([test -z "$PKG_CONFIG"], [AC_MSG_ERROR([pkg-config is missing; on Debian, install pkgconf])])
RP_REQUIRE_PACKAGE([GMP], [gmp], [libgmp-dev])
RP_REQUIRE_PACKAGE([FFI], [libffi], [libffi-dev])
RP_REQUIRE_PACKAGE([GLIB], [glib-2.0 >= 2.74], [libglib2.0-dev])
RP_REQUIRE_PACKAGE([ELF], [libelf], [libelf-dev])
# Only the REPL needs libedit, and only the x86-64 back end has a REPL.
AS_IF([test "$BACKEND" = X86_64], [RP_REQUIRE_PACKAGE([EDIT], [libedit], [libedit-dev])])
RP_REQUIRE_PACKAGE([JANSSON], [jansson], [libjansson-dev])

# Only `make bench` needs C++ and Google Benchmark.
AC_PROG_CXX([g++-16 g++ c++])
AC_MSG_CHECKING([for Google Benchmark])
BENCHMARK_CFLAGS=$($PKG_CONFIG --silence-errors --cflags benchmark)
BENCHMARK_LIBS=$($PKG_CONFIG --silence-errors --libs benchmark)
AC_LANG_PUSH([C++])
rp_saved_libs=$LIBS
LIBS="$BENCHMARK_CFLAGS $BENCHMARK_LIBS $LIBS"
AC_LINK_IFELSE([AC_LANG_PROGRAM([#include <benchmark/benchmark.h>], [benchmark::Shutdown();])],
  [HAVE_BENCHMARK=yes], [HAVE_BENCHMARK=no])
LIBS=$rp_saved_libs
AC_LANG_POP([C++])
AC_MSG_RESULT([$HAVE_BENCHMARK])
AC_SUBST([HAVE_BENCHMARK])
AC_SUBST([BENCHMARK_CFLAGS])
AC_SUBST([BENCHMARK_LIBS])

# The Haskell front end.
AS_CASE([$with_ghc_source], [''|no], [],
  [GHC_SOURCE=$(cd "$with_ghc_source" && pwd) ||
     AC_MSG_ERROR([--with-ghc-source: $with_ghc_source is not a directory])
   : "${with_ghc=yes}"])
WITH_GHC=no
AS_IF([test "${with_ghc-no}" != no], [
  WITH_GHC=yes
  AC_PATH_PROGS([GHC], [ghc])
  AS_IF([test -z "$GHC"], [AC_MSG_ERROR([GHC is missing; on Debian, install ghc])])
  ghc_version=$($GHC --numeric-version)
  AS_IF([test ! -d "$srcdir/stg/ghc/exporter/ghc-${ghc_version%.*}"],
    [AC_MSG_ERROR([Reprise needs GHC 9.0, 9.6 or 9.10, but $GHC is $ghc_version])])])
AC_SUBST([WITH_GHC])
AC_SUBST([GHC_SOURCE])

AC_CONFIG_FILES([Makefile obj/config.h:mk/config.h.in obj/toolchain.h:mk/toolchain.h.in])
AC_OUTPUT
