# The part of the manual that is generated.

.PHONY: docs check-docs
PRIMOP_REFERENCE := obj/stg/tools/primop-reference

$(PRIMOP_REFERENCE): $(PRIMOP_REFERENCE).o $(COMPILER)
	$(call link,$(COMPILER_LIBS))

obj/primops.md: $(PRIMOP_REFERENCE)
	$(Q)$< >$@

docs: obj/primops.md
	cp $< $(srcdir)/docs/primops.md

check-docs: obj/primops.md
	@diff -u $(srcdir)/docs/primops.md $< || { echo "docs/primops.md is out of date: make docs"; false; }

check: $(PRIMOP_REFERENCE)
