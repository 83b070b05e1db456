#include "rts/runtime/parse_options.h"

#include <ctype.h>
#include <errno.h>
#include <stdlib.h>
#include <string.h>

#include "rts/base/processors.h"
#include "rts/base/sizes.h"
#include "rts/stack/chunk.h"

#define KIB ((size_t)1 << 10)
#define MIB ((size_t)1 << 20)
#define GIB ((size_t)1 << 30)
#define MAX_SIZE_BYTES ((size_t)1 << 50)

// The underflow frame, a thread's initial frame, and headroom.
enum { MIN_CHUNK_WORDS = RP_UNDERFLOW_WORDS + 2 + RP_HEADROOM_WORDS };

enum { DEFAULT_SLICE_NS = 20 * 1000 * 1000, MIN_SLICE_NS = 100 * 1000 };
enum { DEFAULT_CENSUS_PERIOD_NS = 100 * 1000 * 1000 };

const char rp_options_help[] =
    "Options between +RTS and -RTS. A size is in bytes, or ends in k, m, g or w (words).\n"
    "  -A<size>             fix the nursery's size (default: 1m to 8m, by how much survives)\n"
    "  -F<factor>           let the old generation grow to this times what is live (default: 1.6)\n"
    "  -O<size>             let it grow by at least this between major collections (default: 2m)\n"
    "  -H[<size>]           let it grow to this before a major collection (default: 0)\n"
    "  -I<seconds>          the interval between idle collections; 0 for none (default: 0.3)\n"
    "  -M<size>             limit the live heap (default: 7/8 of the available memory)\n"
    "  -K<size>             limit each thread's stack (default: half of the available memory)\n"
    "  -ki<size>            a thread's first stack chunk (default: 384)\n"
    "  -kc<size>            later stack chunks (default: 32k; at most 1m)\n"
    "  --copy-limit=<size>  copy continuations up to this size; freeze larger ones (default: 32w)\n"
    "  -N[<n>]              run on n capabilities (default: 1; without n, one for each processor)\n"
    "  -maxN<n>             run on n capabilities, but on at most one for each processor\n"
    "  -C<seconds>          the time slice of a thread (default: 0.02)\n"
    "  --schedule-seed=<n>  switch threads at points that depend only on this number, not on time\n"
    "  --backtrace=<n>      list at most this many frames in a backtrace (default: 40)\n"
    "  -s[<file>]           print statistics at exit\n"
    "  -S[<file>]           the same, and a line for each collection\n"
    "  -t[<file>]           print one line of statistics at exit\n"
    "  --machine-readable   make -t print a list of pairs\n"
    "  -T                   collect statistics for GHC.Stats, and print none\n"
    "  -l[<classes>]        write an eventlog: of s (threads), g (collections), u (user events)\n"
    "  -ol<file>            write it here (default: <program>.eventlog)\n"
    "  -hT                  write a heap profile, by closure type\n"
    "  -hc                  write a heap profile, by allocating function\n"
    "  -i<seconds>          the interval between its samples (default: 0.1, and as the heap "
    "grows)\n"
    "  -po<stem>            write it to <stem>.hp (default: <program>.hp)\n"
    "  --record-heap        for `reprise profile --heap`, which gives it\n"
    "  --record=<file>      for `reprise profile`, which gives it\n"
    "  -DS                  check the heap and stacks at each collection (debug runtime)\n"
    "  -Ds, -Dg, -Dc        trace the scheduler, the collector or control operations (debug "
    "runtime)\n"
    "  --collect-always     collect after every allocation\n"
    "  --install-signal-handlers=<yes/no>  whether to handle SIGINT and SIGPIPE (default: yes)\n"
    "  --info               describe the runtime\n"
    "  -?, --help           print this\n"
    "These options of GHC have no effect: -AL -c -G -Iw -kb -m -Mgrace= -n -q -V -w "
    "-xn\n"
    "--copying-gc --nonmoving-gc\n";

static size_t compute_chunk_capacity(size_t size_bytes) {
  size_bytes = rp_min(size_bytes, RP_MAX_CHUNK_BYTES);
  size_t words = rp_max(size_bytes / sizeof(RpWord), RP_WORDS_OF(RpChunk) + MIN_CHUNK_WORDS);
  return words - RP_WORDS_OF(RpChunk);
}

RpOptions rp_get_default_options(void) {
  return (RpOptions){.nursery_bytes = MIB,
                     .max_nursery_bytes = 8 * MIB,
                     .min_old_growth_bytes = 2 * MIB,
                     .growth_factor = 1.6,
                     .first_chunk_words = compute_chunk_capacity(384),
                     .chunk_words = compute_chunk_capacity(32 * KIB),
                     .copy_limit_words = 32,
                     .backtrace_frames = 40,
                     .slice_ns = DEFAULT_SLICE_NS,
                     .idle_period_ns = RP_DEFAULT_IDLE_PERIOD_NS,
                     .census_period_ns = DEFAULT_CENSUS_PERIOD_NS,
                     .installs_signal_handlers = true};
}

// Returns a negative number unless `text` is a number with an optional one-character suffix.
static double parse_number(const char *text, char *suffix) {
  char *end = nullptr;
  double number = isdigit((unsigned char)text[text[0] == '.']) ? strtod(text, &end) : -1;
  if (number < 0 || (end[0] && end[1]))
    return -1;
  *suffix = (char)tolower((unsigned char)end[0]);
  return number;
}

static const char *parse_size(const char *text, size_t min_bytes, size_t max_bytes,
                              size_t *size_bytes) {
  static const char units[] = "wkmg";
  const size_t unit_bytes[] = {sizeof(RpWord), KIB, MIB, GIB, 1};
  char suffix = 0;
  double number = parse_number(text, &suffix);
  const char *unit = strchr(units, suffix);
  if (number < 0 || !unit)
    return "expected a size, such as 64k or 4m";
  number *= (double)unit_bytes[unit - units];
  if (number < (double)min_bytes)
    return "the size is too small";
  if (number > (double)max_bytes)
    return "the size is too large";
  *size_bytes = (size_t)number;
  return nullptr;
}

static void set_nursery(RpOptions *options, size_t size_bytes) {
  options->nursery_bytes = options->max_nursery_bytes = rp_round_up(size_bytes, sizeof(RpWord));
}

static void set_min_old_size(RpOptions *options, size_t size_bytes) {
  options->min_old_growth_bytes = size_bytes;
}

static void set_max_heap(RpOptions *options, size_t size_bytes) {
  options->max_heap_bytes = size_bytes;
}

// As in GHC, 0 is no limit.
static void set_max_stack(RpOptions *options, size_t size_bytes) {
  options->max_stack_words = size_bytes ? rp_max(size_bytes / sizeof(RpWord), 1) : SIZE_MAX;
}

static void set_first_chunk(RpOptions *options, size_t size_bytes) {
  options->first_chunk_words = compute_chunk_capacity(size_bytes);
}

static void set_chunk(RpOptions *options, size_t size_bytes) {
  options->chunk_words = compute_chunk_capacity(size_bytes);
}

static void set_copy_limit(RpOptions *options, size_t size_bytes) {
  options->copy_limit_words = size_bytes / sizeof(RpWord);
}

static const struct {
  const char *prefix;
  size_t min_bytes;
  size_t max_bytes;
  void (*set)(RpOptions *options, size_t size_bytes);
} sized_options[] = {
    {"-A", sizeof(RpWord), 16 * GIB, set_nursery},
    {"-O", 0, MAX_SIZE_BYTES, set_min_old_size},
    {"-M", 64 * KIB, MAX_SIZE_BYTES, set_max_heap},
    {"-K", 0, MAX_SIZE_BYTES, set_max_stack},
    {"-ki", 1, GIB, set_first_chunk},
    {"-kc", 1, GIB, set_chunk},
    {"-k", 1, GIB, set_first_chunk},
    // A continuation must fit a few frames and a thaw frame, and must be a small object.
    {"--copy-limit=", 16 * sizeof(RpWord), 1000 * sizeof(RpWord), set_copy_limit},
};

static const char *skip_prefix(const char *option, const char *prefix) {
  size_t length = strlen(prefix);
  return strncmp(option, prefix, length) == 0 ? option + length : nullptr;
}

static const char *parse_factor(RpOptions *options, const char *text) {
  char suffix = 0;
  double factor = parse_number(text, &suffix);
  if (factor < 1 || factor > 1000 || suffix)
    return "expected a number from 1 to 1000";
  options->growth_factor = factor;
  return nullptr;
}

// An empty `text` means 0.
static const char *parse_seconds(const char *text, uint64_t *nanoseconds) {
  char suffix = 0;
  double seconds = text[0] ? parse_number(text, &suffix) : 0;
  if (seconds < 0 || seconds > 1e6 || suffix)
    return "expected a number of seconds from 0 to 1000000";
  *nanoseconds = (uint64_t)(seconds * 1e9);
  return nullptr;
}

// As in GHC, 0 selects the shortest slice.
static const char *parse_slice(RpOptions *options, const char *text) {
  const char *error = parse_seconds(text, &options->slice_ns);
  options->slice_ns = rp_max(options->slice_ns, MIN_SLICE_NS);
  return error;
}

static const char *parse_idle_period(RpOptions *options, const char *text) {
  return text[0] ? parse_seconds(text, &options->idle_period_ns) : nullptr;
}

static const char *parse_suggested_heap(RpOptions *options, const char *text) {
  options->suggested_heap_bytes = SIZE_MAX;
  return text[0] ? parse_size(text, 0, MAX_SIZE_BYTES, &options->suggested_heap_bytes) : nullptr;
}

static const char *parse_unsigned(const char *text, uint64_t *number) {
  char *end = nullptr;
  errno = 0;
  *number = strtoull(text, &end, 10);
  return !isdigit((unsigned char)text[0]) || *end || errno ? "expected a whole number" : nullptr;
}

// As in GHC, all classes start enabled, and a minus sign disables the class that follows it.
static const char *parse_event_classes(RpOptions *options, const char *text) {
  static const char letters[] = "sgua";
  const unsigned classes[] = {RP_LOG_THREADS, RP_LOG_COLLECTIONS, RP_LOG_CAPTURES, RP_LOG_ALL};
  unsigned enabled = RP_LOG_ALL;
  for (; *text; text++) {
    bool disables = *text == '-';
    text += disables;
    const char *letter = *text ? strchr(letters, *text) : nullptr;
    if (!letter)
      return "expected the letters s, g, u or a, each optionally preceded by a minus sign";
    enabled = disables ? enabled & ~classes[letter - letters] : enabled | classes[letter - letters];
  }
  options->event_classes = enabled;
  return nullptr;
}

static const char *parse_path(const char **path, const char *text) {
  *path = text;
  return text[0] ? nullptr : "expected the name of a file";
}

static const char *parse_eventlog_path(RpOptions *options, const char *text) {
  return parse_path(&options->eventlog_path, text);
}

static const char *parse_profile_path(RpOptions *options, const char *text) {
  return parse_path(&options->profile_path, text);
}

static const char *parse_heap_breakdown(RpOptions *options, const char *text) {
  options->writes_heap_profile = true;
  options->heap_breakdown = strcmp(text, "c") == 0 ? RP_BY_FUNCTION : RP_BY_TYPE;
  return !text[0] || strcmp(text, "c") == 0 || strcmp(text, "T") == 0 ? nullptr
                                                                      : "expected -hT or -hc";
}

static const char *parse_census_period(RpOptions *options, const char *text) {
  options->has_census_period |= text[0] != '\0';
  return text[0] ? parse_seconds(text, &options->census_period_ns) : nullptr;
}

static const char *parse_heap_profile_stem(RpOptions *options, const char *text) {
  return parse_path(&options->heap_profile_stem, text);
}

static const char *set_statistics(RpOptions *options, RpStatisticsLevel level, const char *path) {
  options->statistics = level;
  options->statistics_path = path[0] && strcmp(path, "stderr") != 0 ? path : nullptr;
  return nullptr;
}

static const char *parse_one_line(RpOptions *options, const char *text) {
  return set_statistics(options, RP_STATISTICS_ONE_LINE, text);
}

static const char *parse_summary(RpOptions *options, const char *text) {
  return set_statistics(options, RP_STATISTICS_SUMMARY, text);
}

static const char *parse_verbose(RpOptions *options, const char *text) {
  return set_statistics(options, RP_STATISTICS_VERBOSE, text);
}

static const char *parse_signal_handlers(RpOptions *options, const char *text) {
  options->installs_signal_handlers = strcmp(text, "=no") != 0;
  return !text[0] || strcmp(text, "=yes") == 0 || strcmp(text, "=no") == 0 ? nullptr
                                                                           : "expected yes or no";
}

// The values of options that have no effect are still checked, so that a typing error is reported.
static const char *ignore_size([[maybe_unused]] RpOptions *options, const char *text) {
  return parse_size(text, 0, MAX_SIZE_BYTES, &(size_t){0});
}

static const char *ignore_number([[maybe_unused]] RpOptions *options, const char *text) {
  char suffix = 0;
  return !text[0] || (parse_number(text, &suffix) >= 0 && !suffix) ? nullptr : "expected a number";
}

static const char *ignore_parallel_option(RpOptions *options, const char *text) {
  return text[0] && strchr("abgimn", text[0]) ? ignore_number(options, text + 1)
                                              : "expected -qa, -qb, -qg, -qi, -qm or -qn";
}

static const char *parse_capabilities(RpOptions *options, const char *text) {
  uint64_t count = rp_min(rp_count_processors(), RP_MAX_CAPABILITIES);
  if (text[0] && (parse_unsigned(text, &count) || count < 1 || count > RP_MAX_CAPABILITIES))
    return "expected a number of capabilities from 1 to 128";
  options->capability_count = count;
  return nullptr;
}

static const char *parse_max_capabilities(RpOptions *options, const char *text) {
  const char *error_message = parse_capabilities(options, text);
  options->capability_count = rp_min(options->capability_count, rp_count_processors());
  return error_message;
}

static const char *parse_backtrace(RpOptions *options, const char *text) {
  return parse_unsigned(text, &options->backtrace_frames);
}

static const char *parse_seed(RpOptions *options, const char *text) {
  options->has_schedule_seed = true;
  return parse_unsigned(text, &options->schedule_seed);
}

static const char *parse_debug_class(RpOptions *options, const char *text) {
  static const char letters[] = "Ssgc";
  bool *const fields[] = {&options->verify_heap, &options->traces.scheduler, &options->traces.gc,
                          &options->traces.control};
  const char *letter = text[0] && !text[1] ? strchr(letters, text[0]) : nullptr;
  if (!letter)
    return "expected -DS, -Ds, -Dg or -Dc";
  *fields[letter - letters] = true;
#ifdef RP_DEBUG
  return nullptr;
#else
  return "this needs the debug runtime: build with --debug";
#endif
}

// These are tried first, and in order, since some begin with the prefix of another option.
static const struct {
  const char *prefix;
  const char *(*parse)(RpOptions *options, const char *text);
} other_options[] = {
    {"-AL", ignore_size},
    {"-c", ignore_number},
    {"-G", ignore_number},
    {"-Iw", ignore_number},
    {"-kb", ignore_size},
    {"-maxN", parse_max_capabilities},
    {"-m", ignore_number},
    {"-Mgrace=", ignore_size},
    {"-N", parse_capabilities},
    {"-n", ignore_size},
    {"-q", ignore_parallel_option},
    {"-V", ignore_number},
    {"-D", parse_debug_class},
    {"-F", parse_factor},
    {"-H", parse_suggested_heap},
    {"-I", parse_idle_period},
    {"-C", parse_slice},
    {"--backtrace=", parse_backtrace},
    {"--schedule-seed=", parse_seed},
    {"--install-signal-handlers", parse_signal_handlers},
    {"-l", parse_event_classes},
    {"-ol", parse_eventlog_path},
    {"-h", parse_heap_breakdown},
    {"-i", parse_census_period},
    {"-po", parse_heap_profile_stem},
    {"--record=", parse_profile_path},
    {"-t", parse_one_line},
    {"-s", parse_summary},
    {"-S", parse_verbose},
};

static const char *parse_switch(RpOptions *options, const char *option) {
  const struct {
    const char *name;
    bool *field; // NULL if the option has no effect
  } switches[] = {
      {"--collect-always", &options->collect_always},
      {"--machine-readable", &options->machine_readable},
      {"--record-heap", &options->records_heap},
      {"--info", &options->info},
      {"--help", &options->help},
      {"-?", &options->help},
      {"-w", nullptr},
      {"-xn", nullptr},
      {"--copying-gc", nullptr},
      {"--nonmoving-gc", nullptr},
      {"--io-manager=native", nullptr},
      {"--io-manager=posix", nullptr},
  };
  for (size_t i = 0; i < RP_COUNT_OF(switches); i++) {
    if (strcmp(option, switches[i].name) != 0)
      continue;
    if (switches[i].field)
      *switches[i].field = true;
    return nullptr;
  }
  if (strcmp(option, "-T") != 0)
    return "unknown option; +RTS --help lists them";
  options->statistics = options->statistics ?: RP_STATISTICS_COLLECTED;
  return nullptr;
}

const char *rp_parse_option(RpOptions *options, const char *option) {
  for (size_t i = 0; i < RP_COUNT_OF(other_options); i++) {
    const char *text = skip_prefix(option, other_options[i].prefix);
    if (text)
      return other_options[i].parse(options, text);
  }
  for (size_t i = 0; i < RP_COUNT_OF(sized_options); i++) {
    const char *size = skip_prefix(option, sized_options[i].prefix);
    if (!size)
      continue;
    size_t size_bytes;
    const char *error =
        parse_size(size, sized_options[i].min_bytes, sized_options[i].max_bytes, &size_bytes);
    if (!error)
      sized_options[i].set(options, size_bytes);
    return error;
  }
  return parse_switch(options, option);
}
