#include "reprise/primops/array.h"

#include <string.h>

const RpInfo rp_array_info = {.kind = RP_ARRAY, .name = "an array"};
static const RpInfo small_array_info = {.kind = RP_SMALL_ARRAY, .name = "a small array"};

// The caller fills in the elements.
RP_INLINE RpArray *bump_array(RpWord **hp, const RpInfo *info, size_t count) {
  RpArray *array = rp_bump(hp, rp_count_array_words(count));
  array->info = info;
  array->count = count;
  array->remembered = false;
  return array;
}

// Returns NULL if `count` is too large. A large array may start out old, so every card is marked.
static RpArray *allocate_array(RpCap *cap, const RpInfo *info, size_t count) {
  if (count > SIZE_MAX / 2 / sizeof(RpWord) ||
      !rp_heap_can_hold(cap, rp_count_array_words(count) * sizeof(RpWord)))
    return nullptr;
  RpArray *array = rp_allocate(cap, rp_count_array_words(count));
  *array = (RpArray){.info = info, .count = count};
  memset(rp_get_array_cards(array), true, rp_count_cards(count));
  return array;
}

static RpWord clone_array_slow_path(RpCap *cap, RpWord array, size_t start, size_t count) {
  RpArray *clone = allocate_array(cap, rp_as_array(array)->info, count);
  if (!clone)
    return 0;
  memcpy(clone->elements, rp_as_array(array)->elements + start, count * sizeof(RpWord));
  return rp_tag_other(clone);
}

static RpWord fill_new_array(RpCap *cap, RpWord **hp, const RpInfo *info, size_t count,
                             RpWord value) {
  if (count > RP_INLINE_PAYLOAD_WORDS)
    return RP_WITH_SAVED_HP(rp_new_array(cap, info, count, value));
  RpArray *array = bump_array(hp, info, count);
  for (size_t i = 0; i < count; i++)
    array->elements[i] = value;
  return rp_tag_other(array);
}

RpWord rp_prim_new_array(RpCap *cap, RpWord **hp, RpWord count, RpWord value) {
  return fill_new_array(cap, hp, &rp_array_info, count, value);
}

RpWord rp_prim_new_small_array(RpCap *cap, RpWord **hp, RpWord count, RpWord value) {
  return fill_new_array(cap, hp, &small_array_info, count, value);
}

RpWord rp_prim_new_array_array(RpCap *cap, RpWord **hp, RpWord count) {
  return RP_WITH_SAVED_HP(rp_new_array(cap, &rp_array_info, count, 0));
}

RpWord rp_prim_clone_array(RpCap *cap, RpWord **hp, RpWord array, RpWord start, RpWord count) {
  if (count > RP_INLINE_PAYLOAD_WORDS)
    return RP_WITH_SAVED_HP(clone_array_slow_path(cap, array, start, count));
  RpArray *clone = bump_array(hp, rp_as_array(array)->info, count);
  __builtin_memcpy(clone->elements, rp_as_array(array)->elements + start, count * sizeof(RpWord));
  return rp_tag_other(clone);
}

void rp_prim_compare_and_swap_array(RpCap *cap, RpWord array, RpWord index, RpWord expected,
                                    RpWord value, RpWord *failed, RpWord *current) {
  *failed = !rp_compare_and_swap(cap, &rp_as_array(array)->elements[index], &expected, value);
  if (!*failed)
    rp_mark_card(cap, rp_as_array(array), index);
  *current = *failed ? expected : value;
}

const char *rp_guard_array_index(RpWord array, RpWord index, ...) {
  size_t length = rp_as_array(array)->count;
  return index < length ? nullptr
                        : rp_format_guard_error("index %" PRId64
                                                " is out of bounds for an array of length %zu",
                                                (RpInt)index, length);
}

const char *rp_guard_array_range(RpWord array, RpWord start, RpWord count) {
  return rp_check_range(start, count, "an array", rp_as_array(array)->count);
}

RpWord rp_new_array(RpCap *cap, const RpInfo *info, size_t count, RpWord value) {
  RpArray *array = allocate_array(cap, info, count);
  if (!array)
    return 0;
  RpWord element = value ? value : rp_tag_other(array);
  for (size_t i = 0; i < count; i++)
    array->elements[i] = element;
  return rp_tag_other(array);
}

void rp_prim_copy_array(RpCap *cap, RpWord from, RpWord from_start, RpWord to, RpWord to_start,
                        RpWord count) {
  if (!count)
    return;
  RpArray *target = rp_as_array(to);
  memmove(target->elements + to_start, rp_as_array(from)->elements + from_start,
          count * sizeof(RpWord));
  if (rp_is_young(cap, to))
    return;
  size_t first_card = to_start / RP_CARD_ELEMENTS;
  memset(rp_get_array_cards(target) + first_card, true,
         rp_count_cards(to_start + count) - first_card);
  rp_ensure_remembered(cap, target, target->remembered);
}

// The cards follow the elements, so shrinking moves them to a lower address.
void rp_prim_shrink_array([[maybe_unused]] RpCap *cap, RpWord array, RpWord count) {
  RpArray *shrunk = rp_as_array(array);
  const bool *cards = rp_get_array_cards(shrunk);
  shrunk->count = count;
  memmove(rp_get_array_cards(shrunk), cards, rp_count_cards(count));
}

const char *rp_guard_array_move(RpWord from, RpWord from_start, RpWord to, RpWord to_start,
                                RpWord count) {
  return rp_guard_array_range(from, from_start, count) ?: rp_guard_array_range(to, to_start, count);
}

const char *rp_guard_array_copy(RpWord from, RpWord from_start, RpWord to, RpWord to_start,
                                RpWord count) {
  return rp_guard_array_move(from, from_start, to, to_start, count)
             ?: rp_check_disjoint(from, from_start, to, to_start, count);
}

const char *rp_guard_array_shrink(RpWord array, RpWord count) {
  return rp_check_shrink_length(count, "an array", rp_as_array(array)->count);
}

static const char *check_element(RpWord array, RpWord index, RpKind kind, const char *expected) {
  if (index >= rp_as_array(array)->count)
    return rp_guard_array_index(array, index);
  const RpInfo *info = rp_get_info(rp_as_array(array)->elements[index]);
  return info->kind == kind ? nullptr
                            : rp_format_guard_error("element %" PRIu64 " is %s, not %s", index,
                                                    info->name, expected);
}

const char *rp_guard_nested_array(RpWord array, RpWord index) {
  return check_element(array, index, RP_ARRAY, "an array");
}

const char *rp_guard_nested_bytes(RpWord array, RpWord index) {
  return check_element(array, index, RP_BYTE_ARRAY, "a byte array");
}
