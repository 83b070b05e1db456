// The types and constructors that immediates represent: Note [Immediates].
#include "reprise/object/object.h"

#define TYPE(type, constructor, fields) {"a value of type " #type},
const RpType rp_box_types[RP_BOX_COUNT] = {RP_BOXES(TYPE)};

enum { FIRST_BOX = __COUNTER__ + 1 };
#define CONSTRUCTOR(type, constructor, fields)                                                     \
  {{.size_words = 2, .kind = RP_CONSTRUCTOR, .name = (constructor)},                               \
   &rp_box_types[__COUNTER__ - FIRST_BOX],                                                         \
   "w"},
const RpConstructorInfo rp_box_constructors[RP_BOX_COUNT] = {RP_BOXES(CONSTRUCTOR)};
