#include "stg/lower/closure.h"

#include <string.h>

#include "reprise/object/frame.h"
#include "stg/ir/box.h"
#include "stg/ir/build.h"
#include "stg/ir/query.h"
#include "stg/lower/data.h"
#include "stg/lower/names.h"
#include "stg/lower/objects.h"
#include "stg/lower/references.h"
#include "stg/lower/unit.h"

// ---- Code

// Returns the free variables of `binding`, in the order of the object's words.
static RpVars get_captured_vars(RpLowerer *lowerer, const RpBinding *binding) {
  RpVars ordered = rp_vars_new(lowerer->module, binding->free.count);
  const uint32_t *word_indices =
      rp_compute_field_word_indices(lowerer, rp_get_var_reps(lowerer->arena, binding->free));
  for (uint32_t i = 0; i < ordered.count; i++)
    ordered.items[word_indices[i] - 1] = binding->free.items[i];
  return ordered;
}

static uint32_t get_object_words(const RpBinding *binding) {
  if (binding->kind == RP_BINDING_CONSTRUCTOR)
    return 1 + binding->fields.count;
  return MAX(1 + binding->free.count, binding->kind == RP_BINDING_THUNK ? RP_WORDS_OF(RpThunk) : 1);
}

// Lowers the entry that the info table points to, which evaluates strict arguments.
static void lower_function_entry(RpLowerer *lowerer, RpBlock *entry, RpTarget *direct) {
  RpBuilder *builder = lowerer->builder;
  RpBlock *unevaluated = rp_new_block(builder, RP_FREQUENCY_RARE);
  rp_enter_block(builder, entry);
  for (uint32_t i = 1; i < entry->parameter_count; i++)
    if (direct->layout.registers.items[i]->rep == RP_REP_EVALUATED)
      rp_jump_unless(builder, rp_build_tag(builder, entry->parameters[i]), unevaluated);
  rp_build_jump(builder, direct->block, entry->parameters);
  rp_enter_block(builder, unevaluated);
  rp_build_trampoline_call(lowerer, "rp_evaluate_registers", direct, entry->parameters);
}

// Marks `info` as a selector if `binding` is one. The collector overwrites a single-entry selector
// too, so the scrutinee must be its only free variable.
static void detect_selector(const RpBinding *binding, RpInfoPlan *info) {
  RpSelection selection = rp_find_selection(binding->body);
  if (!rp_is_thunk(binding) || binding->free.count != 1 ||
      selection.scrutinee != binding->free.items[0])
    return;
  info->kind = RP_SELECTOR;
  info->selected = selection.constructor;
  info->selected_word =
      rp_get_field_word_index(selection.constructor->fields, selection.field_index);
}

// Blackholes the thunk, which leaves its free variables readable, and pushes its update frame. The
// runtime claims a thunk that is not private: Note [Private thunks].
static void begin_update(RpLowerer *lowerer, const RpBinding *binding, RpValue *thunk) {
  RpBuilder *builder = lowerer->builder;
  RpValue *info =
      lowerer->options.checked
          ? rp_make_address(builder, rp_define_checked_update_info(lowerer, binding->position), 0)
          : rp_make_runtime_address(builder, "rp_update_frame_info");
  RpBlock *shared = rp_branch_unless(
      builder, rp_build_range_test(builder, RP_OFFSET_OF(RpCap, private_thunks), thunk),
      RP_FREQUENCY_RARE);
  RpBlock *private = builder->block;
  rp_enter_block(builder, shared);
  rp_jump_to_runtime(builder, "rp_enter_shared_thunk", &thunk, 1);
  rp_enter_block(builder, private);
  rp_mark_volatile(RP_STORE_FIELD(builder, RpThunk, info, thunk, 0,
                                  rp_make_runtime_address(builder, "rp_blackhole_info")));
  rp_build_set_sp(builder, &rp_sp_operand, -(int64_t)sizeof(RpUpdateFrame));
  RP_STORE_FIELD(builder, RpUpdateFrame, info, &rp_sp_operand, 0, info);
  RP_STORE_FIELD(builder, RpUpdateFrame, thunk, &rp_sp_operand, 0, thunk);
  RP_ADD_TO_CAP(builder, control, rp_make_constant(builder, RP_ONE_UPDATE));
}

// Returns the variables that an entry receives: the closure, followed by the parameters.
static RpVars make_entry_registers(RpLowerer *lowerer, const RpBinding *binding) {
  RpVars registers = rp_vars_new(lowerer->module, 1 + binding->params.count);
  registers.items[0] = binding->var;
  if (binding->var->module)
    registers.items[0] =
        rp_var_new(lowerer->module, "self", binding->params.count ? RP_REP_VOID : RP_REP_POINTER);
  for (uint32_t i = 0; i < binding->params.count; i++)
    registers.items[i + 1] = binding->params.items[i];
  return registers;
}

static void lower_body(RpLowerer *lowerer, const RpBinding *binding, const RpTarget *target,
                       RpVars captured) {
  // A thunk's words are valid only until the next safepoint, so they are read through `parent_var`,
  // which is never live across a safepoint.
  RpVar *parent_var = target->layout.registers.items[0];
  if (binding->kind != RP_BINDING_FUNCTION && captured.count) {
    parent_var = rp_var_new(lowerer->module, "thunk", RP_REP_POINTER);
    rp_define_variable(lowerer, parent_var, target->block->parameters[0]);
  }
  for (uint32_t i = 0; i < captured.count; i++)
    rp_define_field(lowerer, captured.items[i],
                    (RpField){.parent = parent_var,
                              .offset = (i + 1) * RP_WORD_BYTES - rp_get_binding_tag(binding)});
  if (binding->kind == RP_BINDING_THUNK)
    begin_update(lowerer, binding, target->block->parameters[0]);
  rp_lower_expr(lowerer, binding->body);
}

static RpInfoPlan plan_info(RpLowerer *lowerer, const RpBinding *binding, const RpTarget *target,
                            RpVars captured) {
  bool is_function = binding->kind == RP_BINDING_FUNCTION;
  const char *captured_reps = rp_get_var_reps(lowerer->arena, captured);
  RpInfoPlan info = {
      .label = target->info,
      .kind = is_function ? RP_FUNCTION : RP_THUNK,
      .position = binding->position,
      .words = captured,
      .reps = RP_TEXT(lowerer, "%s%s%s", captured_reps,
                      get_object_words(binding) > 1 + captured.count ? "v" : "",
                      rp_get_var_reps(lowerer->arena, target->layout.registers)),
      .size_words = get_object_words(binding),
      .pointer_count = rp_count_pointer_reps(captured_reps),
      .stack_words = lowerer->unit->usage.stack_words +
                     (binding->kind == RP_BINDING_THUNK ? RP_WORDS_OF(RpUpdateFrame) : 0),
      .node = target->node,
      .builds_no_objects = !lowerer->unit->usage.builds_objects,
      .params = is_function ? rp_get_var_reps(lowerer->arena, binding->params) : nullptr};
  detect_selector(binding, &info);
  return info;
}

// Returns the code's node in the reference graph.
static uint32_t lower_code(RpLowerer *lowerer, const RpBinding *binding) {
  RpBuilder outer_builder = *lowerer->builder;
  const RpBinding *outer_closure = lowerer->closure;
  lowerer->closure = binding;
  rp_begin_procedure(lowerer->builder, lowerer->group, binding->position);
  bool is_function = binding->kind == RP_BINDING_FUNCTION;
  RpLayout layout = {.registers = make_entry_registers(lowerer, binding)};
  RpBlock *entry = is_function ? rp_new_block_for_vars(lowerer, layout.registers) : nullptr;
  RpTarget target = rp_new_target(lowerer, layout);
  target.info = rp_get_info_label(lowerer, binding->var);
  if (is_function)
    rp_declare_entry(lowerer, target.block, RP_ENTRY_DIRECT,
                     rp_get_callee_label(lowerer, binding->var, &(bool){}));
  else
    entry = target.block;
  rp_declare_entry(lowerer, entry, is_function ? RP_ENTRY_FUNCTION : RP_ENTRY_THUNK,
                   rp_get_entry_label(lowerer, binding->var));

  RpVars captured = get_captured_vars(lowerer, binding);
  rp_begin_unit(lowerer, &target, binding->position);
  lower_body(lowerer, binding, &target, captured);
  RpInfoPlan info = plan_info(lowerer, binding, &target, captured);
  info.code = entry;
  rp_add_info(lowerer, info);
  rp_begin_checks(lowerer);
  rp_check_limits(lowerer, &target, info.stack_words,
                  lowerer->unit->usage.calls && binding->kind != RP_BINDING_THUNK);
  rp_end_unit(lowerer);
  lowerer->builder->position = &binding->position;
  if (is_function)
    lower_function_entry(lowerer, entry, &target);
  rp_finish_procedure(lowerer->builder);
  lowerer->closure = outer_closure;
  *lowerer->builder = outer_builder;
  return target.node;
}

void rp_lower_top_level_code(RpLowerer *lowerer, const RpBinding *binding) {
  lowerer->group = rp_get_info_label(lowerer, binding->var)->id + 1;
  uint32_t node = lower_code(lowerer, binding);
  // A CAF needs no edge: the collector follows the references of its code, and only while the CAF
  // is unevaluated.
  if (binding->kind == RP_BINDING_FUNCTION)
    rp_add_reference(lowerer, rp_get_global_node(lowerer, binding->var), node);
}

// ---- Allocation

// `start` is the object's offset in bytes from rp_hp_operand.
static void fill_object(RpLowerer *lowerer, const RpBinding *binding, int64_t start) {
  RpBuilder *builder = lowerer->builder;
  RpAtoms contents = binding->fields;
  RpDataWord info = {};
  if (binding->kind == RP_BINDING_CONSTRUCTOR) {
    info = rp_get_constructor_info(lowerer, binding->constructor);
  } else {
    rp_add_reference(lowerer, lowerer->unit->node, lower_code(lowerer, binding));
    info.label = rp_get_info_label(lowerer, binding->var);
    contents = rp_make_atoms(lowerer->module, binding->free);
  }
  const uint32_t *word_indices =
      rp_compute_field_word_indices(lowerer, rp_get_atom_reps(lowerer->arena, contents));
  rp_store_word(builder, &rp_hp_operand, start, rp_make_data_address(lowerer, info));
  for (uint32_t i = 0; i < contents.count; i++)
    rp_store_word(builder, &rp_hp_operand, start + word_indices[i] * RP_WORD_BYTES,
                  rp_get_value(lowerer, contents.items[i]));
}

static bool try_lower_box(RpLowerer *lowerer, const RpBinding *binding) {
  int box = binding->kind == RP_BINDING_CONSTRUCTOR ? rp_find_constructor_box(binding->constructor)
                                                    : RP_NO_BOX;
  if (box != RP_NO_BOX)
    rp_define_variable(lowerer, binding->var,
                       rp_build_box(lowerer->builder, (unsigned)box,
                                    rp_get_value(lowerer, binding->fields.items[0])));
  return box != RP_NO_BOX;
}

// Loading a field neither allocates nor moves the heap pointer, so the offsets stay valid.
void rp_lower_allocation(RpLowerer *lowerer, RpBindings group) {
  RpBuilder *builder = lowerer->builder;
  lowerer->unit->usage.allocates = true;
  if (group.count == 1 && try_lower_box(lowerer, group.items[0]))
    return;
  lowerer->unit->usage.builds_objects = true;
  int64_t start = builder->heap_offset;
  RP_FOR_EACH(binding, group) {
    int64_t offset = rp_reserve_heap(builder, get_object_words(binding));
    rp_define_variable(
        lowerer, binding->var,
        rp_build_offset(builder, &rp_hp_operand, offset + rp_get_binding_tag(binding)));
  }
  RP_FOR_EACH(binding, group) {
    fill_object(lowerer, binding, start);
    start += get_object_words(binding) * RP_WORD_BYTES;
  }
}
