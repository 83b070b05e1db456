// Comparisons, branches and switches.
#include "stg/backend/x86_64/generator.h"
#include "stg/util/order.h"

// The condition codes that test the result of a comparison.
typedef struct FlagTest {
  const char *code;
  const char *opposite_code;
  // Unordered floating-point operands also set the zero flag. The parity flag distinguishes them.
  enum { IGNORES_PARITY, FALSE_IF_PARITY, TRUE_IF_PARITY } parity;
} FlagTest;

static FlagTest get_integer_test(RpCondition condition) {
  static const char *const codes[][2] = {{"e", "ne"}, {"ne", "e"}, {"l", "ge"}, {"le", "g"},
                                         {"g", "le"}, {"ge", "l"}, {"b", "ae"}, {"be", "a"},
                                         {"a", "be"}, {"ae", "b"}, {"o", "no"}};
  const char *const *pair = codes[MIN(condition, RP_IF_ADD_OVERFLOWS)];
  return (FlagTest){pair[0], pair[1], IGNORES_PARITY};
}

// Only the "above" conditions are false for unordered operands, so "less" swaps the operands.
static FlagTest compare_floats(RpGenerator *generator, const RpValue *comparison) {
  RpCondition condition = comparison->condition;
  bool is_less = condition == RP_IF_LESS || condition == RP_IF_LESS_OR_EQUAL;
  const RpValue *first = comparison->operands[is_less];
  RpLocation second = rp_use_operand(generator, comparison->operands[!is_less]);
  RpRegister reg = RP_XMM15;
  if (rp_get_value_state(generator, first)->is_folded)
    RP_WRITE(generator, first->type == RP_TYPE_FLOAT ? "movss %Q,%q" : "movsd %Q,%q",
             rp_use_address(generator, first), reg);
  else
    reg = rp_use_register(generator, first);
  RP_WRITE(generator, first->type == RP_TYPE_FLOAT ? "ucomiss %Q,%q" : "ucomisd %Q,%q", second,
           reg);
  if (condition == RP_IF_EQUAL)
    return (FlagTest){"e", "ne", FALSE_IF_PARITY};
  if (condition == RP_IF_NOT_EQUAL)
    return (FlagTest){"ne", "e", TRUE_IF_PARITY};
  bool is_strict = condition == RP_IF_LESS || condition == RP_IF_GREATER;
  return get_integer_test(is_strict ? RP_IF_ABOVE : RP_IF_ABOVE_OR_EQUAL);
}

static void compare_words(RpGenerator *generator, const RpValue *comparison) {
  static const char *const overflow_mnemonics[] = {"addq", "subq", "imulq"};
  const RpValue *left = comparison->operands[0];
  bool is_left_folded = rp_get_value_state(generator, left)->is_folded;
  if (is_left_folded && left->opcode == RP_OP_AND) {
    RpRegister tested = rp_use_register(generator, left->operands[0]);
    RP_WRITE(generator, left->operands[1]->bits <= INT8_MAX ? "testb %B,%b" : "testq %Q,%q",
             rp_use_operand(generator, left->operands[1]), tested);
    return;
  }
  RpLocation right = rp_use_operand(generator, comparison->operands[1]);
  if (comparison->condition >= RP_IF_ADD_OVERFLOWS) {
    rp_write_move(generator->assembly, RP_TYPE_WORD, rp_make_register_location(RP_R11),
                  rp_locate_value(generator, left));
    RP_WRITE(generator, "%s %Q,%q", overflow_mnemonics[comparison->condition - RP_IF_ADD_OVERFLOWS],
             right, RP_R11);
  } else if (is_left_folded) {
    if (right.kind == RP_IN_MEMORY)
      right = rp_make_register_location(rp_use_register(generator, comparison->operands[1]));
    static const char *const mnemonics[] = {"cmpb", "cmpw", "cmpl", "cmpq"};
    RP_WRITE(generator, "%s %Q,%Q", mnemonics[rp_get_access_scale(left->access)], right,
             rp_use_address(generator, left));
  } else {
    RpRegister reg = rp_use_register(generator, left);
    if (right.kind == RP_IMMEDIATE && !right.label && !right.offset)
      RP_WRITE(generator, "testq %q,%q", reg, reg);
    else
      RP_WRITE(generator, "cmpq %Q,%q", right, reg);
  }
}

static FlagTest set_flags(RpGenerator *generator, const RpValue *comparison) {
  if (rp_is_float_type(comparison->operands[0]->type))
    return compare_floats(generator, comparison);
  if (!rp_reuses_flags(generator, comparison))
    compare_words(generator, comparison);
  return get_integer_test(comparison->condition);
}

void rp_generate_compare(RpGenerator *generator, const RpValue *compare) {
  FlagTest test = set_flags(generator, compare);
  RpRegister target = rp_define_result(generator, compare, 0);
  RP_WRITE(generator, "set%s %b", test.code, target);
  if (test.parity != IGNORES_PARITY)
    RP_WRITE(generator,
             test.parity == TRUE_IF_PARITY ? "setp %b\norb %b,%b" : "setnp %b\nandb %b,%b", RP_R11,
             RP_R11, target);
  RP_WRITE(generator, "movzbl %b,%l", target, target);
}

void rp_generate_branch(RpGenerator *generator, const RpValue *branch) {
  FlagTest test = set_flags(generator, branch);
  RpBlock *const *targets = branch->block->targets;
  rp_pass_registers(generator, targets[0]);
  rp_pass_registers(generator, targets[1]);
  if (test.parity != IGNORES_PARITY)
    RP_WRITE(generator, "jp %j",
             rp_get_label_id(generator, targets[test.parity == FALSE_IF_PARITY]));
  bool is_inverted = rp_is_next_block(generator, targets[0]);
  generator->last_branch =
      (RpLastBranch){generator->assembly->text->len, is_inverted ? test.code : test.opposite_code,
                     targets[is_inverted]};
  RP_WRITE(generator, "j%s %j", is_inverted ? test.opposite_code : test.code,
           rp_get_label_id(generator, targets[is_inverted]));
  rp_write_jump(generator, targets[!is_inverted]);
}

// ---- Switches

enum { MIN_TABLE_CASES = 5, MAX_TABLE_ENTRIES_PER_CASE = 4, MAX_LINEAR_CASES = 3 };

typedef struct Case {
  int64_t key;
  uint32_t label_id;
} Case;

typedef struct Switch {
  RpRegister key;
  RpRegister temporary;
  uint32_t default_id;
} Switch;

static int compare_cases(const void *left, const void *right) {
  return rp_compare_integers(((const Case *)left)->key, ((const Case *)right)->key);
}

// Returns `word` as an immediate if it fits, and otherwise loads it into r11.
static RpLocation get_constant(RpGenerator *generator, int64_t word) {
  RpLocation constant = {.kind = RP_IMMEDIATE, .offset = word};
  if (rp_is_short_immediate(generator->assembly, constant))
    return constant;
  rp_write_move(generator->assembly, RP_TYPE_WORD, rp_make_register_location(RP_R11), constant);
  return rp_make_register_location(RP_R11);
}

// The entries are relative to the table's start, so they need no dynamic relocations.
static void write_jump_table(RpGenerator *generator, Switch dispatch, const Case *cases,
                             size_t count) {
  uint32_t table_id = generator->assembly->next_label_id++;
  RP_WRITE(generator, "movq %q,%q", dispatch.key, dispatch.temporary);
  if (cases[0].key)
    RP_WRITE(generator, "subq %Q,%q", get_constant(generator, cases[0].key), dispatch.temporary);
  RP_WRITE(generator, "cmpq $%d,%q\nja %j", cases[count - 1].key - cases[0].key, dispatch.temporary,
           dispatch.default_id);
  RP_WRITE(generator, "leaq %j(%s),%q\nmovslq (%q,%q,4),%q\naddq %q,%q\njmp *%q", table_id, "%rip",
           RP_R11, RP_R11, dispatch.temporary, dispatch.temporary, RP_R11, dispatch.temporary,
           dispatch.temporary);
  RP_WRITE(generator,
           ".pushsection .rodata.%d,\"a\",@progbits\n.p2align 2\n%j:", (int64_t)table_id + 1,
           table_id);
  for (size_t i = 0; i < count; i++) {
    for (int64_t gap = i ? cases[i].key - cases[i - 1].key : 1; gap > 1; gap--)
      RP_WRITE(generator, ".long %j-%j", dispatch.default_id, table_id);
    RP_WRITE(generator, ".long %j-%j", cases[i].label_id, table_id);
  }
  RP_WRITE(generator, ".popsection");
}

// `cases` must be sorted by key.
static void write_binary_search(RpGenerator *generator, Switch dispatch, const Case *cases,
                                size_t count) {
  if (count <= MAX_LINEAR_CASES) {
    for (size_t i = 0; i < count; i++)
      RP_WRITE(generator, "cmpq %Q,%q\nje %j", get_constant(generator, cases[i].key), dispatch.key,
               cases[i].label_id);
    RP_WRITE(generator, "jmp %j", dispatch.default_id);
    return;
  }
  uint64_t span = (uint64_t)cases[count - 1].key - (uint64_t)cases[0].key;
  if (count >= MIN_TABLE_CASES && span < count * MAX_TABLE_ENTRIES_PER_CASE) {
    write_jump_table(generator, dispatch, cases, count);
    return;
  }
  size_t middle = count / 2;
  uint32_t upper_id = generator->assembly->next_label_id++;
  RP_WRITE(generator, "cmpq %Q,%q\njge %j", get_constant(generator, cases[middle].key),
           dispatch.key, upper_id);
  write_binary_search(generator, dispatch, cases, middle);
  RP_WRITE(generator, "%j:", upper_id);
  write_binary_search(generator, dispatch, cases + middle, count - middle);
}

void rp_generate_switch(RpGenerator *generator, const RpValue *instruction) {
  const RpBlock *block = instruction->block;
  uint32_t count = block->target_count - 1;
  Switch dispatch = {.key = rp_use_register(generator, instruction->operands[0]),
                     .default_id = rp_get_label_id(generator, block->targets[count])};
  dispatch.temporary = rp_allocate_temporary(generator, RP_TYPE_WORD);
  Case *cases = RP_NEW(generator->arena, Case, count);
  for (uint32_t i = 0; i < count; i++)
    cases[i] =
        (Case){(int64_t)instruction->cases[i], rp_get_label_id(generator, block->targets[i])};
  for (uint32_t i = 0; i <= count; i++)
    rp_pass_registers(generator, block->targets[i]);
  qsort(cases, count, sizeof *cases, compare_cases);
  write_binary_search(generator, dispatch, cases, count);
}
