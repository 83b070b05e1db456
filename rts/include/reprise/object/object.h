// The object layer: the layout of heap objects and frames, and the info tables that describe them.
//
// Invariants
// - The first word of each object and frame points at an info table, from which rts/object/layout.h
//   computes its size and its pointers without reading any other object.
// - A pointer that a program sees has tag 0 exactly if its object has to be entered.
// - Each object that a program sees has at least two words.
// - Static objects are constant, except for published CAFs: Note [CAFs].
// - An update frame points at a blackhole, and a blackhole has at most one update frame.
//
// Note [Objects and tags]
// ~~~~~~~~~~~~~~~~~~~~~~~
//   pointer ──► ┌──────┬────────────┬───────────┐
//   (tag in its │ info │ pointers … │ others …  │
//   low 3 bits) └──────┴────────────┴───────────┘
//
// A pointer that a program sees has tag 0 if and only if its object has to be entered: a thunk, a
// blackhole, an indirection or a CAF. Otherwise the tag is a constructor's index + 1 or a
// function's arity if that number is below 7, and 7 in every other case. This is dynamic pointer
// tagging (Marlow, Rodriguez Yakushev and Peyton Jones 2007), except that a value's pointer is
// always tagged.
#pragma once

#include <stddef.h>

#include "reprise/base/rep.h"
#include "reprise/object/immediate.h"

typedef enum RpKind {
  // Objects whose info table gives their size and pointer count.
  RP_CONSTRUCTOR,
  RP_FUNCTION,
  RP_THUNK,
  RP_BLACKHOLE,
  RP_MUT_VAR,
  RP_PROMPT_TAG,
  RP_THREAD,
  RP_MVAR,
  RP_TVAR,
  RP_WEAK,
  RP_STABLE_NAME,
  RP_RECORD, // internal to the runtime, never seen by a program
  // Objects with a fixed layout that the collector eliminates where it can.
  RP_INDIRECTION,
  RP_SELECTOR,
  // Objects that hold their own size.
  RP_PARTIAL,
  RP_BYTE_ARRAY,
  RP_ARRAY,
  RP_SMALL_ARRAY,
  RP_CONTINUATION,
  RP_CHUNK,
  // Static objects only.
  RP_CAF,
  RP_STATIC_REFERENCE_TABLE,
  // Code that has neither an object nor a frame.
  RP_BLOCK,
  // Frames (reprise/object/frame.h); those from RP_PROMPT_FRAME on are control frames.
  RP_FRAME,
  RP_UPDATE_FRAME,
  RP_VALUES_FRAME,
  RP_PROMPT_FRAME,
  RP_CATCH_FRAME,
  RP_MARK_FRAME,
  RP_MASK_FRAME,
  RP_THAW_FRAME,
  RP_UNDERFLOW_FRAME,
  RP_TRANSACTION_FRAME,
  RP_STOP_FRAME,
} RpKind;

typedef struct RpInfo {
  RpCode *code;
  uint16_t size_words; // including the header
  uint16_t pointer_count;
  union {
    uint16_t arity;
    uint16_t constructor_index;
    uint16_t selected_word; // the index of the word that a selector reads from its constructor
  };
  uint8_t kind;
  bool passes_results : 1;    // a frame that forwards any results to the next frame
  bool generated : 1;         // emitted by the compiler, as opposed to defined by the runtime
  bool has_source : 1;        // Note [Source descriptors]
  bool profiled : 1;          // code of the program itself, built for the profiler
  bool builds_no_objects : 1; // except boxes, up to its next call: Note [Allocation sampling]
  uint32_t signature;         // of a function's parameters: see rp_encode_signature
  uint32_t stack_words;       // the stack space that `code` checks for
  // A static object through which every CAF that `code` may still use can be reached, or 0.
  RpWord static_references;
  // A letter for each word after the header, then one for each register that `code` reads.
  const char *reps;
  const char *name;
} RpInfo;

typedef struct RpType {
  const char *name;
} RpType;

typedef struct RpConstructorInfo {
  RpInfo info;
  const RpType *type;
  const char *fields; // representations, in the order declared
} RpConstructorInfo;

// The info table of a thunk that only reads a field of the constructor in its one free variable.
typedef struct RpSelectorInfo {
  RpInfo info;
  const RpInfo *constructor; // NULL matches any constructor with a pointer in the selected word
} RpSelectorInfo;

// After an update, `payload` points at the thunk's value.
typedef struct RpThunk {
  const RpInfo *info;
  RpWord payload;
} RpThunk;

// A constant applicative form. Each runtime keeps its own thunk for it: rts/heap/caf.h.
typedef struct RpCaf {
  const RpInfo *info;
  RpWord value; // valid while the CAF is published
  const RpInfo *thunk_info;
} RpCaf;

// The static objects that some code refers to: GHC's static reference table (SRT).
typedef struct RpStaticReferenceTable {
  const RpInfo *info;
  RpWord objects[]; // ends with 0
} RpStaticReferenceTable;

// A partial application: a function with some of its arguments.
typedef struct RpPartial {
  const RpInfo *info;
  RpWord function;
  const char *reps; // the function's parameters
  size_t count;
  RpWord arguments[];
} RpPartial;

typedef struct RpMutVar {
  const RpInfo *info;
  RpWord value;
} RpMutVar;

typedef struct RpStableName {
  const RpInfo *info;
  RpWord id;
} RpStableName;

typedef struct RpByteArray {
  const RpInfo *info;
  size_t size_bytes;
  unsigned char bytes[];
} RpByteArray;

// The elements are followed by a card table, with one byte for each RP_CARD_ELEMENTS elements. In
// an old array, a card is set while its elements may point at young objects.
typedef struct RpArray {
  const RpInfo *info;
  size_t count;
  bool remembered;
  RpWord elements[];
} RpArray;

enum { RP_CARD_ELEMENTS = 128 };
enum { RP_TAG_MASK = 7, RP_TAG_OTHER = 7 };

#define RP_WORDS_OF(type) (sizeof(type) / sizeof(RpWord))
#define RP_TAG(pointer) ((pointer) & RP_TAG_MASK)
// Word `index` of an object, where the header is word 0.
#define RP_WORD(pointer, tag, index) (((RpWord *)((pointer) - (tag)))[index])

// Evaluates a pointer whose tag is 0.
#define RP_ENTER(pointer) RP_JUMP(RP_LOAD_ACQUIRE(((RpThunk *)(pointer))->info)->code, pointer)

// An awaited blackhole has threads blocked on it, and an updating blackhole is about to become an
// indirection: Note [Blackholes].
extern const RpInfo rp_indirection_info, rp_blackhole_info, rp_awaited_blackhole_info,
    rp_updating_blackhole_info;
extern const RpInfo rp_static_reference_table_info;

extern const RpType rp_box_types[RP_BOX_COUNT];
extern const RpConstructorInfo rp_box_constructors[RP_BOX_COUNT];

RP_INLINE void *rp_untag(RpWord pointer) {
  return (void *)(pointer & ~(RpWord)RP_TAG_MASK);
}

// `pointer` must not be an immediate.
RP_INLINE const RpInfo *rp_get_header(RpWord pointer) {
  return RP_READ_SHARED(*(const RpInfo **)rp_untag(pointer));
}

// Another capability that sees the header also sees the value.
RP_INLINE void rp_make_indirection(RpThunk *thunk, RpWord value) {
  RP_STORE_RELAXED(thunk->payload, value);
  RP_STORE_RELEASE(thunk->info, &rp_indirection_info);
}

// `pointer` must have tag 0. If the result is true, the indirection's payload can be read.
RP_INLINE bool rp_is_indirection(RpWord pointer) {
  return RP_LOAD_ACQUIRE(((const RpThunk *)pointer)->info) == &rp_indirection_info;
}

RP_INLINE const RpInfo *rp_get_info(RpWord pointer) {
  return RP_UNLIKELY(rp_is_immediate(pointer))
             ? &rp_box_constructors[rp_get_immediate_box(pointer)].info
             : rp_get_header(pointer);
}

// Word `index` of any constructor, where the header is word 0.
RP_INLINE RpWord rp_get_constructor_word(RpWord pointer, size_t index) {
  return RP_UNLIKELY(rp_is_immediate(pointer)) ? rp_get_immediate_field(pointer)
                                               : ((const RpWord *)rp_untag(pointer))[index];
}

// Returns the field of a first constructor with a single word, which a coercion may have made an
// immediate. Every object that a program sees has a second word, so the read is safe for any value.
RP_INLINE RpWord rp_unbox_object(RpWord pointer) {
  return rp_get_constructor_word(pointer, 1);
}

// Like rp_unbox_object, but optimised for rp_box_constructors, which are usually immediates.
RP_INLINE RpWord rp_unbox(RpWord pointer) {
  return RP_LIKELY(rp_is_immediate(pointer)) ? rp_get_immediate_field(pointer)
                                             : rp_unbox_object(pointer);
}

// Tags an object that is neither a constructor nor a function.
RP_INLINE RpWord rp_tag_other(const void *object) {
  return (RpWord)object + RP_TAG_OTHER;
}

RP_INLINE void *rp_untag_other(RpWord pointer) {
  return (void *)(pointer - RP_TAG_OTHER);
}

RP_INLINE unsigned rp_get_constructor_tag(size_t index) {
  return index + 1 < RP_TAG_OTHER ? (unsigned)index + 1 : RP_TAG_OTHER;
}

RP_INLINE unsigned rp_get_function_tag(size_t arity) {
  return arity < RP_TAG_OTHER ? (unsigned)arity : RP_TAG_OTHER;
}

RP_INLINE const char *rp_get_register_reps(const RpInfo *info) {
  return info->reps + info->size_words - 1;
}

RP_INLINE size_t rp_round_up_to_words(size_t size_bytes) {
  return (size_bytes + sizeof(RpWord) - 1) / sizeof(RpWord);
}

RP_INLINE void *rp_get_byte_array_data(RpWord byte_array) {
  return ((RpByteArray *)rp_untag_other(byte_array))->bytes;
}

RP_INLINE size_t rp_count_cards(size_t element_count) {
  return (element_count + RP_CARD_ELEMENTS - 1) / RP_CARD_ELEMENTS;
}

RP_INLINE bool *rp_get_array_cards(RpArray *array) {
  return (bool *)(array->elements + array->count);
}

RP_INLINE size_t rp_count_array_words(size_t element_count) {
  return RP_WORDS_OF(RpArray) + element_count + rp_round_up_to_words(rp_count_cards(element_count));
}

RP_INLINE bool rp_can_select(const RpSelectorInfo *selector, const RpInfo *scrutinee) {
  if (selector->constructor)
    return scrutinee == selector->constructor;
  return scrutinee->kind == RP_CONSTRUCTOR &&
         scrutinee->pointer_count >= selector->info.selected_word;
}

// Returns the index of the word that holds the field declared at `index`. Pointer fields come
// first.
static inline size_t rp_get_field_word_index(const char *fields, size_t index) {
  bool is_pointer = rp_rep_is_pointer(fields[index]);
  size_t word = 1;
  for (size_t i = 0; fields[i]; i++)
    word += rp_rep_is_pointer(fields[i]) ? !is_pointer || i < index : !is_pointer && i < index;
  return word;
}

// Returns NULL if `value` is not a constructor.
RP_INLINE const RpConstructorInfo *rp_find_constructor_info(RpWord value) {
  const RpInfo *info = rp_get_info(value);
  return info->kind == RP_CONSTRUCTOR ? (const RpConstructorInfo *)info : nullptr;
}

// Returns the field declared at `index` of the constructor `value`.
static inline RpWord rp_get_field(RpWord value, size_t index) {
  return rp_get_constructor_word(
      value, rp_get_field_word_index(rp_find_constructor_info(value)->fields, index));
}

// A signature encodes parameter representations as a number, so that one comparison checks a call.
// It is 0 if the parameters do not fit in 32 bits.
enum { RP_SIGNATURE_POINTER = 1, RP_SIGNATURE_VOID = 2, RP_SIGNATURE_BITS = 3 };
enum {
  RP_SIGNATURE_ACTION = RP_SIGNATURE_VOID,
  RP_SIGNATURE_HANDLER = RP_SIGNATURE_POINTER << RP_SIGNATURE_BITS | RP_SIGNATURE_VOID,
};

static inline uint32_t rp_encode_signature(const char *reps) {
  static const char digits[] = " pvwafd";
  uint32_t signature = 0;
  for (size_t i = 0; reps[i]; i++) {
    if (i == 32 / RP_SIGNATURE_BITS)
      return 0;
    size_t digit = (size_t)(__builtin_strchr(digits, (int)rp_get_lazy_rep(reps[i])) - digits);
    signature = signature << RP_SIGNATURE_BITS | (uint32_t)digit;
  }
  return signature;
}
