// Parsing one +RTS option. testsuite/command/runtime_options.t has whole command lines.
#include "reprise/object/frame.h"
#include "rts/runtime/parse_options.h"
#include "testsuite/unit/tap.h"

#define KIB ((size_t)1 << 10)
#define MIB ((size_t)1 << 20)

static RpOptions parse_valid_option(const char *option) {
  RpOptions options = rp_get_default_options();
  const char *error_message = rp_parse_option(&options, option);
  if (error_message)
    TAP_OK(false, "%s: %s", option, error_message);
  return options;
}

#define ASSERT_SETS(option, field, expected)                                                       \
  TAP_OK(parse_valid_option(option).field == (expected), "%s sets %s", option, #field)
#define ASSERT_DEFAULT(option, field)                                                              \
  TAP_OK(parse_valid_option(option).field == rp_get_default_options().field,                       \
         "%s leaves %s at its default", option, #field)

static void test_sizes(void) {
  ASSERT_SETS("-M70000", max_heap_bytes, 70000);
  ASSERT_SETS("-M10000w", max_heap_bytes, 80000);
  ASSERT_SETS("-M64k", max_heap_bytes, 64 * KIB);
  ASSERT_SETS("-M64K", max_heap_bytes, 64 * KIB);
  ASSERT_SETS("-M1.5m", max_heap_bytes, 1536 * KIB);
  ASSERT_SETS("-M8G", max_heap_bytes, 8192 * MIB);
  ASSERT_SETS("-A4m", nursery_bytes, 4 * MIB);
  ASSERT_SETS("-A4m", max_nursery_bytes, 4 * MIB);
  ASSERT_SETS("-A9", nursery_bytes, 16);
  ASSERT_SETS("-O0", min_old_growth_bytes, 0);
  ASSERT_SETS("-K8m", max_stack_words, MIB);
  ASSERT_SETS("-K0", max_stack_words, SIZE_MAX);
  ASSERT_SETS("-ki100w", first_chunk_words, 100 - RP_WORDS_OF(RpChunk));
  ASSERT_SETS("-k100w", first_chunk_words, 100 - RP_WORDS_OF(RpChunk));
  ASSERT_SETS("-kc100w", chunk_words, 100 - RP_WORDS_OF(RpChunk));
  ASSERT_SETS("-kc1g", chunk_words, parse_valid_option("-kc1m").chunk_words);
  ASSERT_SETS("--copy-limit=16w", copy_limit_words, 16);
  ASSERT_SETS("--copy-limit=8000", copy_limit_words, 1000);
  TAP_OK(parse_valid_option("-kc1").chunk_words > RP_WORDS_OF(RpUnderflowFrame) + RP_HEADROOM_WORDS,
         "the smallest chunk has room for a frame");
}

static void test_other_options(void) {
  ASSERT_SETS("-F2.5", growth_factor, 2.5);
  ASSERT_SETS("-C0.5", slice_ns, 500000000);
  ASSERT_SETS("-C0", slice_ns, 100000);
  ASSERT_SETS("-C", slice_ns, 100000);
  ASSERT_SETS("--schedule-seed=0", has_schedule_seed, true);
  ASSERT_SETS("--schedule-seed=18446744073709551615", schedule_seed, UINT64_MAX);
  ASSERT_SETS("-T", statistics, RP_STATISTICS_COLLECTED);
  ASSERT_SETS("-t", statistics, RP_STATISTICS_ONE_LINE);
  ASSERT_SETS("-s", statistics, RP_STATISTICS_SUMMARY);
  ASSERT_SETS("-S", statistics, RP_STATISTICS_VERBOSE);
  ASSERT_SETS("-H64m", suggested_heap_bytes, 64 * MIB);
  ASSERT_SETS("-H", suggested_heap_bytes, SIZE_MAX);
  ASSERT_SETS("-I0", idle_period_ns, 0);
  ASSERT_SETS("-I.5", idle_period_ns, 500000000);
  ASSERT_SETS("--install-signal-handlers=no", installs_signal_handlers, false);
  ASSERT_SETS("-s", statistics_path, nullptr);
  ASSERT_SETS("-sstderr", statistics_path, nullptr);
  TAP_EQUAL_TEXT(parse_valid_option("-sa b.txt").statistics_path, "a b.txt", "-s takes a path");
  ASSERT_SETS("-DS", verify_heap, true);
  ASSERT_SETS("--collect-always", collect_always, true);
  ASSERT_SETS("-?", help, true);
  ASSERT_SETS("--help", help, true);
}

static void test_defaults(void) {
  ASSERT_DEFAULT("-A1m", nursery_bytes);
  ASSERT_DEFAULT("-A8m", max_nursery_bytes);
  ASSERT_DEFAULT("-F1.6", growth_factor);
  ASSERT_DEFAULT("-O2m", min_old_growth_bytes);
  ASSERT_DEFAULT("-ki384", first_chunk_words);
  ASSERT_DEFAULT("-kc32k", chunk_words);
  ASSERT_DEFAULT("--copy-limit=32w", copy_limit_words);
  ASSERT_DEFAULT("-C0.02", slice_ns);
  ASSERT_DEFAULT("-I0.3", idle_period_ns);
  ASSERT_DEFAULT("-Iw60", idle_period_ns);
  ASSERT_DEFAULT("-AL64m", nursery_bytes);
  ASSERT_DEFAULT("-kb4k", first_chunk_words);
  ASSERT_DEFAULT("-Mgrace=1m", max_heap_bytes);
}

static void assert_rejected(const char *expected_message, const char *const *texts) {
  for (; *texts; texts++) {
    RpOptions options = rp_get_default_options();
    const char *error_message = rp_parse_option(&options, *texts);
    TAP_OK(error_message && strstr(error_message, expected_message), "'%s' is rejected with '%s'",
           *texts, expected_message);
  }
}

#define ASSERT_REJECTED(expected_message, ...)                                                     \
  assert_rejected(expected_message, (const char *const[]){__VA_ARGS__, nullptr})

static void test_invalid_options(void) {
  ASSERT_REJECTED("expected a size", "-A", "-Ak", "-A-1", "-A 1m", "-A1m ", "-A1mb", "-A1t",
                  "-A1,5m", "-Ainf", "-Anan", "-A1\xff", "-kc", "-kx", "--copy-limit=");
  ASSERT_REJECTED("too small", "-A0", "-A7", "-M63k", "-ki0", "-kc0", "--copy-limit=15w");
  ASSERT_REJECTED("too large", "-A17g", "-M1e999", "-K18446744073709551616", "--copy-limit=1001w");
  ASSERT_REJECTED("from 1 to 1000", "-F", "-F0.9", "-F1001", "-F2k");
  ASSERT_REJECTED("expected", "-Gx", "-n1q", "-q", "-qz", "-Hx", "-I1s",
                  "--install-signal-handlers=0");
  ASSERT_REJECTED("expected -DS", "-D", "-DSx", "-Dx");
  ASSERT_REJECTED("seconds", "-C-1", "-C1s", "-C1e7");
  ASSERT_REJECTED("whole number", "--schedule-seed=", "--schedule-seed=-1", "--schedule-seed=1.5",
                  "--schedule-seed=18446744073709551616");
  ASSERT_REJECTED("unknown option", "", "-", "A1m", "-a1m", "--copy-limit", "--collect-always=1");
}

int main(void) {
  test_sizes();
  test_other_options();
  test_defaults();
  test_invalid_options();
  return tap_done();
}
