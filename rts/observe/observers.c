#include "rts/observe/observe.h"

#include <errno.h>
#include <limits.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "rts/base/trace.h"
#include "rts/control/capture.h"
#include "rts/observe/eventlog/eventlog.h"
#include "rts/observe/heap/heap_profile.h"
#include "rts/observe/inspect/backtrace.h"
#include "rts/observe/profile/profile.h"
#include "rts/thread/safepoint.h"
#include "rts/thread/tasks.h"
#include "rts/thread/world.h"

static void start_eventlog(RpCap *cap) {
  char default_path[PATH_MAX];
  snprintf(default_path, sizeof default_path, "%s.eventlog", program_invocation_short_name);
  const char *option_path = cap->runtime->options.eventlog_path;
  const char *path = option_path ? option_path : default_path;
  if (!rp_eventlog_start(cap, path))
    rp_fail(cap, nullptr, "%s: %s", path, strerror(errno));
}

// For a program that calls C's exit, while other tasks may be running.
static void finish_at_exit(void) {
  RpTask *task = rp_get_current_task();
  if (!task || RP_LOAD_ACQUIRE(task->runtime->has_stopped))
    return;
  bool is_in_safe_call = task->status.is_in_safe_call;
  if (is_in_safe_call)
    rp_interrupt_safe_call(task);
  rp_pause_world(task->cap);
  rp_finish_observers(task->cap);
  rp_unpause_world(task->cap);
  if (is_in_safe_call)
    rp_continue_safe_call(task);
}

static void before_collection(RpCap *cap) {
  if (cap->profile)
    rp_profile_begin_collection(cap);
  if (cap->eventlog)
    rp_log_collection_start(cap);
  if (rp_is_gc_timing_enabled(&cap->runtime->options))
    cap->runtime->observers->history.collection_start = rp_get_run_times(cap);
}

static void after_collection(RpCap *cap, bool major) {
  if (rp_is_gc_timing_enabled(&cap->runtime->options)) {
    rp_record_collection(cap, major);
    rp_report_collection(cap);
  }
  if (cap->eventlog)
    rp_log_collection_end(cap, major);
  if (cap->runtime->observers->heap_profile && cap->runtime->observers->has_open_files)
    rp_update_heap_profile(cap, major);
  if (cap->profile)
    rp_profile_end_collection(cap);
}

// A sample needs no safepoint, so it pushes no frame and does not change how the program runs.
static void take_samples(RpCap *cap, const RpInfo *code) {
  __atomic_fetch_and(&cap->requests, ~(unsigned)RP_REQUEST_SAMPLE, __ATOMIC_SEQ_CST);
  RpExecutionPoint point = rp_get_execution_point(cap, code);
  RpExecutionPoint allocator;
  if (rp_advance_allocation_sampler(cap, point, &allocator) && cap->profile)
    rp_record_allocation_sample(cap, allocator);
  if (cap->profile)
    rp_record_time_sample_if_due(cap, point);
  rp_reset_limits(cap);
}

static void observe_capture(RpCap *cap, RpWord tag, bool keep_prompt) {
  if (cap->profile && !cap->active_counter) {
    rp_capture_for_package(cap, tag, keep_prompt);
    return;
  }
  RpWord words_before = cap->statistics.words_captured;
  rp_capture_general_case(cap, tag, keep_prompt);
  size_t words = cap->statistics.words_captured - words_before;
  if (cap->profile)
    rp_profile_end_capture(cap, cap->continuation, words);
  if (cap->eventlog && cap->continuation)
    rp_log_capture(cap, rp_untag(cap->continuation), words);
}

// Installs the callbacks that the current observers need.
static void update_listener(RpCap *cap, bool is_parallel) {
  const RpOptions *options = &cap->runtime->options;
  RpEventListener *listener = &cap->listener;
  *listener = (RpEventListener){.record_backtrace = rp_record_backtrace};
  if (rp_is_gc_timing_enabled(options) || cap->eventlog) {
    listener->before_collection = before_collection;
    listener->after_collection = after_collection;
  }
  if (cap->sample_clock) {
    listener->on_poll = take_samples;
    listener->on_large_allocation = rp_sample_large_allocation;
  }
  if (cap->profile || cap->eventlog)
    listener->capture = observe_capture;
  if (cap->profile)
    rp_add_profile_callbacks(listener, is_parallel);
  if (cap->eventlog)
    rp_add_eventlog_callbacks(listener);

  bool observes_all_captures = RP_IS_TRACING(cap, control) || (cap->profile && is_parallel) ||
                               (cap->eventlog && options->event_classes & RP_LOG_CAPTURES);
  cap->inline_limit_words[false] = cap->inline_limit_words[true] = RP_INLINE_CAPTURE_DISABLED;
  if (!observes_all_captures)
    cap->inline_limit_words[cap->profile != nullptr] = (RpInt)options->copy_limit_words;
}

void rp_init_observers(RpCap *cap) {
  if (rp_is_gc_timing_enabled(&cap->runtime->options))
    cap->runtime->observers->history.run_start = rp_read_clocks();
}

void rp_attach_observers(RpCap *cap) {
  RpCap *first = cap->runtime->cap;
  if (first) {
    cap->profile = first->profile;
    if (first->eventlog)
      rp_eventlog_add_capability(cap);
    if (first->sample_clock)
      rp_start_allocation_sampler(cap);
    update_listener(first, true);
  }
  update_listener(cap, first != nullptr);
}

void rp_destroy_observers(RpCap *cap) {
  if (cap->profile)
    rp_profile_free(cap);
  if (cap->runtime->observers->heap_profile)
    rp_free_heap_profile(cap->runtime->observers->heap_profile);
  rp_free_backtraces(cap->runtime);
}

void rp_start_observers(RpCap *cap) {
  const RpOptions *options = &cap->runtime->options;
  if (!options->profile_path && !options->event_classes && !options->writes_heap_profile)
    return;
  cap->runtime->observers->has_open_files = true;
  atexit(finish_at_exit);
  if (options->event_classes)
    start_eventlog(cap);
  if (options->profile_path || options->writes_heap_profile)
    rp_start_heap_profile(cap);
  if (options->profile_path)
    rp_profile_start(cap, options->profile_path);
  if (options->profile_path || options->heap_breakdown == RP_BY_FUNCTION)
    rp_start_allocation_sampler(cap);
  update_listener(cap, false);
}

static bool check_written(bool written, const char *file_description) {
  if (!written)
    rp_print_error("cannot write the %s: %s", file_description, strerror(errno));
  return written;
}

bool rp_finish_observers(RpCap *cap) {
  RpObservers *observers = cap->runtime->observers;
  if (!observers->has_open_files)
    return true;
  observers->has_open_files = false;
  bool written = !cap->profile || check_written(rp_profile_finish(cap), "profile");
  written &= !observers->heap_profile || check_written(rp_finish_heap_profile(cap), "heap profile");
  written &= !cap->eventlog || check_written(rp_eventlog_finish(cap), "eventlog");
  RP_FOR_EACH_CAPABILITY(each, cap->runtime) {
    rp_stop_allocation_sampler(each);
    update_listener(each, cap->runtime->cap_count > 1);
  }
  return written;
}
