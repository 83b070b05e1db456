// Threads.
#include <string.h>

#include "reprise/primops/array.h"
#include "reprise/primops/bytes.h"
#include "reprise/signal.h"
#include "rts/observe/eventlog/eventlog.h"
#include "rts/thread/all_threads.h"
#include "rts/thread/async.h"
#include "rts/thread/call.h"
#include "rts/thread/safepoint.h"
#include "rts/thread/scheduler.h"
#include "rts/thread/sleep.h"
#include "rts/thread/wait.h"

static RpThread *as_thread(RpWord pointer) {
  return rp_untag_other(pointer);
}

// The new thread inherits the current masking state. Allocates from cap->hp.
static RpWord fork_thread(RpCap *cap, RpWord action) {
  RpThread *thread = rp_fork_thread(cap, action);
  thread->mask = cap->mask;
  return rp_tag_other(thread);
}

static RpWord fork_pinned_thread(RpCap *cap, RpInt capability, RpWord action) {
  RpInt count = rp_get_scheduler(cap)->enabled_count;
  return rp_tag_other(
      rp_fork_pinned_thread(cap, (capability % count + count) % count, action, cap->mask));
}

RpWord rp_prim_thread_number(RpWord thread) {
  return as_thread(thread)->id;
}

// Allocates from cap->hp.
static void set_thread_label(RpCap *cap, RpWord thread, const char *label) {
  static const RpInfo info = {.kind = RP_BYTE_ARRAY, .name = "a thread's label"};
  RpByteArray *copy = nullptr;
  if (label) {
    size_t size_bytes = strlen(label) + 1;
    copy = rp_allocate_pinned(cap, rp_get_byte_array_words(size_bytes), 1, 0);
    *copy = (RpByteArray){.info = &info, .size_bytes = size_bytes};
    memcpy(copy->bytes, label, size_bytes);
    if (cap->eventlog)
      rp_log_thread_label(cap, as_thread(thread), label);
  }
  rp_write(cap, (RpWord *)&as_thread(thread)->label, (RpWord)copy);
}

void *rp_prim_thread_label([[maybe_unused]] RpCap *cap, RpWord thread) {
  RpByteArray *label = as_thread(thread)->label;
  return label ? label->bytes : nullptr;
}

void rp_prim_thread_status([[maybe_unused]] RpCap *cap, RpWord thread, RpWord *state,
                           RpWord *capability, RpWord *pinned) {

  *state = RP_LOAD_ACQUIRE(as_thread(thread)->state);
  *capability = RP_LOAD_RELAXED(as_thread(thread)->capability);
  *pinned = as_thread(thread)->pinned;
}

void rp_prim_set_allocation_limit(RpCap *cap, RpWord thread, RpWord enabled) {
  RP_STORE_RELAXED(as_thread(thread)->has_allocation_limit, enabled != 0);
  rp_request_safepoint(cap->runtime->caps[RP_LOAD_RELAXED(as_thread(thread)->capability)],
                       RP_REQUEST_SAFEPOINT);
}

static RpWord list_threads(RpCap *cap) {
  RpVector threads = {};
  rp_pause_world(cap);
  rp_find_live_threads(cap, &threads);
  rp_unpause_world(cap);
  RpWord array = rp_new_array(cap, &rp_array_info, threads.count, 0);
  for (size_t i = 0; array && i < threads.count; i++)
    rp_as_array(array)->elements[i] = rp_tag_other((RpThread *)threads.items[i]);
  rp_vector_free(&threads);
  return array;
}

RpWord rp_prim_list_threads(RpCap *cap, RpWord **hp) {
  return RP_WITH_SAVED_HP(list_threads(cap));
}

RP_CODE(rp_prim_kill_other_threads) {
  RP_SAVE();
  rp_push_wait_frame(cap, &rp_done_frame_info, 0, 0);
  rp_kill_other_threads(cap);
  RP_LOAD();
  RP_JUMP(rp_safepoint, RP_UNSET);
}

RP_CODE(rp_prim_yield) {
  RP_JUMP(rp_yield, RP_UNSET);
}

RP_CODE(rp_prim_kill_thread) {
  RP_JUMP(rp_throw_to, r0, r1);
}

RP_CODE(rp_prim_delay) {
  RP_JUMP(rp_sleep, r0);
}

RP_CODE(rp_prim_wait_read) {
  RP_JUMP(rp_wait_for_descriptor, r0, RP_READING);
}

RP_CODE(rp_prim_wait_write) {
  RP_JUMP(rp_wait_for_descriptor, r0, RP_WRITING);
}

RpWord rp_prim_fork(RpCap *cap, RpWord **hp, RpWord action) {
  return RP_WITH_SAVED_HP(fork_thread(cap, action));
}

RpWord rp_prim_fork_on(RpCap *cap, RpWord **hp, RpWord capability, RpWord action) {
  return RP_WITH_SAVED_HP(fork_pinned_thread(cap, (RpInt)capability, action));
}

void rp_prim_label_thread(RpCap *cap, RpWord **hp, RpWord thread, const void *label) {
  cap->hp = *hp;
  set_thread_label(cap, thread, label);
  *hp = cap->hp;
}

void rp_prim_set_signal_action(RpCap *cap, RpWord signal_number, RpWord action) {
  if (signal_number <= RP_LAST_SIGNAL)
    rp_set_signal_action(cap, (int)signal_number, action);
}

void rp_prim_clear_signal_action(RpCap *cap, RpWord signal_number) {
  rp_prim_set_signal_action(cap, signal_number, 0);
}

RpWord rp_prim_allocation_counter(RpCap *cap, RpWord **hp) {
  cap->hp = *hp;
  return cap->thread->allocation_counter - rp_get_allocation_clock(cap);
}

void rp_prim_set_allocation_counter(RpCap *cap, RpWord **hp, RpWord count) {
  cap->hp = *hp;
  cap->thread->allocation_counter = count + rp_get_allocation_clock(cap);
  if (cap->thread->has_allocation_limit)
    rp_request_safepoint(cap, RP_REQUEST_SAFEPOINT); // any safepoint sets the new limit
}

RpWord rp_prim_is_thread_bound(const RpCap *cap) {
  return cap->thread->call && cap->thread->call->is_bound;
}

RP_CODE(rp_prim_bind_thread) {
  RP_JUMP(rp_bind_thread, RP_UNSET);
}
