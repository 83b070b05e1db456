// Once stable pointers and names are old, a minor collection does not visit them.
#include "rts/gc/gc.h"
#include "rts/runtime/runtime.h"
#include "rts/weak/stable_names.h"
#include "testsuite/unit/fixture.h"
#include "testsuite/unit/tap.h"

enum { OBJECT_COUNT = 1000 };

static void count_slot(void *count, [[maybe_unused]] RpWord *slot) {
  ++*(size_t *)count;
}

static size_t count_visited_pointers(RpCap *cap, bool major) {
  size_t count = 0;
  rp_stable_pointers_before_collection(cap, major);
  rp_stable_pointers_visit(cap, (RpVisitor){.visit_slot = count_slot, .context = &count});
  rp_stable_pointers_after_collection(cap);
  return count;
}

// Makes an object and its name, and a stable pointer to each.
static void make_named_object(RpCap *cap) {
  RpWord object = fixture_new_mut_var(cap, 0);
  rp_stable_pointer_new(cap, object);
  rp_stable_pointer_new(cap, rp_get_stable_name(cap, object));
}

static void test_generations(RpCap *cap, [[maybe_unused]] void *context) {
  const RpStableNames *names = cap->runtime->stable_names;
  for (int i = 0; i < OBJECT_COUNT; i++)
    make_named_object(cap);
  rp_collect(cap, false);
  rp_collect(cap, false);
  make_named_object(cap);
  TAP_EQUAL(count_visited_pointers(cap, false), 2,
            "a minor collection visits only the young stable pointers");
  TAP_EQUAL(count_visited_pointers(cap, true), 2 * OBJECT_COUNT + 2,
            "a major collection visits every stable pointer");
  TAP_EQUAL(names->old.count, OBJECT_COUNT, "old stable names are in a separate map");
  TAP_OK(names->young.count == 1 && names->young.capacity < OBJECT_COUNT,
         "the map of young stable names shrinks after promotion");
}

static void test_reuse(RpCap *cap, [[maybe_unused]] void *context) {
  size_t before = count_visited_pointers(cap, true);
  RpWord object = fixture_new_mut_var(cap, 0);
  for (int i = 0; i < OBJECT_COUNT; i++)
    rp_stable_pointer_free(cap, rp_stable_pointer_new(cap, object));
  TAP_EQUAL(count_visited_pointers(cap, false), 3, "a reused entry is in the young list only once");
  TAP_EQUAL(count_visited_pointers(cap, true), before + 1, "freed entries are reused");
}

int main(void) {
  RpOptions options = rp_get_default_options();
  RpRuntime *runtime = rp_runtime_new(&(RpProgram){0}, &options);
  TAP_OK(runtime && rp_runtime_enter(runtime, test_generations, nullptr) &&
             rp_runtime_enter(runtime, test_reuse, nullptr),
         "the runtime reports no fatal error");
  rp_runtime_free(runtime);
  return tap_done();
}
