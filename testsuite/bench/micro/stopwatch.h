// Google Benchmark, for C.
#pragma once

#include <stddef.h>

#ifdef __cplusplus
extern "C" {
#endif

typedef struct RpStopwatch RpStopwatch;

// Removes the --benchmark_… options from argv.
void rp_stopwatch_take_options(int *argc, char **argv);
// `run` is called several times, with increasing iteration counts.
void rp_stopwatch_register(const char *name, void (*run)(RpStopwatch *stopwatch, void *context),
                           void *context);
// Returns how many benchmarks the filter selected.
size_t rp_stopwatch_run_all(void);

// Returns how many iterations to do before rp_stopwatch_end.
size_t rp_stopwatch_begin(RpStopwatch *stopwatch);
void rp_stopwatch_end(RpStopwatch *stopwatch);

// Pausing and continuing each cost a system call.
void rp_stopwatch_pause(RpStopwatch *stopwatch);
void rp_stopwatch_continue(RpStopwatch *stopwatch);

// Reports `total` divided by the number of iterations.
void rp_stopwatch_count(RpStopwatch *stopwatch, const char *name, double total);

#ifdef __cplusplus
}
#endif
