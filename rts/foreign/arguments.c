// Arrays that are passed to foreign calls.
#include <stdlib.h>

#include "reprise/base/failure.h"
#include "reprise/foreign/foreign.h"
#include "rts/base/base.h"
#include "rts/foreign/arguments.h"
#include "rts/weak/stable_pointers.h"

void rp_retain_argument(RpCap *cap, RpWord array) {
  rp_vector_push(cap, &cap->task->retained_arguments, (RpWord)rp_stable_pointer_new(cap, array));
}

void rp_release_arguments(RpCap *cap, size_t count) {
  while (count--) {
    const void *stable = (void *)rp_vector_pop(&cap->task->retained_arguments);
    if (rp_get_info(rp_stable_pointer_dereference(cap, stable))->kind != RP_BYTE_ARRAY)
      rp_free_element_addresses(cap);
    rp_stable_pointer_free(cap, stable);
  }
}

void **rp_copy_element_addresses(RpCap *cap, RpWord array) {
  const RpInfo *info = rp_get_info(array);
  if (info->kind != RP_ARRAY && info->kind != RP_SMALL_ARRAY)
    rp_fail(cap, nullptr, "expected an array for `objects`, but found %s", info->name);
  const RpArray *source = rp_untag_other(array);
  void **addresses = (void **)calloc(source->count + 1, sizeof(void *));
  if (!addresses)
    rp_fail_out_of_memory(cap);
  rp_vector_push(cap, &cap->task->element_addresses, (RpWord)addresses);
  for (size_t i = 0; i < source->count; i++)
    addresses[i] = rp_is_immediate(source->elements[i]) ? nullptr : rp_untag(source->elements[i]);
  return addresses;
}

void rp_free_element_addresses(RpCap *cap) {
  free((void *)rp_vector_pop(&cap->task->element_addresses));
}
