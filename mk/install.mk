# Installing, and the source tarball.

.PHONY: install uninstall dist distcheck

define substitute
@mkdir -p $(@D)
$(Q)sed 's/@VERSION@/$(VERSION)/' $< >$@
endef

lib/pkgconfig/reprise.pc: $(srcdir)/mk/reprise.pc.in Makefile
	$(substitute)

share/man/man1/reprise.1: $(srcdir)/docs/reprise.1.in Makefile
	$(substitute)

MANUAL := $(addprefix share/doc/reprise/,README.md CHANGELOG.md $(call sources,docs,*.md) $(call sources,examples,*.*))

$(MANUAL): share/doc/reprise/%: | $(srcdir)/%
	$(link_to_source)

all: lib/pkgconfig/reprise.pc share/man/man1/reprise.1 $(MANUAL)

install: all
	$(Q)$(srcdir)/mk/install-tree install '$(DESTDIR)$(prefix)' $(TREE)
	$(Q)touch -c '$(DESTDIR)$(prefix)/lib/reprise/ghc/package.conf.d/package.cache' # or it counts as outdated

uninstall:
	$(Q)$(srcdir)/mk/install-tree uninstall '$(DESTDIR)$(prefix)'

DIST_NAME := reprise-$(VERSION)
DIST_DIR := .
DIST_ENTRIES := .ci .clang-format .clang-tidy .shellcheckrc Makefile.in aclocal.m4 configure \
  configure.ac docs mk $(CODE_DIRECTORIES) $(notdir $(wildcard $(srcdir)/*.md $(srcdir)/LICENSE*))

dist: $(srcdir)/configure
	$(Q)tar -C $(srcdir) --sort=name --owner=0 --group=0 --numeric-owner --exclude='*~' \
	  --transform='s,^,$(DIST_NAME)/,S' -czf '$(DIST_DIR)/$(DIST_NAME).tar.gz' $(DIST_ENTRIES)
	@echo 'Wrote $(DIST_DIR)/$(DIST_NAME).tar.gz'

distcheck: dist
	$(Q)CC='$(CC)' $(srcdir)/mk/distcheck '$(DIST_DIR)/$(DIST_NAME).tar.gz' $(TESTS)
