# The testsuite: testsuite/README.md.

.PHONY: check check-large
TESTS := testsuite examples docs README.md
JOBS := $(shell nproc)

# The programs that generate tests.
obj/testsuite/%.o: $(srcdir)/testsuite/%.c Makefile | $(HEADERS)
	$(call compile,$(COMPILER_CFLAGS))

UNIT_TESTS := $(patsubst %.c,obj/%,$(call sources,testsuite/unit,*.c))
UNIT_CFLAGS := $(DEBUG_RUNTIME_CFLAGS) $(GLIB_CFLAGS) $(JANSSON_CFLAGS)

$(UNIT_TESTS:=.o): obj/%.o: $(srcdir)/%.c Makefile | $(HEADERS)
	$(call compile,$(UNIT_CFLAGS))

$(UNIT_TESTS): %: %.o $(DEBUG_RUNTIME) $(COMPILER)
	$(call link,$(RUNTIME_LIBS) $(COMPILER_LIBS))

check: all $(filter $(foreach test,$(TESTS:.c=),obj/$(test)%),$(UNIT_TESTS))
	$(Q)$(srcdir)/testsuite/run -b . -j $(JOBS) $(if $(V),-v) $(TESTS)

check-large: all
	$(Q)FULL_SIZE=1 TEST_TIMEOUT=300 $(srcdir)/testsuite/run -b . -v testsuite/command/large.t

-include $(UNIT_TESTS:=.d)
