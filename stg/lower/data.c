#include "stg/lower/data.h"

#include <string.h>

#include "reprise/base/capability.h"
#include "reprise/object/frame.h"
#include "stg/ir/box.h"
#include "stg/ir/liveness.h"
#include "stg/ir/query.h"
#include "stg/lower/names.h"
#include "stg/lower/references.h"
#include "stg/lower/source.h"

unsigned rp_get_binding_tag(const RpBinding *binding) {
  if (binding->kind == RP_BINDING_CONSTRUCTOR)
    return rp_get_constructor_tag(binding->constructor->index);
  return binding->kind == RP_BINDING_FUNCTION ? rp_get_function_tag(binding->params.count) : 0;
}

uint32_t rp_count_pointer_reps(const char *reps) {
  uint32_t count = 0;
  for (; *reps; reps++)
    count += rp_rep_is_pointer(*reps);
  return count;
}

uint32_t *rp_compute_field_word_indices(RpLowerer *lowerer, const char *fields) {
  uint32_t *words = RP_NEW(lowerer->arena, uint32_t, strlen(fields));
  uint32_t next_pointer = 1;
  uint32_t next_other = 1 + rp_count_pointer_reps(fields);
  for (size_t i = 0; fields[i]; i++)
    words[i] = rp_rep_is_pointer(fields[i]) ? next_pointer++ : next_other++;
  return words;
}

// ---- Constants

static RpDataWord get_box_entry(RpLowerer *lowerer, const char *table, int box,
                                size_t entry_bytes) {
  return (RpDataWord){rp_get_label(lowerer->machine, table, RP_LINK_IMPORTED),
                      (size_t)box * entry_bytes};
}

static RpLabel *get_constructor_label(RpLowerer *lowerer, const RpConstructor *constructor,
                                      const char *suffix, RpLinkage linkage) {
  return rp_get_type_label(lowerer, constructor->type->module, constructor->name, suffix, linkage);
}

RpDataWord rp_get_constructor_info(RpLowerer *lowerer, const RpConstructor *constructor) {
  int box = rp_find_constructor_box(constructor);
  if (box != RP_NO_BOX)
    return get_box_entry(lowerer, "rp_box_constructors", box, sizeof(RpConstructorInfo));
  return (RpDataWord){get_constructor_label(lowerer, constructor, "constructor", RP_LINK_IMPORTED),
                      0};
}

RpDataWord rp_get_type_info(RpLowerer *lowerer, const RpDataType *type) {
  int box = rp_find_type_box(type);
  if (box != RP_NO_BOX)
    return get_box_entry(lowerer, "rp_box_types", box, sizeof(RpType));
  return (RpDataWord){
      rp_get_type_label(lowerer, type->module, type->name, "type", RP_LINK_IMPORTED), 0};
}

RpDataWord rp_get_constant_word(RpLowerer *lowerer, RpAtom atom) {
  RpDataWord word = {};
  switch (atom.kind) {
  case RP_ATOM_VAR:
    if (!atom.var->binding || !rp_binding_is_immediate(atom.var->binding, &word.offset))
      word.label = rp_get_object_label(lowerer, atom.var);
    break;
  case RP_ATOM_NULLARY:
    word.label = get_constructor_label(lowerer, atom.constructor, "nullary", RP_LINK_IMPORTED);
    break;
  case RP_ATOM_FLOAT:
    word.offset = rp_pack_float((float)atom.real);
    break;
  case RP_ATOM_DOUBLE:
    word.offset = rp_pack_double(atom.real);
    break;
  case RP_ATOM_BYTES:
    word.label = rp_get_literal(lowerer->machine, *atom.bytes);
    break;
  case RP_ATOM_LABEL:
    word.label = rp_get_label(lowerer->machine, atom.label, RP_LINK_FOREIGN);
    break;
  default:
    word.offset = atom.word;
  }
  return word;
}

RpValue *rp_make_data_address(RpLowerer *lowerer, RpDataWord word) {
  return rp_make_address(lowerer->builder, word.label, (int64_t)word.offset);
}

RpDataWord rp_get_string_word(RpLowerer *lowerer, const char *text) {
  return (RpDataWord){text ? rp_get_string(lowerer->machine, text) : nullptr, 0};
}

// ---- Definitions

RpData *rp_define_record(RpLowerer *lowerer, RpDataKind kind, RpLabel *label, const void *record,
                         size_t size_bytes) {
  RpData *data = rp_define_data(lowerer->machine, kind, label, size_bytes / sizeof(RpWord));
  for (size_t i = 0; i < data->word_count; i++)
    memcpy(&data->words[i].offset, (const RpWord *)record + i, sizeof(RpWord));
  return data;
}

// An object has at least two words, because speculated code may read the second: rp_build_unbox.
static RpData *define_object(RpLowerer *lowerer, RpLabel *label, unsigned tag, size_t word_count) {
  RpData *object = rp_define_data(lowerer->machine, RP_DATA_OBJECT, label, MAX(word_count, 2));
  object->tag = tag;
  return object;
}

static void define_constructor(RpLowerer *lowerer, const RpConstructor *constructor) {
  RpConstructorInfo info = {};
  info.info.size_words = (uint16_t)(1 + strlen(constructor->fields));
  info.info.pointer_count = (uint16_t)rp_count_pointer_reps(constructor->fields);
  info.info.constructor_index = (uint16_t)constructor->index;
  RpData *data =
      rp_define_record(lowerer, RP_DATA_INFO,
                       get_constructor_label(lowerer, constructor, "constructor", RP_LINK_EXPORTED),
                       &info, sizeof info);
  RP_FIELD_WORD(data, RpInfo, name) = rp_get_string_word(lowerer, constructor->name);
  RP_FIELD_WORD(data, RpConstructorInfo, type) = rp_get_type_info(lowerer, constructor->type);
  RP_FIELD_WORD(data, RpConstructorInfo, fields) = rp_get_string_word(lowerer, constructor->fields);
  if (!*constructor->fields)
    define_object(lowerer, get_constructor_label(lowerer, constructor, "nullary", RP_LINK_EXPORTED),
                  rp_get_constructor_tag(constructor->index), 1)
        ->words[0]
        .label = data->label;
}

void rp_define_type(RpLowerer *lowerer, const RpDataType *type) {
  bool is_box = rp_find_type_box(type) != RP_NO_BOX;
  if (!is_box) {
    RpLabel *label = rp_get_type_label(lowerer, type->module, type->name, "type", RP_LINK_EXPORTED);
    RpData *data = rp_define_record(lowerer, RP_DATA_RECORD, label, &(RpType){}, sizeof(RpType));
    RP_FIELD_WORD(data, RpType, name) =
        rp_get_string_word(lowerer, RP_TEXT(lowerer, "a value of type %s", type->name));
  }
  for (uint32_t i = is_box; i < type->constructor_count; i++)
    define_constructor(lowerer, &type->constructors[i]);
}

static void fill_constructor(RpLowerer *lowerer, RpData *object, const RpBinding *binding) {
  object->words[0] = rp_get_constructor_info(lowerer, binding->constructor);
  const uint32_t *word_indices =
      rp_compute_field_word_indices(lowerer, binding->constructor->fields);
  for (uint32_t i = 0; i < binding->fields.count; i++) {
    RpAtom field = binding->fields.items[i];
    object->words[word_indices[i]] = rp_get_constant_word(lowerer, field);
    if (field.kind == RP_ATOM_VAR)
      rp_add_reference(lowerer, rp_get_global_node(lowerer, binding->var),
                       rp_get_global_node(lowerer, field.var));
  }
}

void rp_define_static_object(RpLowerer *lowerer, const RpBinding *binding) {
  if (!binding->exported && rp_binding_is_immediate(binding, &(uint64_t){}))
    return;
  RpLabel *label = rp_get_object_label(lowerer, binding->var);
  if (binding->kind == RP_BINDING_BYTES) {
    rp_define_bytes(lowerer->machine, label, *binding->fields.items[0].bytes);
  } else if (binding->kind == RP_BINDING_THUNK) {
    RpData *caf = rp_define_record(lowerer, RP_DATA_MUTABLE, label, &(RpCaf){}, sizeof(RpCaf));
    RP_FIELD_WORD(caf, RpCaf, info).label =
        rp_get_label(lowerer->machine, "rp_caf_info", RP_LINK_IMPORTED);
    RP_FIELD_WORD(caf, RpCaf, thunk_info).label = rp_get_info_label(lowerer, binding->var);
  } else {
    RpData *object =
        define_object(lowerer, label, rp_get_binding_tag(binding), 1 + binding->fields.count);
    if (binding->kind == RP_BINDING_CONSTRUCTOR)
      fill_constructor(lowerer, object, binding);
    else
      object->words[0].label = rp_get_info_label(lowerer, binding->var);
  }
}

// ---- Info tables

void rp_add_info(RpLowerer *lowerer, RpInfoPlan info) {
  size_t register_count = strlen(info.reps) + 1 - info.size_words;
  if (info.size_words > UINT16_MAX || register_count > RP_REGISTER_ROW_WORDS)
    rp_report_live_variable_limit(lowerer->module, info.position);
  info.group = lowerer->group;
  g_ptr_array_add(lowerer->infos, rp_arena_copy(lowerer->arena, &info, sizeof info));
}

static RpData *define_info(RpLowerer *lowerer, const RpInfoPlan *plan) {
  RpSelectorInfo record;
  memset(&record, 0, sizeof record); // clears the padding too
  RpInfo *info = &record.info;
  info->size_words = (uint16_t)plan->size_words;
  info->pointer_count = (uint16_t)plan->pointer_count;
  info->arity = (uint16_t)(plan->params ? strlen(plan->params) : plan->selected_word);
  info->kind = (uint8_t)plan->kind;
  info->generated = true;
  info->has_source = rp_has_source_descriptor(lowerer, plan);
  info->profiled = lowerer->module->profiled && plan->position.is_own;
  info->builds_no_objects = plan->builds_no_objects;
  info->signature = plan->params ? rp_encode_signature(plan->params) : 0;
  info->stack_words = plan->stack_words;
  RpData *data = rp_define_record(lowerer, RP_DATA_INFO, plan->label, &record,
                                  plan->selected ? sizeof record : sizeof *info);
  data->group = plan->group;
  plan->code->info = data;
  RP_FIELD_WORD(data, RpInfo, code).label = plan->code->label;
  RP_FIELD_WORD(data, RpInfo, reps) = rp_get_string_word(lowerer, plan->reps);
  // Without checks, the scrutinee may have been coerced from another record.
  if (plan->selected && (lowerer->options.checked || !rp_is_record(plan->selected)))
    RP_FIELD_WORD(data, RpSelectorInfo, constructor) =
        rp_get_constructor_info(lowerer, plan->selected);
  return data;
}

void rp_define_infos(RpLowerer *lowerer) {
  RpLabel **references = rp_define_reference_tables(lowerer);
  const RpDataWord *names = rp_define_source_descriptors(lowerer);
  for (guint i = 0; i < lowerer->infos->len; i++) {
    const RpInfoPlan *plan = lowerer->infos->pdata[i];
    RpData *data = define_info(lowerer, plan);
    RP_FIELD_WORD(data, RpInfo, static_references).label = references[plan->node];
    RP_FIELD_WORD(data, RpInfo, name) = names[i];
  }
}

RpLabel *rp_define_checked_update_info(RpLowerer *lowerer, RpPosition position) {
  static const RpInfo info = RP_UPDATE_FRAME_INFO(nullptr, nullptr);
  RpData *data = rp_define_record(lowerer, RP_DATA_INFO, nullptr, &info, sizeof info);
  data->group = lowerer->group;
  RP_FIELD_WORD(data, RpInfo, code).label =
      rp_get_label(lowerer->machine, "rp_checked_update", RP_LINK_IMPORTED);
  RP_FIELD_WORD(data, RpInfo, reps) = rp_get_string_word(lowerer, info.reps);
  RP_FIELD_WORD(data, RpInfo, name) =
      rp_get_string_word(lowerer, rp_format_position(lowerer, position));
  return data->label;
}
