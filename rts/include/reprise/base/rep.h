// Representations. A list of them is a string of these letters, such as "pwv".
#pragma once

#include <stddef.h>

typedef enum RpRep {
  RP_REP_POINTER = 'p',
  RP_REP_EVALUATED = 'e', // a pointer whose tag is not 0
  RP_REP_WORD = 'w',
  RP_REP_ADDRESS = 'a',
  RP_REP_FLOAT = 'f',
  RP_REP_DOUBLE = 'd',
  RP_REP_VOID = 'v',
} RpRep;

// The maximum number of parameters, arguments or results of a function.
enum { RP_MAX_ARITY = 1000 };

static inline bool rp_rep_is_pointer(RpRep rep) {
  return rep == RP_REP_POINTER || rep == RP_REP_EVALUATED;
}

// Maps RP_REP_EVALUATED to RP_REP_POINTER. Evaluatedness is not part of a type: code that needs a
// value evaluates the pointer.
static inline RpRep rp_get_lazy_rep(RpRep rep) {
  return rep == RP_REP_EVALUATED ? RP_REP_POINTER : rep;
}

static inline const char *rp_get_rep_name(RpRep rep) {
  switch (rep) {
  case RP_REP_WORD:
    return "word";
  case RP_REP_ADDRESS:
    return "addr";
  case RP_REP_FLOAT:
    return "float";
  case RP_REP_DOUBLE:
    return "double";
  case RP_REP_VOID:
    return "void";
  default:
    return "ptr";
  }
}

static inline bool rp_reps_equal(const char *a, const char *b) {
  for (; *a && rp_get_lazy_rep(*a) == rp_get_lazy_rep(*b); a++)
    b++;
  return !*a && !*b;
}

enum { RP_MISMATCH_BYTES = 400 };

// Appends `text` to `message`, truncating it to fit in RP_MISMATCH_BYTES.
static inline void rp_append_text(char *message, const char *text) {
  __builtin_strncat(message, text, RP_MISMATCH_BYTES - 1 - __builtin_strlen(message));
}

static inline void rp_append_results(char *message, const char *reps) {
  bool is_single = reps[0] && !reps[1];
  rp_append_text(message, is_single ? "" : "(# ");
  for (; *reps; reps++) {
    rp_append_text(message, rp_get_rep_name(*reps));
    rp_append_text(message, reps[1] ? ", " : is_single ? "" : " ");
  }
  rp_append_text(message, is_single ? "" : "#)");
}

// The optimiser and the runtime share this function, so both report a mismatch with the same
// message.
static inline void rp_format_result_mismatch(char message[RP_MISMATCH_BYTES], const char *expected,
                                             const char *actual) {
  message[0] = 0;
  rp_append_text(message, "expected the result ");
  rp_append_results(message, expected);
  rp_append_text(message, ", but got ");
  rp_append_results(message, actual);
}
