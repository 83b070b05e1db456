# Microbenchmarks of the runtime: testsuite/bench/README.md.

.PHONY: bench
MICRO_DIR := testsuite/bench/micro
MICRO := obj/$(MICRO_DIR)/micro
MICRO_OBJECTS := $(patsubst %.c,obj/%.o,$(call sources,$(MICRO_DIR),*.c))
MICRO_STOPWATCH := obj/$(MICRO_DIR)/stopwatch.o

ifeq ($(HAVE_BENCHMARK),yes)

$(MICRO_OBJECTS): obj/%.o: $(srcdir)/%.c Makefile | $(HEADERS)
	$(call compile,$(filter-out -fPIC,$(RUNTIME_CFLAGS)))

$(MICRO_STOPWATCH): obj/%.o: $(srcdir)/%.cc Makefile
	$(call step,CXX)
	$(Q)$(CXX) -iquote $(srcdir) $(WARNINGS) $(BENCHMARK_CFLAGS) $(CPPFLAGS) $(CXXFLAGS) -MMD -MP \
	  -c $< -o $@

# Linked as programs are, so that the inline paths are the same code.
$(MICRO): $(MICRO_OBJECTS) $(MICRO_STOPWATCH) $(RUNTIME)
	$(call step,LINK)
	$(Q)$(CXX) $(SANITIZE) $(USE_LINKER) $(LDFLAGS) -no-pie $^ $(BENCHMARK_LIBS) $(RUNTIME_LIBS) -o $@

bench: $(MICRO)
	$(Q)$< --benchmark_counters_tabular=true $(if $(ONLY),'--benchmark_filter=$(value ONLY)') \
	  --benchmark_min_time=$(or $(MIN_TIME),0.1) $(BENCH_FLAGS) $(RTS)

check: $(if $(filter testsuite testsuite/ testsuite/bench testsuite/bench/ $(MICRO_DIR).t,$(TESTS)),$(MICRO))

-include $(MICRO_OBJECTS:.o=.d) $(MICRO_STOPWATCH:.o=.d)

else

bench:
	@echo 'make bench needs Google Benchmark and a C++ compiler, which configure did not find.' >&2
	@echo 'On Debian, install libbenchmark-dev and g++; then run ./config.status --recheck in $(CURDIR).' >&2
	@false

endif
