# `make lint` checks the C and the shell scripts, and `make format` formats the C.

.PHONY: lint lint-format lint-shell lint-tidy format
CLANG_FORMAT := clang-format-22
CLANG_TIDY := clang-tidy-22

find_code_files = $(foreach directory,$(CODE_DIRECTORIES),$(call sources,$(directory),$1))
C_FILES := $(call find_code_files,*.c)
FORMATTED = $(C_FILES) $(call find_code_files,*.h) $(call find_code_files,*.cc) $(call find_code_files,*.cpp)

lint: lint-format lint-shell lint-tidy

format:
	$(Q)cd $(srcdir) && $(CLANG_FORMAT) -i $(FORMATTED)

lint-format:
	$(Q)cd $(srcdir) && $(CLANG_FORMAT) --dry-run --Werror $(FORMATTED)

lint-shell:
	$(Q)cd $(srcdir) && grep -rlE --exclude='*.md' '^(#!/bin/sh|# shellcheck shell=sh)' \
	  .ci mk $(CODE_DIRECTORIES) | xargs shellcheck

TIDY_CFLAGS := $(filter-out -W%,$(COMPILER_CFLAGS)) $(GMP_CFLAGS) $(FFI_CFLAGS) -DRP_DEBUG \
  $(patsubst -I%,-isystem %,$(GHC_INCLUDES))
# foreign.c includes a header that exists only while its Haskell program is being built.
TIDY_EXCLUDED := testsuite/haskell/programs/foreign.c \
  $(if $(GHC_INCLUDES),,$(call sources,stg/ghc,*.c) testsuite/haskell/programs/services.c \
    testsuite/haskell/parallel/threads.c)
TIDY_STAMPS := $(patsubst %,obj/tidy/%.ok,$(filter-out $(TIDY_EXCLUDED),$(C_FILES)))

lint-tidy: $(TIDY_STAMPS)

$(TIDY_STAMPS): obj/tidy/%.ok: $(srcdir)/% $(srcdir)/.clang-tidy | $(HEADERS)
	$(call step,TIDY)
	$(Q)$(CLANG_TIDY) --quiet $< -- $(TIDY_CFLAGS) -fno-caret-diagnostics
	$(Q)$(CC) $(TIDY_CFLAGS) -MM -MP -MT $@ -MF $(@:.ok=.d) $< && touch $@

-include $(TIDY_STAMPS:.ok=.d)
