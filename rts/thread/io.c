#include "rts/thread/io.h"

#include <errno.h>
#include <limits.h>
#include <poll.h>
#include <sched.h>
#include <string.h>
#include <sys/eventfd.h>
#include <unistd.h>

#include "rts/base/clock.h"
#include "rts/base/descriptor.h"
#include "rts/base/sizes.h"
#include "rts/control/raise.h"
#include "rts/thread/sleep.h"
#include "rts/thread/wait.h"

// Without a wake descriptor, this bounds the latency of a posted signal.
enum { MAX_UNWAKEABLE_SLEEP_NS = RP_SECOND_NS / 50 };

static const short direction_events[RP_DIRECTIONS] = {POLLIN, POLLOUT};

void rp_io_init(RpIo *io) {
  *io = (RpIo){.wake_descriptor = -1};
}

void rp_io_destroy(RpIo *io) {
  rp_poller_destroy(&io->poller);
}

// Returns NULL if the queue has not been created.
static RpWaitQueue *find_wait_queue(const RpIo *io, int descriptor, RpDirection direction) {
  size_t index = (size_t)descriptor * RP_DIRECTIONS + direction;
  return io->wait_queues && index < io->wait_queues->count
             ? (RpWaitQueue *)io->wait_queues->elements[index]
             : nullptr;
}

static RpWaitQueue *get_or_create_wait_queue(RpCap *cap, int descriptor, RpDirection direction) {
  RpIo *io = &rp_get_scheduler(cap)->io;
  size_t index = (size_t)descriptor * RP_DIRECTIONS + direction;
  if (!io->wait_queues || index >= io->wait_queues->count) {
    RpArray *wait_queues = rp_allocate_internal_array(cap, 2 * (index + 1));
    if (io->wait_queues)
      memcpy(wait_queues->elements, io->wait_queues->elements,
             io->wait_queues->count * sizeof(RpWord));
    io->wait_queues = wait_queues;
  }
  if (!io->wait_queues->elements[index]) {
    io->wait_queues->elements[index] = (RpWord)rp_wait_queue_new(cap, 0);
    rp_mark_card(cap, io->wait_queues, index);
  }
  return (RpWaitQueue *)io->wait_queues->elements[index];
}

static short get_awaited_events(RpCap *cap, int descriptor) {
  int events = 0;
  for (RpDirection direction = 0; direction < RP_DIRECTIONS; direction++) {
    const RpWaitQueue *queue = find_wait_queue(&rp_get_scheduler(cap)->io, descriptor, direction);
    if (queue && queue->waiters.first)
      events |= direction_events[direction];
  }
  return (short)events;
}

// The waiters of a closed descriptor repeat their wait, which raises the exception.
static void deliver_events(RpCap *cap, int descriptor, short events) {
  for (RpDirection direction = 0; direction < RP_DIRECTIONS; direction++) {
    RpWaitQueue *queue = find_wait_queue(&rp_get_scheduler(cap)->io, descriptor, direction);
    bool is_ready = events & (direction_events[direction] | POLLERR | POLLHUP | POLLNVAL);
    while (is_ready && queue && queue->waiters.first) {
      RpThread *thread = (RpThread *)queue->waiters.first;
      rp_cancel_wait(cap, thread);
      if (!(events & POLLNVAL))
        rp_get_wait_frame(thread)->info = &rp_done_frame_info;
      rp_make_runnable(cap, thread);
    }
  }
}

static const RpPollerClient poller_client = {get_awaited_events, deliver_events};

static RP_CODE(retry_wait) {
  RP_JUMP(rp_wait_for_descriptor, r1 / RP_DIRECTIONS, r1 % RP_DIRECTIONS);
}

RP_DEFINE_WAIT_FRAME(waiting_info, retry_wait, "pw");

RP_CODE(rp_wait_for_descriptor) {
  RP_SAVE();
  RpIo *io = &rp_get_scheduler(cap)->io;
  int events =
      r0 > INT_MAX ? POLLNVAL : rp_poller_probe(&io->poller, (int)r0, direction_events[r1]);
  if (events & POLLNVAL)
    RP_JUMP(rp_raise_error, RP_ERROR_BAD_DESCRIPTOR);
  if (events)
    RP_RETURN_NOTHING();
  rp_push_wait_frame(cap, &waiting_info, 0, r0 * RP_DIRECTIONS + r1);
  RpLock *lock = rp_lock_wait(cap, RP_EVENT_LOCK);
  if (rp_is_interrupted(cap)) {
    rp_unlock_wait(lock);
    RP_JUMP(rp_interrupt_operation, RP_UNSET);
  }
  rp_poller_add(cap, &io->poller, (int)r0);
  RpWaitQueue *queue = get_or_create_wait_queue(cap, (int)r0, (RpDirection)r1);
  ((RpWaitFrame *)cap->sp)->object = (RpWord)queue;
  RpThread *thread =
      rp_block_thread(cap, r1 == RP_READING ? RP_THREAD_ON_READ : RP_THREAD_ON_WRITE);
  rp_enqueue(cap, &queue->waiters, &thread->links);
  rp_add_io_waiters(io, 1);
  rp_unlock_wait(lock);
  rp_interrupt_await(io);
  RP_JUMP(rp_run_next_thread, RP_UNSET);
}

void rp_wake_io_waiters(RpCap *cap) {
  RpIo *io = &rp_get_scheduler(cap)->io;
  if (!RP_LOAD_RELAXED(io->waiter_count))
    return;
  RpLock *lock = rp_lock_wait(cap, RP_EVENT_LOCK);
  rp_poller_deliver(cap, &io->poller, &poller_client);
  rp_unlock_wait(lock);
}

void rp_wake_closed_descriptor_waiters(RpCap *cap) {
  RpIo *io = &rp_get_scheduler(cap)->io;
  RpLock *lock = rp_lock_wait(cap, RP_EVENT_LOCK);
  rp_poller_unregister_all(cap, &io->poller);
  rp_unlock_wait(lock);
  rp_interrupt_await(io);
  rp_wake_io_waiters(cap);
}

static void close_wake_descriptor(RpIo *io) {
  int descriptor = __atomic_exchange_n(&io->wake_descriptor, -1, __ATOMIC_SEQ_CST);
  if (descriptor < 0)
    return;
  while (__atomic_load_n(&io->waker_count, __ATOMIC_SEQ_CST))
    sched_yield();
  if (rp_has_descriptor_tag(descriptor, RP_WAKE_TAG))
    close(descriptor);
}

void rp_forget_await(RpIo *io) {
  io->waker_count = 0;
  close_wake_descriptor(io);
}

// The wake descriptor is published first, so that a thread that starts to wait later interrupts the
// poller.
RpWord rp_begin_await(RpCap *cap, RpWord deadline_ns) {
  RpScheduler *scheduler = rp_get_scheduler(cap);
  RpIo *io = &scheduler->io;
  int wake_descriptor = rp_tag_descriptor(eventfd(0, EFD_CLOEXEC | EFD_NONBLOCK), RP_WAKE_TAG);
  __atomic_store_n(&io->wake_descriptor, wake_descriptor, __ATOMIC_SEQ_CST);
  RpLock *lock = rp_lock_wait(cap, RP_EVENT_LOCK);
  if (scheduler->timer_heap_root)
    deadline_ns = rp_min(deadline_ns, scheduler->timer_heap_root->deadline_ns);
  rp_poller_prepare_wait(cap, &io->poller, &poller_client, wake_descriptor);
  rp_unlock_wait(lock);
  RpWord timeout_ns = deadline_ns - rp_min(deadline_ns, rp_get_time_ns(cap));
  return wake_descriptor < 0 ? rp_min(timeout_ns, MAX_UNWAKEABLE_SLEEP_NS) : timeout_ns;
}

RpWord rp_await_events(RpCap *cap, RpWord timeout_ns) {
  RpScheduler *scheduler = rp_get_scheduler(cap);
  bool expired = timeout_ns && !rp_signal_is_posted(&scheduler->signals) &&
                 rp_poller_wait(cap, &scheduler->io.poller, timeout_ns);
  close_wake_descriptor(&scheduler->io);
  return expired ? timeout_ns : 0;
}

void rp_interrupt_await(RpIo *io) {
  if (__atomic_load_n(&io->wake_descriptor, __ATOMIC_SEQ_CST) < 0)
    return;
  int saved_errno = errno;
  __atomic_fetch_add(&io->waker_count, 1, __ATOMIC_SEQ_CST);
  int descriptor = __atomic_load_n(&io->wake_descriptor, __ATOMIC_SEQ_CST);
  // eventfd_write fails only if the counter is full, and then the eventfd is already readable.
  if (rp_has_descriptor_tag(descriptor, RP_WAKE_TAG))
    eventfd_write(descriptor, 1);
  __atomic_fetch_sub(&io->waker_count, 1, __ATOMIC_SEQ_CST);
  errno = saved_errno;
}
