# Definitions that every fragment uses. The build tree has bin/, include/ and lib/ as they are installed, and
# everything else under obj/. `make V=1` shows the commands.

MAKEFLAGS += --no-builtin-rules
.DELETE_ON_ERROR:
.PHONY: all clean distclean
all:

Q := $(if $(V),,@)
# The first line of a recipe: $(call step,CC) announces the target and makes its directory.
step = @printf '  %-8s %s\n' '$1' '$@'; mkdir -p $(@D)

# $(call sources,DIRECTORY,PATTERN): matching files at any depth, named from the source root.
find_recursively = $(wildcard $1/$2) $(foreach d,$(wildcard $1/*/),$(call find_recursively,$(d:/=),$2))
sources = $(sort $(patsubst $(srcdir)/%,%,$(call find_recursively,$(srcdir)/$1,$2)))

# $(call listing,NAME,WORDS): a file that changes when WORDS do. A target that depends on it is
# remade when one of its sources is deleted.
listing = obj/$1.list$(shell mkdir -p obj; echo '$2' | cmp -s - obj/$1.list || echo '$2' >obj/$1.list)

CODE_DIRECTORIES := examples primops rts stg testsuite
WARNINGS := -Wall -Wextra -Wundef $(WERROR)
BASE_CFLAGS := -std=gnu23 -D_GNU_SOURCE -Iinclude -iquote $(srcdir) $(WARNINGS) $(MACHINE) $(SANITIZE) \
  $(CPPFLAGS) $(CFLAGS)

# $(call compile,FLAGS)
define compile
$(call step,CC)
$(Q)$(CC) $1 -MMD -MP -c $< -o $@
endef

# $(call link,LIBRARIES)
define link
$(call step,LINK)
$(Q)$(CC) $(SANITIZE) $(CFLAGS) $(USE_LINKER) $(LDFLAGS) $^ $1 -o $@
endef

# `q` keeps members that have the same base name.
define archive
$(call step,AR)
$(Q)rm -f $@ && $(AR) qc $@ $(filter %.o,$^) && $(AR) s $@
endef

# Links to its order-only prerequisite, so that a path in a diagnostic resolves to the source file.
define link_to_source
@mkdir -p $(@D)
$(Q)ln -sfr $| $@
endef

$(srcdir)/configure: $(srcdir)/configure.ac $(srcdir)/aclocal.m4
	cd $(srcdir) && autoconf && touch configure

config.status: $(srcdir)/configure
	./config.status --quiet --recheck

Makefile: config.status $(srcdir)/Makefile.in $(wildcard $(srcdir)/mk/*.in)
	./config.status --quiet

# The installed paths. Their parent directories may contain files of other packages.
TREE := bin/reprise include/reprise lib/reprise lib/pkgconfig/reprise.pc share/doc/reprise \
  share/man/man1/reprise.1

define remove_products
rm -rf obj $(TREE)
@rmdir -p $(dir $(TREE)) 2>/dev/null || true
endef

clean:
	$(remove_products)
	./config.status --quiet

distclean:
	$(remove_products)
	rm -f Makefile config.log config.status
