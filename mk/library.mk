# The STG library, as the package lib/reprise/packages/std.

# Make rebuilds a whole package, and the cache supplies the modules that have not changed.
PACKAGE := REPRISE_CACHE=obj/cache $(REPRISE) package
# What any package depends on, besides its sources.
PACKAGE_TOOLS := $(REPRISE) $(HEADERS) $(call listing,headers,$(HEADERS))

LIBRARY_DIR := lib/reprise/packages/std
LIBRARY_SOURCES := $(call sources,stg/lib,*.stg) $(call sources,stg/lib,*.c)
LIBRARY := $(LIBRARY_DIR)/checked.a $(LIBRARY_DIR)/unchecked.a

$(LIBRARY): $(LIBRARY_DIR)/%.a: $(addprefix $(srcdir)/,$(LIBRARY_SOURCES)) $(PACKAGE_TOOLS) \
    $(call listing,library,$(LIBRARY_SOURCES))
	$(call step,PACKAGE)
	$(Q)$(PACKAGE) $(srcdir)/stg/lib $(filter %.c,$^) -o $(@D) --no-std --pic $(filter --unchecked,--$*)

all: $(LIBRARY)
