#include "stg/ir/box.h"

#include <string.h>

#include "reprise/object/immediate.h"

typedef struct Box {
  const char *type;
  const char *constructor;
  const char *shape;
} Box;

#define LIST_BOX(type, constructor, shape) {#type, constructor, shape},
static const Box boxes[] = {RP_BOXES(LIST_BOX)};

static bool has_shape(const RpDataType *type, const char *shape) {
  for (uint32_t i = 0; i < type->constructor_count; i++) {
    const char *fields = type->constructors[i].fields;
    if (!g_str_has_prefix(shape, fields) || shape[strlen(fields)] != ';')
      return false;
    shape += strlen(fields) + 1;
  }
  return !*shape;
}

int rp_find_type_box(const RpDataType *type) {
  for (size_t i = 0; i < G_N_ELEMENTS(boxes); i++)
    if (g_str_equal(type->name, boxes[i].type) && has_shape(type, boxes[i].shape) &&
        g_str_equal(type->constructors[0].name, boxes[i].constructor))
      return (int)i;
  return RP_NO_BOX;
}

int rp_find_constructor_box(const RpConstructor *constructor) {
  return constructor->index == 0 ? rp_find_type_box(constructor->type) : RP_NO_BOX;
}

bool rp_binding_is_immediate(const RpBinding *binding, uint64_t *immediate) {
  if (binding->kind != RP_BINDING_CONSTRUCTOR)
    return false;
  int box = rp_find_constructor_box(binding->constructor);
  if (box == RP_NO_BOX || binding->fields.items[0].kind != RP_ATOM_WORD ||
      !rp_make_immediate((unsigned)box, binding->fields.items[0].word, immediate))
    return false;
  *immediate |= RP_STATIC_IMMEDIATE;
  return true;
}
