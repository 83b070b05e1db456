#include "rts/observe/eventlog/eventlog.h"

#include "reprise/object/source.h"
#include "rts/heap/heap.h"
#include "rts/observe/eventlog/writer.h"
#include "rts/observe/statistics.h"

// GHC's numbers for why a thread stops.
typedef enum StopReason {
  HEAP_OVERFLOW = 1,
  YIELDING = 3,
  FINISHED = 5,
  FOREIGN_CALL = 6,
  ON_MVAR = 7,
  ON_BLACKHOLE = 8,
  ON_READ = 9,
  ON_WRITE = 10,
  ON_DELAY = 11,
  ON_STM = 12,
  ON_THROW_TO = 18,
  ON_READING_MVAR = 20,
} StopReason;

static const uint8_t stop_reasons[] = {
    [RP_THREAD_RUNNABLE] = YIELDING,
    [RP_THREAD_ON_MVAR] = ON_MVAR,
    [RP_THREAD_ON_BLACKHOLE] = ON_BLACKHOLE,
    [RP_THREAD_ON_READ] = ON_READ,
    [RP_THREAD_ON_WRITE] = ON_WRITE,
    [RP_THREAD_SLEEPING] = ON_DELAY,
    [RP_THREAD_ON_STM] = ON_STM,
    [RP_THREAD_IN_FOREIGN_CALL] = FOREIGN_CALL,
    [RP_THREAD_THROWING] = ON_THROW_TO,
    [RP_THREAD_READING_MVAR] = ON_READING_MVAR,
    [RP_THREAD_RETURNED] = FINISHED,
    [RP_THREAD_DIED] = FINISHED,
};

// All capabilities are in one capability set, which represents the process and its heap.
enum { CAPSET = 0, CAPSET_OF_PROCESS = 2, HEAP_PROFILE = 0 };

// `class` is 0 for an event that is always logged.
static bool is_logged(const RpCap *cap, RpEventClass class) {
  return !class || cap->runtime->options.event_classes & class;
}

static void log_event(RpCap *cap, RpEventClass class, RpEventType type, const RpWord *numbers,
                      const char *text) {
  if (is_logged(cap, class))
    rp_write_event(cap->eventlog, type, numbers, text);
}

static void log_capability_created(RpCap *cap) {
  log_event(cap, 0, RP_EVENT_CREATE_CAP, (RpWord[]){cap->index}, nullptr);
  log_event(cap, 0, RP_EVENT_ASSIGN_CAP, (RpWord[]){CAPSET, cap->index}, nullptr);
}

bool rp_eventlog_start(RpCap *cap, const char *path) {
  cap->eventlog = rp_open_eventlog(path);
  if (!cap->eventlog)
    return false;
  log_event(cap, 0, RP_EVENT_CREATE_CAPSET, (RpWord[]){CAPSET, CAPSET_OF_PROCESS}, nullptr);
  log_capability_created(cap);
  log_event(cap, 0, RP_EVENT_RUNTIME_NAME, (RpWord[]){CAPSET}, "Reprise-" RP_VERSION);
  return true;
}

void rp_eventlog_add_capability(RpCap *cap) {
  cap->eventlog = rp_add_event_writer(cap->runtime->cap->eventlog->file, cap->index);
  if (!cap->eventlog)
    rp_fail_out_of_memory(cap);
  log_capability_created(cap);
}

// As in GHC, each capability reports its own allocation, and readers add them up.
static void log_heap(RpCap *cap) {
  RP_FOR_EACH_CAPABILITY(each, cap->runtime) {
    log_event(each, RP_LOG_COLLECTIONS, RP_EVENT_HEAP_ALLOCATED,
              (RpWord[]){CAPSET, rp_get_allocated_bytes(each)}, nullptr);
  }
  log_event(cap, RP_LOG_COLLECTIONS, RP_EVENT_HEAP_SIZE,
            (RpWord[]){CAPSET, rp_get_heap_used_bytes(cap->runtime)}, nullptr);
}

static void log_thread_created(RpCap *cap, const RpThread *thread) {
  log_event(cap, RP_LOG_THREADS, RP_EVENT_CREATE_THREAD, &thread->id, nullptr);
}

static void log_thread_resumed(RpCap *cap, const RpThread *thread) {
  log_event(cap, RP_LOG_THREADS, RP_EVENT_RUN_THREAD, &thread->id, nullptr);
}

static void log_stop(RpCap *cap, StopReason reason) {
  log_event(cap, RP_LOG_THREADS, RP_EVENT_STOP_THREAD, (RpWord[]){cap->thread->id, reason, 0},
            nullptr);
}

static void log_thread_suspended(RpCap *cap, unsigned state) {
  log_stop(cap, stop_reasons[state]);
}

void rp_add_eventlog_callbacks(RpEventListener *listener) {
  listener->on_thread_created = log_thread_created;
  listener->on_thread_resumed = log_thread_resumed;
  listener->on_thread_suspended = log_thread_suspended;
}

static void log_running_threads_stopped(const RpRuntime *runtime, StopReason reason) {
  RP_FOR_EACH_CAPABILITY(cap, runtime) {
    if (cap->thread)
      log_stop(cap, reason);
  }
}

bool rp_eventlog_finish(RpCap *cap) {
  const RpRuntime *runtime = cap->runtime;
  RpEventWriter *first_writer = runtime->cap->eventlog;
  log_running_threads_stopped(runtime, FINISHED);
  log_heap(cap);
  RP_FOR_EACH_CAPABILITY(each, runtime) {
    log_event(each, 0, RP_EVENT_DELETE_CAP, (RpWord[]){each->index}, nullptr);
    if (each->eventlog != first_writer)
      rp_remove_event_writer(each->eventlog);
    each->eventlog = nullptr;
  }
  return rp_close_eventlog(first_writer);
}

void rp_log_thread_label(RpCap *cap, const RpThread *thread, const char *label) {
  log_event(cap, RP_LOG_THREADS, RP_EVENT_THREAD_LABEL, &thread->id, label);
}

// Eventlog readers require that no thread is running during a collection.
void rp_log_collection_start(RpCap *cap) {
  log_running_threads_stopped(cap->runtime, HEAP_OVERFLOW);
  log_heap(cap);
  RP_FOR_EACH_CAPABILITY(each, cap->runtime) {
    log_event(each, RP_LOG_COLLECTIONS, RP_EVENT_START_COLLECTION, nullptr, nullptr);
  }
}

void rp_log_collection_end(RpCap *cap, bool major) {
  RP_FOR_EACH_CAPABILITY(each, cap->runtime) {
    log_event(each, RP_LOG_COLLECTIONS, RP_EVENT_END_COLLECTION, nullptr, nullptr);
    if (major && each == cap)
      log_event(cap, RP_LOG_COLLECTIONS, RP_EVENT_HEAP_LIVE,
                (RpWord[]){CAPSET, cap->heap->statistics.live_bytes}, nullptr);
    if (each->thread)
      log_thread_resumed(each, each->thread);
  }
}

// GHC's cost-centre samples refer to numbered stacks. Labels that name functions are therefore
// declared as closure descriptions, whose samples are strings.
void rp_log_heap_profile_start(RpCap *cap) {
  enum { BY_CLOSURE_DESCRIPTION = 3, BY_CLOSURE_TYPE = 7 };
  const RpOptions *options = &cap->runtime->options;
  RpWord breakdown =
      options->heap_breakdown == RP_BY_TYPE ? BY_CLOSURE_TYPE : BY_CLOSURE_DESCRIPTION;
  log_event(cap, 0, RP_EVENT_HEAP_PROFILE_BEGIN,
            (RpWord[]){HEAP_PROFILE, options->census_period_ns, breakdown}, "");
}

void rp_log_heap_sample(RpCap *cap, const RpLabels *labels, const RpAddressMap *bands) {
  const RpWord era = 0; // only biographical profiles have others
  log_event(cap, 0, RP_EVENT_HEAP_SAMPLE_BEGIN, &era, nullptr);
  for (size_t i = 0; i < bands->capacity; i++)
    if (bands->entries[i].key)
      log_event(cap, 0, RP_EVENT_HEAP_SAMPLE_STRING,
                (RpWord[]){HEAP_PROFILE, bands->entries[i].value},
                rp_get_label(labels, bands->entries[i].key));
  log_event(cap, 0, RP_EVENT_HEAP_SAMPLE_END, &era, nullptr);
}

void rp_log_capture(RpCap *cap, const RpContinuation *continuation, size_t words) {
  if (!is_logged(cap, RP_LOG_CAPTURES))
    return;
  char text[RP_EVENT_TEXT_BYTES];
  int length = snprintf(text, sizeof text, "capture: %zu words copied", words);
  const RpInfo *newest =
      continuation->size_words ? rp_get_frame_info(continuation->frames) : nullptr;
  if (newest && newest->has_source) {
    RpSource source = rp_get_source(newest);
    snprintf(text + length, sizeof text - (size_t)length, ", returning to %s at %s:%u:%u",
             source.function, source.file, source.line, source.column);
  }
  log_event(cap, RP_LOG_CAPTURES, RP_EVENT_USER_MESSAGE, nullptr, text);
}

void rp_log_user_message(RpCap *cap, const char *text, bool is_marker) {
  log_event(cap, RP_LOG_CAPTURES, is_marker ? RP_EVENT_USER_MARKER : RP_EVENT_USER_MESSAGE, nullptr,
            text);
}

void rp_log_user_bytes(RpCap *cap, const void *bytes, size_t size_bytes) {
  if (is_logged(cap, RP_LOG_CAPTURES))
    rp_write_binary_event(cap->eventlog, RP_EVENT_USER_BINARY_MESSAGE, bytes, size_bytes);
}
