// The events of `+RTS -l`. Except for the first two, these functions require cap->eventlog.
#pragma once

#include "reprise/control/control.h"
#include "rts/observe/heap/bands.h"
#include "rts/thread/thread.h"

// Starting and finishing return false, with errno set, if the file cannot be written.
bool rp_eventlog_start(RpCap *cap, const char *path);
// Gives the new capability `cap` a buffer in the eventlog of the first.
void rp_eventlog_add_capability(RpCap *cap);
bool rp_eventlog_finish(RpCap *cap);

void rp_add_eventlog_callbacks(RpEventListener *listener);

void rp_log_thread_label(RpCap *cap, const RpThread *thread, const char *label);

// These write to the buffers of all capabilities, so the world must be stopped.
void rp_log_collection_start(RpCap *cap);
void rp_log_collection_end(RpCap *cap, bool major);

void rp_log_heap_profile_start(RpCap *cap);
void rp_log_heap_sample(RpCap *cap, const RpLabels *labels, const RpAddressMap *bands);

// `words` is the number of words that the capture copied.
void rp_log_capture(RpCap *cap, const RpContinuation *continuation, size_t words);

// User events, which are in the same event class as captures.
void rp_log_user_message(RpCap *cap, const char *text, bool is_marker);
void rp_log_user_bytes(RpCap *cap, const void *bytes, size_t size_bytes);
