// The fast paths of capturing and resuming: Note [Continuations].
#include "reprise/control/control.h"
#include "stg/lower/control.h"
#include "stg/lower/objects.h"

constexpr int64_t FRAMES_OFFSET = RP_OFFSET_OF(RpContinuation, frames);
constexpr int64_t COPY_BLOCK_BYTES = RP_COPY_BLOCK_WORDS * RP_WORD_BYTES;

// Copies one word at a time, since a wider load would stall on the stores that have just written
// the words. All loads precede the stores, so that the processor predicts no dependence between
// them.
static void copy_block(RpBuilder *builder, RpValue *to, int64_t to_offset, RpValue *from,
                       int64_t from_offset, RpValue *index) {
  RpValue *words[RP_COPY_BLOCK_WORDS];
  for (int i = 0; i < RP_COPY_BLOCK_WORDS; i++)
    words[i] = rp_build_indexed_load(builder, from, index, from_offset + i * RP_WORD_BYTES);
  for (int i = 0; i < RP_COPY_BLOCK_WORDS; i++)
    rp_build_indexed_store(builder, to, index, to_offset + i * RP_WORD_BYTES, words[i]);
}

static RpBlock *make_word_block(RpBuilder *builder, RpFrequency frequency, uint32_t count) {
  static const RpMachineType words[] = {RP_TYPE_WORD, RP_TYPE_WORD, RP_TYPE_WORD, RP_TYPE_WORD};
  RpBlock *block = rp_new_block(builder, frequency);
  rp_set_parameters(builder, block, words, count);
  return block;
}

// Starts a loop, continues in its header, and returns the header.
static RpBlock *begin_loop(RpBuilder *builder, RpValue *const *initial, uint32_t count) {
  RpBlock *header = make_word_block(builder, RP_FREQUENCY_NORMAL, count);
  header->is_loop_header = true;
  rp_build_jump(builder, header, initial);
  rp_enter_block(builder, header);
  return header;
}

static void end_loop_while(RpBuilder *builder, RpValue *condition, RpBlock *header,
                           RpValue *const *next) {
  RpBlock *rest = rp_branch_unless(builder, condition, RP_FREQUENCY_LOW);
  rp_build_jump(builder, header, next);
  rp_enter_block(builder, rest);
}

// Up to one copy block of the words before the frames is written to the headroom. The addresses of
// the stores do not depend on `size_bytes`, so later loads from the stack need not wait for it to
// be loaded.
static void copy_to_stack(RpBuilder *builder, RpValue *continuation, RpValue *size_bytes) {
  RpValue *end = rp_build_binary(builder, RP_OP_ADD, continuation, size_bytes);
  RpBlock *loop = begin_loop(builder, RP_VALUES(rp_build_offset(builder, &rp_sp_operand, 0), end));
  copy_block(builder, loop->parameters[0], -COPY_BLOCK_BYTES, loop->parameters[1],
             FRAMES_OFFSET - RP_CONTINUATION_TAG - COPY_BLOCK_BYTES, nullptr);
  RpValue *next[] = {rp_build_offset(builder, loop->parameters[0], -COPY_BLOCK_BYTES),
                     rp_build_offset(builder, loop->parameters[1], -COPY_BLOCK_BYTES)};
  end_loop_while(builder, rp_build_compare(builder, RP_IF_ABOVE, next[1], continuation), loop,
                 next);
  rp_build_set_sp(builder, rp_build_binary(builder, RP_OP_SUBTRACT, &rp_sp_operand, size_bytes), 0);
}

// Also copies up to one block past the frames, so both the stack and the heap need slack there.
static void copy_from_stack(RpBuilder *builder, RpValue *size_bytes) {
  RpBlock *done = rp_new_merge_block(builder, RP_TYPE_VOID);
  copy_block(builder, &rp_hp_operand, FRAMES_OFFSET, &rp_sp_operand, 0, nullptr);
  RpBlock *more =
      rp_branch_if(builder, rp_compare_constant(builder, RP_IF_ABOVE, size_bytes, COPY_BLOCK_BYTES),
                   RP_FREQUENCY_LOW);
  rp_build_jump(builder, done, nullptr);
  rp_enter_block(builder, more);
  RpBlock *loop = begin_loop(builder, RP_VALUES(rp_make_constant(builder, COPY_BLOCK_BYTES)));
  RpValue *index = loop->parameters[0];
  copy_block(builder, &rp_hp_operand, FRAMES_OFFSET, &rp_sp_operand, 0, index);
  RpValue *next = rp_build_offset(builder, index, COPY_BLOCK_BYTES);
  end_loop_while(builder, rp_build_compare(builder, RP_IF_BELOW, next, size_bytes), loop, &next);
  rp_build_jump(builder, done, nullptr);
  rp_enter_block(builder, done);
}

// The frames above a control frame.
typedef struct Span {
  RpValue *end;
  RpValue *size_bytes;
  RpValue *size_words;
} Span;

// Jumps to `otherwise` if the span up to `link` exceeds the inline limit. An update frame in the
// span makes `link` exceed that limit.
static Span require_short_span(RpBuilder *builder, RpValue *link, RpBlock *otherwise) {
  Span span = {.end = link};
  span.size_bytes = rp_build_binary(builder, RP_OP_SUBTRACT, link, &rp_sp_operand);
  span.size_words =
      rp_build_with_constant(builder, RP_OP_DIVIDE_UNSIGNED, span.size_bytes, RP_WORD_BYTES);
  rp_jump_if(builder,
             rp_build_compare(builder, RP_IF_GREATER, span.size_words,
                              RP_LOAD_CAP(builder, inline_limit_words[false])),
             otherwise);
  return span;
}

// If `span` ends at the prompt, jumps to `found` with the span and its shape. Otherwise falls
// through.
static void jump_if_span_ends_at_prompt(RpBuilder *builder, Span span, RpValue *operand,
                                        RpValue *shape, RpBlock *found) {
  RpBlock *other = rp_new_block(builder, RP_FREQUENCY_RARE);
  rp_require_prompt(builder, span.end, operand, other);
  rp_build_jump(builder, found,
                (RpValue *[]){span.end, span.size_bytes, span.size_words,
                              rp_build_binary(builder, RP_OP_ADD, span.size_words, shape)});
  rp_enter_block(builder, other);
}

#define REQUIRE_THAW_FIELD(field, expected)                                                        \
  rp_jump_if(builder,                                                                              \
             rp_build_compare(builder, RP_IF_NOT_EQUAL,                                            \
                              RP_LOAD_FIELD(builder, RpThawFrame, field, thaw, 0), expected),      \
             otherwise)

// The inline version of rp_is_plain_thaw.
static void require_plain_thaw(RpOperation *operation, RpValue *thaw, RpBlock *otherwise) {
  RpBuilder *builder = operation->builder;
  REQUIRE_THAW_FIELD(control.info, rp_make_runtime_address(builder, "rp_thaw_frame_info"));
  REQUIRE_THAW_FIELD(last_mask, rp_make_constant(builder, RP_NO_MASK_FRAME));
  REQUIRE_THAW_FIELD(failed_search_kind, rp_make_constant(builder, RP_PROMPT_FRAME));
  REQUIRE_THAW_FIELD(failed_search_id, operation->row->code == RP_RESET_PROMPT
                                           ? rp_make_constant(builder, RP_RESET_ID)
                                           : RP_LOAD_FIELD(builder, RpPromptTag, id,
                                                           operation->arguments[0], RP_TAG_OTHER));
}

// Continues in a block whose parameters, which are returned, are the span up to the prompt and the
// continuation's shape. The span may contain thaw frames, as a deep stack does after a resume.
static RpValue *const *find_prompt(RpOperation *operation, RpValue *operand, RpBlock *slow_path) {
  RpBuilder *builder = operation->builder;
  RpBlock *found = make_word_block(builder, RP_FREQUENCY_NORMAL, 4);
  RpBlock *loop = make_word_block(builder, RP_FREQUENCY_RARE, 3);
  loop->is_loop_header = true;
  RpWord flags = operation->row->code == RP_RESET_PROMPT ? RP_REINSTATES_RESET : 0;
  Span span = require_short_span(builder, RP_LOAD_CAP(builder, control), slow_path);
  jump_if_span_ends_at_prompt(builder, span, operand,
                              rp_make_constant(builder, rp_pack_metadata(0, flags, 0, 0)), found);
  RpValue *shape = rp_build_with_constant(builder, RP_OP_MULTIPLY, span.size_words,
                                          rp_pack_metadata(0, 0, 1, 0));
  shape = rp_build_offset(builder, shape,
                          (int64_t)rp_pack_metadata(0, flags | RP_HAS_CONTROL_FRAMES, 0, 0));
  rp_build_jump(builder, loop, (RpValue *[]){span.end, span.size_words, shape});

  RpValue *thaw = rp_enter_block(builder, loop);
  require_plain_thaw(operation, thaw, slow_path);
  RpValue *chunk = RP_LOAD_FIELD(builder, RpThawFrame, chunk, thaw, 0);
  RpValue *is_shared = rp_build_with_constant(
      builder, RP_OP_AND, rp_mark_volatile(RP_LOAD_FIELD(builder, RpChunk, frozen_state, chunk, 0)),
      RP_CHUNK_IS_SHARED);
  RpValue *ownership = rp_build_with_constant(
      builder, RP_OP_MULTIPLY,
      rp_build_with_constant(builder, RP_OP_XOR, is_shared, RP_CHUNK_IS_SHARED),
      rp_pack_metadata(0, RP_OWNS_CHUNKS, 0, 0));
  shape = rp_build_binary(builder, RP_OP_OR, loop->parameters[2], ownership);
  RpValue *last_control = rp_build_with_constant(builder, RP_OP_MULTIPLY, loop->parameters[1],
                                                 rp_pack_metadata(0, 0, 0, 1));
  span = require_short_span(builder,
                            rp_build_binary(builder, RP_OP_ADD, thaw,
                                            RP_LOAD_FIELD(builder, RpControlFrame, link, thaw, 0)),
                            slow_path);
  jump_if_span_ends_at_prompt(builder, span, operand,
                              rp_build_binary(builder, RP_OP_OR, last_control, shape), found);
  rp_build_jump(builder, loop, (RpValue *[]){span.end, span.size_words, shape});
  rp_enter_block(builder, found);
  return found->parameters;
}

static void lower_capture(RpOperation *operation) {
  RpBuilder *builder = operation->builder;
  bool is_reset = operation->row->code == RP_RESET_PROMPT;
  RpBlock *slow_path = rp_new_block(builder, RP_FREQUENCY_RARE);
  RpValue *operand = rp_get_prompt_operand(operation);
  rp_flush_heap_offset(builder);
  RpValue *const *found = find_prompt(operation, operand, slow_path);
  RpValue *prompt = found[0];
  RpValue *size_bytes = found[1];
  RpValue *size_words = found[2];
  RP_STORE_FIELD(builder, RpContinuation, info, &rp_hp_operand, 0,
                 rp_make_runtime_address(builder, "rp_continuation_info"));
  RP_STORE_FIELD(builder, RpContinuation, metadata, &rp_hp_operand, 0, found[3]);
  RP_ADD_TO_CAP(builder, statistics.captures, rp_make_constant(builder, 1));
  RP_ADD_TO_CAP(builder, statistics.words_captured, size_words);
  copy_from_stack(builder, size_bytes);
  if (is_reset)
    rp_build_indexed_store(builder, &rp_hp_operand, size_bytes, FRAMES_OFFSET, operand);
  RpValue *continuation = rp_build_offset(builder, &rp_hp_operand, RP_CONTINUATION_TAG);
  rp_build_set_hp(builder, rp_build_binary(builder, RP_OP_ADD, &rp_hp_operand, size_bytes),
                  FRAMES_OFFSET + is_reset * RP_WORD_BYTES);
  rp_pop_to_prompt(operation, prompt);
  rp_finish_fast_and_slow_paths(operation, continuation, slow_path);
}

#define LOAD_CONTINUATION(field)                                                                   \
  RP_LOAD_FIELD(builder, RpContinuation, field, continuation, RP_CONTINUATION_TAG)

static RpValue *get_stack_address(RpBuilder *builder, RpValue *index) {
  return rp_build_binary(builder, RP_OP_ADD, &rp_sp_operand,
                         rp_build_with_constant(builder, RP_OP_MULTIPLY, index, RP_WORD_BYTES));
}

static void link_control_frames(RpBuilder *builder, RpValue *continuation) {
  RpValue *last = get_stack_address(builder, LOAD_CONTINUATION(last_control));
  RP_STORE_FIELD(builder, RpControlFrame, link, last, 0,
                 rp_build_binary(builder, RP_OP_SUBTRACT, RP_LOAD_CAP(builder, control), last));
  RP_STORE_CAP(builder, control, get_stack_address(builder, LOAD_CONTINUATION(first_control)));
}

// Continues in a block that runs if `flag` is set in `flags`. Returns the merge block, for end_if.
static RpBlock *begin_if_flag(RpBuilder *builder, RpValue *flags, RpContinuationFlag flag) {
  RpBlock *done = rp_new_merge_block(builder, RP_TYPE_VOID);
  RpBlock *set = rp_branch_if(builder, rp_build_with_constant(builder, RP_OP_AND, flags, flag),
                              RP_FREQUENCY_LOW);
  rp_build_jump(builder, done, nullptr);
  rp_enter_block(builder, set);
  return done;
}

static void end_if(RpBuilder *builder, RpBlock *done) {
  rp_build_jump(builder, done, nullptr);
  rp_enter_block(builder, done);
}

// The row's `code` is true if the primop consumes the continuation.
static void lower_resume(RpOperation *operation) {
  RpBuilder *builder = operation->builder;
  bool consumes = operation->row->code;
  RpValue *continuation = operation->arguments[0];
  RpBlock *slow_path = rp_new_block(builder, RP_FREQUENCY_RARE);
  RpValue *flags = rp_mark_ordered(LOAD_CONTINUATION(flags));
  RpValue *flag_limit = consumes ? RP_LOAD_CAP(builder, one_shot_flag_limit)
                                 : rp_make_constant(builder, RP_OWNS_CHUNKS);
  rp_jump_if(builder, rp_build_compare(builder, RP_IF_ABOVE_OR_EQUAL, flags, flag_limit),
             slow_path);
  RpValue *size_words = LOAD_CONTINUATION(size_words);
  RpValue *size_bytes = rp_build_with_constant(builder, RP_OP_MULTIPLY, size_words, RP_WORD_BYTES);
  RpValue *lowest =
      rp_build_offset(builder, &rp_sp_operand,
                      -RP_HEADROOM_WORDS * RP_WORD_BYTES - (int64_t)sizeof(RpHandlerFrame));
  rp_require_stack(builder, rp_build_binary(builder, RP_OP_SUBTRACT, lowest, size_bytes),
                   slow_path);

  RpBlock *done = begin_if_flag(builder, flags, RP_REINSTATES_RESET);
  rp_build_reset_frame(
      operation,
      rp_build_indexed_load(builder, continuation, size_bytes, FRAMES_OFFSET - RP_CONTINUATION_TAG),
      slow_path);
  operation->pushed_words = 0;
  end_if(builder, done);
  RP_ADD_TO_CAP(builder, statistics.resumes, rp_make_constant(builder, 1));
  RP_ADD_TO_CAP(builder, statistics.words_resumed, size_words);
  copy_to_stack(builder, continuation, size_bytes);
  done = begin_if_flag(builder, flags, RP_HAS_CONTROL_FRAMES);
  link_control_frames(builder, continuation);
  end_if(builder, done);
  if (consumes)
    RP_STORE_FIELD(builder, RpContinuation, flags, continuation, RP_CONTINUATION_TAG,
                   rp_make_constant(builder, RP_CONSUMED));
  rp_finish_fast_and_slow_paths(operation, nullptr, slow_path);
}

// clang-format off
#define COUNTED(name, function, row_code) \
  {.c_name = (name), .lower = (function), .code = (row_code), .is_counted = true}

const RpPrimopRow rp_continuation_primops[] = {
    COUNTED("control0", lower_capture, RP_TAGGED_PROMPT),
    COUNTED("shift", lower_capture, RP_RESET_PROMPT),
    COUNTED("typed_shift", lower_capture, RP_RESET_PROMPT),
    COUNTED("resume", lower_resume, false),
    COUNTED("resume_once", lower_resume, true),
    {},
};
// clang-format on
