# Benchmarks beside other implementations: testsuite/bench/README.md.

.PHONY: bench-peers
MEASURE := obj/bench/measure

$(MEASURE): $(srcdir)/testsuite/bench/measure.c Makefile
	$(call step,CC)
	$(Q)$(CC) -std=gnu23 -D_GNU_SOURCE $(WARNINGS) $(CFLAGS) $< -o $@

bench-peers: all $(MEASURE)
	$(Q)$(srcdir)/testsuite/bench/peers -b . $(if $(RUNS),-r $(RUNS)) $(if $(PEERS),-p '$(PEERS)') \
	  $(if $(SMALL),-s) $(ONLY)

check: $(MEASURE)
