#include "stg/profile/advice.h"

#include "reprise/object/frame.h"

// Depth advice needs at least this median depth, and at least one copied word per frame per
// capture.
enum { MIN_DEPTH_FRAMES = 100 };

// One-shot advice needs `words_thawed` to exceed `words_copied / MIN_SAVING_DIVISOR`.
enum { MIN_SAVING_DIVISOR = 20 };

typedef struct Adviser {
  RpArena *arena;
  json_t *advice;
} Adviser;

static void add_advice(const Adviser *adviser, const json_t *site, const char *kind,
                       json_int_t words, const char *text) {
  json_array_append_new(adviser->advice,
                        json_pack("{s:s, s:s, s:O*, s:I, s:s}", "kind", kind, "location",
                                  rp_json_get_string(site, "location"), "callers",
                                  json_object_get(site, "callers"), "words", words, "text", text));
}

static void advise_abort(const Adviser *adviser, const json_t *site) {
  json_int_t words = rp_json_get_integer(site, "words_copied");
  bool is_primop = g_str_has_suffix(rp_json_get_string(site, "operation"), "#");
  add_advice(adviser, site, "abort", words,
             rp_arena_printf(adviser->arena, "never resumed: use abort#%s, which would save %s",
                             is_primop ? "" : " or an exception",
                             rp_format_counted_noun(adviser->arena, words, "word")));
}

// Lists the locations of the resumes of `site` that are not one-shot.
static const char *format_multi_shot_resumes(RpArena *arena, const json_t *site) {
  g_autoptr(GString) text = g_string_new(nullptr);
  const json_t *resumes = json_object_get(site, "resume_sites");
  for (size_t i = 0; i < json_array_size(resumes); i++) {
    const json_t *resume = json_array_get(resumes, i);
    if (rp_json_get_integer(resume, "one_shot_resumes") < rp_json_get_integer(resume, "resumes"))
      g_string_append_printf(text, "%s%s", text->len ? " and " : "",
                             rp_json_get_string(resume, "location"));
  }
  return rp_arena_printf(arena, "%s", text->str);
}

// A one-shot resume avoids only the words copied by thaws, and only for runs of frames that are
// long enough to be relinked.
static void advise_one_shot(const Adviser *adviser, const json_t *site) {
  json_int_t words = rp_json_get_integer(site, "words_thawed");
  add_advice(adviser, site, "one-shot", words,
             rp_arena_printf(adviser->arena, "%s once: a one-shot resume at %s would save up to %s",
                             rp_json_get_integer(site, "resumed_never") ? "resumed at most"
                                                                        : "always resumed",
                             format_multi_shot_resumes(adviser->arena, site),
                             rp_format_counted_noun(adviser->arena, words, "word")));
}

static void advise_reduced_depth(const Adviser *adviser, const json_t *site) {
  const json_t *frame = json_array_get(json_object_get(site, "frames"), 0);
  json_int_t words = rp_json_get_integer(frame, "words");
  json_int_t copied = rp_json_get_integer(site, "words_copied");
  json_int_t depth = rp_json_get_integer(json_object_get(site, "depth"), "p50");
  if (depth < MIN_DEPTH_FRAMES || words / depth < rp_json_get_integer(site, "captures") ||
      2 * words < copied || !*rp_json_get_string(frame, "file"))
    return;
  add_advice(adviser, site, "depth", words,
             rp_arena_printf(
                 adviser->arena,
                 "%s of the words are frames of %s, at a median depth of %s: make that a "
                 "loop, or put the prompt inside it",
                 rp_format_percentage(adviser->arena, (double)words, (double)copied),
                 rp_json_get_string(frame, "function"), rp_format_count(adviser->arena, depth)));
}

static void advise_on_site(const Adviser *adviser, const json_t *site) {
  json_int_t resumes = rp_json_get_integer(site, "resumes");
  if (!rp_json_get_integer(site, "captures") || !rp_json_get_integer(site, "words_copied"))
    return;
  if (!resumes)
    advise_abort(adviser, site);
  else if (!rp_json_get_integer(site, "resumed_many") &&
           rp_json_get_integer(site, "one_shot_resumes") < resumes &&
           rp_json_get_integer(site, "words_thawed") >
               rp_json_get_integer(site, "words_copied") / MIN_SAVING_DIVISOR)
    advise_one_shot(adviser, site);
  else
    advise_reduced_depth(adviser, site);
}

static void advise_on_overflows(const Adviser *adviser, const json_t *overflow_site,
                                json_int_t chunk_bytes) {
  enum { GROWTH_FACTOR = 4, KIB = 1024 };
  if (!json_is_true(json_object_get(overflow_site, "hot")) || chunk_bytes >= RP_MAX_CHUNK_BYTES)
    return;
  json_int_t suggested_bytes = MIN(GROWTH_FACTOR * MAX(chunk_bytes, 2 * KIB), RP_MAX_CHUNK_BYTES);
  add_advice(adviser, overflow_site, "chunk-size", 0,
             rp_arena_printf(
                 adviser->arena, "crosses a chunk boundary again %s times: try +RTS -kc%dk",
                 rp_format_count(adviser->arena, rp_json_get_integer(overflow_site, "repeats")),
                 (int)(suggested_bytes / KIB)));
}

void rp_add_advice(json_t *profile) {
  g_autoptr(RpArena) arena = rp_arena_new();
  Adviser adviser = {arena, json_array()};
  json_object_set_new(profile, "advice", adviser.advice);
  const json_t *sites = json_object_get(profile, "sites");
  for (size_t i = 0; i < json_array_size(sites); i++)
    advise_on_site(&adviser, json_array_get(sites, i));
  const json_t *overflow_sites = json_object_get(profile, "overflows");
  for (size_t i = 0; i < json_array_size(overflow_sites); i++)
    advise_on_overflows(&adviser, json_array_get(overflow_sites, i),
                        rp_json_get_integer(json_object_get(profile, "options"), "chunk_bytes"));
}
