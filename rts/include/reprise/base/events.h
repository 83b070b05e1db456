// The interface through which lower layers notify the profiler, the eventlog and the backtrace
// recorder. rts/observe/observers.c fills it in; a callback that no observer needs is NULL.
#pragma once

#include "reprise/base/code.h"

typedef struct RpChunk RpChunk;
typedef struct RpContinuation RpContinuation;
typedef struct RpInfo RpInfo;
typedef struct RpThawFrame RpThawFrame;
typedef struct RpThread RpThread;

typedef struct RpEventListener {
  // The calling OS thread has become the owner of `cap`.
  void (*on_task_entered)(RpCap *cap);
  void (*on_thread_created)(RpCap *cap, const RpThread *thread);
  void (*on_thread_resumed)(RpCap *cap, const RpThread *thread);
  // For cap->thread. `state` is the RpThreadState that it enters.
  void (*on_thread_suspended)(RpCap *cap, unsigned state);

  // A heap or stack check of `code` has failed. The callback may raise the limits, and the code
  // then continues without a safepoint.
  void (*on_poll)(RpCap *cap, const RpInfo *code);
  // `object` is large or pinned, and is not initialised yet.
  void (*on_large_allocation)(RpCap *cap, void *object, size_t size_words);

  // Called for the capability that leads the collection, while the world is stopped.
  void (*before_collection)(RpCap *cap);
  void (*after_collection)(RpCap *cap, bool major);

  // `is_repeated` is whether the current chunk has overflowed before.
  void (*before_stack_overflow)(RpCap *cap, bool is_repeated);
  // The frames from cap->sp up to `end` have been moved there from `old_sp`.
  void (*on_frames_moved)(RpCap *cap, const RpWord *old_sp, const RpWord *end);

  // `capture` and `resume` replace the slow path, and perform the operation themselves. `resume` is
  // called only for a continuation that has the flag RP_OBSERVED.
  void (*capture)(RpCap *cap, RpWord tag, bool keep_prompt);
  void (*resume)(RpCap *cap, RpContinuation *continuation, bool consume);
  // `is_copy` is whether the frames were copied into `chunk`.
  void (*on_chunk_frozen)(RpCap *cap, RpChunk *chunk, bool is_copy);
  // Called before and after a return to the thaw frame at cap->sp.
  void (*before_thaw)(RpCap *cap);
  void (*after_thaw)(RpCap *cap);
  // The first `size_words` of the frames of `thaw` are about to be copied onto the stack.
  void (*on_frames_thawed)(RpCap *cap, const RpThawFrame *thaw, size_t size_words);
  void (*on_chunk_relinked)(RpCap *cap, const RpThawFrame *thaw);

  // For a failed check or an uncaught exception; `frames` is the newest frame to report.
  void (*record_backtrace)(RpCap *cap, const RpWord *frames);
} RpEventListener;

#define RP_NOTIFY(cap, callback, ...)                                                              \
  (RP_UNLIKELY((cap)->listener.callback)                                                           \
       ? (cap)->listener.callback(cap __VA_OPT__(, ) __VA_ARGS__)                                  \
       : (void)0)
