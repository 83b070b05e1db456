#include "rts/weak/finalise.h"

#include <stdlib.h>

#include "reprise/base/failure.h"
#include "reprise/control/control.h"
#include "reprise/eval/eval.h"
#include "rts/base/base.h"
#include "rts/weak/stable_pointers.h"

// The newest finaliser of each weak pointer is in a doubly linked list. The list is ordered by the
// time at which each weak pointer got its first finaliser.
struct RpCFinaliser {
  RpCCall call;
  RpCFinaliser *sibling; // the next older finaliser of the same weak pointer
  RpCFinaliser *older;   // the neighbours in the doubly linked list
  RpCFinaliser *newer;
};

// `older` or `newer` is NULL at an end of the list.
static void link_neighbours(RpWeakPointers *weak_pointers, RpCFinaliser *older,
                            RpCFinaliser *newer) {
  *(newer ? &newer->older : &weak_pointers->c_finalisers) = older;
  if (older)
    older->newer = newer;
}

static void link_between(RpWeakPointers *weak_pointers, RpCFinaliser *older,
                         RpCFinaliser *finaliser, RpCFinaliser *newer) {
  link_neighbours(weak_pointers, older, finaliser);
  link_neighbours(weak_pointers, finaliser, newer);
}

static void add_c_finaliser(RpCap *cap, RpWeak *weak, RpCCall call) {
  RpWeakPointers *weak_pointers = cap->runtime->weak;

  RpCFinaliser *finaliser = malloc(sizeof *finaliser);
  if (!finaliser)
    rp_fail_out_of_memory(cap);
  RpCFinaliser *sibling = weak->c_finalisers;
  *finaliser = (RpCFinaliser){.call = call, .sibling = sibling};
  link_between(weak_pointers, sibling ? sibling->older : weak_pointers->c_finalisers, finaliser,
               sibling ? sibling->newer : nullptr);
  weak->c_finalisers = finaliser;
}

bool rp_add_c_finaliser(RpCap *cap, RpWeak *weak, RpCCall call) {
  rp_lock(cap, &cap->runtime->tables_lock);
  bool is_alive = weak->key;
  if (is_alive)
    add_c_finaliser(cap, weak, call);
  rp_unlock(cap, &cap->runtime->tables_lock);
  return is_alive;
}

// Unlinks `finaliser` before calling it, because the call may stop the runtime.
static void run_c_finaliser(RpCap *cap, RpCFinaliser *finaliser) {
  RpWeakPointers *weak_pointers = cap->runtime->weak;
  rp_lock(cap, &cap->runtime->tables_lock);
  RpCCall call = finaliser->call;
  if (finaliser->sibling)
    link_between(weak_pointers, finaliser->older, finaliser->sibling, finaliser->newer);
  else
    link_neighbours(weak_pointers, finaliser->older, finaliser->newer);
  rp_unlock(cap, &cap->runtime->tables_lock);
  free(finaliser);
  if (call.has_environment)
    ((void (*)(void *, void *))call.function)(call.environment, call.argument);
  else
    ((void (*)(void *))call.function)(call.argument);
}

void rp_run_c_finalisers(RpCap *cap, RpCFinaliser *newest) {
  while (newest) {
    RpCFinaliser *sibling = newest->sibling;
    run_c_finaliser(cap, newest);
    newest = sibling;
  }
}

// An action that runs `finaliser`, ignores any exception from it, and then runs `rest`.
typedef struct FinaliserChain {
  const RpInfo *info;
  RpWord finaliser;
  RpWord rest; // another FinaliserChain, or 0
} FinaliserChain;

enum { ACTION_TAG = 1, HANDLER_TAG = 2 };

static RP_CODE(run_remaining_finalisers) {
  RpWord rest = sp[1];
  sp += 2;
  cap->result_reps = nullptr;
  if (rest)
    RP_RUN_ACTION(rest);
  RP_RETURN_NOTHING();
}

static RP_CODE(ignore_exception) {
  RP_RETURN(r1);
}

static const RpInfo remaining_finalisers_frame_info =
    RP_FRAME_INFO(run_remaining_finalisers, "p", "");

static const RpInfo ignore_exception_info = {.code = ignore_exception,
                                             .size_words = 1,
                                             .arity = HANDLER_TAG,
                                             .kind = RP_FUNCTION,
                                             .signature = RP_SIGNATURE_HANDLER,
                                             .reps = "vpv",
                                             .name = "the handler of a finaliser's exceptions"};
static const RpInfo *const ignore_exception_closure = &ignore_exception_info;

static RP_CODE(run_finaliser_chain) {
  const FinaliserChain *chain = rp_untag(r0);
  RpWord finaliser = chain->finaliser;
  rp_reserve_stack(cap, &sp, &hp, remaining_finalisers_frame_info.size_words);
  sp -= remaining_finalisers_frame_info.size_words;
  sp[0] = (RpWord)&remaining_finalisers_frame_info;
  sp[1] = chain->rest;
  const void *handler = cap->runtime->weak->exception_handler;
  rp_push_handler(cap, &sp, &hp, &rp_catch_frame_info,
                  handler ? rp_stable_pointer_dereference(cap, handler)
                          : (RpWord)&ignore_exception_closure + HANDLER_TAG);
  RP_RUN_ACTION(finaliser);
}

static const RpInfo finaliser_chain_info = {.code = run_finaliser_chain,
                                            .size_words = RP_WORDS_OF(FinaliserChain),
                                            .pointer_count = 2,
                                            .arity = ACTION_TAG,
                                            .kind = RP_FUNCTION,
                                            .signature = RP_SIGNATURE_ACTION,
                                            .reps = "pppv",
                                            .name = "finalisers"};

RpWord rp_take_pending_finalisers(RpCap *cap) {
  RpWeakPointers *weak_pointers = cap->runtime->weak;
  while (weak_pointers->pending_c_finalisers.count)
    rp_run_c_finalisers(cap, (RpCFinaliser *)rp_vector_pop(&weak_pointers->pending_c_finalisers));
  RpWord action = 0;
  while (weak_pointers->pending_actions.count) {
    FinaliserChain *chain = rp_allocate(cap, RP_WORDS_OF(FinaliserChain));
    *chain = (FinaliserChain){&finaliser_chain_info, rp_vector_pop(&weak_pointers->pending_actions),
                              action};
    action = (RpWord)chain + ACTION_TAG;
  }
  return action;
}

void rp_weak_pointers_destroy(RpCap *cap) {
  RpWeakPointers *weak_pointers = cap->runtime->weak;
  RpCFinaliser *oldest = weak_pointers->c_finalisers;
  while (oldest && oldest->older)
    oldest = oldest->older;
  while (oldest) {
    RpCFinaliser *newer = oldest->newer;
    rp_run_c_finalisers(cap, oldest);
    oldest = newer;
  }
  rp_vector_free(&weak_pointers->live.pointers);
  rp_vector_free(&weak_pointers->pending_actions);
  rp_vector_free(&weak_pointers->pending_c_finalisers);
}
