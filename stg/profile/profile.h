// Profiles, in the JSON form that docs/profiling.md describes, and their reports.
#pragma once

#include <glib.h>
#include <jansson.h>

#define RP_PROFILE_FORMAT "reprise-profile"
enum { RP_OLDEST_PROFILE_VERSION = 1, RP_PROFILE_VERSION = 2 };

// Builds a profile from a program's record (reprise/observe/profile_record.h) and the source files
// that the record names. Returns NULL if the record is corrupt. `arguments` is NULL-terminated.
json_t *rp_profile_from_record(GBytes *bytes, const char *program, char *const *arguments);

// Accepts arbitrary `bytes`, and validates every member that rp_profile_format_comparison reads.
json_t *rp_profile_parse(const char *bytes, size_t length, GError **error);

// The caller frees the returned strings.
char *rp_profile_format_json(const json_t *profile);
char *rp_profile_format_table(const json_t *profile);
char *rp_profile_format_folded(const json_t *profile);
char *rp_profile_format_folded_time(const json_t *profile);
char *rp_profile_format_folded_allocation(const json_t *profile);
char *rp_profile_format_folded_heap(const json_t *profile);
char *rp_profile_format_comparison(const json_t *before, const json_t *after);
char *rp_profile_format_html(const json_t *profile);
