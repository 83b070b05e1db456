# The compiler as an archive, and the programs that are made from it.

COMPILER_SOURCES := $(filter-out stg/lib/% stg/ghc/% stg/tools/% stg/driver/%,$(call sources,stg,*.c))
DRIVER_SOURCES := $(call sources,stg/driver,*.c)
COMPILER_CFLAGS := $(BASE_CFLAGS) -iquote obj $(ELF_CFLAGS) $(GLIB_CFLAGS) $(JANSSON_CFLAGS)
COMPILER_LIBS := $(GLIB_LIBS) $(JANSSON_LIBS) -lm -pthread

COMPILER := obj/libstg.a
REPRISE := bin/reprise

obj/stg/%.o: $(srcdir)/stg/%.c Makefile | $(HEADERS)
	$(call compile,$(COMPILER_CFLAGS))

$(COMPILER): $(COMPILER_SOURCES:%.c=obj/%.o) $(call listing,compiler,$(COMPILER_SOURCES))
	$(archive)

$(REPRISE): $(DRIVER_SOURCES:%.c=obj/%.o) $(COMPILER)
	$(call link,$(ELF_LIBS) $(COMPILER_LIBS))

all: $(REPRISE)

-include $(patsubst %.c,obj/%.d,$(call sources,stg,*.c))
