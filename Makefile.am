# One Makefile for the whole tree. Each folder lists its own files in a module.am.
ACLOCAL_AMFLAGS = -I m4
AM_MAKEFLAGS = --no-print-directory
AM_CPPFLAGS = -include config.h -I$(srcdir) -I$(srcdir)/src $(LIBRARIES_CFLAGS) $(CMOCKA_CFLAGS)
AM_CFLAGS = -std=c11 -fvisibility=hidden -fno-math-errno -ffp-contract=off \
	$(SYSTEM_CFLAGS) $(OPENMP_CFLAGS) $(WARNINGS)

# musl gives a thread 128 KB of stack unless the program, or a library that it starts with, asks for
# more.  The deepest formulas need more.
thread_stacks = -Wl,-z,stack-size=8388608

# Everything but the command line, for the program and the tests to link.
noinst_LTLIBRARIES = libcore.la
libcore_la_SOURCES =
nodist_libcore_la_SOURCES =
libcore_la_LIBADD = $(LIBRARIES_LIBS)

# The modules that are loaded on demand.
pkglib_LTLIBRARIES =

# A unit test is one C file in tests/unit, named in its folder's module.am.
check_PROGRAMS =
LDADD = libcore.la $(CMOCKA_LIBS)
TESTS = $(check_PROGRAMS)

# The recipe for a file that holds a text as a list of character constants.
embed_text = $(AM_V_GEN)$(MKDIR_P) $(@D) && \
	od -A n -v -t o1 $< | $(SED) "s/ \([0-7]\{3\}\)/'\\\\\1',/g" >$@.tmp && mv $@.tmp $@

embedded =
BUILT_SOURCES = $(embedded)
CLEANFILES = $(embedded)
EXTRA_DIST = .clang-format .clang-tidy CHANGELOG.md CONTRIBUTING.md LICENSE bootstrap examples \
	pyproject.toml python

include src/base/module.am
include src/data/table/module.am
include src/data/gather/module.am
include src/data/csv/module.am
include src/data/arrow/module.am
include src/data/parquet/module.am
include src/data/files/module.am
include src/data/module.am
include runtime/module.am
include src/core/graph/module.am
include src/core/integer/module.am
include src/core/plan/module.am
include src/core/jit/module.am
include src/core/engine/module.am
include src/core/cluster/module.am
include src/core/train/module.am
include src/core/series/module.am
include src/language/syntax/module.am
include src/language/stages/module.am
include src/language/program/module.am
include src/language/manual/module.am
include src/pipeline/bind/module.am
include src/pipeline/recipe/module.am
include src/pipeline/model/module.am
include src/pipeline/device/module.am
include src/pipeline/split/module.am
include src/pipeline/fit/module.am
include src/pipeline/search/module.am
include src/pipeline/score/module.am
include src/pipeline/advice/module.am
include src/pipeline/driver/module.am
include src/tools/study/module.am
include src/tools/explain/module.am
include src/tools/export/c/module.am
include src/tools/export/onnx/module.am
include src/tools/export/module.am
include src/tools/report/module.am
include src/library/module.am
include src/lsp/module.am
include src/cli/module.am
include src/cli/install.am
include tests/lint.am
include tests/module.am
include bench/module.am
