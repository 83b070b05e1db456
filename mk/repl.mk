# The host application that `reprise repl` runs, with each variant of the runtime. The loader needs the x86-64 back end.

REPL_OBJECTS := $(patsubst %.c,obj/%.o,$(call sources,stg/tools/repl,*.c)) obj/stg/tools/repl/library.o

obj/stg/tools/repl/%.o: COMPILER_CFLAGS += $(EDIT_CFLAGS)

obj/stg/tools/repl/library.o: $(srcdir)/stg/tools/repl/Repl.stg $(LIBRARY)
	$(call step,STG)
	$(Q)REPRISE_CACHE=obj/cache $(REPRISE) build --library --loader --names-only $< -o $@

lib/reprise/repl: $(REPL_OBJECTS) $(RUNTIME)
lib/reprise/repl-debug: $(REPL_OBJECTS) $(DEBUG_RUNTIME)
lib/reprise/repl lib/reprise/repl-debug:
	$(call link,$(EDIT_LIBS) $(GLIB_LIBS) $(RUNTIME_LIBS))

ifeq ($(BACKEND),X86_64)
all: lib/reprise/repl lib/reprise/repl-debug
endif
