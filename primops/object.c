// Reflection on any object.
#include "reprise/eval/check.h"
#include "reprise/primops/guard.h"

void *rp_prim_constructor_name(RpWord value) {
  return rp_find_constructor_info(value) ? (void *)rp_get_info(value)->name : nullptr;
}

// Lowering inlines the common case, in which `b` is a literal constructor.
RpWord rp_prim_same_type(RpWord a, RpWord b) {
  if (rp_is_immediate(b))
    return rp_is_box(a, rp_get_immediate_box(b));
  if (rp_is_immediate(a))
    return rp_is_box(b, rp_get_immediate_box(a));
  return rp_find_constructor_info(b) && rp_has_type(a, rp_find_constructor_info(b)->type);
}

RpWord rp_prim_field_count(RpWord value) {
  return rp_get_info(value)->size_words - 1U;
}

RpWord rp_prim_field_rep(RpWord value, RpWord index) {
  return rp_get_lazy_rep(((const RpConstructorInfo *)rp_get_info(value))->fields[index]);
}

RpWord rp_prim_field(RpWord value, RpWord index) {
  return rp_get_field(value, index);
}

const char *rp_guard_constructor(RpWord value) {
  return rp_find_constructor_info(value)
             ? nullptr
             : rp_format_guard_error("%s is not a constructor", rp_get_info(value)->name);
}

const char *rp_guard_field(RpWord value, RpWord index) {
  return rp_guard_constructor(value)
             ?: (index < rp_prim_field_count(value)
                     ? nullptr
                     : rp_format_guard_error("%s has no field %" PRId64, rp_get_info(value)->name,
                                             (RpInt)index));
}

static const char *check_field_rep(RpWord value, RpWord index, bool expects_pointer) {
  return rp_guard_field(value, index)
             ?: ((rp_prim_field_rep(value, index) == RP_REP_POINTER) == expects_pointer
                     ? nullptr
                     : rp_format_guard_error("field %" PRIu64 " of %s is %s", index,
                                             rp_get_info(value)->name,
                                             expects_pointer ? "unboxed" : "a pointer"));
}

const char *rp_guard_pointer_field(RpWord value, RpWord index) {
  return check_field_rep(value, index, true);
}

const char *rp_guard_unboxed_field(RpWord value, RpWord index) {
  return check_field_rep(value, index, false);
}
