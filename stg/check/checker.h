// The checker annotates the syntax tree in three traversals: resolve.c resolves names, infer.c
// infers the results of each expression, and reps.c checks those results against what each context
// expects.
#pragma once

#include "stg/check/interface.h"
#include "stg/check/shape.h"

typedef enum RpSymbolKind {
  RP_SYMBOL_UNRESOLVED, // name resolution failed
  RP_SYMBOL_VARIABLE,
  RP_SYMBOL_FUNCTION,
  RP_SYMBOL_JOIN,
  RP_SYMBOL_CONSTRUCTOR,
  RP_SYMBOL_PRIMOP,
  RP_SYMBOL_FOREIGN,
} RpSymbolKind;

// The entity that a name resolves to.
struct RpSymbol {
  RpSymbolKind kind;
  const char *name;
  const char *module;        // NULL for a local or a primop
  RpSourceLocation location; // of its definition, if that is in this file
  bool exported;
  bool is_void;
  const char *params; // the parameters' representations; NULL unless the arity is known
  RpShape *value;     // the shape of the name without arguments
  RpShape *results;   // the shape of a saturated call
  union {
    const RpDefinition *definition; // NULL for an import, a parameter or a pattern's binder
    const RpConstructor *constructor;
    const RpPrimop *primop;
    const RpForeign *foreign;
  };
  // For the normaliser.
  RpAtom atom;
  bool needs_binding; // has a variable, but no binding yet
};

typedef struct RpResolvedImport {
  const char *module;
  const RpInterface *interface; // NULL if it is unavailable
  bool qualified;
} RpResolvedImport;

typedef struct RpChecker {
  RpArena *arena;
  RpDiagnostics *diagnostics;
  const RpSyntax *syntax;
  const char *module;
  RpShapes *shapes;
  RpResolvedImport *imports;   // one for each of RpSyntax.imports
  GHashTable *modules;         // from name to RpResolvedImport
  GHashTable *top_level;       // from name to RpSymbol: this module's top level
  GHashTable *imported;        // from name to the unqualified imports that export it
  GHashTable *unqualified;     // from name to RpSymbol: the imports and primops looked up so far
  GHashTable *import_copies;   // from each imported RpExport and RpDataType to this module's copy
  GArray *locals;              // of RpLocal: those in scope, innermost last
  RpExportIndex *export_index; // or NULL
  RpSymbol *unresolved;
  bool has_missing_import;  // whether the interface of an unqualified import is unavailable
  bool has_shadowed_primop; // whether a name in use is both an import and a primop
  // Set only for the root module of a program or library.
  RpSymbol *main, *run_main, *runtime_error;
  GHashTable *host_names; // from rp_collect_host_names
} RpChecker;

typedef struct RpLocal {
  const RpName *name;
  RpSymbol *symbol;
  uint32_t shadowed_position; // 1-based position of the local that it shadows, or 0
  // For a join point: the expression in whose tail positions it may be called.
  const RpNode *region;
  struct RpGroup *group; // the let or join that binds it
  uint32_t member;
} RpLocal;

// module.c
RpChecker *rp_check(RpArena *arena, RpDiagnostics *diagnostics, const RpSyntax *syntax,
                    const RpInterface *const *imports, RpExportIndex *export_index,
                    const char *expected_name, RpRole role);
// Resolves names and infers results without the imports' interfaces. Errors are discarded.
RpChecker *rp_infer_without_imports(RpArena *arena, const RpSyntax *syntax);
// Note [Hidden primops]. Overwrites the annotations of the syntax tree.
void rp_check_published_results(RpChecker *checker);

// write_interface.c
// Like rp_interface_write, with the results that `checker` has inferred.
char *rp_write_checked_interface(const RpChecker *checker);

// symbols.c
void rp_checker_report_error(RpChecker *checker, RpSourceLocation location, const char *format, ...)
    G_GNUC_PRINTF(3, 4);
const char *rp_describe_results(RpChecker *checker, const char *results);
RpSymbol *rp_symbol_new(RpChecker *checker, RpSymbolKind kind, const char *name);
// The next two functions also store the new symbol in the binder.
RpSymbol *rp_make_variable_symbol(RpChecker *checker, RpBinder *binder, RpRep rep);
RpSymbol *rp_make_definition_symbol(RpChecker *checker, const RpDefinition *definition,
                                    bool is_join);
RpSymbol *rp_make_constructor_symbol(RpChecker *checker, const RpConstructor *constructor);
RpSymbol *rp_make_foreign_symbol(RpChecker *checker, const RpForeign *foreign);
RpSymbol *rp_make_primop_symbol(RpChecker *checker, const RpPrimop *primop);
RpSymbol *rp_get_imported_symbol(RpChecker *checker, const char *module, const RpExport *export);
// Returns the symbol of `head` if its parameters are known, and otherwise NULL.
const RpSymbol *rp_get_known_callee(const RpNode *head);
bool rp_is_void(const RpNode *node);

// lookup.c
void rp_index_imports(RpChecker *checker);
// If the lookup fails, reports an error and returns `checker->unresolved`.
RpSymbol *rp_look_up_global(RpChecker *checker, const RpReference *reference,
                            RpSourceLocation location);
// Returns the Prelude's constructor `name`, or NULL unless it exists with these `fields`.
const RpConstructor *rp_look_up_sugar(RpChecker *checker, const char *name, const char *fields,
                                      RpSourceLocation location);
// Reports an error only if `name` is ambiguous. Returns NULL if `name` is undefined and every
// import's interface is available.
RpSymbol *rp_find_unqualified(RpChecker *checker, const char *name, RpSourceLocation location);
bool rp_is_constructor_name(const RpChecker *checker, const char *name);
// Returns a table from name to RpSymbol, with the module's exported values and all constructors in
// scope.
GHashTable *rp_collect_host_names(RpChecker *checker);

// suggest.c
typedef struct RpSuggestion {
  const char *unknown_name;
  const char *best;
  size_t distance;
} RpSuggestion;

void rp_suggestion_add_candidate(RpSuggestion *suggestion, const char *candidate);
void rp_suggestion_add_keys(RpSuggestion *suggestion, GHashTable *candidates);
// Returns "; did you mean …?", or "" if no candidate was close enough.
const char *rp_format_suggestion(RpChecker *checker, const RpSuggestion *suggestion);

// resolve.c, infer.c, reps.c
void rp_resolve_definitions(RpChecker *checker);
void rp_infer_definitions(RpChecker *checker);
void rp_check_definitions(RpChecker *checker);
