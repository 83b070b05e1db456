#include "reprise/primops/control.h"

#define RP_CONTROL_PRIMOP(name) rp_prim_##name
#define RP_CAPTURE rp_capture
#define RP_RESUME rp_resume
#include "reprise/primops/copying.h"
#include "rts/control/raise.h"
#include "rts/control/search.h"

void rp_prim_lookup_mark(RpCap *cap, RpWord key, RpWord *found, RpWord *value) {
  const RpMarkFrame *mark = rp_find_mark(cap, key);
  *found = mark != nullptr;
  *value = mark ? mark->value : key;
}

void rp_prim_lookup_mark_above(RpCap *cap, RpWord key, RpWord tag, RpWord *found, RpWord *value) {
  const RpMarkFrame *mark = rp_find_mark_above(cap, key, tag);
  *found = mark != nullptr;
  *value = mark ? mark->value : key;
}

RpWord rp_prim_can_reach_prompt(RpCap *cap, RpWord tag) {
  RpError error;
  return rp_can_reach_prompt(cap, rp_make_frame_query(RP_PROMPT_FRAME, tag), &error);
}

static RP_CODE(raise_after_resume) {
  RP_JUMP(rp_raise_code, r0);
}

RP_CODE(rp_prim_discontinue) {
  static const RpInfo next = RP_BLOCK_INFO(raise_after_resume, "p");
  bool is_ready = rp_resume(cap, &sp, &hp, r0, true);
  r0 = r1;
  if (!is_ready)
    RP_POLL(&next);
  RP_JUMP(rp_raise_code, r0);
}

bool rp_prim_counted_prompt(RpCap *cap, RpWord **sp, RpWord **hp, RpWord tag) {
  if (rp_has_prompt_on_top(cap, sp, hp, tag)) {
    rp_save_sp_hp(cap, sp, hp);
    rp_count_top_prompt(cap);
    rp_load_sp_hp(cap, sp, hp);
  }
  rp_push_handler(cap, sp, hp, &rp_prompt_frame_info, tag);
  return true;
}

bool rp_prim_abort(RpCap *cap, RpWord **sp, RpWord **hp, RpWord tag) {
  return rp_abort(cap, sp, hp, tag, false);
}

bool rp_prim_typed_reset(RpCap *cap, RpWord **sp, RpWord **hp, RpWord answer_type) {
  rp_push_reset(cap, sp, hp, rp_make_reset_operand(answer_type));
  return true;
}

bool rp_prim_reset(RpCap *cap, RpWord **sp, RpWord **hp) {
  return rp_prim_typed_reset(cap, sp, hp, 0);
}

bool rp_prim_with_mark(RpCap *cap, RpWord **sp, RpWord **hp, RpWord key, RpWord value) {
  if (rp_has_control_on_top(cap, *sp)) {
    rp_expose_top_frame(cap, sp, hp);
    if (rp_get_frame_info(*sp) == &rp_mark_frame_info) {
      rp_save_sp_hp(cap, sp, hp);
      rp_remove_adjacent_mark(cap, key);
      rp_load_sp_hp(cap, sp, hp);
    }
  }
  rp_push_mark(cap, sp, hp, key, value);
  return true;
}

// ---- For the optimiser: Note [Tail resumption] in stg/optimise/tail_resume.c.

// Whether a capture would find the prompt `tag` without failing or changing the mask. The test is
// conservative: it may return false for such a prompt.
static bool is_prompt_open(const RpCap *cap, RpWord tag, bool is_reset) {
  // Beyond MAX_FRAMES a capture is cheaper, since it freezes the frames and shortens later
  // searches.
  enum { MAX_FRAMES = 8 };
  RpLink link = cap->control;
  for (int frame_count = 0; frame_count < MAX_FRAMES && RP_LIKELY(link < RP_ONE_UPDATE);
       frame_count++) {
    const RpControlFrame *frame = (const RpControlFrame *)link;
    if (RP_LIKELY(rp_is_prompt(frame, tag)))
      return true;
    if (is_reset && rp_is_reset(frame))
      break;
    if (frame->info->kind > RP_MARK_FRAME &&
        !rp_is_plain_thaw((const RpThawFrame *)frame, tag, is_reset))
      break;
    link += frame->link;
  }
  return false;
}

RpWord rp_prim_prompt_is_open(const RpCap *cap, RpWord tag) {
  return is_prompt_open(cap, tag, false);
}

RpWord rp_prim_reset_is_open(const RpCap *cap, RpWord answer_type) {
  return is_prompt_open(cap, rp_make_reset_operand(answer_type), true);
}

bool rp_prim_abort_to_reset(RpCap *cap, RpWord **sp, RpWord **hp, RpWord answer_type) {
  return rp_abort(cap, sp, hp, rp_make_reset_operand(answer_type), true);
}
