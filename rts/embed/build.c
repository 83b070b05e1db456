// Building values for a host.
#include <string.h>

#include "reprise/primops/bytes.h"
#include "rts/base/utf8.h"
#include "rts/embed/host.h"

// The caller fills in the fields.
static RpWord allocate_constructor(RpCap *cap, const RpLibraryEntry *entry) {
  if (entry->value)
    return entry->value;
  const RpInfo *info = entry->constructor;
  RpWord *object = rp_allocate(cap, info->size_words);
  object[0] = (RpWord)info;
  return (RpWord)object + rp_get_constructor_tag(info->constructor_index);
}

static RpWord make_box(RpCap *cap, const RpLibraryEntry *entry, RpWord contents) {
  RpWord boxed = allocate_constructor(cap, entry);
  ((RpWord *)rp_untag(boxed))[1] = contents;
  return boxed;
}

// ---- Any constructor

static bool check_fields(RpHostCall *call, const char *reps) {
  const RpField *fields = call->input;
  if (strlen(reps) != call->count)
    return rp_reject_host_call(call->host, "%s has %zu fields, not %zu", call->name, strlen(reps),
                               call->count);
  for (size_t i = 0; reps[i]; i++) {
    if (fields[i].kind != rp_get_field_kind(reps[i]))
      return rp_reject_host_call(call->host, "field %zu of %s must be %s", i, call->name,
                                 rp_get_rep_name(reps[i]));
    if (rp_rep_is_pointer(reps[i]) && !rp_dereference_handle(call->host, fields[i].value))
      return false;
  }
  return true;
}

// Evaluating one field may move another, so each result is kept in a handle in `evaluated`.
static bool evaluate_fields(RpHostCall *call, const char *reps, RpValue **evaluated) {
  const RpField *fields = call->input;
  for (size_t i = 0; reps[i]; i++) {
    if (reps[i] != RP_REP_EVALUATED)
      continue;
    if (!rp_set_host_result(
            call,
            rp_evaluate_for_host(call->host, rp_dereference_handle(call->host, fields[i].value))))
      return false;
    evaluated[i] = call->result;
  }
  return true;
}

static RpWord get_field_bits(RpHost *host, RpRep rep, RpField field, const RpValue *evaluated) {
  if (rp_rep_is_pointer(rep))
    return rp_dereference_handle(host, evaluated ?: field.value);
  return rep == RP_REP_FLOAT ? rp_pack_float((float)field.real) : (RpWord)field.word;
}

static bool build_constructor(RpCap *cap, RpHostCall *call) {
  RpHost *host = call->host;
  const RpLibraryEntry *entry = rp_find_entry(host, call->name);
  if (!entry || !entry->constructor)
    return rp_reject_host_call(host, "the library has no constructor called %s", call->name);
  const char *reps = ((const RpConstructorInfo *)entry->constructor)->fields;
  if (!check_fields(call, reps))
    return false;
  RpValue *evaluated[call->count + 1];
  memset((void *)evaluated, 0, sizeof evaluated);
  bool ready = evaluate_fields(call, reps, evaluated) && check_fields(call, reps);
  RpWord object = ready ? allocate_constructor(cap, entry) : 0;
  for (size_t i = 0; reps[i]; i++) {
    if (ready)
      ((RpWord *)rp_untag(object))[rp_get_field_word_index(reps, i)] =
          get_field_bits(host, reps[i], ((const RpField *)call->input)[i], evaluated[i]);
    rp_value_release(host, evaluated[i]);
  }
  return rp_set_host_result(call, object);
}

RpValue *rp_value_construct(RpHost *host, const char *name, const RpField *fields, size_t count) {
  return rp_dispatch_for_value(&(RpHostCall){
      .host = host, .handler = build_constructor, .name = name, .input = fields, .count = count});
}

// ---- Numbers, strings and bytes

// `call->count` is the RpBox.
static bool build_number(RpCap *cap, RpHostCall *call) {
  const RpLibraryEntry *entry = rp_find_box(call->host, (RpBox)call->count);
  return entry && rp_set_host_result(call, make_box(cap, entry, *(const RpWord *)call->input));
}

static RpValue *box_number(RpHost *host, RpBox kind, RpWord bits) {
  return rp_dispatch_for_value(
      &(RpHostCall){.host = host, .handler = build_number, .input = &bits, .count = kind});
}

RpValue *rp_value_from_int(RpHost *host, int64_t number) {
  return box_number(host, RP_BOX_INT, (RpWord)number);
}

RpValue *rp_value_from_double(RpHost *host, double number) {
  return box_number(host, RP_BOX_DOUBLE, rp_pack_double(number));
}

static size_t count_characters(const uint8_t *text, size_t size_bytes) {
  size_t count = 0;
  for (size_t offset = 0; offset < size_bytes; count++)
    offset += rp_utf8_get_encoded_size(rp_utf8_decode(text + offset, size_bytes - offset));
  return count;
}

static bool build_string(RpCap *cap, RpHostCall *call) {
  const RpLibraryEntry *character = rp_find_box(call->host, RP_BOX_CHAR);
  const RpLibraryEntry *cons = rp_find_box(call->host, RP_BOX_CONS);
  const RpLibraryEntry *nil = rp_find_box(call->host, RP_BOX_NIL);
  if (!character || !cons || !nil)
    return false;
  size_t length = count_characters(call->input, call->count);
  size_t cell_words = cons->constructor->size_words + character->constructor->size_words;
  if (!rp_heap_can_hold(cap, length * cell_words * sizeof(RpWord)))
    return rp_reject_host_call(call->host, "the heap cannot hold a string of %zu characters",
                               length);
  RpWord string;
  RpWord *tail = &string;
  for (size_t offset = 0; offset < call->count;) {
    RpWord code = rp_utf8_decode((const uint8_t *)call->input + offset, call->count - offset);
    offset += rp_utf8_get_encoded_size(code);
    *tail = make_box(cap, cons, make_box(cap, character, code));
    tail = (RpWord *)rp_untag(*tail) + 2;
  }
  *tail = nil->value;
  return rp_set_host_result(call, string);
}

RpValue *rp_value_from_string(RpHost *host, const char *text, size_t size_bytes) {
  return rp_dispatch_for_value(
      &(RpHostCall){.host = host, .handler = build_string, .input = text, .count = size_bytes});
}

static bool build_bytes(RpCap *cap, RpHostCall *call) {
  RpWord array = rp_prim_new_bytes(cap, &cap->hp, call->count);
  if (!array)
    return rp_reject_host_call(call->host, "the heap cannot hold %zu bytes", call->count);
  if (call->count)
    memcpy(rp_get_byte_array_data(array), call->input, call->count);
  return rp_set_host_result(call, array);
}

RpValue *rp_value_from_bytes(RpHost *host, const void *bytes, size_t size_bytes) {
  return rp_dispatch_for_value(
      &(RpHostCall){.host = host, .handler = build_bytes, .input = bytes, .count = size_bytes});
}
