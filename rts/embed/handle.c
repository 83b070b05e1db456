// Handles, and lookup in the library.
#include <stdlib.h>
#include <string.h>

#include "rts/embed/host.h"

bool rp_set_host_result(RpHostCall *call, RpWord pointer) {
  if (pointer)
    call->result = rp_stable_pointer_new(rp_get_current_capability(), pointer);
  return pointer;
}

RpWord rp_dereference_handle(RpHost *host, const RpValue *value) {
  RpCap *cap = rp_get_current_capability();
  if (rp_stable_pointer_is_live(cap, value))
    return rp_stable_pointer_dereference(cap, value);
  if (value || host->error.status == RP_HOST_OK)
    rp_reject_host_call(host, "the handle has been released, or is invalid");
  return 0;
}

static bool copy_handle([[maybe_unused]] RpCap *cap, RpHostCall *call) {
  return rp_set_host_result(call, rp_dereference_handle(call->host, call->argument));
}

RpValue *rp_value_copy(RpHost *host, RpValue *value) {
  return rp_dispatch_for_value(
      &(RpHostCall){.host = host, .handler = copy_handle, .argument = value});
}

static void release_handle(RpCap *cap, void *value) {
  if (rp_stable_pointer_is_live(cap, value))
    rp_stable_pointer_free(cap, value);
}

// C finalisers and unsafe foreign calls can use this function too.
void rp_value_release(RpHost *host, RpValue *value) {
  if (value)
    rp_borrow_capability(host->runtime, release_handle, value);
}

static int compare_names(const void *name, const void *entry) {
  return strcmp(name, ((const RpLibraryEntry *)entry)->name);
}

const RpLibraryEntry *rp_find_entry(const RpHost *host, const char *name) {
  const RpLibrary *library = host->library;
  return bsearch(name, library->entries, library->entry_count, sizeof(RpLibraryEntry),
                 compare_names);
}

static bool look_up_entry([[maybe_unused]] RpCap *cap, RpHostCall *call) {
  const RpLibraryEntry *entry = rp_find_entry(call->host, call->name);
  if (!entry || !entry->value)
    return rp_reject_host_call(call->host, "the library has no function or constant called %s",
                               call->name);
  return rp_set_host_result(call, entry->value);
}

RpValue *rp_host_lookup(RpHost *host, const char *name) {
  return rp_dispatch_for_value(&(RpHostCall){.host = host, .handler = look_up_entry, .name = name});
}

// Falls back to the unqualified name, because a module without the Prelude may define its own.
const RpLibraryEntry *rp_find_box(RpHost *host, RpBox box) {
  static const struct {
    const char *name;
    const char *fields;
  } boxes[] = {[RP_BOX_INT] = {"Prelude.I#", "w"},
               [RP_BOX_DOUBLE] = {"Prelude.D#", "d"},
               [RP_BOX_CHAR] = {"Prelude.C#", "w"},
               [RP_BOX_CONS] = {"Prelude.Cons", "pp"},
               [RP_BOX_NIL] = {"Prelude.Nil", ""}};
  if (host->boxes[box])
    return host->boxes[box];
  const char *unqualified_name = strchr(boxes[box].name, '.') + 1;
  const RpLibraryEntry *entry =
      rp_find_entry(host, boxes[box].name) ?: rp_find_entry(host, unqualified_name);
  if (entry && entry->constructor &&
      strcmp(((const RpConstructorInfo *)entry->constructor)->fields, boxes[box].fields) == 0)
    return host->boxes[box] = entry;
  rp_reject_host_call(host, "the library has no constructor like the Prelude's %s",
                      unqualified_name);
  return nullptr;
}
