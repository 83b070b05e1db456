// The interface through which lower layers call the scheduler.
#pragma once

#include "rts/base/base.h"

typedef struct RpThunk RpThunk;

typedef struct RpSchedulerHooks {
  RpCode *safepoint;       // implements rp_safepoint
  RpCode *enter_blackhole; // r0 is the blackhole
  // rp_update for a blackhole that threads wait for: Note [Blackholes].
  void (*update_awaited_blackhole)(RpCap *cap, RpThunk *blackhole, RpWord value);
  // Waits until `object` is shared: Note [Private thunks]. Returns false if `cap` needs a safepoint
  // first.
  bool (*share_object)(RpCap *cap, RpWord object);
  // Sets runtime->has_stopped, and makes every other task notice.
  void (*announce_stop)(RpRuntime *runtime);
  // Does not return.
  void (*leave_stopped_runtime)(RpTask *task);
  // Called around fork(2), for the current task.
  void (*prepare_fork)(RpTask *task);
  void (*finish_fork)(RpTask *task, bool is_child);
} RpSchedulerHooks;
