// Usage: micro [--benchmark_OPTION...] [RUNTIME-OPTION...]
#include <stdlib.h>

#include "testsuite/bench/micro/trial.h"

enum { EXIT_USAGE = 2, NAME_BYTES = 100 };

typedef struct Case {
  struct Case *next;
  const RpBenchmark *benchmark;
  const char *const *options;
  RpTrial trial;
} Case;

size_t rp_trial_begin(RpTrial *trial) {
  trial->before = rp_read_statistics(trial->cap);
  return rp_stopwatch_begin(trial->stopwatch);
}

void rp_trial_end(RpTrial *trial) {
  static const char *const counters[] = {"words_copied", "chunks_relinked", "allocated_bytes",
                                         "copied_bytes"};
  rp_stopwatch_end(trial->stopwatch);
  RpStatistics after = rp_read_statistics(trial->cap);
  for (size_t i = 0; i < sizeof counters / sizeof counters[0]; i++)
    rp_stopwatch_count(trial->stopwatch, counters[i],
                       (double)(*rp_find_statistic(&after, counters[i]) -
                                *rp_find_statistic(&trial->before, counters[i])));
}

static void run_trial(RpCap *cap, void *context) {
  Case *benchmark_case = context;
  benchmark_case->trial.cap = cap;
  benchmark_case->benchmark->run(&benchmark_case->trial);
}

static void run_case(RpStopwatch *stopwatch, void *context) {
  Case *benchmark_case = context;
  benchmark_case->trial.stopwatch = stopwatch;
  if (!fixture_run(benchmark_case->options, run_trial, benchmark_case))
    exit(EXIT_FAILURE);
}

static int append_argument(char *name, int length, const RpAxis *axis, size_t value) {
  if (!axis->name)
    return length;
  return length + snprintf(name + length, NAME_BYTES - length, "/%s:%zu", axis->name, value);
}

static Case *register_case(Case value) {
  Case *copy = malloc(sizeof value);
  if (!copy)
    abort();
  *copy = value;
  char name[NAME_BYTES];
  int length = snprintf(name, sizeof name, "%s", value.benchmark->name);
  length = append_argument(name, length, &value.benchmark->counts, value.trial.count);
  append_argument(name, length, &value.benchmark->sizes, value.trial.size_words);
  rp_stopwatch_register(name, run_case, copy);
  return copy;
}

static bool has_value(const RpAxis *axis, size_t index) {
  return index == 0 || axis->values[index];
}

// Registers every case of the table `benchmark`, and returns `cases` with them prepended.
static Case *register_benchmarks(Case *cases, const RpBenchmark *benchmark,
                                 const char *const *options) {
  for (; benchmark->name; benchmark++)
    for (size_t size = 0; has_value(&benchmark->sizes, size); size++)
      for (size_t count = 0; has_value(&benchmark->counts, count); count++) {
        RpTrial trial = {.count = benchmark->counts.values[count],
                         .size_words = benchmark->sizes.values[size]};
        cases = register_case((Case){cases, benchmark, options, trial});
      }
  return cases;
}

int main(int argc, char **argv) {
  rp_stopwatch_take_options(&argc, argv);
  argv[argc] = nullptr;
  const char *const *options = (const char *const *)argv + 1;
  if (!fixture_parse_options(&(RpOptions){0}, options))
    return EXIT_USAGE;
  Case *cases = register_benchmarks(nullptr, rp_control_benchmarks, options);
  cases = register_benchmarks(cases, rp_heap_benchmarks, options);
  size_t selected_count = rp_stopwatch_run_all();
  for (Case *next; cases; cases = next) {
    next = cases->next;
    free(cases);
  }
  return selected_count ? 0 : EXIT_USAGE;
}
