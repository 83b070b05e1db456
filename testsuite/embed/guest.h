// Helpers for the hosts of Guest.stg. Handles are left for rp_host_close to free.
#pragma once

#include <reprise/embed.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

extern const RpLibrary rp_library_Guest;

int64_t guest_divide(int64_t a, int64_t b);
int64_t guest_count(void);
int64_t guest_sum(RpValue *list);

#define EXPECT(condition)                                                                          \
  ((condition) ? (void)0                                                                           \
               : (fprintf(stderr, "%s:%d: %s\n", __FILE__, __LINE__, #condition), abort()))

// Applies the function `name` to `argument`. perform_by_name omits a NULL one, and also passes ().
static inline RpValue *apply_by_name(RpHost *host, const char *name, RpValue *argument) {
  return rp_host_apply(host, rp_host_lookup(host, name), &argument, 1);
}

static inline RpValue *perform_by_name(RpHost *host, const char *name, RpValue *argument) {
  return rp_host_perform(host, rp_host_lookup(host, name), &argument, argument != NULL);
}

static inline bool is_int(RpHost *host, RpValue *value, int64_t expected) {
  int64_t number;
  return rp_value_to_int(host, value, &number) && number == expected;
}
