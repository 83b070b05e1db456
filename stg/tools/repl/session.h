// Evaluates the inputs and commands of `reprise repl`, and reports their results.
#pragma once

#include "reprise/embed/loader.h"

typedef struct RpSession {
  RpHost *host;
  bool has_failed; // whether any input has
  bool has_ended;
  int exit_code; // what an input has asked for, or -1
} RpSession;

// If `succeeded` is false, reports the host's error at the position of `input`, which may be NULL.
void rp_finish_step(RpSession *session, const RpInput *input, bool succeeded);
void rp_evaluate_line(RpSession *session, const RpInput *input);
// Discards a Ctrl-C that no running code has received.
void rp_discard_interrupt(RpSession *session);
