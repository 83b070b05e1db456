# `make fuzz` runs each libFuzzer target for FUZZ_SECONDS: testsuite/fuzz/README.md.

.PHONY: fuzz
FUZZ_SECONDS := 1200
FUZZ_TARGETS := source options profile

# Only Clang has libFuzzer, so it builds these whatever CC is.
FUZZERS := $(addprefix obj/fuzz/,$(FUZZ_TARGETS))
FUZZ_SANITIZE := -fsanitize=address,undefined,fuzzer -fno-sanitize-recover=all
# Without blocks, ASan sees the bounds of each object in an arena.
FUZZ_CFLAGS := $(filter-out $(SANITIZE),$(COMPILER_CFLAGS)) $(FUZZ_SANITIZE) -O1 -DRP_DEBUG \
  -DRP_ARENA_BLOCK_BYTES=0
FUZZ_LIBRARY := -DRP_FUZZ_LIBRARY='"$(abspath $(srcdir))/stg/lib"'
FUZZED_SOURCES := $(COMPILER_SOURCES) rts/runtime/parse_options.c rts/base/processors.c rts/base/cgroup.c
FUZZED := obj/fuzz/libfuzzed.a

obj/tidy/testsuite/fuzz/source.c.ok: TIDY_CFLAGS += $(FUZZ_LIBRARY)

obj/fuzz/%.o: $(srcdir)/%.c Makefile | $(HEADERS)
	$(call step,CC)
	$(Q)$(CLANG) $(FUZZ_CFLAGS) $(FUZZ_LIBRARY) -MMD -MP -c $< -o $@

$(FUZZED): $(FUZZED_SOURCES:%.c=obj/fuzz/%.o) $(call listing,fuzzed,$(FUZZED_SOURCES))
	$(archive)

obj/fuzz/source obj/fuzz/profile: obj/fuzz/testsuite/fuzz/mutate.o

$(FUZZERS): obj/fuzz/%: obj/fuzz/testsuite/fuzz/%.o $(FUZZED)
	$(call step,LINK)
	$(Q)$(CLANG) $(FUZZ_SANITIZE) $(USE_LINKER) $(LDFLAGS) $^ $(COMPILER_LIBS) -o $@

fuzz: all $(FUZZERS)
	$(Q)for target in $(FUZZ_TARGETS); do \
	  $(srcdir)/testsuite/fuzz/run . $$target obj/fuzz/found/$$target -max_total_time=$(FUZZ_SECONDS) \
	  || exit; done

-include $(patsubst %.c,obj/fuzz/%.d,$(FUZZED_SOURCES) $(call sources,testsuite/fuzz,*.c))

# The generator of ill-typed programs.
ILL_TYPED := obj/testsuite/fuzz/ill_typed

$(ILL_TYPED): $(ILL_TYPED).o $(COMPILER)
	$(call link,$(COMPILER_LIBS))

ifneq ($(filter testsuite testsuite/ testsuite/fuzz%,$(TESTS)),)
check: $(ILL_TYPED) $(if $(SLOW_TESTS),$(if $(shell command -v $(CLANG)),$(FUZZERS)))
endif

-include $(ILL_TYPED).d
