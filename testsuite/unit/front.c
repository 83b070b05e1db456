// The front end on its own: normal forms, interfaces, printing, and mutated input.
#include "stg/front/front.h"

#include "stg/ir/print.h"
#include "testsuite/unit/tap.h"

enum { MUTANT_COUNT = 3000 };

static const char library[] =
    "module Prelude;\n"
    "data List = Nil | Cons ptr ptr; data Bool = False | True; data Int = I# word;\n"
    "data Char = C# word; data Double = D# double; data Box = Box !ptr;\n"
    "foreign cos (double) -> double = \"cos\"; foreign prim two (!ptr) -> (# ptr, word #) = "
    "\"two\";\n"
    "name::addr = \"n\"#; unpackString a::addr n::word = Nil; strict !x n::word = n; lazy = Nil;\n";

// A valid module that uses every kind of syntax.
static const char sample[] =
    "module A.`b c` (f, T, (<+>)); import qualified Prelude; import Prelude;\n"
    "data T = A | `b` !ptr word; foreign safe g (addr, bytes) -> int8 = dynamic;\n"
    "foreign export h (int32) -> int32 = \"h\"; h n::word () -> word = n; s = \"\\xff\\0\"#;\n"
    "(<+>) a !b = [a, 1, 'c', -1.5, \"\\u{3bb}\", b : []];\n"
    "@\"F.hs\":1:2 f x _ = let { once y = x x; z = `b` y 0x1#; r = Cons x r } in\n"
    "  join { j n::word = if n then j (n -# 1#) else k; k = (# z, (), 0.1#, &abs #) } in\n"
    "  case x as w of { A -> k; `b` !p q -> @\"F.hs\":3:4 j q; `other` -> do {\n"
    "    (# a, b #) <- two w; c : _ <- r; reset# (\\() -> a <+> c); let d = tagToEnum# True b;\n"
    "    case a of { 1 -> k; -2 -> k; _ -> case d of {} } } };\n";

static RpSyntax *parse_text(RpArena *arena, RpDiagnostics *diagnostics, const char *text) {
  return rp_parse(arena, diagnostics, "test.stg", text, strlen(text));
}

static const char *move_to_arena(RpArena *arena, char *text) {
  return rp_arena_own(arena, text, g_free);
}

static const char *make_interface_text(RpArena *arena, const char *text) {
  return move_to_arena(
      arena, rp_interface_write(arena, parse_text(arena, rp_diagnostics_new(arena), text)));
}

// Resolves every import to `library`. Returns NULL after an error.
static const char *make_normal_form(RpArena *arena, RpDiagnostics *diagnostics, const char *text) {
  RpSyntax *syntax = parse_text(arena, diagnostics, text);
  if (!syntax)
    return nullptr;
  size_t count;
  rp_syntax_get_imports(syntax, &count);
  const char *imported = make_interface_text(arena, library);
  const RpInterface **imports = RP_NEW(arena, const RpInterface *, count);
  for (size_t i = 0; i < count; i++)
    imports[i] = rp_interface_read(arena, imported, strlen(imported));
  RpModule *module =
      rp_check_and_normalise(arena, diagnostics, syntax, imports, nullptr, nullptr, RP_ROLE_PLAIN);
  return module ? move_to_arena(arena, rp_ir_print(module)) : nullptr;
}

// Compares the normal form of `text` with `expected` on one line, ignoring the module header,
// variable ids and the `Prelude.` qualifier.
static void assert_normal_form(const char *description, const char *text, const char *expected) {
  g_autoptr(RpArena) arena = rp_arena_new();
  RpDiagnostics *diagnostics = rp_diagnostics_new(arena);
  const char *form = make_normal_form(arena, diagnostics, text);
  g_autoptr(GRegex) ignored_text =
      g_regex_new("^module Main;\\s*|\\s+$|Prelude\\.|(?<=\\w)_\\d+|(?<=_)\\d+", 0, 0, nullptr);
  g_autoptr(GRegex) lines = g_regex_new("\\n\\s*", 0, 0, nullptr);
  form = form ? move_to_arena(arena,
                              g_regex_replace_literal(ignored_text, form, -1, 0, "", 0, nullptr))
              : rp_diagnostics_format(diagnostics);
  TAP_EQUAL_TEXT(
      move_to_arena(arena, g_regex_replace_literal(lines, form, -1, 0, " | ", 0, nullptr)),
      expected, "%s", description);
}

static void test_normal_forms(void) {
  assert_normal_form(
      "a let is split into groups", "f x = let { c = Cons a b; a = Cons x b; b = Cons x a } in c;",
      "f x = | let rec a = Cons x b | and b = Cons x a | let c = Cons a b | return c");
  assert_normal_form("an alias makes no thunk", "f x = let y = x in y;", "f x = eval x");
  assert_normal_form("an evaluated scrutinee is not bound again", "f !x = case x of { Nil -> x };",
                     "f !x = | case x of | Nil -> return x");
  assert_normal_form("a field that needs evaluating makes a thunk",
                     "f x = let b = Box x in (# b #);",
                     "f x = | let b = thunk | !x <- eval x | let _ = Box x | return _ | return b");
  assert_normal_form(
      "a strict field may be a later constant", "a = Box b; b = Box Nil; c = Box lazy;",
      "a = Box b | b = Box Nil | c = thunk | !lazy <- eval lazy | let _ = Box lazy | return _");
  assert_normal_form("a call leaves a strict argument for the callee to evaluate",
                     "f x = strict x 1#;", "f x = strict x 1#");
  assert_normal_form("a jump evaluates a strict argument first", "f x = join j !y = y in j x;",
                     "f x = | join j !y = return y | !x <- eval x | jump j x");
  assert_normal_form("an unknown result takes the expected representation", "f g = cos (g ());",
                     "f g = | _::double <- g () | foreign cos _");
  assert_normal_form("unreachable alternatives are dropped",
                     "f !x = case x of { True -> 1#; True -> 2#; False -> 3#; _ -> 4# };",
                     "f !x = | case x of | True -> return 1# | False -> return 3#");
  assert_normal_form("void results are removed",
                     "f g = do { (# (), a, _::void #) <- g (); (# (), a #) };",
                     "f g = | a <- g () | return a");
}

static void assert_interface_contains(const char *description, const char *text,
                                      const char *expected) {
  g_autoptr(RpArena) arena = rp_arena_new();
  TAP_OK(strstr(make_interface_text(arena, text), expected), "%s", description);
}

static void test_interfaces(void) {
  assert_interface_contains("an interface records strictness and inferred results",
                            "f !x n::word = (# n +# 1#, x #);", "F\tew\twp\t\tf\n");
  assert_interface_contains("the results of a call to an imported function are unknown",
                            "f x = do { y <- g x; y };", "F\tp\t?\t");
  assert_interface_contains("results that include an imported constructor's field are unknown",
                            "f x = case x of { C n -> (# n, 1# #) };", "F\tp\t?\t");
  assert_interface_contains("a branch with known results determines the function's results",
                            "f x = case x of { C n -> n; D -> 0# };", "F\tp\tw\t");
  assert_interface_contains("an unknown call's result is a pointer", "f g = do { y <- g (); y };",
                            "F\tp\tp\t");

  g_autoptr(RpArena) arena = rp_arena_new();
  TAP_EQUAL_TEXT(make_interface_text(arena, "module M (f); f x = 1#; data T = T;"),
                 make_interface_text(arena, "module M (f);\ng = 2; f y = 2# +# 3#;"),
                 "an interface does not change with private definitions");
  const char *text = make_interface_text(arena, library);
  size_t accepted_count = 0;
  for (size_t length = 0; length < strlen(text); length++)
    accepted_count += rp_interface_read(arena, text, length) != nullptr;
  TAP_EQUAL(accepted_count, 0, "a truncated interface is rejected");
}

// Whether `text` yields either errors or a normal form, and the same result after it is printed and
// parsed again.
static bool is_handled_consistently(const char *text, int *accepted_count) {
  g_autoptr(RpArena) arena = rp_arena_new();
  RpDiagnostics *diagnostics = rp_diagnostics_new(arena);
  const char *form = make_normal_form(arena, diagnostics, text);
  *accepted_count += form != nullptr;
  if (!form == !*rp_diagnostics_format(diagnostics))
    return false;
  const RpSyntax *syntax = parse_text(arena, diagnostics, text);
  if (!syntax)
    return true;
  const char *printed = move_to_arena(arena, rp_syntax_print(syntax));
  const char *interface = make_interface_text(arena, text);
  return g_strcmp0(form, make_normal_form(arena, diagnostics, printed)) == 0 &&
         (!form || rp_interface_read(arena, interface, strlen(interface)));
}

// Returns `sample` with one word replaced by another of its words, deleted, or changed in one byte.
static char *make_mutant(GRand *random) {
  g_auto(GStrv) words = g_strsplit(sample, " ", -1);
  int count = (int)g_strv_length(words), kind = g_rand_int_range(random, 0, 4);
  char **word = &words[g_rand_int_range(random, 0, count)];
  if (kind == 0 && **word) {
    (*word)[g_rand_int_range(random, 0, (int)strlen(*word))] ^=
        (char)g_rand_int_range(random, 1, 256);
  } else {
    char *other = g_strdup(kind == 1 ? "" : words[g_rand_int_range(random, 0, count)]);
    g_free(*word);
    *word = other;
  }
  return g_strjoinv(" ", words);
}

static void test_mutants(void) {
  int accepted_count = 0, handled_count = 0;
  TAP_OK(is_handled_consistently(sample, &accepted_count) && accepted_count,
         "printed syntax has the same normal form as its source");
  g_autoptr(GRand) random = g_rand_new_with_seed(1);
  for (int i = 0; i < MUTANT_COUNT; i++) {
    g_autofree char *text = make_mutant(random);
    if (is_handled_consistently(text, &accepted_count))
      handled_count++;
    else
      fprintf(stderr, "# mishandled:\n%s\n", text);
  }
  TAP_EQUAL(handled_count, MUTANT_COUNT, "every mutant yields errors or a normal form");
  TAP_OK(accepted_count > MUTANT_COUNT / 100, "more than 1%% of the mutants have a normal form");

  g_autoptr(RpArena) arena = rp_arena_new();
  TAP_OK(rp_parse(arena, rp_diagnostics_new(arena), "empty.stg", nullptr, 0),
         "an empty file parses");
}

int main(void) {
  test_normal_forms();
  test_interfaces();
  test_mutants();
  return tap_done();
}
