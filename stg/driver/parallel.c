#include "stg/driver/parallel.h"

#include <pthread.h>

#include "stg/front/front.h"

typedef struct Queue {
  const GPtrArray *items;
  RpTaskFunction *task;
  void *context;
  GMutex lock;
  unsigned next_index;
  GError *first_error;
} Queue;

// Records `error` from the previous item, and returns the next item. Returns NULL if the queue is
// empty or any task has failed.
static void *take_next_item(Queue *queue, GError *error) {
  g_mutex_lock(&queue->lock);
  if (queue->first_error)
    g_clear_error(&error);
  else
    queue->first_error = error;
  bool has_more = !queue->first_error && queue->next_index < queue->items->len;
  void *item = has_more ? queue->items->pdata[queue->next_index++] : nullptr;
  g_mutex_unlock(&queue->lock);
  return item;
}

static void *run_worker(void *argument) {
  Queue *queue = argument;
  GError *error = nullptr;
  for (void *item; (item = take_next_item(queue, g_steal_pointer(&error)));)
    queue->task(item, queue->context, &error);
  return nullptr;
}

bool rp_run_tasks(unsigned jobs, const GPtrArray *items, RpTaskFunction *task, void *context,
                  GError **error) {
  Queue queue = {.items = items, .task = task, .context = context};
  unsigned thread_count = MIN(jobs, items->len);
  g_autofree pthread_t *threads = g_new(pthread_t, thread_count);
  // GLib creates its C locale on first use. Waiting for another thread to do so can change errno,
  // which g_ascii_string_to_unsigned misreads as an overflow. So create the locale now.
  (void)g_ascii_strtoull("0", nullptr, 10);

  pthread_attr_t attributes;
  pthread_attr_init(&attributes);
  pthread_attr_setstacksize(&attributes, RP_FRONT_STACK_BYTES);
  unsigned started_count = 0;
  while (started_count < thread_count &&
         pthread_create(&threads[started_count], &attributes, run_worker, &queue) == 0)
    started_count++;
  pthread_attr_destroy(&attributes);
  for (unsigned i = 0; i < started_count; i++)
    pthread_join(threads[i], nullptr);

  if (started_count == 0 && thread_count > 0)
    return rp_set_error(error, "cannot start a thread with %zu MB of address space for its stack",
                        RP_FRONT_STACK_BYTES >> 20);
  if (!queue.first_error)
    return true;
  g_propagate_error(error, queue.first_error);
  return false;
}
