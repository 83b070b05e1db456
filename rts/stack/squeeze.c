#include "rts/stack/squeeze.h"

#include <string.h>

#include "rts/heap/update.h"
#include "rts/stack/chunk.h"

enum { UPDATE_WORDS = RP_WORDS_OF(RpUpdateFrame) };

static bool is_update_frame(const RpWord *frame) {
  return rp_get_frame_info(frame)->kind == RP_UPDATE_FRAME;
}

static size_t count_update_frames(const RpCap *cap, const RpWord *end) {
  size_t count = rp_get_link_update_count(cap->control);
  for (const RpControlFrame *frame = rp_get_newest_control_frame(cap); (const RpWord *)frame < end;
       frame = rp_get_next_control_frame(frame))
    count += rp_get_link_update_count(frame->link);
  return count;
}

// Merges the adjacent update frames from `first` into the last of them, and returns that frame. It
// gets the info table of `first`, because that frame checks the results.
static RpWord *merge_update_frames(RpCap *cap, RpUpdateFrame *first) {
  RpUpdateFrame *last = first;
  while (is_update_frame((RpWord *)(last + 1)))
    last++;
  for (RpUpdateFrame *frame = first; frame < last; frame++)
    rp_update(cap, frame->thunk, (RpWord)last->thunk);
  last->info = first->info;
  return (RpWord *)last;
}

// Frames can be walked only from newest to oldest. They are first packed towards cap->sp, and then
// moved to `end` as one block, which preserves the links between them.
void rp_squeeze_stack(RpCap *cap) {
  RpWord *end = (RpWord *)rp_get_underflow_frame(cap->chunk);
  if (3 * (size_t)UPDATE_WORDS * count_update_frames(cap, end) <= 2 * (size_t)(end - cap->sp))
    return;
  RpLink top_link = 0;
  RpLink *link = &top_link;
  RpWord *packed_end = cap->sp;
  for (RpWord *frame = cap->sp; frame < end;) {
    if (is_update_frame(frame)) {
      frame = merge_update_frames(cap, (RpUpdateFrame *)frame);
      *link += RP_ONE_UPDATE;
    }
    size_t size_words = rp_get_frame_words(frame);
    rp_copy_words(packed_end, frame, size_words);
    if (rp_get_frame_info(packed_end)->kind >= RP_PROMPT_FRAME) {
      link = &((RpControlFrame *)packed_end)->link;
      *link = 0;
    }
    *link += size_words * sizeof(RpWord);
    packed_end += size_words;
    frame += size_words;
  }
  size_t packed_words = (size_t)(packed_end - cap->sp);
  cap->sp = memmove(end - packed_words, cap->sp, packed_words * sizeof(RpWord));
  rp_set_newest_control_frame(cap, cap->sp, top_link);
}
