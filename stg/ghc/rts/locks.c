// The file locks that the Haskell report requires. They apply only within this process.
#include <search.h>
#include <stdlib.h>

#include "stg/ghc/rts/process.h"

typedef struct Lock {
  uint64_t device;
  uint64_t inode;
  bool writing;
  size_t holder_count;
} Lock;

typedef struct Holder {
  uint64_t id;
  Lock *lock;
} Holder;

static int compare_integers(uint64_t a, uint64_t b) {
  return (a > b) - (a < b);
}

static int compare_lock_files(const void *first, const void *second) {
  const Lock *a = first;
  const Lock *b = second;
  return a->device != b->device ? compare_integers(a->device, b->device)
                                : compare_integers(a->inode, b->inode);
}

static int compare_holder_ids(const void *a, const void *b) {
  return compare_integers(((const Holder *)a)->id, ((const Holder *)b)->id);
}

static void *find_in_tree(const void *key, void *const *tree, comparison_fn_t compare) {
  void **node = (void **)tfind(key, tree, compare);
  return node ? *node : nullptr;
}

static int remove_holder(RpGhcProcess *process, uint64_t holder_id) {
  Holder *holder =
      find_in_tree(&(Holder){.id = holder_id}, &process->locks_by_holder, compare_holder_ids);
  if (!holder)
    return 1;
  tdelete(holder, &process->locks_by_holder, compare_holder_ids);
  if (--holder->lock->holder_count == 0) {
    tdelete(holder->lock, &process->locks_by_file, compare_lock_files);
    free(holder->lock);
  }
  free(holder);
  return 0;
}

static int add_holder(RpGhcProcess *process, uint64_t holder_id, uint64_t device, uint64_t inode,
                      int writing) {
  // A descriptor that was closed without closing its handle has left a stale lock.
  remove_holder(process, holder_id);

  Lock key = {device, inode, writing, 0};
  Lock *lock = find_in_tree(&key, &process->locks_by_file, compare_lock_files);
  if (lock && (writing || lock->writing))
    return -1;
  if (!lock) {
    lock = rp_ghc_allocated(malloc(sizeof *lock));
    *lock = key;
    rp_ghc_allocated(tsearch(lock, &process->locks_by_file, compare_lock_files));
  }
  lock->holder_count++;
  Holder *holder = rp_ghc_allocated(malloc(sizeof *holder));
  *holder = (Holder){holder_id, lock};
  rp_ghc_allocated(tsearch(holder, &process->locks_by_holder, compare_holder_ids));
  return 0;
}

int rp_ghc_lock_file(RpGhcProcess *process, uint64_t holder_id, uint64_t device, uint64_t inode,
                     int writing) {
  pthread_mutex_lock(&process->file_lock_mutex);
  int result = add_holder(process, holder_id, device, inode, writing);
  pthread_mutex_unlock(&process->file_lock_mutex);
  return result;
}

int rp_ghc_unlock_file(RpGhcProcess *process, uint64_t holder_id) {
  pthread_mutex_lock(&process->file_lock_mutex);
  int result = remove_holder(process, holder_id);
  pthread_mutex_unlock(&process->file_lock_mutex);
  return result;
}
