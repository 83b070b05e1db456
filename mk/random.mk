# The generators of random programs, for testsuite/pure, testsuite/space and testsuite/backend.

GENERATORS := $(addprefix obj/testsuite/,pure/generate space/generate backend/arithmetic backend/pressure)
# The generated programs of testsuite/backend are linked with these.
GENERATOR_SUPPORT := obj/testsuite/backend/oracle.o obj/testsuite/backend/checksum.o

$(GENERATORS): %: %.o
	$(call link,$(COMPILER_LIBS) -lm)

obj/testsuite/backend/arithmetic: obj/testsuite/backend/oracle.o

check: $(GENERATORS) $(GENERATOR_SUPPORT) $(MODEL)

-include $(GENERATORS:=.d) $(GENERATOR_SUPPORT:.o=.d)
