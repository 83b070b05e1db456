#include "stg/driver/runtime_options.h"

#include "reprise/base/program.h"

static const char *const policy_names[] = {
    [RP_OPTIONS_SOME] = "some",     [RP_OPTIONS_ALL] = "all",
    [RP_OPTIONS_IGNORE] = "ignore", [RP_OPTIONS_IGNORE_ALL] = "ignoreAll",
    [RP_OPTIONS_NONE] = "none",
};

bool rp_parse_option_policy(const char *name, RpOptionPolicy *policy, GError **error) {
  for (*policy = 0; *policy < G_N_ELEMENTS(policy_names); ++*policy)
    if (g_str_equal(name, policy_names[*policy]))
      return true;
  return rp_set_error(
      error, "unknown value '%s'; --rtsopts needs one of: all, ignore, ignoreAll, none, some",
      name);
}

RpMachineModule *rp_lower_runtime_options(RpArena *arena, const RpCommandOptions *options) {
  const GPtrArray *texts = options->runtime_options;
  if (options->option_policy == RP_OPTIONS_SOME && !texts->len)
    return nullptr;
  g_autofree char *text = texts->len ? g_strjoinv(" ", (char **)texts->pdata) : g_strdup("");
  RpMachineModule *module = rp_machine_module_new(arena);
  RpLabel *label = rp_get_label(module, "rp_built_in_options", RP_LINK_EXPORTED);
  RpData *record = rp_define_data(module, RP_DATA_RECORD, label, RP_WORDS_OF(RpBuiltInOptions));
  record->words[offsetof(RpBuiltInOptions, policy) / sizeof(RpWord)].offset =
      options->option_policy;
  record->words[offsetof(RpBuiltInOptions, text) / sizeof(RpWord)].label =
      rp_get_string(module, rp_arena_printf(arena, "%s", text));
  return module;
}
