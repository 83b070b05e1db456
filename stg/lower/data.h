// Static data: constructors, top-level objects and info tables.
#pragma once

#include "stg/lower/lowerer.h"

unsigned rp_get_binding_tag(const RpBinding *binding);
uint32_t rp_count_pointer_reps(const char *reps);
// Returns the word index of each of `fields` within its object. Pointers come first.
uint32_t *rp_compute_field_word_indices(RpLowerer *lowerer, const char *fields);

RpDataWord rp_get_constructor_info(RpLowerer *lowerer, const RpConstructor *constructor);
RpDataWord rp_get_type_info(RpLowerer *lowerer, const RpDataType *type);
// `atom` must not be a local variable or `()`.
RpDataWord rp_get_constant_word(RpLowerer *lowerer, RpAtom atom);
RpValue *rp_make_data_address(RpLowerer *lowerer, RpDataWord word);

// Defines static data as a copy of `record`, one of the runtime's structures. The caller sets its
// pointer fields through RP_FIELD_WORD.
RpData *rp_define_record(RpLowerer *lowerer, RpDataKind kind, RpLabel *label, const void *record,
                         size_t size_bytes);
#define RP_FIELD_WORD(data, type, field) ((data)->words[offsetof(type, field) / sizeof(RpWord)])
// Returns the address of a static copy of `text`, or 0 if `text` is NULL.
RpDataWord rp_get_string_word(RpLowerer *lowerer, const char *text);

void rp_define_type(RpLowerer *lowerer, const RpDataType *type);
void rp_define_static_object(RpLowerer *lowerer, const RpBinding *binding);

void rp_add_info(RpLowerer *lowerer, RpInfoPlan info);
void rp_define_infos(RpLowerer *lowerer);
// Defines the info table of the update frame of a thunk at `position`, in a checked program.
RpLabel *rp_define_checked_update_info(RpLowerer *lowerer, RpPosition position);
