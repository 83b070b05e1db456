// Machine IR that reads and allocates the runtime's objects: Note [Objects and tags],
// Note [Immediates].
#pragma once

#include "reprise/base/capability.h"
#include "stg/machine/build.h"

constexpr int64_t RP_WORD_BYTES = sizeof(RpWord);

// The RpAccess of a field that has an integer or pointer type.
#define RP_ACCESS_OF(type, field)                                                                  \
  ((RpAccess)MIN(2 * __builtin_ctz(sizeof(typeof(((type *)nullptr)->field))) + 1, RP_ACCESS_WORD))
#define RP_OFFSET_OF(type, field) ((int64_t)offsetof(type, field))

// `pointer` is `tag` bytes into a `type`.
#define RP_LOAD_FIELD(builder, type, field, pointer, tag)                                          \
  rp_build_load(builder, RP_ACCESS_OF(type, field), pointer, RP_OFFSET_OF(type, field) - (tag))
#define RP_STORE_FIELD(builder, type, field, pointer, tag, value)                                  \
  rp_build_store(builder, RP_ACCESS_OF(type, field), pointer, RP_OFFSET_OF(type, field) - (tag),   \
                 value)
#define RP_LOAD_CAP(builder, field) RP_LOAD_FIELD(builder, RpCap, field, &rp_cap_operand, 0)
#define RP_STORE_CAP(builder, field, value)                                                        \
  RP_STORE_FIELD(builder, RpCap, field, &rp_cap_operand, 0, value)
#define RP_ADD_TO_CAP(builder, field, value)                                                       \
  rp_build_add_to_memory(builder, &rp_cap_operand, RP_OFFSET_OF(RpCap, field), value)

RpValue *rp_load_word(RpBuilder *builder, RpValue *base, int64_t offset);
// These mark and return a load or a store of memory that other capabilities also access. An ordered
// load acquires, and an ordered store releases.
RpValue *rp_mark_volatile(RpValue *access);
RpValue *rp_mark_ordered(RpValue *access);
// Whether `address` is in the RpRange at `range_offset` in the capability.
RpValue *rp_build_range_test(RpBuilder *builder, int64_t range_offset, RpValue *address);
// Stores `value`, of any type, in a full word. A float occupies the low half, zero-extended.
void rp_store_word(RpBuilder *builder, RpValue *base, int64_t offset, RpValue *value);
// Allocates an object that consists of `words`, and returns a pointer to it.
RpValue *rp_build_object(RpBuilder *builder, unsigned tag, RpValue *const *words, uint32_t count);

RpValue *rp_build_tag(RpBuilder *builder, RpValue *pointer);
RpValue *rp_build_is_immediate(RpBuilder *builder, RpValue *pointer);
// `pointer` must not be an immediate.
RpValue *rp_build_header(RpBuilder *builder, RpValue *pointer);
RpValue *rp_build_constructor_index(RpBuilder *builder, RpValue *value);

// Boxes `field` with rp_box_constructors[box].
RpValue *rp_build_box(RpBuilder *builder, unsigned box, RpValue *field);
// Reads the field, as a `type`, of an immediate or of any object that has the layout of a box.
RpValue *rp_build_unbox(RpBuilder *builder, RpValue *pointer, RpMachineType type,
                        bool expects_immediate);

// Jumps to `target` if `word` is nonzero (`if`) or zero (`unless`), and otherwise falls through.
void rp_jump_if(RpBuilder *builder, RpValue *word, RpBlock *target);
void rp_jump_unless(RpBuilder *builder, RpValue *word, RpBlock *target);

// Each jumps to `mismatch` unless `value` has the given `kind` or `type`. `box` is the index of
// `type` in rp_box_types, or RP_NO_BOX.
void rp_require_kind(RpBuilder *builder, RpValue *value, RpKind kind, RpBlock *mismatch);
void rp_require_type(RpBuilder *builder, RpValue *value, RpValue *type, int box, RpBlock *mismatch);

// Returns the value of `pointer` if it is already evaluated, and otherwise jumps to `unevaluated`.
RpValue *rp_require_value(RpBuilder *builder, RpValue *pointer, RpBlock *unevaluated);

// The checks of Note [Checks and safepoints]. `lowest` is the lowest stack address that is needed.
// Like rp_require_value, for a box with a word field. Returns the value and its field.
RpValue *const *rp_require_box(RpBuilder *builder, RpValue *pointer, RpBlock *unevaluated);
void rp_require_heap(RpBuilder *builder, RpBlock *failure);
void rp_require_stack(RpBuilder *builder, RpValue *lowest, RpBlock *failure);

// Stores a pointer in a field, with the write barrier of Note [Remembered sets].
void rp_build_write(RpBuilder *builder, RpValue *object, int64_t offset, RpValue *value);
RpValue *rp_build_is_young(RpBuilder *builder, RpValue *address);

// These surround a call to a C function that uses cap->hp, or both cap->sp and cap->hp.
void rp_save_hp(RpBuilder *builder);
void rp_restore_hp(RpBuilder *builder);
void rp_save_sp_and_hp(RpBuilder *builder);
void rp_restore_sp_and_hp(RpBuilder *builder);

// Returns the values in `registers` to the top frame.
void rp_build_return(RpBuilder *builder, RpValue *const *registers, uint32_t count);
// Tail-calls the runtime's code `name`.
void rp_jump_to_runtime(RpBuilder *builder, const char *name, RpValue *const *registers,
                        uint32_t count);
