// Allocation, thunks and minor collections. The collections that allocation causes are timed too.
#include "reprise/primops/bytes.h"
#include "testsuite/bench/micro/trial.h"

RP_INLINE RpWord make_list(RpWord **hp, size_t length) {
  RpWord list = fixture_get_unit();
  for (size_t i = 0; i < length; i++)
    list = fixture_cons(hp, i, list);
  return list;
}

// Calls `step` after each heap check, and keeps its result live until the next check.
RP_INLINE void repeat_step(RpTrial *trial,
                           RpWord (*step)(const RpTrial *, RpWord **sp, RpWord **hp)) {
  RpCap *cap = trial->cap;
  RpWord *sp = cap->sp;
  RpWord *hp = cap->hp;
  RpWord live = fixture_get_unit();
  for (size_t remaining = rp_trial_begin(trial); remaining; remaining--) {
    rp_check_heap(cap, &sp, &hp, live);
    live = step(trial, &sp, &hp);
  }
  rp_save_sp_hp(cap, &sp, &hp);
  rp_trial_end(trial);
}

RP_INLINE RpWord new_cells(const RpTrial *trial, [[maybe_unused]] RpWord **sp, RpWord **hp) {
  return make_list(hp, trial->count);
}

RP_INLINE RpWord new_bytes(const RpTrial *trial, [[maybe_unused]] RpWord **sp, RpWord **hp) {
  RpCap *cap = trial->cap;
  return RP_WITH_SAVED_HP(rp_new_bytes(cap, trial->size_words * sizeof(RpWord)));
}

RP_INLINE RpWord new_pinned(const RpTrial *trial, [[maybe_unused]] RpWord **sp,
                            [[maybe_unused]] RpWord **hp) {
  return rp_new_pinned_bytes(trial->cap, trial->size_words * sizeof(RpWord), sizeof(RpWord));
}

// A thunk whose value is that of its free variable.
static RP_CODE(enter_thunk) {
  RpWord inner = ((RpThunk *)r0)->payload;
  rp_reserve_stack(cap, &sp, &hp, RP_WORDS_OF(RpUpdateFrame));
  RP_BEGIN_UPDATE(&rp_update_frame_info);
  if (rp_needs_entering(&inner))
    RP_ENTER(inner);
  RP_RETURN(inner);
}

RP_INLINE RpWord force_thunks(const RpTrial *trial, RpWord **sp, RpWord **hp) {
  static const RpInfo info = {.code = enter_thunk,
                              .size_words = RP_WORDS_OF(RpThunk),
                              .pointer_count = 1,
                              .kind = RP_THUNK,
                              .name = "thunk"};
  RpWord outermost = fixture_get_unit();
  for (size_t i = 0; i < trial->count; i++) {
    RpThunk *thunk = rp_bump(hp, RP_WORDS_OF(RpThunk));
    *thunk = (RpThunk){&info, outermost};
    outermost = (RpWord)thunk;
  }
  fixture_jump(trial->cap, sp, hp, enter_thunk, outermost);
  return outermost;
}

static void run_allocate(RpTrial *trial) {
  repeat_step(trial, new_cells);
}

static void run_allocate_bytes(RpTrial *trial) {
  repeat_step(trial, new_bytes);
}

static void run_allocate_pinned(RpTrial *trial) {
  repeat_step(trial, new_pinned);
}

static void run_thunk_update(RpTrial *trial) {
  RpCap *cap = trial->cap;
  RpInfo halt_info = fixture_make_frame_info(fixture_halt, FIXTURE_MIN_FRAME_WORDS);
  fixture_push_frame(cap, &cap->sp, &cap->hp, &halt_info, fixture_get_unit(), 0);
  repeat_step(trial, force_thunks);
}

static void run_minor_collection(RpTrial *trial) {
  RpCap *cap = trial->cap;
  for (size_t remaining = rp_trial_begin(trial); remaining; remaining--) {
    RpWord list = fixture_get_unit();
    if (trial->count) {
      rp_stopwatch_pause(trial->stopwatch);
      list = make_list(&cap->hp, trial->count);
      rp_stopwatch_continue(trial->stopwatch);
    }
    fixture_collect_with_root(cap, false, list);
  }
  rp_trial_end(trial);
}

const RpBenchmark rp_heap_benchmarks[] = {
    {"allocate", run_allocate, .counts = {"cells", {1, 10, 100}}},
    {"allocate_bytes", run_allocate_bytes, .sizes = {"words", {8, 512, 8192}}},
    {"allocate_pinned", run_allocate_pinned, .sizes = {"words", {8, 512}}},
    {"thunk_update", run_thunk_update, .counts = {"depth", {1, 10, 1000}}},
    {"minor_collection", run_minor_collection, .counts = {"cells", {0, 1000, 30000}}},
    {0}};
