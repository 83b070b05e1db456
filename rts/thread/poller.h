// The set of descriptors that threads are waiting for.
//
// Note [Polling descriptors]
// ~~~~~~~~~~~~~~~~~~~~~~~~~~
// A program may close any descriptor, reuse its number, run out of descriptors or fork. poll(2) has
// no kernel state that these could invalidate, so a descriptor starts in a dense list for poll.
// Only a list longer than MAX_LISTED_DESCRIPTORS is moved to an epoll instance, as one-shot
// registrations.
//
//             rp_poller_add               the list is long
//   absent  ────────────────►  listed  ──────────────────────►  registered
//           ◄────────────────          ◄──────────────────────
//             no waiter is left          rp_poller_add, an event, or rp_poller_unregister_all
//
// A registration outlives close(2) while a duplicate of the descriptor exists. Each registration
// therefore carries the descriptor's generation, and an event with an older generation is ignored.
#pragma once

#include "rts/base/vector.h"

// A zero-initialised poller is empty.
typedef struct RpPoller {
  RpVector list;    // of struct pollfd
  RpVector awaited; // of struct pollfd: the copy that rp_poller_wait uses
  RpVector states;  // indexed by descriptor
  bool has_epoll;
  int epoll_descriptor;
  unsigned fork_generation;
} RpPoller;

// Event masks are those of poll(2).
typedef struct RpPollerClient {
  short (*get_awaited_events)(RpCap *cap, int descriptor);
  void (*deliver_events)(RpCap *cap, int descriptor, short events);
} RpPollerClient;

void rp_poller_destroy(RpPoller *poller);

// Returns the ready subset of `events`, plus any error events. Returns POLLNVAL for the poller's
// own epoll descriptor.
short rp_poller_probe(const RpPoller *poller, int descriptor, short events);

// Must be called when a waiter is added. A descriptor with no awaited events is removed lazily.
void rp_poller_add(RpCap *cap, RpPoller *poller, int descriptor);

// Delivers the events that are ready, without blocking.
void rp_poller_deliver(RpCap *cap, RpPoller *poller, const RpPollerClient *client);

// Moves all descriptors to the list, where closed ones are detected, and closes the epoll instance.
void rp_poller_unregister_all(RpCap *cap, RpPoller *poller);

// Records the awaited events, and `wake_descriptor` unless it is -1, for rp_poller_wait.
void rp_poller_prepare_wait(RpCap *cap, RpPoller *poller, const RpPollerClient *client,
                            int wake_descriptor);

// Blocks until a recorded event is ready. Returns whether `timeout_ns` expired instead. The other
// functions may run concurrently, except for rp_poller_prepare_wait.
bool rp_poller_wait(RpCap *cap, RpPoller *poller, RpWord timeout_ns);
