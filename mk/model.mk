# Comparing the runtime with a reference machine: testsuite/model/README.md.

.PHONY: model-check
MODEL_DIR := obj/testsuite/model
MODEL := $(MODEL_DIR)/model
MODEL_OBJECTS := $(patsubst %.c,obj/%.o,$(call sources,testsuite/model,*.c))
MODEL_INTERPRETER := $(MODEL_DIR)/interpreter
SEED := 1000
BATCHES := 2000

$(MODEL): $(MODEL_OBJECTS) $(COMPILER)
	$(call link,$(COMPILER_LIBS))

$(MODEL_INTERPRETER): $(MODEL) $(srcdir)/testsuite/model/World.stg $(LIBRARY) $(DEBUG_RUNTIME)
	$(call step,STG)
	$(Q)$(MODEL) interpreter >$@.stg
	$(Q)REPRISE_CACHE=obj/cache $(REPRISE) build $@.stg -i $(srcdir)/testsuite/model \
	  --runtime=debug -o $@

model-check: $(MODEL_INTERPRETER)
	$(Q)cd $(MODEL_DIR) && ./model interpret $(SEED) $(BATCHES) 500 ./interpreter

check: $(if $(filter testsuite testsuite/ testsuite/model%,$(TESTS)),$(MODEL_INTERPRETER))

-include $(MODEL_OBJECTS:.o=.d)
