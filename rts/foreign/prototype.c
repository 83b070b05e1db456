#include "rts/foreign/prototype.h"

#include <ctype.h>
#include <stdlib.h>
#include <string.h>

#include "reprise/base/failure.h"
#include "rts/base/base.h"
#include "rts/base/sizes.h"
#include "rts/foreign/callback.h"
#include "rts/foreign/state.h"

typedef struct CType {
  const char *name;
  ffi_type *type;
  const char *rep; // NULL for void
} CType;

static const CType c_types[] = {
    {"int8", &ffi_type_sint8, "w"},    {"int16", &ffi_type_sint16, "w"},
    {"int32", &ffi_type_sint32, "w"},  {"int64", &ffi_type_sint64, "w"},
    {"uint8", &ffi_type_uint8, "w"},   {"uint16", &ffi_type_uint16, "w"},
    {"uint32", &ffi_type_uint32, "w"}, {"uint64", &ffi_type_uint64, "w"},
    {"float", &ffi_type_float, "f"},   {"double", &ffi_type_double, "d"},
    {"addr", &ffi_type_pointer, "a"},  {"void", &ffi_type_void, nullptr},
};

// One argument of a callback is reserved for the final `()`.
enum { MAX_PARAMETERS = RP_MAX_ARITY - 1 };

typedef struct ParsedPrototype {
  unsigned count;
  unsigned fixed_count; // 0 unless the function is variadic
  const CType *result;
  const CType *parameters[MAX_PARAMETERS];
} ParsedPrototype;

static bool accept_token(const char **text, const char *token) {
  while (isspace((unsigned char)**text))
    ++*text;
  size_t length = strlen(token);
  bool found = strncmp(*text, token, length) == 0;
  *text += found ? length : 0;
  return found;
}

static const CType *parse_type(const char **text) {
  for (size_t i = 0; i < RP_COUNT_OF(c_types); i++)
    if (accept_token(text, c_types[i].name))
      return &c_types[i];
  return nullptr;
}

static bool parse_parameter(const char **text, ParsedPrototype *parsed) {
  if (parsed->count && !parsed->fixed_count && accept_token(text, "...")) {
    parsed->fixed_count = parsed->count;
    return true;
  }
  const CType *type = parse_type(text);
  if (!type || !type->rep || parsed->count == MAX_PARAMETERS)
    return false;
  parsed->parameters[parsed->count++] = type;
  // The default argument promotions apply to these types, so no variadic argument has one.
  bool promoted = type->type->size < sizeof(int) || type->type == &ffi_type_float;
  return !(parsed->fixed_count && promoted);
}

static bool parse_prototype(const char *text, ParsedPrototype *parsed) {
  parsed->count = parsed->fixed_count = 0;
  if (!accept_token(&text, "("))
    return false;
  for (bool first = true; !accept_token(&text, ")"); first = false)
    if (!(first || accept_token(&text, ",")) || !parse_parameter(&text, parsed))
      return false;
  parsed->result = accept_token(&text, "->") ? parse_type(&text) : nullptr;
  return parsed->result && accept_token(&text, "") && !*text;
}

// A single allocation holds the prototype, its parameter types, their representations and the text.
static RpPrototype *build_prototype(RpCap *cap, const char *text, const ParsedPrototype *parsed) {
  unsigned count = parsed->count;
  size_t text_bytes = strlen(text) + 1;
  RpPrototype *prototype =
      calloc(1, sizeof(RpPrototype) + count * sizeof(ffi_type *) + count + 2 + text_bytes);
  if (!prototype)
    rp_fail_out_of_memory(cap);
  char *reps = (char *)(prototype->parameters + count);
  for (unsigned i = 0; i < count; i++) {
    prototype->parameters[i] = parsed->parameters[i]->type;
    reps[i] = *parsed->parameters[i]->rep;
  }
  reps[count] = RP_REP_VOID;
  prototype->text = memcpy(reps + count + 2, text, text_bytes);
  prototype->variadic = parsed->fixed_count;
  prototype->shape =
      (RpCallShape){reps, parsed->result->rep, rp_encode_signature(reps), "a callback"};
  // Neither call can fail with the default ABI and these types.
  if (prototype->variadic)
    ffi_prep_cif_var(&prototype->interface, FFI_DEFAULT_ABI, parsed->fixed_count, count,
                     parsed->result->type, prototype->parameters);
  else
    ffi_prep_cif(&prototype->interface, FFI_DEFAULT_ABI, count, parsed->result->type,
                 prototype->parameters);
  return prototype;
}

static void destroy_libffi_state(RpForeignState *state) {
  rp_callbacks_destroy(state);
  for (size_t i = 0; i < state->prototypes.capacity; i++) {
    RpMapEntry entry = state->prototypes.entries[i];
    for (RpPrototype *next = entry.key ? (RpPrototype *)entry.value : nullptr; next;) {
      RpPrototype *prototype = next;
      next = prototype->next;
      free(prototype);
    }
  }
  rp_map_free(&state->prototypes);
}

// Never returns 0, which is not a valid key of an RpAddressMap.
static RpWord hash_text(const char *text) {
  RpWord hash = 0;
  for (; *text; text++)
    hash = hash * 33 + (unsigned char)*text;
  return hash << 1 | 1;
}

static RpPrototype *find_or_add_prototype(RpCap *cap, const char *text) {
  RpForeignState *state = cap->runtime->foreign;
  RpWord hash = hash_text(text);
  RpWord *list = rp_map_find(&state->prototypes, hash);
  for (RpPrototype *existing = list ? (RpPrototype *)*list : nullptr; existing;
       existing = existing->next)
    if (strcmp(existing->text, text) == 0)
      return existing;

  ParsedPrototype parsed;
  if (!parse_prototype(text, &parsed))
    return nullptr;
  state->destroy = destroy_libffi_state;
  if (!list) {
    rp_map_insert(cap, &state->prototypes, hash, 0);
    list = rp_map_find(&state->prototypes, hash);
  }
  RpPrototype *prototype = build_prototype(cap, text, &parsed);
  prototype->next = (RpPrototype *)*list;
  *list = (RpWord)prototype;
  return prototype;
}

RpPrototype *rp_get_prototype(RpCap *cap, const char *text) {
  rp_lock(cap, &cap->runtime->tables_lock);
  RpPrototype *prototype = find_or_add_prototype(cap, text);
  rp_unlock(cap, &cap->runtime->tables_lock);
  return prototype;
}
