// Reading values for a host.
#include <string.h>

#include "rts/base/utf8.h"
#include "rts/embed/host.h"

// Evaluates `call->argument`. Returns the value, or 0 if that fails or its kind is not `kind`.
static RpWord evaluate_argument(RpHostCall *call, RpKind kind, const char *expected) {
  RpWord value =
      rp_evaluate_for_host(call->host, rp_dereference_handle(call->host, call->argument));
  bool has_expected_kind = value && (rp_get_info(value)->kind == kind ||
                                     rp_report_type_mismatch(call->host, value, expected));
  return has_expected_kind ? value : 0;
}

// ---- Any constructor

static bool read_constructor([[maybe_unused]] RpCap *cap, RpHostCall *call) {
  RpWord object = evaluate_argument(call, RP_CONSTRUCTOR, "a constructor");
  if (!object)
    return false;
  const RpInfo *info = rp_get_info(object);
  call->name = info->name;
  if (call->output)
    *(size_t *)call->output = strlen(((const RpConstructorInfo *)info)->fields);
  return true;
}

const char *rp_value_constructor(RpHost *host, RpValue *value, size_t *field_count) {
  RpHostCall call = {
      .host = host, .handler = read_constructor, .argument = value, .output = field_count};
  return rp_dispatch_host_call(&call) ? call.name : nullptr;
}

static bool read_field(RpCap *cap, RpHostCall *call) {
  RpWord object = evaluate_argument(call, RP_CONSTRUCTOR, "a constructor");
  if (!object)
    return false;
  const RpConstructorInfo *info = (const RpConstructorInfo *)rp_get_info(object);
  if (call->count >= strlen(info->fields))
    return rp_reject_host_call(call->host, "%s has no field %zu", info->info.name, call->count);
  RpRep rep = (RpRep)info->fields[call->count];
  RpWord word = rp_get_constructor_word(object, rp_get_field_word_index(info->fields, call->count));
  RpField *field = call->output;
  *field = (RpField){.kind = rp_get_field_kind(rep), .word = (int64_t)word};
  if (rp_rep_is_pointer(rep))
    field->value = rp_stable_pointer_new(cap, word);
  else if (rep == RP_REP_FLOAT)
    field->real = rp_unpack_float(word);
  return true;
}

bool rp_value_field(RpHost *host, RpValue *value, size_t index, RpField *field) {
  *field = (RpField){.kind = RP_FIELD_VALUE, .value = nullptr};
  return rp_dispatch_host_call(&(RpHostCall){
      .host = host, .handler = read_field, .argument = value, .count = index, .output = field});
}

// ---- Numbers, strings and bytes

static bool unbox_value(RpHost *host, RpWord pointer, RpBox box, RpWord *contents) {
  const RpLibraryEntry *entry = rp_find_box(host, box);
  RpWord value = entry ? rp_evaluate_for_host(host, pointer) : 0;
  if (!value)
    return false;
  if (rp_get_info(value) != entry->constructor)
    return rp_report_type_mismatch(host, value, entry->constructor->name);
  *contents = rp_get_constructor_word(value, 1);
  return true;
}

// `call->count` is the RpBox.
static bool read_number([[maybe_unused]] RpCap *cap, RpHostCall *call) {
  return unbox_value(call->host, rp_dereference_handle(call->host, call->argument),
                     (RpBox)call->count, call->output);
}

static bool unbox_number(RpHost *host, RpValue *value, RpBox box, void *number) {
  return rp_dispatch_host_call(&(RpHostCall){
      .host = host, .handler = read_number, .argument = value, .count = box, .output = number});
}

bool rp_value_to_int(RpHost *host, RpValue *value, int64_t *number) {
  return unbox_number(host, value, RP_BOX_INT, number);
}

bool rp_value_to_double(RpHost *host, RpValue *value, double *number) {
  return unbox_number(host, value, RP_BOX_DOUBLE, number);
}

// The output of read_string and read_bytes. It is owned outside the runtime's entry, so that it
// does not leak if the runtime stops.
typedef struct ByteBuffer {
  RpVector words;
  size_t size_bytes;
} ByteBuffer;

static void append_bytes(RpCap *cap, ByteBuffer *buffer, const void *bytes, size_t size_bytes) {
  size_t needed_words = rp_round_up_to_words(buffer->size_bytes + size_bytes + 1);
  rp_vector_extend(cap, &buffer->words, needed_words - buffer->words.count);
  char *text = (char *)buffer->words.items;
  memcpy(text + buffer->size_bytes, bytes, size_bytes);
  buffer->size_bytes += size_bytes;
  text[buffer->size_bytes] = 0;
}

static bool append_character(RpCap *cap, RpHostCall *call, RpWord character) {
  RpWord code = 0;
  if (!unbox_value(call->host, character, RP_BOX_CHAR, &code))
    return false;
  uint8_t bytes[RP_UTF8_MAX_SIZE];
  ByteBuffer *buffer = call->output;
  append_bytes(cap, buffer, bytes, rp_utf8_encode(bytes, code));
  return buffer->size_bytes <= call->count ||
         rp_reject_host_call(call->host, "the string has more than %zu bytes", call->count);
}

static bool read_string(RpCap *cap, RpHostCall *call) {
  RpHost *host = call->host;
  const RpLibraryEntry *cons = rp_find_box(host, RP_BOX_CONS);
  const RpLibraryEntry *nil = rp_find_box(host, RP_BOX_NIL);
  if (!cons || !nil)
    return false;
  append_bytes(cap, call->output, "", 0);
  RpWord list = rp_dereference_handle(host, call->argument);
  while ((list = rp_evaluate_for_host(host, list)) && rp_get_info(list) == cons->constructor) {
    const RpWord *cell = rp_untag(list);
    RpValue *rest = rp_stable_pointer_new(cap, cell[2]);
    list = append_character(cap, call, cell[1]) ? rp_dereference_handle(host, rest) : 0;
    rp_value_release(host, rest);
  }
  return list &&
         (rp_get_info(list) == nil->constructor || rp_report_type_mismatch(host, list, "a string"));
}

static bool read_bytes(RpCap *cap, RpHostCall *call) {
  const RpByteArray *array = rp_untag(evaluate_argument(call, RP_BYTE_ARRAY, "a byte array"));
  if (array)
    append_bytes(cap, call->output, array->bytes, array->size_bytes);
  return array;
}

static void *dispatch_for_bytes(RpHostCall call, size_t *size_bytes) {
  ByteBuffer buffer = {0};
  call.output = &buffer;
  if (!rp_dispatch_host_call(&call)) {
    rp_vector_free(&buffer.words);
    return nullptr;
  }
  if (size_bytes)
    *size_bytes = buffer.size_bytes;
  return buffer.words.items;
}

char *rp_value_to_string(RpHost *host, RpValue *value, size_t max_bytes, size_t *size_bytes) {
  return dispatch_for_bytes(
      (RpHostCall){.host = host, .handler = read_string, .argument = value, .count = max_bytes},
      size_bytes);
}

void *rp_value_to_bytes(RpHost *host, RpValue *value, size_t *size_bytes) {
  return dispatch_for_bytes((RpHostCall){.host = host, .handler = read_bytes, .argument = value},
                            size_bytes);
}
