#include "rts/observe/statistics.h"

#include <string.h>

#include "rts/base/clock.h"
#include "rts/base/sizes.h"
#include "rts/heap/heap.h"
#include "rts/observe/observe.h"
#include "rts/thread/scheduler.h"

static const struct {
  const char *name;
  const char *description;
  size_t offset;
} counters[] = {
#define DESCRIBE(name, description) {#name, description, offsetof(RpStatistics, name)},
    RP_STATISTICS(DESCRIBE)};

enum { COUNTER_COUNT = RP_COUNT_OF(counters) };

static double read_cpu_seconds(void) {
  return rp_convert_to_seconds(rp_read_clock_ns(CLOCK_PROCESS_CPUTIME_ID));
}

RpTimes rp_read_clocks(void) {
  return (RpTimes){read_cpu_seconds(), rp_convert_to_seconds(rp_read_clock_ns(CLOCK_MONOTONIC))};
}

double rp_get_run_seconds(const RpCap *cap) {
  return read_cpu_seconds() - cap->runtime->observers->history.run_start.cpu_seconds;
}

RpTimes rp_get_run_times(const RpCap *cap) {
  RpTimes start = cap->runtime->observers->history.run_start;
  RpTimes now = rp_read_clocks();
  return (RpTimes){now.cpu_seconds - start.cpu_seconds, now.wall_seconds - start.wall_seconds};
}

RpTimes rp_get_collection_times(const RpCap *cap) {
  const RpCollectionHistory *history = &cap->runtime->observers->history;
  return (RpTimes){history->cpu_seconds[0] + history->cpu_seconds[1], history->wall_seconds};
}

void rp_record_collection(RpCap *cap, bool major) {
  RpRuntime *runtime = cap->runtime;
  RpCollectionHistory *history = &runtime->observers->history;
  RpTimes start = history->collection_start;
  RpTimes end = rp_get_run_times(cap);
  RpWord allocated_bytes = rp_read_statistics(cap).allocated_bytes;
  history->last = (RpCollectionRecord){
      .major = major,
      .allocated_bytes = allocated_bytes - history->allocated_bytes,
      .copied_bytes = runtime->heap->last_copied_bytes,
      .live_bytes = rp_get_heap_used_bytes(runtime),
      .large_bytes = runtime->heap->large.old_bytes,
      .duration = {end.cpu_seconds - start.cpu_seconds, end.wall_seconds - start.wall_seconds},
  };
  history->cpu_seconds[major] += history->last.duration.cpu_seconds;
  history->wall_seconds += history->last.duration.wall_seconds;
  history->allocated_bytes = allocated_bytes;
  history->max_large_bytes = rp_max(history->max_large_bytes, history->last.large_bytes);
  if (major)
    history->cumulative_live_bytes += cap->heap->statistics.live_bytes;
}

// `owner` may be running. It writes its counters with plain stores, and any recent value is
// acceptable.
[[gnu::no_sanitize("thread")]] static void add_capability_counters(RpStatistics *sum,
                                                                   const RpCap *owner) {
#define ADD_COUNTER(name, description) sum->name += RP_LOAD_RELAXED(owner->statistics.name);
  RP_STATISTICS(ADD_COUNTER)
  sum->allocated_bytes += (RpWord)RP_LOAD_RELAXED(owner->hp) - rp_get_nursery_range(owner).start;
}

RpWord rp_get_allocated_bytes(const RpCap *cap) {
  RpStatistics statistics = {};
  add_capability_counters(&statistics, cap);
  return statistics.allocated_bytes;
}

RpSparkCounts rp_count_sparks(const RpRuntime *runtime) {
  RpSparkCounts counts = {};
  RP_FOR_EACH_CAPABILITY(owner, runtime) {
    counts.created += owner->local_scheduler->sparks.created_count;
    counts.converted += owner->local_scheduler->sparks.converted_count;
  }
  return counts;
}

RpStatistics rp_read_statistics(const RpCap *cap) {
  RpStatistics statistics = cap->heap->statistics;
  RP_FOR_EACH_CAPABILITY(owner, cap->runtime) {
    add_capability_counters(&statistics, owner);
  }
  statistics.peak_heap_bytes =
      rp_max(statistics.peak_heap_bytes, rp_get_heap_used_bytes(cap->runtime));
  statistics.words_copied =
      statistics.words_captured + statistics.words_resumed + statistics.words_thawed;
  return statistics;
}

const RpWord *rp_find_statistic(const RpStatistics *statistics, const char *name) {
  for (size_t i = 0; i < COUNTER_COUNT; i++)
    if (strcmp(counters[i].name, name) == 0)
      return (const RpWord *)((const char *)statistics + counters[i].offset);
  return nullptr;
}

// Prints `number` with a comma between groups of three digits, independently of the locale.
static void print_count(FILE *file, RpWord number, const char *description) {
  char text[sizeof "18,446,744,073,709,551,615"] = "";
  char *start = text + sizeof text - 1;
  for (int digits = 0; number || !digits; digits++, number /= 10) {
    if (digits && digits % 3 == 0)
      *--start = ',';
    *--start = (char)('0' + number % 10);
  }
  fprintf(file, "%18s %s\n", start, description);
}

void rp_print_statistics(const RpCap *cap, FILE *file) {
  RpStatistics statistics = rp_read_statistics(cap);
  for (size_t i = 0; i < COUNTER_COUNT; i++)
    print_count(file, *rp_find_statistic(&statistics, counters[i].name), counters[i].description);
  bool is_parallel = cap->runtime->cap_count > 1;
  if (is_parallel) {
    RpSparkCounts sparks = rp_count_sparks(cap->runtime);
    print_count(file, cap->runtime->cap_count, "capabilities");
    print_count(file, sparks.created, "sparks created");
    print_count(file, sparks.converted, "sparks converted");
  }
  const double *collection_seconds = cap->runtime->observers->history.cpu_seconds;
  double total = rp_get_run_seconds(cap);
  fprintf(file, "%16.3f s in the program\n", total - collection_seconds[0] - collection_seconds[1]);
  fprintf(file, "%16.3f s in minor collections\n", collection_seconds[0]);
  fprintf(file, "%16.3f s in major collections\n", collection_seconds[1]);
  fprintf(file, "%16.3f s of CPU time in all\n", total);
  if (is_parallel) {
    fprintf(file, "%16.3f s of wall time in collections\n",
            rp_get_collection_times(cap).wall_seconds);
    fprintf(file, "%16.3f s of wall time in all\n", rp_get_run_times(cap).wall_seconds);
  }
}
