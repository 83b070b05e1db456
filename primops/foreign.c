#include "reprise/primops/foreign.h"

#include "reprise/eval/check.h"
#include "reprise/primops/bytes.h"
#include "reprise/primops/stable.h"
#include "rts/base/task.h"
#include "rts/foreign/callback.h"
#include "rts/foreign/export.h"

static const char *describe_bad_prototype(const char *text) {
  return rp_format_guard_error(
      "expected a prototype, such as \"(addr, int32) -> void\", but found \"%s\"", text ?: "");
}

static const RpPrototype *find_prototype(const void *text) {
  return text ? rp_get_prototype(rp_get_current_capability(), text) : nullptr;
}

// A type checker cannot validate a prototype or a callback address, so newCallback# and
// freeCallback# run their guards in unchecked programs too.
const char *rp_guard_new_callback(const void *prototype, [[maybe_unused]] RpWord function) {
  const RpPrototype *found = find_prototype(prototype);
  if (!found)
    return describe_bad_prototype(prototype);
  return found->variadic ? "a callback cannot be variadic" : nullptr;
}

void *rp_prim_new_callback(RpCap *cap, const void *prototype, RpWord function) {
  rp_check_guard(cap, nullptr, rp_guard_new_callback(prototype, function), "newCallback#", nullptr);
  return rp_callback_new(cap, rp_get_prototype(cap, prototype), function);
}

const char *rp_guard_bind_export(const void *address, const void *stable) {
  const RpForeignExport *exported = rp_find_export(address);
  if (!exported || !exported->bound_prototype)
    return "expected a foreign export whose first parameter is addr";
  return rp_guard_stable_pointer(stable);
}

void *rp_prim_bind_export(RpCap *cap, const void *address, void *stable) {
  rp_check_guard(cap, nullptr, rp_guard_bind_export(address, stable), "bindExport#", nullptr);
  return rp_make_export_callback(cap, rp_find_export(address), stable);
}

const char *rp_guard_callback(const void *address) {
  return rp_callback_is_live(rp_get_current_capability(), address)
             ? nullptr
             : "the callback has been freed, or was never made";
}

void rp_prim_free_callback(RpCap *cap, const void *address) {
  rp_check_guard(cap, nullptr, rp_guard_callback(address), "freeCallback#", nullptr);
  rp_callback_free(cap, address);
}

void rp_prim_prototype_reps([[maybe_unused]] RpCap *cap, const void *prototype, void **parameters,
                            RpWord *result) {
  const RpPrototype *found = find_prototype(prototype);
  *parameters = found ? (void *)found->shape.arguments : nullptr;
  *result = found && found->shape.results ? (RpWord)*found->shape.results : RP_REP_VOID;
}

const char *rp_guard_call_function(const void *address, const void *prototype, RpWord arguments) {
  const RpPrototype *found = find_prototype(prototype);
  if (!found)
    return describe_bad_prototype(prototype);
  if (rp_get_byte_count(arguments) != found->interface.nargs * sizeof(RpWord))
    return rp_format_guard_error("the array has %zu bytes, not 8 for each of %u parameters",
                                 rp_get_byte_count(arguments), found->interface.nargs);
  return rp_guard_not_null(address);
}

// A collection may move `arguments` during the call, so libffi reads a copy.
static __attribute__((noinline)) RpWord call_with_libffi(RpForeignStatus *status,
                                                         RpPrototype *prototype,
                                                         void (*function)(void),
                                                         const RpWord *arguments) {
  ffi_cif *interface = &prototype->interface;
  void *values[1 + interface->nargs];
  RpWord copies[1 + interface->nargs];
  for (unsigned i = 0; i < interface->nargs; i++) {
    copies[i] = arguments[i];
    values[i] = &copies[i];
  }
  RpWord result = 0;
  rp_begin_safe_call(status);
  ffi_call(interface, function, &result, values);
  rp_end_safe_call(status);
  return rp_load_c_value(interface->rtype, &result);
}

RP_CODE(rp_prim_call_function) {
  RpPrototype *prototype = rp_get_prototype(cap, (const char *)r1);
  if (!prototype)
    rp_fail_check(cap, sp, nullptr, "callFunction#: %s", describe_bad_prototype((const char *)r1));
  RP_SAVE();
  hp = (RpWord *)cap->task;
  r0 = call_with_libffi(&cap->task->status, prototype, (void (*)(void))r0,
                        rp_get_byte_array_data(r2));
  RP_JUMP(rp_finish_safe_call, r0, 0);
}
