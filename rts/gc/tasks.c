#include "rts/gc/tasks.h"

#include "rts/base/base.h"

typedef struct TaskQueue {
  RpTaskFunction *task;
  void *context;
  size_t task_count;
  size_t next_index;
} TaskQueue;

static void drain_task_queue(RpCap *cap, void *context) {
  TaskQueue *queue = context;
  for (size_t index;
       (index = __atomic_fetch_add(&queue->next_index, 1, __ATOMIC_RELAXED)) < queue->task_count;)
    queue->task(cap, queue->context, index);
}

void rp_run_tasks(RpCap *cap, RpTaskFunction *task, void *context, size_t task_count,
                  size_t size_bytes) {
  if (cap->runtime->cap_count > 1 && size_bytes >= RP_MIN_PARALLEL_BYTES) {
    TaskQueue queue = {.task = task, .context = context, .task_count = task_count};
    cap->runtime->collector_client->run_in_parallel(cap, drain_task_queue, &queue, true);
    return;
  }
  for (size_t index = 0; index < task_count; index++)
    task(cap, context, index);
}
