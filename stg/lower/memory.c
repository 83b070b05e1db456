// The primops on memory, arrays, variables and other objects: Note [Lowering primops].
#include "reprise/object/immediate.h"
#include "reprise/thread/concurrent.h"
#include "stg/ir/box.h"
#include "stg/ir/query.h"
#include "stg/lower/data.h"
#include "stg/lower/objects.h"
#include "stg/lower/operation.h"

// These primops need no code: at most they keep their arguments live up to this point.
static void lower_no_op([[maybe_unused]] RpOperation *operation) {}

// `code` is the offset of a word in an object whose tag is RP_TAG_OTHER.
static void lower_field(RpOperation *operation) {
  operation->results[0] = rp_load_word(operation->builder, operation->arguments[0],
                                       operation->row->code - RP_TAG_OTHER);
}

static RpValue *build_indexed_address(RpBuilder *builder, RpValue *base, RpValue *index,
                                      unsigned scale) {
  return rp_build_binary(builder, RP_OP_ADD, base,
                         rp_build_with_constant(builder, RP_OP_SHIFT_LEFT, index, scale));
}

// ---- Unboxed elements

// The kind of memory that contains an element, and the unit of the element's index.
typedef enum Container { AT_ADDRESS, IN_ARRAY, UNALIGNED_IN_ARRAY } Container;

constexpr int64_t BYTES_OFFSET = RP_OFFSET_OF(RpByteArray, bytes) - RP_TAG_OTHER;

static void lower_element_access(RpOperation *operation) {
  RpBuilder *builder = operation->builder;
  RpValue **arguments = operation->arguments;
  RpAccess access = operation->row->access;
  Container container = operation->row->code;
  RpValue *address =
      build_indexed_address(builder, arguments[0], arguments[1],
                            container == UNALIGNED_IN_ARRAY ? 0 : rp_get_access_scale(access));
  int64_t offset = container == AT_ADDRESS ? 0 : BYTES_OFFSET;
  if (operation->expr->args.count == 2)
    operation->results[0] = rp_build_load(builder, access, address, offset);
  else
    rp_build_store(builder, access, address, offset, arguments[2]);
}

static void lower_bytes_contents(RpOperation *operation) {
  operation->results[0] =
      rp_build_offset(operation->builder, operation->arguments[0], BYTES_OFFSET);
}

// A small array is allocated inline.
static void lower_new_bytes(RpOperation *operation) {
  enum { MAX_INLINE_BYTES = 256 };
  RpBuilder *builder = operation->builder;
  RpValue *size = operation->arguments[0];
  RpBlock *done = rp_new_merge_block(builder, RP_TYPE_WORD);
  RpBlock *large =
      rp_branch_if(builder, rp_compare_constant(builder, RP_IF_ABOVE, size, MAX_INLINE_BYTES),
                   RP_FREQUENCY_RARE);
  RpValue *array =
      rp_build_object(builder, RP_TAG_OTHER,
                      RP_VALUES(rp_make_runtime_address(builder, "rp_byte_array_info"), size));
  RpValue *rounded =
      rp_build_with_constant(builder, RP_OP_AND, rp_build_offset(builder, size, RP_WORD_BYTES - 1),
                             -(uint64_t)RP_WORD_BYTES);
  if (rp_is_constant(size) && size->bits <= MAX_INLINE_BYTES)
    rp_reserve_heap(builder, rp_round_up_to_words(size->bits));
  else
    rp_build_set_hp(builder, rp_build_binary(builder, RP_OP_ADD, &rp_hp_operand, rounded),
                    builder->heap_offset);
  rp_build_merge(builder, done, array);
  rp_enter_block(builder, large);
  rp_call_primop_function(operation);
  rp_build_merge(builder, done, operation->results[0]);
  operation->results[0] = rp_enter_block(builder, done);
}

static void lower_shrink_bytes(RpOperation *operation) {
  RP_STORE_FIELD(operation->builder, RpByteArray, size_bytes, operation->arguments[0], RP_TAG_OTHER,
                 operation->arguments[1]);
}

// ---- Arrays of pointers

constexpr int64_t ELEMENTS_OFFSET = RP_OFFSET_OF(RpArray, elements) - RP_TAG_OTHER;

static RpValue *get_element_address(RpOperation *operation, RpValue *index) {
  return build_indexed_address(operation->builder, operation->arguments[0], index,
                               rp_get_access_scale(RP_ACCESS_WORD));
}

static void lower_read_array(RpOperation *operation) {
  operation->results[0] = rp_mark_ordered(
      rp_load_word(operation->builder, get_element_address(operation, operation->arguments[1]),
                   ELEMENTS_OFFSET));
}

// The cards follow the elements: Note [Remembered sets].
static void lower_write_array(RpOperation *operation) {
  RpBuilder *builder = operation->builder;
  RpValue *array = operation->arguments[0];
  RpValue *index = operation->arguments[1];
  rp_mark_ordered(rp_build_store(builder, RP_ACCESS_WORD, get_element_address(operation, index),
                                 ELEMENTS_OFFSET, operation->arguments[2]));
  RpValue *cards =
      get_element_address(operation, RP_LOAD_FIELD(builder, RpArray, count, array, RP_TAG_OTHER));
  RpValue *card = rp_build_with_constant(builder, RP_OP_DIVIDE_UNSIGNED, index, RP_CARD_ELEMENTS);
  rp_mark_volatile(rp_build_store(builder, RP_ACCESS_UINT8,
                                  build_indexed_address(builder, cards, card, 0), ELEMENTS_OFFSET,
                                  rp_make_constant(builder, true)));
  RpBlock *done = rp_new_merge_block(builder, RP_TYPE_VOID);
  rp_jump_if(builder,
             rp_mark_volatile(RP_LOAD_FIELD(builder, RpArray, remembered, array, RP_TAG_OTHER)),
             done);
  RpBlock *old = rp_branch_unless(builder, rp_build_is_young(builder, array), RP_FREQUENCY_RARE);
  rp_build_jump(builder, done, nullptr);
  rp_enter_block(builder, old);
  RP_CALL_RUNTIME(builder, RP_TYPE_VOID, "rp_remember_object", &rp_cap_operand,
                  rp_build_offset(builder, array, -RP_TAG_OTHER));
  rp_build_jump(builder, done, nullptr);
  rp_enter_block(builder, done);
}

// ---- Variables

constexpr int64_t VALUE_OFFSET = RP_OFFSET_OF(RpMutVar, value) - RP_TAG_OTHER;
static_assert(offsetof(RpMutVar, value) == offsetof(RpTVar, value));

static void lower_new_mut_var(RpOperation *operation) {
  RpValue *info = rp_make_runtime_address(operation->builder, "rp_mut_var_info");
  operation->results[0] =
      rp_build_object(operation->builder, RP_TAG_OTHER, RP_VALUES(info, operation->arguments[0]));
}

static void lower_read_mut_var(RpOperation *operation) {
  operation->results[0] =
      rp_mark_ordered(rp_load_word(operation->builder, operation->arguments[0], VALUE_OFFSET));
}

static void lower_write_mut_var(RpOperation *operation) {
  rp_build_write(operation->builder, operation->arguments[0], VALUE_OFFSET,
                 operation->arguments[1]);
}

static void lower_new_mvar(RpOperation *operation) {
  RpValue *zero = rp_make_constant(operation->builder, 0);
  RpValue *words[RP_WORDS_OF(RpMVar)] = {
      rp_make_runtime_address(operation->builder, "rp_mvar_info"), zero, zero, zero};
  operation->results[0] =
      rp_build_object(operation->builder, RP_TAG_OTHER, words, G_N_ELEMENTS(words));
}

// The first access in a scope goes into the log: Note [Transactions].
static void lower_tvar_access(RpOperation *operation) {
  RpBuilder *builder = operation->builder;
  RpValue *variable = operation->arguments[0];
  RpBlock *done = rp_new_merge_block(builder, RP_TYPE_VOID);
  RpBlock *log_has_space = rp_new_merge_block(builder, RP_TYPE_VOID);
  RpValue *scope = RP_LOAD_CAP(builder, transaction.scope);
  rp_jump_if(builder,
             rp_build_compare(builder, RP_IF_EQUAL, scope,
                              RP_LOAD_FIELD(builder, RpTVar, scope, variable, RP_TAG_OTHER)),
             done);
  RpValue *top = RP_LOAD_CAP(builder, transaction.top);
  RpBlock *full = rp_branch_if(
      builder, rp_build_compare(builder, RP_IF_EQUAL, top, RP_LOAD_CAP(builder, transaction.limit)),
      RP_FREQUENCY_RARE);
  rp_build_jump(builder, log_has_space, nullptr);
  rp_enter_block(builder, full);
  RP_CALL_RUNTIME(builder, RP_TYPE_VOID, "rp_grow_log", &rp_cap_operand);
  rp_build_jump(builder, log_has_space, nullptr);
  rp_enter_block(builder, log_has_space);
  top = RP_LOAD_CAP(builder, transaction.top);
  RP_STORE_FIELD(builder, RpTVar, scope, variable, RP_TAG_OTHER, scope);
  RP_STORE_FIELD(builder, RpLogEntry, variable, top, 0,
                 rp_build_offset(builder, variable, -RP_TAG_OTHER));
  RP_STORE_FIELD(builder, RpLogEntry, old_value, top, 0,
                 rp_load_word(builder, variable, VALUE_OFFSET));
  RP_STORE_CAP(builder, transaction.top, rp_build_offset(builder, top, sizeof(RpLogEntry)));
  rp_build_jump(builder, done, nullptr);
  rp_enter_block(builder, done);
  (operation->expr->args.count == 1 ? lower_read_mut_var : lower_write_mut_var)(operation);
}

// ---- Any object

static void lower_data_to_tag(RpOperation *operation) {
  operation->results[0] = rp_build_constructor_index(operation->builder, operation->arguments[0]);
}

// Sets the result to 1 on the current path, and to 0 on the path through `otherwise`.
static void merge_boolean_result(RpOperation *operation, RpBlock *otherwise) {
  RpBuilder *builder = operation->builder;
  RpBlock *done = rp_new_merge_block(builder, RP_TYPE_WORD);
  rp_build_merge(builder, done, rp_make_constant(builder, true));
  rp_enter_block(builder, otherwise);
  rp_build_merge(builder, done, rp_make_constant(builder, false));
  operation->results[0] = rp_enter_block(builder, done);
}

// The second argument is usually a literal constructor, whose type is known at compile time.
static void lower_same_type(RpOperation *operation) {
  RpLowerer *lowerer = operation->lowerer;
  RpAtom example = operation->expr->args.items[1];
  const RpBinding *object = rp_get_definition(example, RP_BINDING_CONSTRUCTOR);
  if (!object && example.kind != RP_ATOM_NULLARY) {
    rp_call_primop_function(operation);
    return;
  }
  const RpDataType *type = (object ? object->constructor : example.constructor)->type;
  RpBlock *mismatch = rp_new_block(operation->builder, RP_FREQUENCY_LOW);
  rp_require_type(operation->builder, operation->arguments[0],
                  rp_make_data_address(lowerer, rp_get_type_info(lowerer, type)),
                  rp_find_type_box(type), mismatch);
  merge_boolean_result(operation, mismatch);
}

// lower_is_evaluated and lower_as_evaluated serve Note [Tail resumption].
static void lower_is_evaluated(RpOperation *operation) {
  RpBlock *unevaluated = rp_new_block(operation->builder, RP_FREQUENCY_RARE);
  rp_require_value(operation->builder, operation->arguments[0], unevaluated);
  merge_boolean_result(operation, unevaluated);
}

static void lower_as_evaluated(RpOperation *operation) {
  RpBuilder *builder = operation->builder;
  RpValue *pointer = operation->arguments[0];
  RpBlock *done = rp_new_merge_block(builder, RP_TYPE_WORD);
  RpBlock *indirection =
      rp_branch_unless(builder, rp_build_tag(builder, pointer), RP_FREQUENCY_RARE);
  rp_build_merge(builder, done, pointer);
  rp_enter_block(builder, indirection);
  rp_build_merge(builder, done, RP_LOAD_FIELD(builder, RpThunk, payload, pointer, 0));
  operation->results[0] = rp_enter_block(builder, done);
}

// lower_make_hole and lower_fill_hole serve Note [Running ahead].
static void lower_make_hole(RpOperation *operation) {
  RpWord zero = 0;
  rp_make_immediate(0, 0, &zero);
  operation->results[0] = rp_make_constant(operation->builder, zero);
}

// The cell is old only if a collection has interrupted the loop.
static void lower_fill_hole(RpOperation *operation) {
  RpBuilder *builder = operation->builder;
  RpValue *const *arguments = operation->arguments;
  int64_t offset = (int64_t)((1 + arguments[2]->bits) * RP_WORD_BYTES - arguments[1]->bits);
  rp_store_word(builder, arguments[0], offset, arguments[3]);
  RpBlock *done = rp_new_merge_block(builder, RP_TYPE_VOID);
  RpBlock *old = rp_branch_if(
      builder,
      rp_build_compare(builder, RP_IF_BELOW, arguments[0], RP_LOAD_CAP(builder, young.start)),
      RP_FREQUENCY_RARE);
  rp_build_jump(builder, done, nullptr);
  rp_enter_block(builder, old);
  RP_CALL_RUNTIME(builder, RP_TYPE_VOID, "rp_remember_slot", &rp_cap_operand,
                  rp_build_offset(builder, arguments[0], offset));
  rp_build_jump(builder, done, nullptr);
  rp_enter_block(builder, done);
}

static void lower_my_thread(RpOperation *operation) {
  operation->results[0] =
      rp_build_offset(operation->builder, RP_LOAD_CAP(operation->builder, thread), RP_TAG_OTHER);
}

static void lower_masking_state(RpOperation *operation) {
  operation->results[0] = RP_LOAD_CAP(operation->builder, mask);
}

// clang-format off
#define ROW(name, function) {.c_name = (name), .lower = (function)}
#define FIELD(name, type, field) {.c_name = (name), .lower = lower_field, .code = offsetof(type, field)}
#define ACCESS(name, container, width) \
  {.c_name = (name), .lower = lower_element_access, .code = (container), .access = RP_ACCESS_##width}
#define CONTAINERS(name, width) \
  ACCESS(name "_at", AT_ADDRESS, width), ACCESS(name "_element", IN_ARRAY, width), \
  ACCESS(name "_unaligned", UNALIGNED_IN_ARRAY, width)
// A prefetch is only a hint.
#define PREFETCHES(name) \
  ROW(name "0", lower_no_op), ROW(name "1", lower_no_op), ROW(name "2", lower_no_op), ROW(name "3", lower_no_op)
#define READERS(element, width) CONTAINERS("index_" #element, width), CONTAINERS("read_" #element, width)
#define ACCESSORS(element, width) READERS(element, width), CONTAINERS("write_" #element, width)

const RpPrimopRow rp_memory_primops[] = {
    READERS(int8, INT8), READERS(int16, INT16), READERS(int32, INT32),
    ACCESSORS(word8, UINT8), ACCESSORS(word16, UINT16), ACCESSORS(word32, UINT32),
    ACCESSORS(word64, WORD), ACCESSORS(address, WORD), ACCESSORS(float, FLOAT), ACCESSORS(double, DOUBLE),
    ROW("new_bytes", lower_new_bytes),
    ROW("shrink_bytes", lower_shrink_bytes),
    ROW("bytes_contents", lower_bytes_contents),
    FIELD("bytes_size", RpByteArray, size_bytes),
    FIELD("get_bytes_size", RpByteArray, size_bytes),

    FIELD("array_size", RpArray, count),
    FIELD("get_array_size", RpArray, count),
    ROW("index_array", lower_read_array),
    ROW("read_array", lower_read_array),
    ROW("write_array", lower_write_array),

    ROW("new_mut_var", lower_new_mut_var),
    ROW("read_mut_var", lower_read_mut_var),
    ROW("write_mut_var", lower_write_mut_var),
    ROW("new_mvar", lower_new_mvar),
    ROW("read_tvar", lower_tvar_access),
    ROW("write_tvar", lower_tvar_access),
    FIELD("stable_name_serial", RpStableName, id),

    ROW("data_to_tag", lower_data_to_tag),
    ROW("same_type", lower_same_type),
    ROW("is_evaluated", lower_is_evaluated),
    ROW("as_evaluated", lower_as_evaluated),
    ROW("make_hole", lower_make_hole),
    ROW("fill_hole", lower_fill_hole),
    ROW("my_thread", lower_my_thread),
    ROW("masking_state", lower_masking_state),
    PREFETCHES("prefetch"), PREFETCHES("prefetch_bytes"), PREFETCHES("prefetch_value"),
    ROW("touch", lower_no_op),
    ROW("discard_result", lower_no_op),
    ROW("no_duplicate", lower_no_op),
    {},
};
// clang-format on
