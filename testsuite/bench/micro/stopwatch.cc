#include "testsuite/bench/micro/stopwatch.h"

#include <benchmark/benchmark.h>

struct RpStopwatch {
  benchmark::State &state;
};

void rp_stopwatch_take_options(int *argc, char **argv) {
  benchmark::Initialize(argc, argv);
}

void rp_stopwatch_register(const char *name, void (*run)(RpStopwatch *, void *), void *context) {
  benchmark::RegisterBenchmark(name, [=](benchmark::State &state) {
    RpStopwatch stopwatch{state};
    run(&stopwatch, context);
  });
}

size_t rp_stopwatch_run_all() {
  size_t count = benchmark::RunSpecifiedBenchmarks();
  benchmark::Shutdown();
  return count;
}

// All the iterations are one batch, so the loop is in C and makes no call to the library.
size_t rp_stopwatch_begin(RpStopwatch *stopwatch) {
  stopwatch->state.KeepRunningBatch(stopwatch->state.max_iterations);
  return static_cast<size_t>(stopwatch->state.max_iterations);
}

void rp_stopwatch_end(RpStopwatch *stopwatch) {
  stopwatch->state.KeepRunning();
}

void rp_stopwatch_pause(RpStopwatch *stopwatch) {
  stopwatch->state.PauseTiming();
}

void rp_stopwatch_continue(RpStopwatch *stopwatch) {
  stopwatch->state.ResumeTiming();
}

void rp_stopwatch_count(RpStopwatch *stopwatch, const char *name, double total) {
  stopwatch->state.counters[name] = benchmark::Counter(total, benchmark::Counter::kAvgIterations);
}
