#include "stg/ir/print.h"

#include <string.h>

#include "stg/ir/format.h"

typedef struct Printer {
  GString *out;
  const RpModule *module;
  unsigned depth;
} Printer;

static void print_body(Printer *printer, const RpExpr *expr);

static void append_text(Printer *printer, const char *text) {
  g_string_append(printer->out, text);
}

static void append_line(Printer *printer, const char *text) {
  rp_format_line(printer->out, printer->depth);
  append_text(printer, text);
}

static void print_global(Printer *printer, const char *module, const char *name,
                         bool is_constructor) {
  bool is_own = strcmp(module, printer->module->name) == 0;
  rp_format_name(printer->out, is_own ? nullptr : module, name, is_constructor);
}

static void print_constructor(Printer *printer, const RpConstructor *constructor) {
  print_global(printer, constructor->type->module, constructor->name, true);
}

static void print_var(Printer *printer, const RpVar *var) {
  if (var->module) {
    print_global(printer, var->module, var->name, false);
    return;
  }
  const char *stem = strcmp(var->name, "_") == 0 ? "" : var->name;
  g_autofree char *name = g_strdup_printf("%s_%u", stem, var->id);
  rp_format_name(printer->out, nullptr, name, false);
}

static void print_binder(Printer *printer, const RpVar *var) {
  if (var->rep == RP_REP_VOID) {
    append_text(printer, "()");
    return;
  }
  append_text(printer, var->rep == RP_REP_EVALUATED ? "!" : "");
  print_var(printer, var);
  rp_format_annotation(printer->out, var->rep);
}

static void print_binders(Printer *printer, RpVars vars, const char *separator) {
  for (uint32_t i = 0; i < vars.count; i++) {
    append_text(printer, i ? separator : " ");
    print_binder(printer, vars.items[i]);
  }
}

static void print_atom(Printer *printer, RpAtom atom) {
  if (atom.kind == RP_ATOM_VAR)
    print_var(printer, atom.var);
  else if (atom.kind == RP_ATOM_NULLARY)
    print_constructor(printer, atom.constructor);
  else
    rp_format_literal(printer->out, atom);
}

static void print_atoms(Printer *printer, RpAtoms atoms, const char *separator) {
  for (uint32_t i = 0; i < atoms.count; i++) {
    append_text(printer, i ? separator : " ");
    print_atom(printer, atoms.items[i]);
  }
}

static void print_binding(Printer *printer, const RpBinding *binding) {

  append_text(printer, binding->kind == RP_BINDING_SINGLE_ENTRY ? "once " : "");
  print_var(printer, binding->var);
  print_binders(printer, binding->params, " ");
  append_text(printer, " =");
  if (binding->kind == RP_BINDING_CONSTRUCTOR) {
    append_text(printer, " ");
    print_constructor(printer, binding->constructor);
  }
  if (binding->kind == RP_BINDING_CONSTRUCTOR || binding->kind == RP_BINDING_BYTES) {
    print_atoms(printer, binding->fields, " ");
    return;
  }
  append_text(printer, binding->kind == RP_BINDING_THUNK ? " thunk" : "");
  print_body(printer, binding->body);
}

static void print_group(Printer *printer, const RpExpr *expr) {
  append_text(printer, expr->kind == RP_EXPR_LET ? "let " : "join ");
  append_text(printer, !expr->is_speculative       ? ""
                       : expr->kind == RP_EXPR_LET ? "attempted "
                                                   : "fallback ");
  append_text(printer, expr->recursive ? "rec " : "");
  for (uint32_t i = 0; i < expr->bindings.count; i++) {
    if (i)
      append_line(printer, "and ");
    print_binding(printer, expr->bindings.items[i]);
  }
}

static void print_results(Printer *printer, const RpExpr *expr) {
  if (expr->discards) {
    append_text(printer, "_");
  } else if (expr->vars.count == 1) {
    print_binder(printer, expr->vars.items[0]);
  } else {
    append_text(printer, "(#");
    print_binders(printer, expr->vars, ", ");
    append_text(printer, " #)");
  }
  append_text(printer, " <-");
}

static void print_switch(Printer *printer, const RpExpr *expr) {
  append_text(printer, "case ");
  print_atom(printer, expr->head);
  append_text(printer, " of");
  printer->depth++;
  for (uint32_t i = 0; i < expr->alternatives.count; i++) {
    const RpAlternative *alternative = &expr->alternatives.items[i];
    append_line(printer, "");
    if (alternative->constructor)
      print_constructor(printer, alternative->constructor);
    else
      print_atom(printer, alternative->literal);
    print_binders(printer, alternative->fields, " ");
    append_text(printer, " ->");
    print_body(printer, alternative->body);
  }
  if (expr->body) {
    append_line(printer, "_ ->");
    print_body(printer, expr->body);
  }
  printer->depth--;
}

static void print_call(Printer *printer, const char *prefix, const RpExpr *expr) {
  append_text(printer, prefix);
  if (expr->kind == RP_EXPR_FOREIGN)
    rp_format_name(printer->out, nullptr, expr->foreign->name, false);
  else if (expr->kind == RP_EXPR_PRIMOP || expr->kind == RP_EXPR_CONTROL)
    rp_format_name(printer->out, nullptr, expr->primop->name, false);
  else
    print_atom(printer, expr->head);
  print_atoms(printer, expr->args, " ");
}

// Prints one node, and returns the one that follows it in the same body.
static const RpExpr *print_step(Printer *printer, const RpExpr *expr) {
  switch (expr->kind) {
  case RP_EXPR_LET:
  case RP_EXPR_JOIN:
    print_group(printer, expr);
    return expr->body;
  case RP_EXPR_BIND:
    print_results(printer, expr);
    print_body(printer, expr->bound);
    return expr->body;
  case RP_EXPR_CONTROL:
    print_results(printer, expr);
    print_call(printer, " control ", expr);
    return expr->body;
  case RP_EXPR_SWITCH:
    print_switch(printer, expr);
    break;
  case RP_EXPR_EVAL:
    print_call(printer, "eval ", expr);
    break;
  case RP_EXPR_RETURN:
    append_text(printer, "return");
    print_atoms(printer, expr->args, ", ");
    break;
  case RP_EXPR_JUMP:
    print_call(printer, "jump ", expr);
    break;
  case RP_EXPR_FOREIGN:
    print_call(printer, "foreign ", expr);
    break;
  case RP_EXPR_CALL:
  case RP_EXPR_PRIMOP:
    print_call(printer, "", expr);
    break;
  case RP_EXPR_FAIL:
    append_text(printer, "fail ");
    rp_format_quoted(printer->out, '"', expr->message, strlen(expr->message));
    break;
  }
  return nullptr;
}

static bool fits_on_line(const RpExpr *expr) {
  return !expr->body && expr->kind != RP_EXPR_SWITCH;
}

static void print_body(Printer *printer, const RpExpr *expr) {
  if (fits_on_line(expr)) {
    append_text(printer, " ");
    print_step(printer, expr);
    return;
  }
  printer->depth++;
  while (expr) {
    append_line(printer, "");
    expr = print_step(printer, expr);
  }
  printer->depth--;
}

char *rp_ir_print(const RpModule *module) {
  Printer printer = {g_string_new("module "), module, 0};
  rp_format_module(printer.out, module->name);
  append_text(&printer, ";\n");
  for (unsigned i = 0; i < module->types->len; i++) {
    append_line(&printer, "");
    rp_format_data_type(printer.out, module->types->pdata[i]);
    append_text(&printer, "\n");
  }
  for (unsigned i = 0; i < module->exports->len; i++) {
    append_line(&printer, "");
    rp_format_foreign(printer.out, module->exports->pdata[i]);
    append_text(&printer, "\n");
  }
  for (unsigned i = 0; i < module->bindings->len; i++) {
    append_line(&printer, "");
    print_binding(&printer, module->bindings->pdata[i]);
    append_text(&printer, "\n");
  }
  return g_string_free(printer.out, false);
}
