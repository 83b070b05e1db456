// The compiler's view of primops/table.def, which explains the fields.
#pragma once

#include <stddef.h>

#include "reprise/base/rep.h"
#include "reprise/object/object.h"

typedef enum RpPrimopId {
#define RP_PRIMOP(name, c_name, ...) RP_PRIM_##c_name,
#define RP_INTERNAL RP_PRIMOP
#define RP_SYNONYM(...)
#include "primops/table.def"
} RpPrimopId;

typedef enum RpPrimopTrait {
  RP_TRAIT_PLAIN,
  RP_TRAIT_CHEAP,
  RP_TRAIT_DIVIDES,
  RP_TRAIT_RAISES,
  RP_TRAIT_SHIFTS,
  RP_TRAIT_PROMPTS,
  RP_TRAIT_RESUMES,
  RP_TRAIT_READS_STACK,
  RP_TRAIT_TRANSACTS,
} RpPrimopTrait;

typedef enum RpPrimopStyle {
  RP_STYLE_PURE,
  RP_STYLE_EFFECT,
  RP_STYLE_SIZED,
  RP_STYLE_ALLOCATES,
  RP_STYLE_CALL,
  RP_STYLE_CONTROL,
  RP_STYLE_SYNTAX,
} RpPrimopStyle;

// The argument letters of a CONTROL primop that determine how execution continues.
enum { RP_OPERAND_ACTION = '(', RP_OPERAND_HANDLER = '{', RP_OPERAND_RETURNED = '<' };

typedef struct RpPrimop {
  const char *name;
  RpPrimopId id;
  const char *c_name;
  const char *arguments;
  const char *results;
  RpPrimopStyle style;
  RpPrimopTrait trait;
  const char *guard;
  const char *doc;
} RpPrimop;

// Returns the primop that programs call `name`, or NULL.
const RpPrimop *rp_primop_find(const char *name);
const RpPrimop *rp_get_primop(RpPrimopId id);
// Returns all primops that programs can name, in table order.
const RpPrimop *rp_get_primops(size_t *count);

bool rp_primop_has_guard(const RpPrimop *primop);
bool rp_primop_never_returns(const RpPrimop *primop);
// Whether `results` lists the results; if not, they depend on the code that the primop runs.
bool rp_primop_has_known_results(const RpPrimop *primop);

// The representation of an argument or result letter.
RpRep rp_get_operand_rep(char letter);
// The object kind that a capital letter requires.
RpKind rp_get_operand_kind(char letter);
// The name of a letter in the manual and in error messages.
const char *rp_get_operand_name(char letter);
