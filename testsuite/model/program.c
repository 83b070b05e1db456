#include "testsuite/model/program.h"

#include <string.h>

// Each operation in STG, over World.stg: $1 and $2 stand for its parts, $n for its number, $t for
// that tag, $0 for the first tag and $p for either primop that pushes a prompt. They make both the
// interpreter and the compiled programs.
//
// Whether a mask frame is pushed or popped depends on what is on top of the stack. So each part is
// either a tail call as it stands, or has work left after it that no optimiser can drop.
static const char *const op_templates[RP_OP_COUNT] = {
    [RP_OP_VALUE] = "I# (mix x $n)",
    [RP_OP_ADD] = "do { I# r <- $1; I# (mix r (x +# $n)) }",
    [RP_OP_THEN] = "do { I# r <- $1; x <- note w x r; $2 }",
    [RP_OP_DEEP] = ("let { layers left::word x::word = if left ==# 0# then $2 else "
                    "let { h x::word = layers (left -# 1#) (mix x left) } in $1 } in layers $n x"),
    [RP_OP_NEXT_LAYER] = "h x",
    [RP_OP_PROMPT] = "$p $t (\\() -> $1)",
    [RP_OP_RESET] = "reset# (\\() -> $1)",
    [RP_OP_CONTROL0] = "control0# $t (\\k () -> $1)",
    [RP_OP_SHIFT] = "shift# (\\k () -> $1)",
    [RP_OP_ABORT] = "abort# $t (\\() -> $1)",
    [RP_OP_RESUME] = "applyContinuation# k (I# x)",
    [RP_OP_RESUME_ONCE] = "applyContinuationOneShot# k (I# x)",
    [RP_OP_RESUME_WITH] = "k (\\() -> $1) ()",
    [RP_OP_DISCONTINUE] = "discontinue# k (I# x)",
    [RP_OP_STORE] = "do { store w $n k; $1 }",
    [RP_OP_LOAD] = "do { k <- load w $n; $1 }",
    [RP_OP_MASK] = "maskAsyncExceptions# (\\() -> $1)",
    [RP_OP_MASK_FULLY] = "maskUninterruptible# (\\() -> $1)",
    [RP_OP_UNMASK] = "unmaskAsyncExceptions# (\\() -> $1)",
    [RP_OP_CATCH] = "catch# (\\() -> $1) (\\e () -> do { x <- note w x (numberOf e); $2 })",
    [RP_OP_RAISE] = "raiseIO# (I# x)",
    [RP_OP_MARK] = "withMark# $t (I# x) (\\() -> $1)",
    [RP_OP_LOOK_UP] = "case lookupMark# $t of { (# found, v #) -> if found then v else 0 }",
    [RP_OP_LOOK_ABOVE] =
        "case lookupMarkAbove# $t $0 of { (# found, v #) -> if found then v else 0 }",
    [RP_OP_PROBE] = "I# (canReachPrompt# $t)",
    [RP_OP_SHARE] = "let { t = do { r <- note w x $n; I# r } } in $1",
    [RP_OP_USE] = "t",
    [RP_OP_SUSPEND] = "let { thunk = $1 } in do { suspend w $n thunk; $2 }",
    [RP_OP_FORCE] = "force w $n",
    [RP_OP_FORK] = "do { spawn w $n (\\() -> $1); $2 }",
    [RP_OP_YIELD] = "do { yield# (); $1 }",
    [RP_OP_KILL] = "do { killThread# (thread w $n) (I# x); $1 }",
    [RP_OP_TAKE] = "takeMVar# (mvar w $n)",
    [RP_OP_PUT] = "do { putMVar# (mvar w $n) (I# x); $1 }",
    [RP_OP_COLLECT] = "do { collect $n; $1 }",
};

unsigned rp_count_subterms(RpOp op) {
  return (strstr(op_templates[op], "$1") != nullptr) + (strstr(op_templates[op], "$2") != nullptr);
}

RpTerm *rp_term_new(RpArena *arena, RpOp op, unsigned n, RpTerm *first, RpTerm *second) {
  return rp_arena_copy(arena, &(RpTerm){op, n, {first, second}}, sizeof(RpTerm));
}

static void print_alternative(GString *out, RpOp op) {
  g_autoptr(GString) text = g_string_new(op_templates[op]);
  g_string_replace(text, "$1", "eval w first x k t h", 0);
  g_string_replace(text, "$2", "eval w second x k t h", 0);
  g_string_replace(text, "$n", "n", 0);
  g_string_replace(text, "$p", "pushPrompt x", 0);
  g_string_replace(text, "$t", "(tag w n)", 0);
  g_string_replace(text, "$0", "(tag w 0#)", 0);
  g_string_append_printf(out, "  %d# -> %s;\n", op, text->str);
}

void rp_print_interpreter(GString *out) {
  g_string_append(out, "import World;\n\n"
                       "main () = interpretFile (\\term w k () -> eval w term 0# k 0 I#);\n\n"
                       "eval w term x::word k t h = case term of { Term op n first second -> "
                       "case op of {\n");
  for (RpOp op = 0; op < RP_OP_COUNT; op++)
    print_alternative(out, op);
  g_string_append(out, "} };\n");
}

static void encode_term(GString *out, const RpTerm *term) {
  unsigned subterms = rp_count_subterms(term->op);
  g_string_append_printf(out, "%d %u %u ", term->op, term->n, subterms);
  for (unsigned i = 0; i < subterms; i++)
    encode_term(out, term->subterms[i]);
}

void rp_print_encoded(GString *out, const GPtrArray *programs) {
  g_string_append_printf(out, "%u ", programs->len);
  for (unsigned i = 0; i < programs->len; i++)
    encode_term(out, programs->pdata[i]);
}

static void print_term(GString *out, const RpTerm *term, int indent) {
  g_string_append_printf(out, "\n%*s", indent, "");
  for (const char *c = op_templates[term->op]; *c; c++) {
    if (*c != '$')
      g_string_append_c(out, *c);
    else if (*++c == 'n')
      g_string_append_printf(out, "%u#", term->n);
    else if (*c == 'p')
      g_string_append(out, term->n % 2 ? "countedPrompt#" : "prompt#");
    else if (*c == 't' || *c == '0')
      g_string_append_printf(out, "tag%u", *c == 't' ? term->n : 0);
    else
      print_term(out, term->subterms[*c - '1'], indent + 1);
  }
}

// The tags are created locally, so that the optimiser can track them.
static void print_program(GString *out, unsigned index, const RpTerm *program) {
  g_string_append_printf(out, "program%u w k () = do {\n ", index);
  for (unsigned i = 0; i < RP_SLOT_COUNT; i++)
    g_string_append_printf(out, " tag%u <- newPromptTag# ();", i);
  g_string_append(out, "\n  let { x::word = 0#; t = 0; h n::word = I# n };");
  print_term(out, program, 2);
  g_string_append(out, "\n};\n\n");
}

void rp_print_source(GString *out, const GPtrArray *programs) {
  g_string_append(out, "import World;\n\n");
  for (unsigned i = 0; i < programs->len; i++)
    print_program(out, i, programs->pdata[i]);
  g_string_append(out, "main () = do {\n");
  for (unsigned i = 0; i < programs->len; i++)
    g_string_append_printf(out, "  runProgram program%u;\n", i);
  g_string_append(out, "};\n");
}
