#include "stg/lower/objects.h"

#include "stg/ir/box.h"

RpValue *rp_load_word(RpBuilder *builder, RpValue *base, int64_t offset) {
  return rp_build_load(builder, RP_ACCESS_WORD, base, offset);
}

RpValue *rp_mark_volatile(RpValue *access) {
  access->is_volatile = true;
  return access;
}

RpValue *rp_mark_ordered(RpValue *access) {
  access->is_ordered = true;
  return access;
}

RpValue *rp_build_range_test(RpBuilder *builder, int64_t range_offset, RpValue *address) {
  RpValue *start =
      rp_load_word(builder, &rp_cap_operand, range_offset + RP_OFFSET_OF(RpRange, start));
  RpValue *offset = rp_build_binary(builder, RP_OP_SUBTRACT, address, start);
  return rp_build_compare(
      builder, RP_IF_BELOW, offset,
      rp_load_word(builder, &rp_cap_operand, range_offset + RP_OFFSET_OF(RpRange, size_bytes)));
}

void rp_store_word(RpBuilder *builder, RpValue *base, int64_t offset, RpValue *value) {
  if (value->type == RP_TYPE_FLOAT)
    value = rp_build_unary(builder, RP_OP_BIT_CAST, RP_TYPE_WORD, value);
  rp_build_store(builder, rp_get_type_access(value->type), base, offset, value);
}

RpValue *rp_build_object(RpBuilder *builder, unsigned tag, RpValue *const *words, uint32_t count) {
  int32_t offset = rp_reserve_heap(builder, count);
  for (uint32_t i = 0; i < count; i++)
    rp_store_word(builder, &rp_hp_operand, offset + i * RP_WORD_BYTES, words[i]);
  return rp_build_offset(builder, &rp_hp_operand, offset + (int64_t)tag);
}

// ---- Tags and headers

RpValue *rp_build_tag(RpBuilder *builder, RpValue *pointer) {
  const RpData *object = pointer->opcode == RP_OP_ADDRESS ? pointer->label->data : nullptr;
  if (object && object->kind == RP_DATA_OBJECT)
    return rp_make_constant(builder, object->tag);
  return rp_build_with_constant(builder, RP_OP_AND, pointer, RP_TAG_MASK);
}

RpValue *rp_build_is_immediate(RpBuilder *builder, RpValue *pointer) {
  if (pointer->opcode == RP_OP_ADDRESS)
    return rp_make_constant(builder, false);
  return rp_compare_constant(builder, RP_IF_LESS, pointer, 0);
}

static RpValue *untag(RpBuilder *builder, RpValue *pointer) {
  return rp_build_with_constant(builder, RP_OP_AND, pointer, ~(RpWord)RP_TAG_MASK);
}

RpValue *rp_build_header(RpBuilder *builder, RpValue *pointer) {
  return rp_mark_volatile(rp_load_word(builder, untag(builder, pointer), 0));
}

RpValue *rp_build_constructor_index(RpBuilder *builder, RpValue *value) {
  RpBlock *done = rp_new_merge_block(builder, RP_TYPE_WORD);
  RpValue *tag = rp_build_tag(builder, value);
  RpBlock *other = rp_branch_if(
      builder, rp_compare_constant(builder, RP_IF_EQUAL, tag, RP_TAG_OTHER), RP_FREQUENCY_LOW);
  rp_build_merge(builder, done, rp_build_offset(builder, tag, -1));
  rp_enter_block(builder, other);
  RpValue *info = rp_load_word(builder, value, -RP_TAG_OTHER);
  rp_build_merge(builder, done, RP_LOAD_FIELD(builder, RpInfo, constructor_index, info, 0));
  return rp_enter_block(builder, done);
}

// ---- Boxes

// A single rotation moves both the field and the immediate's top bit into position.
RpValue *rp_build_box(RpBuilder *builder, unsigned box, RpValue *field) {
  RpValue *factor = rp_make_constant(builder, 1 << RP_IMMEDIATE_SHIFT);
  RpBlock *done = rp_new_merge_block(builder, RP_TYPE_WORD);
  RpBlock *too_large = nullptr;
  RpValue *shifted;
  if (rp_is_narrow(field)) {
    shifted = rp_build_binary(builder, RP_OP_MULTIPLY, field, factor);
  } else {
    shifted = rp_add_instruction(builder, RP_OP_MULTIPLY, RP_TYPE_WORD, RP_VALUES(field, factor));
    too_large =
        rp_branch_if(builder, rp_build_compare(builder, RP_IF_MULTIPLY_OVERFLOWS, field, factor),
                     RP_FREQUENCY_RARE);
  }
  RpValue *word = rp_build_offset(builder, shifted, (box << RP_BOX_SHIFT | RP_BOX_TAG) << 1 | 1);
  RpValue *immediate = rp_build_with_constant(builder, RP_OP_ROTATE_RIGHT, word, 1);
  if (!too_large)
    return immediate;
  rp_build_merge(builder, done, immediate);
  rp_enter_block(builder, too_large);
  RpValue *info = rp_build_offset(builder, rp_make_runtime_address(builder, "rp_box_constructors"),
                                  (int64_t)(box * sizeof(RpConstructorInfo)));
  rp_build_merge(builder, done, rp_build_object(builder, RP_BOX_TAG, RP_VALUES(info, field)));
  return rp_enter_block(builder, done);
}

static RpValue *extract_field(RpBuilder *builder, RpValue *immediate, RpMachineType type) {
  RpValue *word = rp_build_with_constant(builder, RP_OP_SHIFT_LEFT, immediate, 1);
  word = rp_build_with_constant(builder, RP_OP_SHIFT_RIGHT_SIGNED, word, RP_IMMEDIATE_SHIFT);
  return rp_build_unary(builder, RP_OP_BIT_CAST, type, word);
}

// Every object that is visible to a program has a second word, so speculated code can read any
// value.
RpValue *rp_build_unbox(RpBuilder *builder, RpValue *pointer, RpMachineType type,
                        bool expects_immediate) {
  if (rp_is_constant(pointer))
    return extract_field(builder, pointer, type);
  RpBlock *done = rp_new_merge_block(builder, type);
  RpBlock *other = (expects_immediate ? rp_branch_unless : rp_branch_if)(
      builder, rp_build_is_immediate(builder, pointer), RP_FREQUENCY_RARE);
  for (int is_other = 0; is_other < 2; is_other++) {
    rp_build_merge(builder, done,
                   expects_immediate != is_other
                       ? extract_field(builder, pointer, type)
                       : rp_build_load(builder, rp_get_type_access(type), untag(builder, pointer),
                                       RP_WORD_BYTES));
    rp_enter_block(builder, is_other ? done : other);
  }
  return done->parameters[0];
}

// ---- Tests

static void add_jump_to_block(RpBuilder *builder, RpBlock *source_block, RpBlock *target) {
  RpBlock *current_block = builder->block;
  rp_enter_block(builder, source_block);
  rp_build_jump(builder, target, nullptr);
  rp_enter_block(builder, current_block);
}

void rp_jump_if(RpBuilder *builder, RpValue *word, RpBlock *target) {
  add_jump_to_block(builder, rp_branch_if(builder, word, target->frequency), target);
}

void rp_jump_unless(RpBuilder *builder, RpValue *word, RpBlock *target) {
  add_jump_to_block(builder, rp_branch_unless(builder, word, target->frequency), target);
}

// Returns the info table of `value`.
static RpValue *require_object(RpBuilder *builder, RpValue *value, RpKind kind, RpBlock *mismatch) {
  RpValue *info = rp_build_header(builder, value);
  rp_jump_if(builder,
             rp_compare_constant(builder, RP_IF_NOT_EQUAL,
                                 RP_LOAD_FIELD(builder, RpInfo, kind, info, 0), kind),
             mismatch);
  return info;
}

void rp_require_kind(RpBuilder *builder, RpValue *value, RpKind kind, RpBlock *mismatch) {
  rp_jump_if(builder, rp_build_is_immediate(builder, value), mismatch);
  require_object(builder, value, kind, mismatch);
}

void rp_require_type(RpBuilder *builder, RpValue *value, RpValue *type, int box,
                     RpBlock *mismatch) {
  RpBlock *done = rp_new_merge_block(builder, RP_TYPE_VOID);
  if (box == RP_NO_BOX) {
    rp_jump_if(builder, rp_build_is_immediate(builder, value), mismatch);
  } else {
    RpBlock *object =
        rp_branch_unless(builder, rp_build_is_immediate(builder, value), RP_FREQUENCY_RARE);
    RpValue *bits =
        rp_build_with_constant(builder, RP_OP_AND, value, (RP_BOX_COUNT - 1) << RP_BOX_SHIFT);
    rp_jump_if(builder,
               rp_compare_constant(builder, RP_IF_NOT_EQUAL, bits, (unsigned)box << RP_BOX_SHIFT),
               mismatch);
    rp_build_jump(builder, done, nullptr);
    rp_enter_block(builder, object);
  }
  RpValue *info = require_object(builder, value, RP_CONSTRUCTOR, mismatch);
  rp_jump_if(builder,
             rp_build_compare(builder, RP_IF_NOT_EQUAL,
                              RP_LOAD_FIELD(builder, RpConstructorInfo, type, info, 0), type),
             mismatch);
  rp_build_jump(builder, done, nullptr);
  rp_enter_block(builder, done);
}

// A thunk that has been evaluated since the last collection is still an indirection. The
// indirection is followed inline, because entering it would cost a frame and two jumps.
RpValue *rp_require_value(RpBuilder *builder, RpValue *pointer, RpBlock *unevaluated) {
  RpBlock *done = rp_new_merge_block(builder, RP_TYPE_WORD);
  RpBlock *untagged = rp_branch_unless(builder, rp_build_tag(builder, pointer), RP_FREQUENCY_RARE);
  rp_build_merge(builder, done, pointer);
  rp_enter_block(builder, untagged);
  RpBlock *indirection = rp_branch_if(
      builder,
      rp_build_compare(builder, RP_IF_EQUAL, rp_mark_ordered(rp_load_word(builder, pointer, 0)),
                       rp_make_runtime_address(builder, "rp_indirection_info")),
      RP_FREQUENCY_LOW);
  rp_build_jump(builder, unevaluated, nullptr);
  rp_enter_block(builder, indirection);
  RpValue *target = RP_LOAD_FIELD(builder, RpThunk, payload, pointer, 0);
  rp_jump_unless(builder, rp_build_tag(builder, target), unevaluated);
  rp_build_merge(builder, done, target);
  return rp_enter_block(builder, done);
}

// An immediate is always evaluated, so the common case needs only one test.
RpValue *const *rp_require_box(RpBuilder *builder, RpValue *pointer, RpBlock *unevaluated) {
  RpBlock *done = rp_new_block(builder, RP_FREQUENCY_NORMAL);
  rp_set_parameters(builder, done, (RpMachineType[]){RP_TYPE_WORD, RP_TYPE_WORD}, 2);
  RpBlock *other =
      rp_branch_unless(builder, rp_build_is_immediate(builder, pointer), RP_FREQUENCY_RARE);
  rp_build_jump(builder, done,
                (RpValue *[]){pointer, extract_field(builder, pointer, RP_TYPE_WORD)});
  rp_enter_block(builder, other);
  RpValue *value = rp_require_value(builder, pointer, unevaluated);
  rp_build_jump(builder, done,
                (RpValue *[]){value, rp_build_unbox(builder, value, RP_TYPE_WORD, true)});
  rp_enter_block(builder, done);
  return done->parameters;
}

// Other OS threads and signal handlers write the limits.
static RpValue *load_limit(RpBuilder *builder, int64_t offset) {
  return rp_mark_volatile(rp_load_word(builder, &rp_cap_operand, offset));
}

void rp_require_heap(RpBuilder *builder, RpBlock *failure) {
  RpValue *limit = load_limit(builder, RP_OFFSET_OF(RpCap, hp_limit));
  rp_jump_if(builder, rp_build_compare(builder, RP_IF_ABOVE, &rp_hp_operand, limit), failure);
}

void rp_require_stack(RpBuilder *builder, RpValue *lowest, RpBlock *failure) {
  RpValue *limit = load_limit(builder, RP_OFFSET_OF(RpCap, sp_limit));
  rp_jump_if(builder, rp_build_compare(builder, RP_IF_BELOW, lowest, limit), failure);
}

// ---- The write barrier

RpValue *rp_build_is_young(RpBuilder *builder, RpValue *address) {
  return rp_build_range_test(builder, RP_OFFSET_OF(RpCap, young), address);
}

void rp_build_write(RpBuilder *builder, RpValue *object, int64_t offset, RpValue *value) {
  RpValue *previous = rp_mark_volatile(rp_load_word(builder, object, offset));
  rp_mark_ordered(rp_build_store(builder, RP_ACCESS_WORD, object, offset, value));
  if (value->opcode <= RP_OP_ADDRESS)
    return;
  RpBlock *done = rp_new_merge_block(builder, RP_TYPE_VOID);
  rp_jump_if(builder, rp_build_is_immediate(builder, value), done);
  rp_jump_if(builder, rp_build_is_young(builder, previous), done);
  RpBlock *old = rp_branch_unless(builder, rp_build_is_young(builder, object), RP_FREQUENCY_RARE);
  rp_build_jump(builder, done, nullptr);
  rp_enter_block(builder, old);
  RP_CALL_RUNTIME(builder, RP_TYPE_VOID, "rp_remember_store", &rp_cap_operand,
                  rp_build_offset(builder, object, offset), value);
  rp_build_jump(builder, done, nullptr);
  rp_enter_block(builder, done);
}

// ---- Transfers to the runtime

void rp_save_hp(RpBuilder *builder) {
  rp_flush_heap_offset(builder);
  RP_STORE_CAP(builder, hp, &rp_hp_operand);
}

void rp_restore_hp(RpBuilder *builder) {
  rp_build_set_hp(builder, RP_LOAD_CAP(builder, hp), 0);
}

void rp_save_sp_and_hp(RpBuilder *builder) {
  RP_STORE_CAP(builder, sp, &rp_sp_operand);
  rp_save_hp(builder);
}

void rp_restore_sp_and_hp(RpBuilder *builder) {
  rp_build_set_sp(builder, RP_LOAD_CAP(builder, sp), 0);
  rp_restore_hp(builder);
}

void rp_build_return(RpBuilder *builder, RpValue *const *registers, uint32_t count) {
  RpValue *info = rp_load_word(builder, &rp_sp_operand, 0);
  rp_build_tail_call(builder, RP_LOAD_FIELD(builder, RpInfo, code, info, 0), false, registers,
                     count);
}

void rp_jump_to_runtime(RpBuilder *builder, const char *name, RpValue *const *registers,
                        uint32_t count) {
  rp_build_tail_call(builder, rp_make_runtime_address(builder, name), false, registers, count);
}
