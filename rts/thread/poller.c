#include "rts/thread/poller.h"

#include <errno.h>
#include <poll.h>
#include <string.h>
#include <sys/epoll.h>
#include <unistd.h>

#include "reprise/base/failure.h"
#include "rts/base/clock.h"
#include "rts/base/descriptor.h"
#include "rts/base/fork.h"

enum { MAX_LISTED_DESCRIPTORS = 64, EVENT_BATCH_SIZE = 256 };

typedef enum Location { ABSENT, LISTED, REGISTERED } Location;

typedef struct DescriptorState {
  Location location;
  uint32_t generation;
} DescriptorState;

static_assert(sizeof(DescriptorState) == sizeof(RpWord) && sizeof(struct pollfd) == sizeof(RpWord),
              "each is one item of a vector");
static_assert(POLLIN == EPOLLIN && POLLOUT == EPOLLOUT && POLLERR == EPOLLERR &&
                  POLLHUP == EPOLLHUP,
              "poll and epoll have the same event bits");

static DescriptorState *get_state(const RpPoller *poller, int descriptor) {
  return (DescriptorState *)poller->states.items + descriptor;
}

static struct pollfd *get_list(const RpPoller *poller) {
  return (struct pollfd *)poller->list.items;
}

// ---- The epoll instance

// False if the program has closed the epoll descriptor, even if its number has been reused.
static bool owns_epoll(const RpPoller *poller) {
  return poller->has_epoll && rp_has_descriptor_tag(poller->epoll_descriptor, RP_EPOLL_TAG);
}

static void close_epoll(RpPoller *poller) {
  if (owns_epoll(poller))
    close(poller->epoll_descriptor);
  poller->has_epoll = false;
}

static bool open_epoll(RpPoller *poller) {
  poller->fork_generation = rp_watch_forks();
  RP_STORE_RELAXED(poller->epoll_descriptor,
                   rp_tag_descriptor(epoll_create1(EPOLL_CLOEXEC), RP_EPOLL_TAG));
  poller->has_epoll = poller->epoll_descriptor >= 0;
  return poller->has_epoll;
}

static bool register_descriptor(const RpPoller *poller, struct pollfd entry) {
  DescriptorState *state = get_state(poller, entry.fd);
  struct epoll_event event = {.events = (uint32_t)entry.events | EPOLLONESHOT,
                              .data.u64 = (uint64_t)++state->generation << 32 | (uint32_t)entry.fd};
  if (epoll_ctl(poller->epoll_descriptor, EPOLL_CTL_MOD, entry.fd, &event) != 0 &&
      epoll_ctl(poller->epoll_descriptor, EPOLL_CTL_ADD, entry.fd, &event) != 0)
    return false;
  state->location = REGISTERED;
  return true;
}

// Descriptors that cannot be registered stay in the list.
static void register_list(RpPoller *poller) {
  if (!poller->has_epoll && !open_epoll(poller))
    return;
  struct pollfd *list = get_list(poller);
  size_t kept_count = 0;
  for (size_t i = 0; i < poller->list.count; i++)
    if (!register_descriptor(poller, list[i]))
      list[kept_count++] = list[i];
  poller->list.count = kept_count;
}

static void deliver_registered(RpCap *cap, RpPoller *poller, const RpPollerClient *client) {
  struct epoll_event events[EVENT_BATCH_SIZE];
  for (int count = EVENT_BATCH_SIZE; count == EVENT_BATCH_SIZE;) {
    count = epoll_wait(poller->epoll_descriptor, events, EVENT_BATCH_SIZE, 0);
    for (int i = 0; i < count; i++) {
      int descriptor = (int)(uint32_t)events[i].data.u64;
      const DescriptorState *state = get_state(poller, descriptor);
      if (state->location != REGISTERED || state->generation != events[i].data.u64 >> 32)
        continue;
      client->deliver_events(cap, descriptor, (short)events[i].events);
      rp_poller_add(cap, poller, descriptor); // for a waiter in the other direction
    }
  }
}

// ---- The list

// Updates each entry's event mask, and removes the descriptors that have no waiter.
static void refresh_list(RpCap *cap, RpPoller *poller, const RpPollerClient *client) {
  struct pollfd *list = get_list(poller);
  size_t kept_count = 0;
  for (size_t i = 0; i < poller->list.count; i++) {
    struct pollfd entry = {.fd = list[i].fd, .events = client->get_awaited_events(cap, list[i].fd)};
    if (entry.events)
      list[kept_count++] = entry;
    else
      get_state(poller, entry.fd)->location = ABSENT;
  }
  poller->list.count = kept_count;
}

// Returns the number of ready entries, or -1 after a signal.
static int poll_entries(RpCap *cap, struct pollfd *entries, size_t count, RpWord timeout_ns) {
  struct timespec timeout = rp_make_timespec(timeout_ns);
  int ready_count = ppoll(entries, count, &timeout, nullptr);
  if (ready_count < 0 && errno != EINTR)
    rp_fail(cap, nullptr, "cannot poll %zu descriptors: %s", count, strerror(errno));
  return ready_count;
}

static void deliver_listed(RpCap *cap, RpPoller *poller, const RpPollerClient *client) {
  refresh_list(cap, poller, client);
  struct pollfd *list = get_list(poller);
  if (!poller->list.count || poll_entries(cap, list, poller->list.count, 0) <= 0)
    return;
  for (size_t i = 0; i < poller->list.count; i++)
    if (list[i].revents)
      client->deliver_events(cap, list[i].fd, list[i].revents);
  refresh_list(cap, poller, client);
}

// ---- The interface

void rp_poller_destroy(RpPoller *poller) {
  close_epoll(poller);
  rp_vector_free(&poller->list);
  rp_vector_free(&poller->awaited);
  rp_vector_free(&poller->states);
}

short rp_poller_probe(const RpPoller *poller, int descriptor, short events) {
  if (descriptor == RP_LOAD_RELAXED(poller->epoll_descriptor) &&
      rp_has_descriptor_tag(descriptor, RP_EPOLL_TAG))
    return POLLNVAL;
  struct pollfd entry = {.fd = descriptor, .events = events};
  while (poll(&entry, 1, 0) < 0 && errno == EINTR)
    continue;
  return entry.revents;
}

void rp_poller_add(RpCap *cap, RpPoller *poller, int descriptor) {
  while (poller->states.count <= (size_t)descriptor)
    rp_vector_push(cap, &poller->states, 0);
  DescriptorState *state = get_state(poller, descriptor);
  if (state->location != LISTED)
    *(struct pollfd *)rp_vector_extend(cap, &poller->list, 1) = (struct pollfd){.fd = descriptor};
  state->location = LISTED;
}

void rp_poller_unregister_all(RpCap *cap, RpPoller *poller) {
  if (!poller->has_epoll)
    return;
  close_epoll(poller);
  for (int descriptor = 0; (size_t)descriptor < poller->states.count; descriptor++)
    if (get_state(poller, descriptor)->location == REGISTERED)
      rp_poller_add(cap, poller, descriptor);
}

static void unregister_if_epoll_is_invalid(RpCap *cap, RpPoller *poller) {
  if (poller->fork_generation != rp_get_fork_generation() || !owns_epoll(poller))
    rp_poller_unregister_all(cap, poller);
}

void rp_poller_deliver(RpCap *cap, RpPoller *poller, const RpPollerClient *client) {
  unregister_if_epoll_is_invalid(cap, poller);
  if (poller->has_epoll)
    deliver_registered(cap, poller, client);
  deliver_listed(cap, poller, client);
  if (poller->list.count > MAX_LISTED_DESCRIPTORS)
    register_list(poller);
}

static void add_awaited_entry(RpCap *cap, RpPoller *poller, struct pollfd entry) {
  *(struct pollfd *)rp_vector_extend(cap, &poller->awaited, 1) = entry;
}

// epoll_wait counts in milliseconds, so ppoll waits for the epoll descriptor too.
void rp_poller_prepare_wait(RpCap *cap, RpPoller *poller, const RpPollerClient *client,
                            int wake_descriptor) {
  unregister_if_epoll_is_invalid(cap, poller);
  refresh_list(cap, poller, client);
  poller->awaited.count = 0;
  for (size_t i = 0; i < poller->list.count; i++)
    add_awaited_entry(cap, poller, get_list(poller)[i]);
  if (poller->has_epoll)
    add_awaited_entry(cap, poller,
                      (struct pollfd){.fd = poller->epoll_descriptor, .events = POLLIN});
  if (wake_descriptor >= 0)
    add_awaited_entry(cap, poller, (struct pollfd){.fd = wake_descriptor, .events = POLLIN});
}

bool rp_poller_wait(RpCap *cap, RpPoller *poller, RpWord timeout_ns) {
  return poll_entries(cap, (struct pollfd *)poller->awaited.items, poller->awaited.count,
                      timeout_ns) == 0;
}
