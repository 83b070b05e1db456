# The public headers, and the runtime library in its two variants.

RTS_HEADERS := $(patsubst rts/%,%,$(call sources,rts/include,*.h))
PRIMOP_HEADERS := $(addprefix include/reprise/,$(call sources,primops,*.h) $(call sources,primops,*.def))
HEADERS := include/reprise/config.h $(RTS_HEADERS) $(PRIMOP_HEADERS)

$(RTS_HEADERS): include/%: | $(srcdir)/rts/include/%
	$(link_to_source)

$(PRIMOP_HEADERS): include/reprise/%: | $(srcdir)/%
	$(link_to_source)

include/reprise/config.h: obj/config.h
	@mkdir -p $(@D)
	$(Q)cp $< $@

RUNTIME_SOURCES := $(call sources,rts,*.c) $(patsubst $(srcdir)/%,%,$(wildcard $(srcdir)/primops/*.c))
RUNTIME_CFLAGS := $(BASE_CFLAGS) $(GMP_CFLAGS) $(FFI_CFLAGS) -fPIC -fvisibility=hidden \
  -fno-strict-aliasing -fno-tree-slp-vectorize -ffunction-sections -fdata-sections
DEBUG_RUNTIME_CFLAGS := $(RUNTIME_CFLAGS) -DRP_DEBUG -O1
RUNTIME_LIBS := $(GMP_LIBS) $(FFI_LIBS) -lm -pthread

RUNTIME := lib/reprise/libreprise.a
DEBUG_RUNTIME := lib/reprise/libreprise-debug.a
RUNTIME_OBJECTS := $(RUNTIME_SOURCES:%.c=obj/runtime/%.o)
DEBUG_RUNTIME_OBJECTS := $(RUNTIME_SOURCES:%.c=obj/runtime-debug/%.o)
RUNTIME_LISTING := $(call listing,runtime,$(RUNTIME_SOURCES))

obj/runtime/%.o: $(srcdir)/%.c Makefile | $(HEADERS)
	$(call compile,$(RUNTIME_CFLAGS))

obj/runtime-debug/%.o: $(srcdir)/%.c Makefile | $(HEADERS)
	$(call compile,$(DEBUG_RUNTIME_CFLAGS))

# The symbols that loaded code can refer to, as a table that only the loader links.
obj/runtime/symbols.s: $(filter-out obj/runtime/rts/main/%,$(RUNTIME_OBJECTS))
obj/runtime-debug/symbols.s: $(filter-out obj/runtime-debug/rts/main/%,$(DEBUG_RUNTIME_OBJECTS))
obj/runtime/symbols.s obj/runtime-debug/symbols.s: $(srcdir)/mk/symbol-table.awk $(RUNTIME_LISTING)
	$(call step,SYMBOLS)
	$(Q)readelf --syms --wide $(filter %.o,$^) | awk -f $(filter %.awk,$^) >$@

obj/runtime/symbols.o obj/runtime-debug/symbols.o: %.o: %.s
	$(Q)$(CC) -c $< -o $@

$(RUNTIME): obj/runtime/symbols.o $(RUNTIME_OBJECTS) $(RUNTIME_LISTING)
	$(archive)

$(DEBUG_RUNTIME): obj/runtime-debug/symbols.o $(DEBUG_RUNTIME_OBJECTS) $(RUNTIME_LISTING)
	$(archive)

all: $(HEADERS) $(RUNTIME) $(DEBUG_RUNTIME)

-include $(RUNTIME_OBJECTS:.o=.d) $(DEBUG_RUNTIME_OBJECTS:.o=.d)
