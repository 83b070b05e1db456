#include "rts/thread/queue.h"

#include <string.h>

RpWaitQueue *rp_wait_queue_new(RpCap *cap, RpWord blackhole) {
  static const RpInfo info = RP_RECORD_INFO(RpWaitQueue, 3);
  RpWaitQueue *queue = rp_allocate(cap, RP_WORDS_OF(RpWaitQueue));
  *queue = (RpWaitQueue){.info = &info, .blackhole = blackhole};
  return queue;
}

RpArray *rp_allocate_internal_array(RpCap *cap, size_t count) {
  static const RpInfo info = {.kind = RP_ARRAY, .name = "a table of the runtime"};
  RpArray *array = rp_allocate(cap, rp_count_array_words(count));
  *array = (RpArray){.info = &info, .count = count};
  memset(array->elements, 0, count * sizeof(RpWord));
  memset(rp_get_array_cards(array), true, rp_count_cards(count));
  return array;
}
