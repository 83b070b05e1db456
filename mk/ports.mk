# The testsuite with sanitizers, with coverage and on another processor: docs/building.md. Each has a build
# tree of its own under ports/.

MIN_COVERAGE_PERCENT := 90
PORTS := sanitized aarch64
PORT_TOOLS := $(abspath $(srcdir))/testsuite/ports
SYSROOT := $(CURDIR)/ports/sysroot
COVERAGE := $(CURDIR)/ports/coverage/obj/coverage
.PHONY: $(addprefix check-,$(PORTS)) coverage clean-ports

configure_sanitized = CC='$(CLANG)' --enable-sanitizers CFLAGS='-O1 -gline-tables-only'
configure_aarch64 = CC='$(PORT_TOOLS)/cross-cc $(SYSROOT)' CXX=false CLANG= \
  PKG_CONFIG='env PKG_CONFIG_SYSROOT_DIR=$(SYSROOT) PKG_CONFIG_LIBDIR=$(SYSROOT)/usr/lib/aarch64-linux-gnu/pkgconfig pkg-config'
configure_coverage = CC='$(PORT_TOOLS)/coverage-cc $(COVERAGE)' CXX=false CFLAGS=-O1

# Uses a relative path, since make cannot name files whose path has a space.
ports/%/Makefile: | $(srcdir)/configure
	$(call step,CONFIG)
	$(Q)cd $(@D) && $(if $(filter /%,$(srcdir)),,../../)$(srcdir)/configure --quiet --enable-werror $(configure_$*)

ports/aarch64/Makefile: | ports/sysroot/launcher

ports/sysroot/lib:
	$(call step,UNPACK)
	$(Q)$(srcdir)/testsuite/ports/unpack-sysroot $(@D)

ports/sysroot/launcher: $(srcdir)/testsuite/ports/launcher.c | ports/sysroot/lib
	$(call step,CC)
	$(Q)$(CC) -std=gnu23 -D_GNU_SOURCE $(WARNINGS) -O2 $< -o $@

check-sanitized check-aarch64: export TEST_TIMEOUT ?= 600

$(addprefix check-,$(PORTS)): check-%: ports/%/Makefile
	$(Q)$(MAKE) -C $(<D) check

# Stale counts would inflate the result, and the objects of programs are kept only when they are compiled.
coverage: ports/coverage/Makefile
	$(Q)rm -rf $(COVERAGE) $(<D)/obj/cache $(<D)/lib/reprise/packages
	$(Q)$(MAKE) -C $(<D) check
	$(Q)cd $(<D) && $(PORT_TOOLS)/coverage $(COVERAGE) $(MIN_COVERAGE_PERCENT)

clean distclean: clean-ports
clean-ports:
	rm -rf ports
