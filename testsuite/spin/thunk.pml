// Note [Private thunks] and Note [Blackholes]: rts/heap/ownership.c, rts/eval/claim.c,
// rts/heap/update.c, rts/thread/blackhole.c, and rp_share_object in rts/thread/world.c.
//
// Each capability forces one thunk, which capability 0 has allocated.
//
// FAULT_PLAIN_CLAIM          A shared thunk is claimed with a plain store.
// FAULT_NO_HANDSHAKE         Another capability claims the thunk while it is still private.
// FAULT_COPY_AFTER_CLAIM     The free variable is copied after the claim.
// FAULT_WAIT_WHILE_PRIVATE   A waiter does not make the blackhole shared.
// FAULT_PLAIN_UPDATE         The updater of a shared blackhole does not exclude waiters.
// FAULT_UNLOCKED_UPDATE      An awaited blackhole is updated without its lock.
// FAULT_HEADER_FIRST         An update stores the header before the value.
#include "common.pml"

#define CAPABILITY_COUNT 3
#define OWNER 0

mtype = { THUNK, BLACKHOLE, AWAITED, UPDATING, INDIRECTION, FREE_VARIABLE, QUEUE, VALUE };

mtype header = THUNK;
mtype payload = FREE_VARIABLE;
bool is_private = true;
bool has_nursery_request;
bool object_lock;
bool is_waiting[CAPABILITY_COUNT];   // the wait queue
byte effect_count;

#define IS_OWN_PRIVATE_THUNK (_pid == OWNER && is_private)

// rp_serve_other_capabilities
inline run_safepoint() {
  if
  :: _pid == OWNER && has_nursery_request -> has_nursery_request = false; is_private = false
  :: else
  fi
}

// rp_share_object
inline share_object() {
  if
  :: IS_OWN_PRIVATE_THUNK -> is_private = false
  :: _pid != OWNER && is_private -> has_nursery_request = true; !is_private
  :: !is_private
  fi
}

// rp_make_indirection
inline write_indirection() {
#ifdef FAULT_HEADER_FIRST
  header = INDIRECTION;
  payload = VALUE
#else
  payload = VALUE;
  header = INDIRECTION
#endif
}

// rp_update_awaited_blackhole
inline update_awaited_blackhole() {
#ifndef FAULT_UNLOCKED_UPDATE
  acquire_lock(object_lock);
#endif
  assert(payload == QUEUE);
  write_indirection();
  for (index : 0 .. CAPABILITY_COUNT - 1) {
    is_waiting[index] = false
  }
#ifndef FAULT_UNLOCKED_UPDATE
  release_lock(object_lock)
#endif
}

// update_thunk and rp_update. The fast path does not read the header.
inline update_thunk() {
  if
  :: IS_OWN_PRIVATE_THUNK -> succeeded = true
  :: else ->
#ifdef FAULT_PLAIN_UPDATE
    succeeded = (header == BLACKHOLE)
#else
    compare_and_swap(header, BLACKHOLE, UPDATING, succeeded)
#endif
  fi;
  if
  :: succeeded -> write_indirection()
  :: else -> update_awaited_blackhole()
  fi
}

// rp_enter_shared_thunk
inline claim_shared_thunk() {
#ifndef FAULT_NO_HANDSHAKE
  share_object();
#endif
  if
  :: header == THUNK ->
    copy = payload;
#ifdef FAULT_PLAIN_CLAIM
    compare_then_store(header, THUNK, BLACKHOLE, succeeded);
#else
    compare_and_swap(header, THUNK, BLACKHOLE, succeeded);
#endif
#ifdef FAULT_COPY_AFTER_CLAIM
    copy = payload
#endif
  :: else -> succeeded = false
  fi
}

// rp_wait_for_blackhole and get_wait_queue. While its thread waits, the capability is idle.
inline wait_for_blackhole() {
#ifndef FAULT_WAIT_WHILE_PRIVATE
  share_object();
#endif
  acquire_lock(object_lock);
  d_step {
    seen_header = header;
    compare_and_swap(header, BLACKHOLE, AWAITED, succeeded)
  };
  if
  :: succeeded -> payload = QUEUE; is_waiting[_pid] = true
  :: seen_header == AWAITED -> assert(payload == QUEUE); is_waiting[_pid] = true
  :: else
  fi;
  release_lock(object_lock);
  !is_waiting[_pid]
}

active [CAPABILITY_COUNT] proctype capability() {
  mtype seen_header, copy;
  bool succeeded;
  byte index;
  do
  :: run_safepoint();
    seen_header = header;
    if
    :: seen_header == INDIRECTION -> assert(payload == VALUE); break
    :: seen_header == THUNK ->
      if
      :: IS_OWN_PRIVATE_THUNK -> copy = payload; header = BLACKHOLE; succeeded = true
      :: else -> claim_shared_thunk()
      fi;
      if
      :: succeeded ->
        assert(copy == FREE_VARIABLE);
        effect_count++;
        assert(effect_count == 1);
        run_safepoint();
        update_thunk()
      :: else
      fi
    :: else -> wait_for_blackhole()
    fi
  od;
  // An idle capability shares its nursery.
  if
  :: _pid == OWNER -> is_private = false
  :: else
  fi
}
