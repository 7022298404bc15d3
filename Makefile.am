# One build for the whole tree. Each folder's files.am adds to the lists that start here.

# Contraction is off so that every evaluator rounds alike; see src/README.
language_flags = -std=c11 -ffp-contract=off -fno-math-errno -pthread $(precision_flags)
warning_flags = -Wall -Wextra $(WERROR)
strict_flags = -Wpedantic -Wshadow -Wconversion -Wstrict-prototypes -Wmissing-prototypes \
	-Wwrite-strings -Wcast-qual -Wformat=2 -Wvla -Wundef
source_flags = $(language_flags) $(warning_flags) $(strict_flags)
AM_CPPFLAGS = -include config.h -I$(srcdir)/src -I$(srcdir)/tests
AM_LDFLAGS = -pthread
ARFLAGS = cr

core_sources =
wide_sources =
widest_sources =
front_sources =
support_sources =
model_files =
test_programs =
bench_targets =
bin_PROGRAMS =
EXTRA_PROGRAMS =
dist_man_MANS =
CLEANFILES = $(EXTRA_PROGRAMS)
EXTRA_DIST = bootstrap src/README $(model_files)

include src/core/files.am
include src/models/files.am
include src/lessons/files.am
include src/draw/files.am
include src/draw/plot/files.am
include src/lab/files.am
include src/lab/apparatus/files.am
include src/lab/commands/files.am
include src/lab/lesson/files.am
include src/lab/panels/files.am
include src/lab/views/files.am
include src/term/files.am
include src/term/casts/files.am
include src/term/pacing/files.am
include src/cli/files.am
include tests/files.am
include man/files.am

# The core needs libc, libm and pthreads only. The front is everything above it but main.
noinst_LIBRARIES = libcore.a libfront.a
libcore_a_SOURCES = $(core_sources) $(wide_sources) $(widest_sources)
nodist_libcore_a_SOURCES = generated/models.c
libcore_a_CFLAGS = $(source_flags)
libcore_a_LIBADD =
libfront_a_SOURCES = $(front_sources)
nodist_libfront_a_SOURCES = generated/lessons.c
libfront_a_CFLAGS = $(source_flags) $(CURSES_CFLAGS) $(TERMKEY_CFLAGS)

if HAVE_AVX2
noinst_LIBRARIES += libavx2.a
libavx2_a_SOURCES = $(wide_sources) $(widest_sources)
libavx2_a_CFLAGS = $(source_flags) -mavx2 -DWIDE_AVX2
libcore_a_LIBADD += $(libavx2_a_OBJECTS)
endif
if HAVE_AVX512
noinst_LIBRARIES += libavx512.a
libavx512_a_SOURCES = $(widest_sources)
libavx512_a_CFLAGS = $(source_flags) -mavx512dq -DWIDE_AVX512
libcore_a_LIBADD += $(libavx512_a_OBJECTS)
endif

product_libraries = libfront.a libcore.a $(CURSES_LIBS) $(TERMKEY_LIBS)

generated/models.c: $(model_files) src/models/embed.sh src/models/files.am
	$(AM_V_GEN)$(MKDIR_P) generated && \
	  $(SHELL) $(srcdir)/src/models/embed.sh $(srcdir) builtin $(model_files) >$@.new && mv $@.new $@
CLEANFILES += generated/models.c
EXTRA_DIST += src/models/embed.sh
