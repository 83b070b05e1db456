#include "rts/gc/selector.h"

#include "rts/gc/evacuate.h"

// A worker that reaches a pending selector treats it as any selector, and so waits for the
// collector lock.
static const RpInfo pending_selector_info = {.kind = RP_SELECTOR, .name = "pending selector"};

typedef struct PendingSelector {
  RpThunk *thunk;
  const RpSelectorInfo *info;
} PendingSelector;

static void push_selector(RpCollector *collector, RpThunk *selector) {
  RpWord *item =
      rp_vector_extend(collector->cap, &collector->local->selectors, RP_WORDS_OF(PendingSelector));
  *(PendingSelector *)item = (PendingSelector){selector, (const RpSelectorInfo *)selector->info};
  RP_STORE_RELAXED(selector->info, &pending_selector_info);
}

static PendingSelector get_innermost_selector(const RpVector *selectors) {
  return ((const PendingSelector *)(selectors->items + selectors->count))[-1];
}

// Like rp_get_info, for an object that another worker may have copied.
static const RpInfo *load_info(RpWord pointer) {
  if (rp_is_immediate(pointer))
    return rp_get_info(pointer);
  RpWord header = rp_load_header(pointer);
  return header & RP_FORWARDED ? rp_get_header(header - RP_FORWARDED) : (const RpInfo *)header;
}

static bool is_untried_selector(const RpCollector *collector, RpWord pointer, const RpInfo *info) {
  return info->kind == RP_SELECTOR && info != &pending_selector_info &&
         rp_is_unreached(collector, pointer);
}

// Also resolves a CAF to its value, so that a selector does not keep the CAF alive.
static RpWord resolve_scrutinee(RpCollector *collector, RpWord pointer) {
  RpWord scrutinee = rp_follow_indirections(collector, pointer);
  const RpWord *value = RP_TAG(scrutinee) || rp_range_contains(collector->heap->objects, scrutinee)
                            ? nullptr
                            : rp_map_find(&collector->heap->statics.cafs, scrutinee);
  return value ? rp_follow_indirections(collector, *value) : scrutinee;
}

// Evaluates the innermost selector, or pushes the selector that it depends on. Returns false if it
// cannot be evaluated.
static bool step_selector(RpCollector *collector) {
  RpVector *selectors = &collector->local->selectors;
  PendingSelector selector = get_innermost_selector(selectors);
  RpWord scrutinee = resolve_scrutinee(collector, selector.thunk->payload);
  const RpInfo *info = load_info(scrutinee);
  if (is_untried_selector(collector, scrutinee, info)) {
    push_selector(collector, (RpThunk *)scrutinee);
    return true;
  }
  if (!rp_can_select(selector.info, info))
    return false;
  const RpWord *words = rp_untag(scrutinee);
  RpWord field =
      rp_follow_indirections(collector, RP_LOAD_ACQUIRE(words[selector.info->info.selected_word]));
  if (field == (RpWord)selector.thunk)
    return false;
  selector.thunk->payload = field;
  RP_STORE_RELEASE(selector.thunk->info, &rp_indirection_info);
  selectors->count -= RP_WORDS_OF(PendingSelector);
  return true;
}

void rp_evaluate_or_evacuate_selector(RpCollector *collector, RpThunk *selector, bool promote) {
  RpVector *selectors = &collector->local->selectors;
  rp_lock_collector(collector);
  if (is_untried_selector(collector, (RpWord)selector, load_info((RpWord)selector)))
    push_selector(collector, selector);
  while (selectors->count && step_selector(collector)) {
  }
  for (; selectors->count; selectors->count -= RP_WORDS_OF(PendingSelector)) {
    PendingSelector stuck = get_innermost_selector(selectors);
    RP_STORE_RELAXED(stuck.thunk->info, &stuck.info->info);
    rp_evacuate_object(collector, (RpWord)stuck.thunk, &stuck.info->info, promote);
  }
  rp_unlock_collector(collector);
}
