EXTENSION = hfile_export
PG_CONFIG ?= pg_config

# This folder, which differs from the current one in a VPATH build.
top := $(patsubst %/,%,$(dir $(firstword $(MAKEFILE_LIST))))
version := $(shell sed -n "s/^default_version = '\(.*\)'/\1/p" $(top)/$(EXTENSION).control)

MODULE_big = $(EXTENSION)
OBJS = $(patsubst $(top)/%.c,%.o,$(sort $(wildcard $(top)/src/*/*.c)))

# Each group of SQL objects is declared beside its C file; the types come first.
script_parts = $(top)/src/api/types.sql $(filter-out %/types.sql,$(sort $(wildcard $(top)/src/api/*.sql)))
DATA_built = $(EXTENSION)--$(version).sql

PG_CPPFLAGS = -I$(top)/src -MMD -MP
# A row passes through a dozen small functions in as many files.  Other compilers than gcc may
# lack the linker for inlining across them.
PG_CFLAGS = -pthread -fno-semantic-interposition $(if $(findstring gcc,$(CC)),-flto=auto)
SHLIB_LINK = -pthread -Wl,--version-script=$(top)/src/api/exports.map \
	-lisal -lzstd -llz4 -lsnappy -lxxhash -lcrypto -lm

REGRESS = $(sort $(basename $(notdir $(wildcard $(top)/sql/*.sql))))
EXTRA_CLEAN = $(OBJS:.o=.d)

# Nothing here gains from JIT inlining, so do not ask for clang.
override with_llvm = no

PGXS := $(shell $(PG_CONFIG) --pgxs)
include $(PGXS)

$(DATA_built): $(script_parts)
	cat $^ >$@

# Absolute names, or a VPATH build would settle for the folders of the source tree.
object_folders = $(abspath $(sort $(dir $(OBJS))))
$(OBJS): | $(object_folders)
$(object_folders):
	$(MKDIR_P) $@

-include $(OBJS:.o=.d)

# hfile-load compiles itself where it runs.  It is installed as one folder, to be copied to a gateway.
loaderdir = $(datadir)/hfile-load
.PHONY: install-loader uninstall-loader
install: install-loader
uninstall: uninstall-loader

install-loader: uninstall-loader
	$(MKDIR_P) '$(DESTDIR)$(loaderdir)' '$(DESTDIR)$(bindir)'
	$(INSTALL_DATA) $(top)/src/load/*.java '$(DESTDIR)$(loaderdir)/'
	$(INSTALL_SCRIPT) $(top)/src/load/hfile-load '$(DESTDIR)$(loaderdir)/'
	ln -sr '$(DESTDIR)$(loaderdir)/hfile-load' '$(DESTDIR)$(bindir)/hfile-load'

uninstall-loader:
	rm -rf '$(DESTDIR)$(loaderdir)' '$(DESTDIR)$(bindir)/hfile-load'

# The source archive for PGXN, of what is committed.
release = $(EXTENSION)-$(shell sed -n 's/^  "version": "\(.*\)",$$/\1/p' $(top)/META.json)
.PHONY: dist
dist:
	$(MKDIR_P) build
	git -C $(top) archive --prefix=$(release)/ --output=$(CURDIR)/build/$(release).zip HEAD
