// The loader, as the foreign functions of the module System.Loader. Values are passed as stable
// pointers, and the receiver frees them. NULL means that there is no value.
#include "reprise/foreign/foreign.h"
#include "rts/embed/loader.h"
#include "rts/weak/stable_pointers.h"

static RpWord take_value(RpCap *cap, const void *stable) {
  RpWord value = rp_stable_pointer_dereference(cap, stable);
  rp_stable_pointer_free(cap, stable);
  return value;
}

static void *give_value(RpCap *cap, RpWord value) {
  return value ? rp_stable_pointer_new(cap, value) : nullptr;
}

bool rp_loader_load_input(const char *file, const char *text, size_t size_bytes, void **action) {
  RpCap *cap = rp_get_current_capability();
  RpWord closure = 0;
  bool succeeded =
      rp_load_input(cap, RP_STG_CLIENT, &(RpInput){text, size_bytes, file, 1}, false, &closure);
  *action = give_value(cap, closure);
  return succeeded;
}

bool rp_loader_finish_input(const void *result, void **value) {
  RpCap *cap = rp_get_current_capability();
  RpWord object = 0;
  bool succeeded = rp_finish_input(cap, RP_STG_CLIENT, take_value(cap, result), &object);
  *value = give_value(cap, object);
  return succeeded;
}

bool rp_loader_define(const char *name, const void *value) {
  RpCap *cap = rp_get_current_capability();
  return rp_define_constant(cap, RP_STG_CLIENT, name, take_value(cap, value));
}

bool rp_loader_load_modules(const char *path) {
  return rp_load_modules(rp_get_current_capability(), RP_STG_CLIENT, path);
}

const char *rp_loader_get_error_text(void) {
  return rp_get_loader(rp_get_current_capability())->failures[RP_STG_CLIENT].text;
}

// Stores the file, line, column and message of the error `index` in `fields`, if it exists.
bool rp_loader_get_error(size_t index, RpWord *fields) {
  const RpCompileError *error =
      rp_get_compile_error(rp_get_current_capability(), RP_STG_CLIENT, index);
  if (!error)
    return false;
  fields[0] = (RpWord)error->file;
  fields[1] = error->line;
  fields[2] = error->column;
  fields[3] = (RpWord)error->message;
  return true;
}
