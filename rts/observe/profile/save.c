// Writing the profile file: reprise/observe/profile_record.h.
#include <errno.h>
#include <limits.h>
#include <stdio.h>
#include <sys/stat.h>

#include "rts/base/base.h"
#include "rts/base/clock.h"
#include "rts/base/close_stream.h"
#include "rts/base/sizes.h"
#include "rts/observe/heap/heap_profile.h"
#include "rts/observe/observe.h"
#include "rts/observe/profile/state.h"
#include "rts/observe/statistics.h"

static void write_string(FILE *file, const char *text) {
  fputs(text ? text : "", file);
  fputc('\0', file);
}

// Index 0 is the peak, and the history follows.
static const RpHeapSample *get_heap_sample(const RpHeapProfile *heap, size_t index) {
  return index ? &heap->samples[index - 1] : &heap->peak;
}

static size_t count_bands(const RpHeapProfile *heap) {
  size_t count = 0;
  for (size_t i = 0; i <= heap->sample_count; i++)
    for (RpBreakdown breakdown = 0; breakdown < RP_BREAKDOWNS; breakdown++)
      count += get_heap_sample(heap, i)->bands[breakdown].count;
  return count;
}

// The root of the tree is not written, so a retainer's index is its number.
static size_t count_written_retainers(const RpHeapProfile *heap) {
  return rp_max(rp_count_retainers(&heap->peak_retainers), 1) - 1;
}

static void write_header(FILE *file, const RpCap *cap, bool complete) {
  const RpHeapProfile *heap = cap->runtime->observers->heap_profile;
  const RpProfile *profile = cap->profile;
  const RpRuntime *runtime = cap->runtime;
  RpRecordHeader header = {
      .complete = complete,
      .frame_count = profile->frames.numbers.count,
      .site_count = profile->sites.count,
      .cell_count = profile->cells.numbers.count,
      .timeline_sample_count = profile->timeline_sample_count,
      .resume_count = profile->resumes.numbers.count,
      .call_count = profile->calls.numbers.count,
      .retainer_count = count_written_retainers(heap),
      .band_count = count_bands(heap),
      .has_heap_overflowed = heap->has_overflowed,
      .statistics = rp_read_statistics(cap),
      .chunk_bytes = sizeof(RpChunk) + runtime->options.chunk_words * sizeof(RpWord),
      .copy_limit_words = runtime->options.copy_limit_words,
      .total_seconds = rp_get_run_seconds(cap),
      .collector_seconds = rp_get_collection_times(cap).cpu_seconds,
      .profiler_seconds = rp_get_active_seconds(&profile->overhead_counter) + heap->census_seconds +
                          rp_convert_to_seconds(RP_LOAD_RELAXED(profile->sampler.own_ns))};
  fwrite(&header, sizeof header, 1, file);
}

static void write_frame(FILE *file, const RpFrameEntry *entry) {
  RpSource source = rp_get_source(entry->info);
  RpFrameRecord record = {source.line, source.column, entry->info->kind, entry->overflows,
                          entry->repeated_overflows};
  fwrite(&record, sizeof record, 1, file);
  write_string(file, source.function);
  write_string(file, source.file);
}

static void write_origin_names(FILE *file, const RpOrigin *origin) {
  write_string(file, origin->source.function);
  write_string(file, origin->source.file);
  write_string(file, origin->operation);
}

static void write_site(FILE *file, const RpSite *site) {
  const RpSiteCounter *counters = site->counters;
  RpOrigin origin = *site->origin;
  RpSiteRecord record = {.line = origin.source.line,
                         .column = origin.source.column,
                         .prefix = site->prefix ? site->prefix->number : 0,
                         .caller = site->caller,
                         .sampled = site->sampled,
                         .captures = rp_get_event_count(&counters[RP_COUNTER_CAPTURE]),
                         .first_resumes = rp_get_event_count(&counters[RP_COUNTER_FIRST_RESUME]),
                         .second_resumes = rp_get_event_count(&counters[RP_COUNTER_SECOND_RESUME]),
                         .chunks_relinked = counters[RP_COUNTER_THAW].one_shot_count};
  for (RpSiteCounterKind kind = RP_COUNTER_FIRST_RESUME; kind <= RP_COUNTER_LATER_RESUME; kind++) {
    record.resumes += rp_get_event_count(&counters[kind]);
    record.one_shot_resumes += counters[kind].one_shot_count;
  }
  for (RpSiteCounterKind kind = 0; kind < RP_COUNTER_KINDS; kind++) {
    record.words[rp_get_counter_phase(&counters[kind])] +=
        rp_get_total_weight(&counters[kind]) - rp_get_event_count(&counters[kind]);
    record.seconds += rp_get_active_seconds(&counters[kind]);
    record.sampled |= rp_get_total_weight(&counters[kind]) != counters[kind].weight_at_last_sample;
  }
  fwrite(&record, sizeof record, 1, file);
  write_origin_names(file, &origin);
}

static void write_retainer(FILE *file, RpCap *cap, const RpVector *retainers, size_t index) {
  const RpRetainer *retainer = rp_get_retainer(retainers, index);
  RpRetainerRecord record = {retainer->parent, rp_intern_frame(cap, retainer->info),
                             retainer->is_caf, retainer->bytes, retainer->object_count};
  fwrite(&record, sizeof record, 1, file);
  const RpInfo *holder = rp_get_retainer(retainers, retainer->parent)->info;
  write_string(file, retainer->word ? rp_get_word_name(holder, retainer->word) : "");
}

static void write_bands(FILE *file, const RpHeapProfile *heap, size_t index,
                        RpBreakdown breakdown) {
  const RpHeapSample *sample = get_heap_sample(heap, index);
  for (size_t i = 0; i < sample->bands[breakdown].capacity; i++) {
    RpMapEntry band = sample->bands[breakdown].entries[i];
    if (!band.key)
      continue;
    RpBandRecord record = {index, breakdown == RP_BY_FUNCTION, sample->seconds, band.value};
    fwrite(&record, sizeof record, 1, file);
    write_string(file, rp_get_label(&heap->labels, band.key));
  }
}

static void write_profile(FILE *file, RpCap *cap, bool complete) {
  const RpProfile *profile = cap->profile;
  const RpHeapProfile *heap = cap->runtime->observers->heap_profile;
  // The header counts the frames that the retainers refer to.
  for (size_t number = 1; number <= count_written_retainers(heap); number++)
    rp_intern_frame(cap, rp_get_retainer(&heap->peak_retainers, number)->info);
  write_header(file, cap, complete);
  for (uint32_t number = 1; number <= profile->frames.numbers.count; number++)
    write_frame(file, rp_get_frame_entry(profile, number));
  for (size_t i = 0; i < profile->sites.count; i++)
    write_site(file, (const RpSite *)profile->sites.items[i]);
  for (uint32_t number = 1; number <= profile->cells.numbers.count; number++)
    fwrite(rp_get_cell(profile, number), sizeof(RpCell), 1, file);
  fwrite(profile->timeline, sizeof(RpTimelineSample), profile->timeline_sample_count, file);
  for (uint32_t number = 1; number <= profile->resumes.numbers.count; number++) {
    const RpResumeEntry *entry = rp_get_resume_entry(profile, number);
    fwrite(&entry->counts, sizeof entry->counts, 1, file);
    write_origin_names(file, entry->origin);
  }
  for (uint32_t number = 1; number <= profile->calls.numbers.count; number++)
    fwrite(rp_get_call_node(profile, number), sizeof(RpCallNode), 1, file);
  for (size_t number = 1; number <= count_written_retainers(heap); number++)
    write_retainer(file, cap, &heap->peak_retainers, number);
  for (size_t i = 0; i <= heap->sample_count; i++)
    for (RpBreakdown breakdown = 0; breakdown < RP_BREAKDOWNS; breakdown++)
      write_bands(file, heap, i, breakdown);
}

// Writes a temporary file and renames it, so that a killed program leaves no partial profile.
bool rp_save_profile(RpCap *cap, bool complete) {
  // Renaming over a device such as /dev/null would destroy it.
  struct stat status;
  if (stat(cap->profile->path, &status) == 0 && !S_ISREG(status.st_mode)) {
    errno = S_ISDIR(status.st_mode) ? EISDIR : ENOTSUP;
    return false;
  }
  char temporary_path[PATH_MAX];
  snprintf(temporary_path, sizeof temporary_path, "%s.part", cap->profile->path);
  FILE *file = fopen(temporary_path, "we");
  if (!file)
    return false;
  write_profile(file, cap, complete);
  return rp_close_stream(file) && rename(temporary_path, cap->profile->path) == 0;
}
