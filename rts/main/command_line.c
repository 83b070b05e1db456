#include "rts/main/command_line.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "reprise/base/failure.h"

#pragma weak rp_built_in_options

const RpBuiltInOptions *rp_get_built_in_options(void) {
  static const RpBuiltInOptions defaults = {RP_OPTIONS_SOME, ""};
  return &rp_built_in_options ? &rp_built_in_options : &defaults;
}

static bool has_new_path(const char *before, const char *after) {
  return after && after != before;
}

static const char *parse_under_policy(RpOptions *options, const char *option,
                                      RpOptionPolicy policy) {
  if (policy == RP_OPTIONS_NONE)
    return "runtime options are disabled; build with --rtsopts=all to enable them";
  RpOptions before = *options;
  const char *error = rp_parse_option(options, option);
  if (!error && policy != RP_OPTIONS_ALL &&
      (has_new_path(before.statistics_path, options->statistics_path) ||
       has_new_path(before.eventlog_path, options->eventlog_path) ||
       has_new_path(before.heap_profile_stem, options->heap_profile_stem) ||
       has_new_path(before.profile_path, options->profile_path)))
    return "options that name a path are disabled; build with --rtsopts=all to enable them";
  return error;
}

// `source` is a prefix for the error message.
static bool apply_option(RpOptions *options, const char *option, RpOptionPolicy policy,
                         const char *source) {
  const char *error = parse_under_policy(options, option, policy);
  if (error)
    rp_print_error("%s%s: %s", source, option, error);
  return !error;
}

static bool apply_words(RpOptions *options, char *text, RpOptionPolicy policy, const char *source) {
  for (const char *word; (word = strsep(&text, " \t\n\v\f\r"));)
    if (*word && !apply_option(options, word, policy, source))
      return false;
  return true;
}

static bool apply_arguments(RpCommandLine *line, int argc, char **argv, RpOptionPolicy policy) {
  int kept_count = argc > 0;
  bool in_rts_section = false;
  bool finished = policy == RP_OPTIONS_IGNORE || policy == RP_OPTIONS_IGNORE_ALL;
  for (int i = kept_count; i < argc; i++) {
    if (finished) {
      argv[kept_count++] = argv[i];
    } else if (strcmp(argv[i], "--RTS") == 0) {
      finished = true;
    } else if (strcmp(argv[i], "+RTS") == 0 || strcmp(argv[i], "-RTS") == 0) {
      in_rts_section = argv[i][0] == '+';
    } else if (!in_rts_section || strcmp(argv[i], "--") == 0) {
      finished = strcmp(argv[i], "--") == 0;
      argv[kept_count++] = argv[i];
    } else if (!apply_option(&line->options, argv[i], policy, "")) {
      return false;
    }
  }
  argv[kept_count] = nullptr;
  line->argument_count = kept_count;
  return true;
}

static const char *get_environment_options(RpOptionPolicy policy) {
  const char *text = policy == RP_OPTIONS_IGNORE_ALL ? nullptr : secure_getenv("GHCRTS");
  if (text && policy == RP_OPTIONS_NONE) {
    rp_print_error("warning: GHCRTS is ignored, since runtime options are disabled");
    return "";
  }
  return text ?: "";
}

int rp_parse_command_line(RpCommandLine *line, const RpBuiltInOptions *built_in, int argc,
                          char **argv) {
  *line = (RpCommandLine){.options = rp_get_default_options()};
  const char *environment = get_environment_options(built_in->policy);
  if (*built_in->text || *environment) {
    line->words = malloc(strlen(built_in->text) + strlen(environment) + 2);
    if (!line->words) {
      rp_print_error("out of memory");
      return RP_EXIT_OUT_OF_MEMORY;
    }
    char *environment_words = stpcpy(line->words, built_in->text) + 1;
    stpcpy(environment_words, environment);
    if (!apply_words(&line->options, line->words, RP_OPTIONS_ALL, "--with-rtsopts: ") ||
        !apply_words(&line->options, environment_words, built_in->policy, "GHCRTS: "))
      return RP_EXIT_FAILURE;
  }
  return apply_arguments(line, argc, argv, built_in->policy) ? 0 : RP_EXIT_FAILURE;
}
