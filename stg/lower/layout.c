#include "stg/lower/layout.h"

#include "stg/ir/query.h"
#include "stg/lower/data.h"
#include "stg/lower/objects.h"
#include "stg/lower/references.h"
#include "stg/util/order.h"

// ---- Locations

static RpVarLocation *get_location(RpLowerer *lowerer, const RpVar *var) {
  if (var->id >= lowerer->locations->len)
    g_array_set_size(lowerer->locations, lowerer->module->var_count);
  return &g_array_index(lowerer->locations, RpVarLocation, var->id);
}

// An entry of the undo log stores the variable's id in `marker`.
static void set_location(RpLowerer *lowerer, const RpVar *var, RpVarLocation location) {
  RpVarLocation previous = *get_location(lowerer, var);
  previous.marker = var->id;
  g_array_append_val(lowerer->undo_log, previous);
  location.marker = 0;
  *get_location(lowerer, var) = location;
}

guint rp_checkpoint_locations(const RpLowerer *lowerer) {
  return lowerer->undo_log->len;
}

void rp_restore_locations(RpLowerer *lowerer, guint checkpoint) {
  for (guint i = lowerer->undo_log->len; i-- > checkpoint;) {
    RpVarLocation location = g_array_index(lowerer->undo_log, RpVarLocation, i);
    uint32_t id = location.marker;
    location.marker = 0;
    g_array_index(lowerer->locations, RpVarLocation, id) = location;
  }
  g_array_set_size(lowerer->undo_log, checkpoint);
}

void rp_define_variable(RpLowerer *lowerer, const RpVar *var, RpValue *value) {
  set_location(lowerer, var,
               (RpVarLocation){.value = value, .loaded_in = lowerer->unit, .slot = RP_NO_SLOT});
}

void rp_define_field(RpLowerer *lowerer, const RpVar *var, RpField field) {
  set_location(lowerer, var, (RpVarLocation){.slot = RP_NO_SLOT, .field = field});
}

static int64_t get_slot_offset(const RpLowerer *lowerer, int slot) {
  return ((int64_t)lowerer->unit->frame_words - 1 - slot) * RP_WORD_BYTES;
}

static RpValue *load_field(RpLowerer *lowerer, RpField field, RpMachineType type) {
  RpValue *parent = rp_get_value(lowerer, rp_make_atom(field.parent));
  if (field.form == RP_PLAIN_FIELD)
    return rp_build_load(lowerer->builder, rp_get_type_access(type), parent, field.offset);
  return rp_build_unbox(lowerer->builder, parent, type, field.form == RP_LIKELY_IMMEDIATE);
}

static RpValue *load_variable(RpLowerer *lowerer, const RpVar *var) {
  RpVarLocation location = *get_location(lowerer, var);
  if (location.loaded_in == lowerer->unit)
    return location.value;
  g_assert(location.slot != RP_NO_SLOT || location.field.parent);
  RpMachineType type = rp_get_rep_type(var->rep);
  location.value = location.slot == RP_NO_SLOT
                       ? load_field(lowerer, location.field, type)
                       : rp_build_load(lowerer->builder, rp_get_type_access(type), &rp_sp_operand,
                                       get_slot_offset(lowerer, location.slot));
  location.loaded_in = lowerer->unit;
  set_location(lowerer, var, location);
  return location.value;
}

static bool is_local(RpAtom atom) {
  return atom.kind == RP_ATOM_VAR && !atom.var->module;
}

RpValue *rp_get_value(RpLowerer *lowerer, RpAtom atom) {
  if (is_local(atom))
    return load_variable(lowerer, atom.var);
  if (atom.kind == RP_ATOM_VOID)
    return &rp_undefined_operand;
  if (atom.kind == RP_ATOM_VAR)
    rp_add_reference(lowerer, lowerer->unit->node, rp_get_global_node(lowerer, atom.var));
  RpDataWord word = rp_get_constant_word(lowerer, atom);
  if (word.label)
    return rp_make_address(lowerer->builder, word.label, (int64_t)word.offset);
  return rp_make_typed_constant(lowerer->builder, rp_get_rep_type(rp_get_rep(atom)), word.offset);
}

RpValue **rp_get_values(RpLowerer *lowerer, RpAtoms atoms) {
  RpValue **values = RP_NEW(lowerer->arena, RpValue *, atoms.count);
  for (uint32_t i = 0; i < atoms.count; i++)
    values[i] = rp_get_value(lowerer, atoms.items[i]);
  return values;
}

// ---- Planning

enum { MARKED_LIVE = 1 };

static void set_markers(RpLowerer *lowerer, RpVars vars, uint32_t marker) {
  RP_FOR_EACH(var, vars) {
    if (var)
      get_location(lowerer, var)->marker = marker;
  }
}

static RpVars copy_vars(RpLowerer *lowerer, const GPtrArray *array) {
  return (RpVars){
      rp_arena_copy(lowerer->arena, (const void *)array->pdata, array->len * sizeof(RpVar *)),
      array->len};
}

static void add_unmarked_vars(RpLowerer *lowerer, GPtrArray *found, RpVars vars) {
  RP_FOR_EACH(var, vars) {
    if (!get_location(lowerer, var)->marker)
      g_ptr_array_add(found, var);
    get_location(lowerer, var)->marker = MARKED_LIVE;
  }
}

static int compare_var_ids(const void *a, const void *b) {
  return rp_compare_integers((*(RpVar *const *)a)->id, (*(RpVar *const *)b)->id);
}

// Replaces the join points in `live` with their free variables, and marks the resulting variables.
static RpVars expand_join_points(RpLowerer *lowerer, RpVars live) {
  g_autoptr(GPtrArray) found = g_ptr_array_new();
  g_autoptr(GPtrArray) values = g_ptr_array_new();
  add_unmarked_vars(lowerer, found, live);
  for (guint i = 0; i < found->len; i++) {
    RpVar *var = found->pdata[i];
    if (var->binding && var->binding->kind == RP_BINDING_JOIN)
      add_unmarked_vars(lowerer, found, var->binding->free);
    else
      g_ptr_array_add(values, var);
  }
  set_markers(lowerer, (RpVars){(RpVar **)found->pdata, found->len}, 0);
  g_ptr_array_sort(values, compare_var_ids);
  RpVars expanded = copy_vars(lowerer, values);
  set_markers(lowerer, expanded, MARKED_LIVE);
  return expanded;
}

static bool needs_saving(RpLowerer *lowerer, const RpVar *var) {
  const RpVar *parent = get_location(lowerer, var)->field.parent;
  return !parent || !(parent->module || get_location(lowerer, parent)->marker);
}

static bool prefers_register(RpLowerer *lowerer, const RpVar *var, RpSavePolicy policy) {
  if (policy == RP_SAVE_WITH_FEWEST_MOVES)
    return get_location(lowerer, var)->slot == RP_NO_SLOT;
  return policy == RP_SAVE_FOR_LOOP || policy == RP_SAVE_IN_REGISTERS;
}

// A variable stays in its slot unless that would leave the frame much larger than it has to be.
static RpVars assign_slots(RpLowerer *lowerer, const GPtrArray *vars, guint param_count) {
  RpVars slots = rp_vars_new(lowerer->module, vars->len + vars->len / 2);
  g_autoptr(GPtrArray) unassigned = g_ptr_array_new();
  uint32_t used_slot_count = 0;
  for (guint i = 0; i < vars->len; i++) {
    int slot = i < param_count ? RP_NO_SLOT : get_location(lowerer, vars->pdata[i])->slot;
    if (slot == RP_NO_SLOT || (uint32_t)slot >= slots.count) {
      g_ptr_array_add(unassigned, vars->pdata[i]);
      continue;
    }
    slots.items[slot] = vars->pdata[i];
    used_slot_count = MAX(used_slot_count, (uint32_t)slot + 1);
  }
  for (uint32_t slot = 0, next = 0; next < unassigned->len; slot++) {
    if (!slots.items[slot])
      slots.items[slot] = unassigned->pdata[next++];
    used_slot_count = MAX(used_slot_count, slot + 1);
  }
  slots.count = used_slot_count;
  return slots;
}

// used[0] counts the word registers that are allocated, and used[1] the floating-point ones.
static bool try_allocate_register(uint32_t used[static 2], const RpVar *var, RpSavePolicy policy) {
  return used[rp_is_float_type(rp_get_rep_type(var->rep))]++ < RP_MAX_UNIT_PARAMETERS ||
         policy == RP_SAVE_IN_SLOTS || policy == RP_SAVE_IN_REGISTERS;
}

RpLayout rp_plan_layout(RpLowerer *lowerer, RpVars params, RpVars live, RpSavePolicy policy) {
  RpLayout layout = {.params = params,
                     .live = expand_join_points(lowerer, live),
                     .has_header = policy == RP_SAVE_IN_SLOTS};
  uint32_t used[2] = {};
  g_autoptr(GPtrArray) registers = g_ptr_array_new();
  g_autoptr(GPtrArray) slot_vars = g_ptr_array_new();
  RP_FOR_EACH(param, params) {
    if (param->rep != RP_REP_VOID)
      g_ptr_array_add(try_allocate_register(used, param, policy) ? registers : slot_vars, param);
  }
  guint slot_param_count = slot_vars->len;
  RP_FOR_EACH(var, layout.live) {
    if (!needs_saving(lowerer, var))
      continue;
    bool has_register =
        prefers_register(lowerer, var, policy) && try_allocate_register(used, var, policy);
    g_ptr_array_add(has_register ? registers : slot_vars, var);
  }
  set_markers(lowerer, layout.live, 0);
  layout.registers = copy_vars(lowerer, registers);
  layout.slots = assign_slots(lowerer, slot_vars, slot_param_count);
  return layout;
}

uint32_t rp_get_frame_layout_words(const RpLayout *layout) {
  return layout->slots.count || layout->has_header ? layout->slots.count + 1 : 0;
}

const char *rp_format_layout_reps(RpLowerer *lowerer, const RpLayout *layout, bool strict) {
  char *reps = RP_NEW(lowerer->arena, char, layout->slots.count + layout->registers.count + 1);
  char *next = reps;
  for (uint32_t slot = layout->slots.count; slot-- > 0;) {
    const RpVar *var = layout->slots.items[slot];
    *next++ = (char)(var ? rp_get_lazy_rep(var->rep) : RP_REP_VOID);
  }
  RP_FOR_EACH(var, layout->registers) {
    *next++ = (char)(strict ? var->rep : rp_get_lazy_rep(var->rep));
  }
  return reps;
}

// ---- Passing variables between units

RpValue *rp_get_caller_frames(RpLowerer *lowerer) {
  return rp_build_offset(lowerer->builder, &rp_sp_operand,
                         lowerer->unit->frame_words * RP_WORD_BYTES);
}

void rp_bind_unit_parameters(RpLowerer *lowerer, const RpLayout *layout,
                             RpValue *const *registers) {
  lowerer->unit->frame_words = rp_get_frame_layout_words(layout);
  RP_FOR_EACH(var, layout->live) {
    rp_define_field(lowerer, var, get_location(lowerer, var)->field);
  }
  for (uint32_t slot = 0; slot < layout->slots.count; slot++)
    if (layout->slots.items[slot])
      set_location(lowerer, layout->slots.items[slot], (RpVarLocation){.slot = (int)slot});
  for (uint32_t i = 0; i < layout->registers.count; i++)
    rp_define_variable(lowerer, layout->registers.items[i], registers[i]);
}

static void move_sp(RpLowerer *lowerer, uint32_t frame_words) {
  RpCodeUnit *unit = lowerer->unit;
  rp_build_set_sp(lowerer->builder, &rp_sp_operand,
                  ((int64_t)unit->frame_words - frame_words) * RP_WORD_BYTES);
  unit->usage.stack_words = MAX(unit->usage.stack_words, frame_words);
}

void rp_pop_frame(RpLowerer *lowerer) {
  move_sp(lowerer, 0);
}

// Returns the atom that the jumping unit passes for the target's variable `var`.
static RpAtom get_move_source(const RpLayout *layout, RpAtoms args, RpVar *var) {
  for (uint32_t i = 0; i < args.count; i++)
    if (layout->params.items[i] == var)
      return args.items[i];
  return rp_make_atom(var);
}

RpValue **rp_emit_argument_moves(RpLowerer *lowerer, const RpLayout *layout, RpAtoms args) {
  RpValue **registers = RP_NEW(lowerer->arena, RpValue *, layout->registers.count);
  for (uint32_t i = 0; i < layout->registers.count && args.count == layout->params.count; i++)
    registers[i] = rp_get_value(lowerer, get_move_source(layout, args, layout->registers.items[i]));
  // A slot of the unit's own frame is overwritten only after everything has been loaded.
  RpValue **stores = RP_NEW(lowerer->arena, RpValue *, layout->slots.count);
  for (int slot = 0; slot < (int)layout->slots.count; slot++) {
    if (!layout->slots.items[slot])
      continue;
    RpAtom source = get_move_source(layout, args, layout->slots.items[slot]);
    if (!is_local(source) || get_location(lowerer, source.var)->slot != slot)
      stores[slot] = rp_get_value(lowerer, source);
    if (stores[slot] && get_slot_offset(lowerer, slot) <= 0)
      rp_store_word(lowerer->builder, &rp_sp_operand, get_slot_offset(lowerer, slot),
                    g_steal_pointer(&stores[slot]));
  }
  for (int slot = 0; slot < (int)layout->slots.count; slot++)
    if (stores[slot])
      rp_store_word(lowerer->builder, &rp_sp_operand, get_slot_offset(lowerer, slot), stores[slot]);
  move_sp(lowerer, rp_get_frame_layout_words(layout));
  return registers;
}
