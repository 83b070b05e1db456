# The soak test, which runs all runtime features concurrently: testsuite/README.md.

.PHONY: soak
SOAK_SECONDS := 600

soak: all
	$(Q)$(srcdir)/testsuite/soak/run . $(SOAK_SECONDS)
