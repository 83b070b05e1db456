# The Haskell front end: docs/haskell.md. Without --with-ghc, the command only says how to get it.

ifeq ($(WITH_GHC),yes)

GHC_HOME := lib/reprise/ghc
GHC_LIBDIR := $(shell $(GHC) --print-libdir)
GHC_VERSION := $(shell $(GHC) --numeric-version)
GHC_PKG := $(dir $(GHC))ghc-pkg
EXPORTER := $(GHC_HOME)/bin/ghc
GHC_DATABASE := $(GHC_HOME)/package.conf.d/package.cache
GHC_PACKAGE := lib/reprise/packages/ghc/unchecked.a

# The packages that come with one version of GHC or another. The first are compiled here, the second
# when a program first imports them, and the third are only for Template Haskell and Setup.hs.
select_installed = $(filter $1,$(GHC_INSTALLED))
include obj/ghc/installed.mk
CORE_LIBRARIES := $(call select_installed,base ghc-internal containers template-haskell ghc-prim \
  transformers ghc-bignum ghc-boot-th array deepseq mtl stm pretty)
OTHER_LIBRARIES := $(call select_installed,Cabal Cabal-syntax binary bytestring directory exceptions filepath \
  ghc-compact ghc-experimental haskeline hpc integer-gmp os-string parsec process \
  semaphore-compat terminfo text time unix xhtml)
HOST_LIBRARIES := $(call select_installed,ghc ghc-boot ghc-heap ghc-platform ghci libiserv rts system-cxx-std-lib)

# Debian's separate packages, in haskell-packages/, may have the names of a later version's libraries.
obj/ghc/installed.mk: $(GHC)
	@mkdir -p $(@D)
	$(Q)$(GHC_PKG) dump --global | awk -v RS='\n---\n' '!/haskell-packages/ { print "GHC_INSTALLED += " $$2 }' >$@

prepared = $(patsubst %,obj/ghc/%.prepared,$1)
exported = $(patsubst %,obj/ghc/%.exported,$1)

all: $(GHC_PACKAGE) $(GHC_HOME)/bin/ghc-pkg $(GHC_HOME)/include/Rts.h $(call prepared,$(OTHER_LIBRARIES))

# The exporter and its files.

EXPORTER_PATH := $(addprefix $(srcdir)/stg/ghc/,exporter exporter/ghc-$(basename $(GHC_VERSION)))
EXPORTER_SOURCES := $(wildcard $(EXPORTER_PATH:=/*.hs))
GHC_FLAGS := -v0 -XHaskell2010 -Wall $(WERROR) -dynamic -package-env=- $(addprefix -i,$(EXPORTER_PATH))

# It is linked dynamically, as GHC is, so that it shares its libraries with Template Haskell's code.
$(EXPORTER): $(EXPORTER_SOURCES)
	$(call step,GHC)
	$(Q)$(GHC) $(GHC_FLAGS) -O -threaded -package ghc -outputdir obj/ghc/exporter -fkeep-cafs \
	  '-DGHC_LIBDIR="$(GHC_LIBDIR)"' '-DGHC_PATH="$(GHC)"' '-with-rtsopts=-A32m -O128m -K512m -I0' \
	  -rtsopts=ignoreAll $(srcdir)/stg/ghc/exporter/Main.hs -o $@
	$(Q)touch $@

# The tool looks for GHC's settings beside the database.
$(GHC_HOME)/bin/ghc-pkg: $(srcdir)/stg/ghc/ghc-pkg.in
	@mkdir -p $(@D)
	$(Q)cp $(GHC_LIBDIR)/settings $(GHC_HOME)
	$(Q)sed 's,@GHC_PKG@,$(GHC_PKG),' $< >$@ && chmod +x $@

$(GHC_HOME)/include/Rts.h: | $(srcdir)/stg/ghc/include/Rts.h
	$(link_to_source)

$(GHC_DATABASE): $(srcdir)/stg/ghc/lib/reprise.conf.in
	$(call step,GHC-PKG)
	$(Q)for name in $(CORE_LIBRARIES) $(OTHER_LIBRARIES) $(HOST_LIBRARIES); do \
	  $(GHC_PKG) describe --global --expand-pkgroot $$name >$(@D)/$$name.conf || exit; done
	$(Q)sed "s/@VERSION@/$(VERSION)/; s/@BASE@/$$($(GHC_PKG) field --global --simple-output base id)/" $< \
	  >$(@D)/reprise.conf
	$(Q)$(GHC_PKG) recache --package-db=$(@D)

GHC_RTS_MODULES := $(wildcard $(srcdir)/stg/ghc/*.stg)

# The timestamp changes only with the contents, because a change exports all the libraries again.
$(GHC_HOME)/operations: obj/ghc/operations
	$(Q)mkdir -p $(@D) && { cmp -s $< $@ || cp $< $@; }

list_exports = sed -n '/^module.*($$/,/^);/s/^ //p' $1 | tr -cs '[:alnum:]_' '\n' | \
  sed -n 's/^./export $(basename $(notdir $1)) &/p';

obj/ghc/operations: $(addprefix $(srcdir)/,stg/ghc/operations.in $(call sources,primops,*.def)) $(GHC_RTS_MODULES)
	@mkdir -p $(@D)
	$(Q){ $(CC) -E -P -x c -iquote $(srcdir) $< | tr -d '"'; \
	  $(foreach module,$(GHC_RTS_MODULES),$(call list_exports,$(module))) } | grep . | sort >$@

$(GHC_HOME)/version: $(EXPORTER_SOURCES) $(GHC_HOME)/operations $(srcdir)/stg/ghc/prepare/Main.hs \
    $(addprefix $(srcdir)/,$(call sources,stg/ghc/lib,*.hs))
	$(Q){ cat $^ && $(GHC_PKG) field --global base abi; } | sha256sum | head -c 16 >$@

# The libraries.

GHC_TREE := obj/ghc/source
$(GHC_TREE)/libraries:
	$(call step,FETCH)
	$(Q)$(if $(GHC_SOURCE),ln -sfn '$(GHC_SOURCE)'/libraries '$(GHC_SOURCE)'/utils $(@D),\
	  $(srcdir)/stg/ghc/fetch-source obj/ghc ghc && mv -T obj/ghc/ghc $(@D))
	$(Q)test -d $@/base || { echo "There is no libraries/base in GHC's source." >&2; exit 1; }

obj/ghc/prepare: $(srcdir)/stg/ghc/prepare/Main.hs $(srcdir)/stg/ghc/exporter/UnitName.hs
	$(call step,GHC)
	$(Q)$(GHC) $(GHC_FLAGS) -outputdir obj/ghc/prepare-objects $< -o $@
	$(Q)touch $@

# The file holds the prefix of the package's STG modules.
$(call prepared,$(CORE_LIBRARIES) $(OTHER_LIBRARIES)): obj/ghc/%.prepared: obj/ghc/prepare \
    | $(GHC_DATABASE) $(GHC_TREE)/libraries
	$(Q)$< $(GHC_TREE) $(GHC_HOME) $* $(if $(filter $*,$(CORE_LIBRARIES)),obj/ghc/$*.args) >$@

EXPORT_TOOLS := $(EXPORTER) $(GHC_HOME)/operations | $(GHC_HOME)/version $(GHC_DATABASE)

# The C code of ghc-bignum does not check what malloc returns.
ghc-bignum_FLAGS := -optc-Dmalloc=rp_ghc_malloc

# Each is compiled against the installed interfaces of the others, so they need no order.
$(call exported,$(CORE_LIBRARIES)): obj/ghc/%.exported: obj/ghc/%.prepared $(EXPORT_TOOLS)
	$(call step,EXPORT)
	$(Q)prefix=$$(cat $<) && rm -rf obj/ghc/stg/$$prefix && cd $(GHC_HOME)/source && \
	  ../bin/ghc @../../../../obj/ghc/$*.args $($*_FLAGS) -outputdir ../../../../obj/ghc/stg/$$prefix
	$(Q)touch $@

REPRISE_LIBRARY := $(addprefix $(srcdir)/,$(call sources,stg/ghc/lib,*.hs))
EXPORT_REPRISE_LIBRARY := $(EXPORTER) -v0 -O2 -XHaskell2010 -Wall $(WERROR) -package-env=- -hide-all-packages -package base \
  -package ghc-prim -this-unit-id reprise -no-link -odir obj/ghc/stg/Reprise

$(call exported,reprise): $(REPRISE_LIBRARY) $(addprefix $(srcdir)/stg/ghc/,RtsApi.hs host_primops.c) $(EXPORT_TOOLS)
	$(call step,EXPORT)
	$(Q)rm -rf obj/ghc/stg/Reprise $(GHC_HOME)/reprise
	$(Q)$(EXPORT_REPRISE_LIBRARY) -dynamic-too -hidir $(GHC_HOME)/reprise $(REPRISE_LIBRARY)
	$(Q)$(EXPORT_REPRISE_LIBRARY) -outputdir obj/ghc/stg/Reprise $(srcdir)/stg/ghc/RtsApi.hs
	$(Q)$(CC) -std=gnu23 $(WARNINGS) -fPIC -c $(filter %.c,$^) -o obj/ghc/host_primops.o
	$(Q)$(GHC) -v0 -package-env=- -shared -dynamic obj/ghc/host_primops.o $$(find obj/ghc/stg/Reprise -name '*.dyn_o') \
	  $$(grep -oh '"reprise_[[:alnum:]]*"' $(REPRISE_LIBRARY) | tr -d '"' | \
	    sed 's/.*/-optl-Wl,--defsym=&=rp_report_primop_on_host/') \
	  -o $(GHC_HOME)/reprise/libHSreprise-ghc$(GHC_VERSION).so
	$(Q)touch $@

# The package is made from the first links, and --library compiles the second.
GHC_RTS_LINKS := $(foreach directory,obj/ghc/stg $(GHC_HOME)/stg,$(addprefix $(directory)/,$(notdir $(GHC_RTS_MODULES))))
$(GHC_RTS_LINKS):
	@mkdir -p $(@D)
	$(Q)ln -sfr $(srcdir)/stg/ghc/$(@F) $@

all: $(GHC_RTS_LINKS)

GHC_RTS_SOURCES := $(addprefix $(srcdir)/,$(call sources,stg/ghc/rts,*.[ch]))
GHC_INCLUDES = $(addprefix -I,$(shell $(GHC_PKG) field --global --simple-output --expand-pkgroot rts include-dirs))

# The object files add the libraries' C code. They also contain the STG, which --library needs.
$(GHC_PACKAGE): $(call exported,$(CORE_LIBRARIES) reprise) $(GHC_RTS_MODULES) $(GHC_RTS_SOURCES) $(PACKAGE_TOOLS) \
    | $(GHC_RTS_LINKS)
	$(call step,PACKAGE)
	$(Q)REPRISE_CC='$(CC) -fPIC' $(PACKAGE) obj/ghc/stg $(filter %.c,$^) -I $(srcdir) \
	  $(filter -I%,$(FFI_CFLAGS)) $(GHC_INCLUDES) -o $(@D) --no-std --unchecked --names-only
	$(Q)find obj/ghc/stg -name '*.o' | sort | xargs $(AR) qsD $@

endif
