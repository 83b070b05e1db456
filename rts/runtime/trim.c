#include "rts/runtime/trim.h"

#include "rts/base/sizes.h"
#include "rts/control/state.h"
#include "rts/heap/heap.h"
#include "rts/thread/scheduler.h"
#include "rts/weak/stable_names.h"
#include "rts/weak/stable_pointers.h"
#include "rts/weak/weak.h"

// This much unused capacity stays mapped, because it is likely to be used again soon.
enum { RETAINED_BYTES = 512 << 10 };

static void release_unused_pages(void *used_end, void *end) {
  if ((char *)end - (char *)used_end > RETAINED_BYTES)
    rp_release_pages((char *)used_end + RETAINED_BYTES, end);
}

static void release_spare_capacity(RpVector *vector) {
  if (vector->items)
    release_unused_pages(vector->items + vector->count, vector->items + vector->capacity);
}

void rp_trim_tables(RpCap *cap) {
  RpRuntime *runtime = cap->runtime;
  rp_visit_heap_vectors(runtime, release_spare_capacity);
  RpVector *vectors[] = {

      &runtime->scheduler->deadlocked,  &runtime->weak->live.pointers,
      &runtime->weak->pending_actions,  &runtime->weak->pending_c_finalisers,
      &runtime->stable_pointers->young, &runtime->stable_names->moving,

  };
  for (size_t i = 0; i < RP_COUNT_OF(vectors); i++)
    release_spare_capacity(vectors[i]);
  RP_FOR_EACH_CAPABILITY(owner, runtime) {
    release_spare_capacity(&owner->local_scheduler->tracked_threads.pointers);
    release_spare_capacity(&owner->control_state->search_stack);
    release_unused_pages(owner->transaction.top, owner->transaction.end);
  }
}
