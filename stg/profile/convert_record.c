// Converts a binary record to a JSON profile.
#include "stg/profile/advice.h"
#include "stg/profile/calls.h"
#include "stg/profile/heap.h"
#include "stg/profile/sites.h"

// A chunk boundary is hot if it has at least MIN_HOT_REPEATS repeated overflows, and they are the
// majority of the overflows at that location. A deep recursion is not hot, because it fills each
// chunk.
enum { MIN_HOT_REPEATS = 1000 };

static json_t *describe_totals(const RpStatistics *statistics) {
  json_t *totals = json_object();
#define ADD_TOTAL(name, description)                                                               \
  rp_json_add_integer(totals, #name, (json_int_t)statistics->name);
  RP_STATISTICS(ADD_TOTAL)
  return totals;
}

static json_t *describe_time(const RpRecord *record) {
  const RpRecordHeader *head = &record->head;
  double continuations = 0;
  for (uint32_t id = 1; id <= head->site_count; id++)
    continuations += record->sites[id].counts.seconds;
  double mutator =
      head->total_seconds - head->collector_seconds - continuations - head->profiler_seconds;
  return json_pack("{s:f, s:f, s:f, s:f, s:f}", "total", head->total_seconds, "mutator",
                   MAX(mutator, 0), "collector", head->collector_seconds, "continuations",
                   continuations, "profiler", head->profiler_seconds);
}

static json_t *describe_frames(const json_t *sites) {
  json_t *by_function = json_object();
  for (size_t i = 0; i < json_array_size(sites); i++) {
    const json_t *frames = json_object_get(json_array_get(sites, i), "frames");
    for (size_t j = 0; j < json_array_size(frames); j++) {
      const json_t *frame = json_array_get(frames, j);
      rp_add_frame_words(by_function, rp_json_get_string(frame, "function"),
                         rp_json_get_string(frame, "file"), rp_json_get_integer(frame, "words"));
    }
  }
  json_t *sorted = rp_json_sort_descending(by_function, "words");
  json_decref(by_function);
  return sorted;
}

static json_t *describe_resume_sites(const json_t *sites) {
  json_auto_t *by_location = json_object();
  for (size_t i = 0; i < json_array_size(sites); i++) {
    const json_t *resumes = json_object_get(json_array_get(sites, i), "resume_sites");
    for (size_t j = 0; j < json_array_size(resumes); j++) {
      json_t *resume = json_copy(json_array_get(resumes, j));
      const char *location = rp_json_get_string(resume, "location");
      const json_t *earlier = json_object_get(by_location, location);
      rp_json_add_integer(resume, "resumes", rp_json_get_integer(earlier, "resumes"));
      rp_json_add_integer(resume, "one_shot_resumes",
                          rp_json_get_integer(earlier, "one_shot_resumes"));
      json_object_set_new(by_location, location, resume);
    }
  }
  return rp_json_sort_descending(by_location, "resumes");
}

static void add_overflows(const RpRecord *record, json_t *by_location,
                          const RpRecordedFrame *frame) {
  const char *location = rp_format_recorded_position(record, frame->position);
  const char *key = rp_arena_printf(record->arena, "%s\n%s", location, frame->position.function);
  json_t *entry = rp_json_get_or_insert(
      by_location, key,
      json_pack("{s:s, s:s}", "location", location, "function", frame->position.function));
  rp_json_add_integer(entry, "overflows", (json_int_t)frame->counts.overflows);
  rp_json_add_integer(entry, "repeats", (json_int_t)frame->counts.repeated_overflows);
  json_int_t repeats = rp_json_get_integer(entry, "repeats");
  json_object_set_new(entry, "hot",
                      json_boolean(repeats >= MIN_HOT_REPEATS &&
                                   2 * repeats > rp_json_get_integer(entry, "overflows")));
}

static json_t *describe_overflows(const RpRecord *record) {
  json_t *by_location = json_object();
  for (uint32_t id = 1; id <= record->head.frame_count; id++)
    if (record->frames[id].counts.overflows)
      add_overflows(record, by_location, &record->frames[id]);
  json_t *sorted = rp_json_sort_descending(by_location, "overflows");
  json_decref(by_location);
  return sorted;
}

static json_t *describe_timeline(const RpRecord *record) {
  json_t *timeline = json_array();
  for (uint32_t i = 0; i < record->head.timeline_sample_count; i++) {
    const RpTimelineSample *sample = &record->timeline[i];
    json_array_append_new(timeline, json_pack("{s:f, s:I, s:I}", "seconds", sample->seconds,
                                              "heap_bytes", (json_int_t)sample->heap_bytes,
                                              "words_copied", (json_int_t)sample->words_copied));
  }
  return timeline;
}

json_t *rp_profile_from_record(GBytes *bytes, const char *program, char *const *arguments) {
  g_auto(RpRecord) record;
  if (!rp_record_read(&record, bytes))
    return nullptr;
  json_t *argument_list = json_array();
  for (; *arguments; arguments++)
    json_array_append_new(argument_list, rp_json_make_string(*arguments));
  const RpRecordHeader *head = &record.head;
  json_t *profile = json_pack(
      "{s:s, s:i, s:o, s:o, s:b, s:{s:I, s:I}, s:o, s:o}", "format", RP_PROFILE_FORMAT, "version",
      RP_PROFILE_VERSION, "program", rp_json_make_string(program), "arguments", argument_list,
      "complete", head->complete, "options", "chunk_bytes", (json_int_t)head->chunk_bytes,
      "copy_limit_words", (json_int_t)head->copy_limit_words, "totals",
      describe_totals(&head->statistics), "seconds", describe_time(&record));
  json_t *sites = rp_describe_sites(&record);
  json_object_set_new(profile, "sites", sites);
  json_object_set_new(profile, "resume_sites", describe_resume_sites(sites));
  json_object_set_new(profile, "frames", describe_frames(sites));
  json_object_set_new(profile, "overflows", describe_overflows(&record));
  rp_add_advice(profile);
  json_object_set_new(profile, "timeline", describe_timeline(&record));
  rp_add_call_stacks(profile, &record);
  if (head->retainer_count)
    json_object_set_new(profile, "heap", rp_describe_heap(&record));
  return profile;
}
