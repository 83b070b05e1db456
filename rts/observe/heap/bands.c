#include "rts/observe/heap/bands.h"

#include <stdio.h>

#include "reprise/object/source.h"
#include "rts/base/sizes.h"
#include "rts/observe/observe.h"

enum { MAX_LABEL_BYTES = 512 };

// These are the names of GHC's closure types, without the suffixes for layouts and states.
static const char *const kind_names[] = {
    [RP_FUNCTION] = "FUN",
    [RP_THUNK] = "THUNK",
    [RP_BLACKHOLE] = "BLACKHOLE",
    [RP_MUT_VAR] = "MUT_VAR",
    [RP_PROMPT_TAG] = "PRIM",
    [RP_THREAD] = "TSO",
    [RP_MVAR] = "MVAR",
    [RP_TVAR] = "TVAR",
    [RP_WEAK] = "WEAK",
    [RP_STABLE_NAME] = "PRIM",
    [RP_RECORD] = "MUT_PRIM",
    [RP_INDIRECTION] = "IND",
    [RP_SELECTOR] = "THUNK_SELECTOR",
    [RP_PARTIAL] = "PAP",
    [RP_BYTE_ARRAY] = "ARR_WORDS",
    [RP_ARRAY] = "MUT_ARR_PTRS",
    [RP_SMALL_ARRAY] = "SMALL_MUT_ARR_PTRS",
    [RP_CONTINUATION] = "CONTINUATION",
};

static const char *get_type_name(const RpInfo *info) {
  if (info->kind == RP_CONSTRUCTOR)
    return info->name;
  return info->kind < RP_COUNT_OF(kind_names) ? kind_names[info->kind] : "STACK";
}

// Whether `info` describes code, and so names the function that allocates its objects or frames.
static bool names_allocator(const RpInfo *info) {
  return info->generated && info->kind != RP_CONSTRUCTOR;
}

static RpWord intern_label(RpCap *cap, RpLabels *labels, const RpInfo *info,
                           RpBreakdown breakdown) {
  const RpWord *cached = rp_map_find(&labels->by_info[breakdown], (RpWord)info);
  if (cached)
    return *cached;
  char text[MAX_LABEL_BYTES];
  RpSource source = rp_get_source(info);
  if (breakdown == RP_BY_TYPE)
    snprintf(text, sizeof text, "%s", get_type_name(info));
  else if (!names_allocator(info))
    snprintf(text, sizeof text, "(%s)", get_type_name(info));
  else
    snprintf(text, sizeof text, "%s%s%s", source.file ?: "", source.file ? ":" : "",
             source.function);
  RpWord number = rp_intern_text(cap, &labels->texts, text);
  rp_map_insert(cap, &labels->by_info[breakdown], (RpWord)info, number);
  return number;
}

static void add_amount(RpCap *cap, RpAddressMap *map, RpWord key, RpWord amount) {
  RpWord *total = rp_map_find(map, key);
  if (total)
    *total += amount;
  else if (amount)
    rp_map_insert(cap, map, key, amount);
}

// Returns pointers to the sampled objects of all capabilities that `census` has counted.
static RpVector find_live_samples(RpCap *cap, const RpCensus *census) {
  RpVector samples = {};
  RP_FOR_EACH_CAPABILITY(owner, cap->runtime) {
    const RpAllocationSampler *sampler = &owner->local_observers->allocation_sampler;
    for (size_t i = 0; i < rp_count_sampled_objects(sampler); i++)
      if (rp_is_counted(census, rp_get_sampled_object(sampler, i)->pointer))
        rp_vector_push(cap, &samples, (RpWord)rp_get_sampled_object(sampler, i));
  }
  return samples;
}

// Moves the bytes of each info table to the code that allocated its live samples, in proportion to
// their weights: Note [Allocation sampling].
static void attribute_to_allocators(RpCap *cap, const RpCensus *census,
                                    RpAddressMap *bytes_by_info) {
  RpVector samples = find_live_samples(cap, census);
  RpAddressMap weights = {};
  for (size_t i = 0; i < samples.count; i++) {
    const RpSampledObject *sample = (const RpSampledObject *)samples.items[i];
    add_amount(cap, &weights, (RpWord)rp_get_header(sample->pointer), sample->weight_bytes);
  }
  for (size_t i = 0; i < samples.count; i++) {
    const RpSampledObject *sample = (const RpSampledObject *)samples.items[i];
    RpWord *weight = rp_map_find(&weights, (RpWord)rp_get_header(sample->pointer));
    RpWord *bytes = rp_map_find(bytes_by_info, (RpWord)rp_get_header(sample->pointer));
    RpWord share = (RpWord)((unsigned __int128)*bytes * sample->weight_bytes / *weight);
    *bytes -= share;
    *weight -= sample->weight_bytes;
    add_amount(cap, bytes_by_info, (RpWord)sample->allocator, share);
  }
  rp_map_free(&weights);
  rp_vector_free(&samples);
}

RpAddressMap rp_compute_bands(RpCap *cap, RpLabels *labels, const RpCensus *census,
                              RpBreakdown breakdown) {
  RpAddressMap bytes_by_info = {};
  for (size_t i = 0; i < rp_count_retainers(&census->retainers); i++) {
    const RpRetainer *retainer = rp_get_retainer(&census->retainers, i);
    add_amount(cap, &bytes_by_info, (RpWord)retainer->info, retainer->bytes);
  }
  if (breakdown == RP_BY_FUNCTION)
    attribute_to_allocators(cap, census, &bytes_by_info);
  RpAddressMap bands = {};
  for (size_t i = 0; i < bytes_by_info.capacity; i++) {
    RpMapEntry entry = bytes_by_info.entries[i];
    if (entry.key && entry.value)
      add_amount(cap, &bands, intern_label(cap, labels, (const RpInfo *)entry.key, breakdown),
                 entry.value);
  }
  rp_map_free(&bytes_by_info);
  return bands;
}

void rp_free_labels(RpLabels *labels) {
  rp_free_text_table(&labels->texts);
  for (RpBreakdown breakdown = 0; breakdown < RP_BREAKDOWNS; breakdown++)
    rp_map_free(&labels->by_info[breakdown]);
}
