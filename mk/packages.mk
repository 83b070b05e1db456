# Third-party Haskell packages, and other versions of GHC: docs/haskell.md.

.PHONY: check-packages check-ghc-9.6 check-ghc-9.10

check-packages: all
	$(Q)$(srcdir)/mk/install-packages $(srcdir)/testsuite/packages/system-packages
	$(Q)SOURCE='$(abspath $(srcdir))' BUILD='$(CURDIR)' REPRISE='$(CURDIR)/$(REPRISE)' \
	  REPRISE_CACHE='$(CURDIR)/obj/cache' prove --norc --verbose --exec sh $(srcdir)/testsuite/packages/check :: \
	  obj/packages $(ONLY)

DEBIAN_ROOTS ?= $(CURDIR)/ports/debian
suite_9.6 := trixie
suite_9.10 := forky

# GOALS are the targets to make in that system's own build tree.
check-ghc-9.6 check-ghc-9.10: check-ghc-%:
	$(Q)$(srcdir)/testsuite/ports/in-debian $(suite_$*) '$(DEBIAN_ROOTS)/$(suite_$*)' $(srcdir) \
	  env REPRISE_BUILD=/build mk/bootstrap --enable-werror --with-ghc $(or $(GOALS),check) TESTS='$(TESTS)' ONLY='$(ONLY)'
