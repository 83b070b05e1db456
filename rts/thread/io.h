// Blocking threads on file descriptors, and blocking the idle runtime.
#pragma once

#include "reprise/object/object.h"
#include "rts/thread/poller.h"

typedef struct RpIo {
  RpArray *wait_queues; // a read queue and a write queue for each descriptor; or NULL
  size_t waiter_count;  // also read without the event lock
  RpPoller poller;
  // rp_interrupt_await accesses the next two fields, possibly from another OS thread.
  int wake_descriptor; // an eventfd from rp_begin_await to the end of rp_await_events, and
                       // otherwise -1
  // The number of rp_interrupt_await calls that may write to the eventfd.
  unsigned waker_count;
} RpIo;

typedef enum RpDirection { RP_READING, RP_WRITING, RP_DIRECTIONS } RpDirection;

void rp_io_init(RpIo *io);
void rp_io_destroy(RpIo *io);

// Blocks until the descriptor r0 is ready in the direction r1. Returns no results.
RP_CODE(rp_wait_for_descriptor);

void rp_wake_io_waiters(RpCap *cap);

// Wakes the threads whose descriptor was closed while they waited, so that they raise an exception.
void rp_wake_closed_descriptor_waiters(RpCap *cap);

RP_INLINE void rp_add_io_waiters(RpIo *io, int count) {
  RP_STORE_RELAXED(io->waiter_count, io->waiter_count + (size_t)count);
}

// The poller calls this while it owns `cap`. Returns the time until `deadline_ns` or the first
// sleeping thread's deadline.
RpWord rp_begin_await(RpCap *cap, RpWord deadline_ns);

// Must follow rp_begin_await, and needs no ownership of `cap`. Sleeps until a descriptor is ready
// or a signal is posted, for at most `timeout_ns`. Returns the time slept if the timeout expired,
// and otherwise 0.
RpWord rp_await_events(RpCap *cap, RpWord timeout_ns);

// Makes rp_await_events return. Async-signal-safe.
void rp_interrupt_await(RpIo *io);

// For the child of a fork, which has no poller.
void rp_forget_await(RpIo *io);
