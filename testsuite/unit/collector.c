// Mutates random object graphs between collections, and compares them with a model outside the
// heap. Each step and each collection runs on a random capability.
#include <glib.h>

#include "reprise/primops/array.h"
#include "reprise/primops/bytes.h"
#include "rts/control/thaw.h"
#include "rts/stack/chunk.h"
#include "testsuite/unit/heap_fixture.h"
#include "testsuite/unit/tap.h"

enum { MAX_FIELDS = 5, FRAME_WORDS = FIXTURE_MIN_FRAME_WORDS };

typedef struct Scenario {
  unsigned cap_count;
  size_t root_count;
  size_t max_step_count; // between two collections
  size_t collection_count;
} Scenario;

// A CONTINUATION has one thaw frame, and its children are in the frames of a frozen chunk.
typedef enum Kind {
  CONSTRUCTOR,
  VARIABLE,
  THUNK,
  SELECTOR,
  ARRAY,
  CONTINUATION,
  BYTES,
  PINNED,
  KIND_COUNT
} Kind;

typedef struct Node {
  Kind kind;
  size_t count;   // of children, or of bytes
  RpWord id;      // the last word of a constructor or a selector; its low byte fills a byte array
  bool updated;   // for a thunk: its child is its value
  RpWord address; // the object's address in comparison number `last_comparison`
  unsigned last_comparison;
  struct Node *children[]; // NULL stands for fixture_get_unit()
} Node;

typedef struct Graph {
  HeapFixture *fixture;
  RpCap *cap; // of the current step
  GRand *random;
  GPtrArray *nodes;
  Node **roots; // the model of fixture->roots
  RpInfo constructors[MAX_FIELDS + 1];
  RpInfo frame_info;
  unsigned comparison_count;
  size_t nodes_compared;
} Graph;

static const RpInfo thunk_info = {.code = fixture_halt,
                                  .size_words = RP_WORDS_OF(RpThunk),
                                  .pointer_count = 1,
                                  .kind = RP_THUNK,
                                  .name = "thunk"};

// Selects the first field of any constructor.
static const RpSelectorInfo selector_info = {.info = {.code = fixture_halt,
                                                      .size_words = RP_WORDS_OF(RpThunk) + 1,
                                                      .pointer_count = 1,
                                                      .selected_word = 1,
                                                      .kind = RP_SELECTOR,
                                                      .name = "selector"}};

static size_t get_random_below(Graph *graph, size_t end) {
  return (size_t)g_rand_int_range(graph->random, 0, (int)end);
}

static size_t choose_root(Graph *graph) {
  return get_random_below(graph, graph->fixture->root_count);
}

static RpCap *choose_capability(Graph *graph) {
  const RpRuntime *runtime = &graph->fixture->runtime;
  return runtime->caps[get_random_below(graph, runtime->cap_count)];
}

static void set_root(Graph *graph, size_t root, Node *node, RpWord object) {
  graph->fixture->roots[root] = object;
  graph->roots[root] = node;
}

static size_t get_child_count(const Node *node) {
  return node && node->kind < BYTES ? node->count : 0;
}

static RpThawFrame *get_thaw_frame(RpWord continuation) {
  return (RpThawFrame *)((RpContinuation *)rp_untag(continuation))->frames;
}

static RpWord *get_slot(const Node *node, RpWord object, size_t index) {
  if (node->kind == ARRAY)
    return &rp_as_array(object)->elements[index];
  if (node->kind != CONTINUATION)
    return (RpWord *)rp_untag(object) + 1 + index;
  const RpThawFrame *frame = get_thaw_frame(object);
  return frame->chunk->words + frame->from + index * FRAME_WORDS + 1;
}

// Returns the field that the collector must have selected.
static Node *evaluate_selector(const Node *selector) {
  Node *scrutinee = selector->children[0];
  while (scrutinee && (scrutinee->updated || scrutinee->kind == SELECTOR))
    scrutinee = scrutinee->updated ? scrutinee->children[0] : evaluate_selector(scrutinee);
  g_assert(scrutinee && scrutinee->kind == CONSTRUCTOR && scrutinee->count);
  return scrutinee->children[0];
}

static bool is_unevaluated_selector(const Node *node, RpWord object) {
  return rp_get_info(object) == &selector_info.info && *get_slot(node, object, 1) == node->id;
}

// The collector may or may not have removed an indirection or evaluated a selector.
static Node *skip_indirections(Node *node, RpWord *object) {
  while (rp_get_info(*object) == &rp_indirection_info)
    *object = ((RpThunk *)*object)->payload;
  while (node && node->kind == SELECTOR && !is_unevaluated_selector(node, *object))
    node = evaluate_selector(node);
  return node && node->updated ? node->children[0] : node;
}

static Node *get_root(const Graph *graph, size_t root, RpWord *object) {
  *object = graph->fixture->roots[root];
  return skip_indirections(graph->roots[root], object);
}

// Most objects are small. A few are large, and a few of those are long enough to be divided.
static size_t choose_count(Graph *graph, Kind kind) {
  if (kind == VARIABLE || kind == THUNK || kind == SELECTOR)
    return 1;
  if (kind == CONSTRUCTOR)
    return get_random_below(graph, MAX_FIELDS + 1);
  size_t large = RP_LARGE_OBJECT_WORDS * (kind >= BYTES ? sizeof(RpWord) : 1);
  size_t end = get_random_below(graph, 32) ? 20 : 2 * large;
  if (kind == ARRAY && get_random_below(graph, 1024) == 0)
    end = 64 * large;
  return get_random_below(graph, end) + (kind == CONTINUATION);
}

static RpWord allocate_continuation(RpCap *cap, RpChunk *chunk, size_t from, size_t frame_count) {
  RpContinuation *continuation =
      rp_allocate(cap, RP_WORDS_OF(RpContinuation) + RP_WORDS_OF(RpThawFrame));
  *continuation =
      (RpContinuation){.info = &rp_continuation_info, .size_words = RP_WORDS_OF(RpThawFrame)};
  size_t to = from + frame_count * FRAME_WORDS;
  *(RpThawFrame *)continuation->frames = (RpThawFrame){.control.info = &rp_thaw_frame_info,
                                                       .chunk = chunk,
                                                       .from = from,
                                                       .to = to,
                                                       .first_control = to,
                                                       .last_mask = RP_NO_MASK_FRAME};
  return (RpWord)continuation + RP_CONTINUATION_TAG;
}

static RpChunk *allocate_frozen_chunk(Graph *graph, size_t frame_count) {
  size_t size_words = frame_count * FRAME_WORDS;
  RpChunk *chunk = rp_allocate(graph->cap, RP_WORDS_OF(RpChunk) + size_words);
  *chunk = (RpChunk){.info = &rp_chunk_info, .capacity_words = size_words, .bottom = size_words};
  for (size_t i = 0; i < size_words; i += FRAME_WORDS)
    chunk->words[i] = (RpWord)&graph->frame_info;
  return chunk;
}

// The caller initialises the object's pointers.
static RpWord allocate_object(Graph *graph, const Node *node) {
  RpCap *cap = graph->cap;
  if (node->kind == VARIABLE)
    return fixture_new_mut_var(cap, 0);
  if (node->kind == ARRAY)
    return rp_new_array(cap, &rp_array_info, node->count, 0);
  if (node->kind == CONTINUATION)
    return allocate_continuation(cap, allocate_frozen_chunk(graph, node->count), 0, node->count);
  if (node->kind >= BYTES) {
    RpWord array = node->kind == BYTES
                       ? rp_new_bytes(cap, node->count)
                       : rp_new_pinned_bytes(cap, node->count, 8 << get_random_below(graph, 12));
    memset(rp_get_byte_array_data(array), (unsigned char)node->id, node->count);
    return array;
  }
  const RpInfo *info = node->kind == THUNK      ? &thunk_info
                       : node->kind == SELECTOR ? &selector_info.info
                                                : &graph->constructors[node->count];
  RpWord *words = rp_allocate(cap, info->size_words);
  words[0] = (RpWord)info;
  words[info->size_words - 1] = node->id;
  return (RpWord)words + (node->kind == CONSTRUCTOR ? FIXTURE_TAG : 0);
}

static Node *new_node(Graph *graph, Kind kind, size_t count) {
  Node *node = g_malloc0(sizeof(Node) + (kind < BYTES ? count : 0) * sizeof(Node *));
  *node = (Node){.kind = kind, .count = count, .id = graph->nodes->len};
  g_ptr_array_add(graph->nodes, node);
  return node;
}

static void add_node(Graph *graph) {
  Kind kind = get_random_below(graph, KIND_COUNT);
  Node *node = new_node(graph, kind, choose_count(graph, kind));
  RpWord object = node->address = allocate_object(graph, node);
  for (size_t i = 0; i < get_child_count(node); i++) {
    size_t root = choose_root(graph);
    node->children[i] = graph->roots[root];
    *get_slot(node, object, i) = graph->fixture->roots[root];
  }
  set_root(graph, choose_root(graph), node, object);
}

// Adds a continuation that shares the frames of `original` from number `first` on, or some of them.
static void share_frames(Graph *graph, const Node *original, RpWord object, size_t first) {
  Node *node = new_node(graph, CONTINUATION, 1 + get_random_below(graph, original->count - first));
  for (size_t i = 0; i < node->count; i++)
    node->children[i] = original->children[first + i];
  const RpThawFrame *frame = get_thaw_frame(object);
  size_t from = frame->from + first * FRAME_WORDS;
  set_root(graph, choose_root(graph), node,
           allocate_continuation(graph->cap, frame->chunk, from, node->count));
}

// Adds the duplicate entry that results when two capabilities race in a write barrier.
static void repeat_barrier(Graph *graph, const Node *node, RpWord object, RpWord *slot) {
  if (rp_is_young(graph->cap, object) || get_random_below(graph, 4))
    return;
  if (node->kind == ARRAY)
    rp_remember_object(choose_capability(graph), rp_untag(object));
  else
    rp_remember_slot(choose_capability(graph), slot);
}

// Stores through the write barrier for the object's kind. Does nothing if the object is immutable.
static void store_child(Graph *graph, Node *node, RpWord object, size_t index) {
  RpWord value;
  Node *child = get_root(graph, choose_root(graph), &value);
  RpWord *slot = get_slot(node, object, index);
  if (node->kind == VARIABLE) {
    rp_write(graph->cap, slot, value);
  } else if (node->kind == ARRAY) {
    *slot = value;
    rp_mark_card(graph->cap, rp_as_array(object), index);
  } else if (node->kind == THUNK && RP_TAG(value)) {
    ((RpThunk *)object)->info = &rp_indirection_info;
    rp_write(graph->cap, slot, value);
    node->updated = true;
  } else {
    return;
  }
  repeat_barrier(graph, node, object, slot);
  node->children[index] = child;
}

static void mutate_graph(Graph *graph) {
  graph->cap = choose_capability(graph);
  RpWord object;
  Node *node = get_root(graph, choose_root(graph), &object);
  if (!get_child_count(node) || get_random_below(graph, 3) == 0) {
    add_node(graph);
    return;
  }
  size_t index = get_random_below(graph, node->count);
  if (get_random_below(graph, 3) == 0)
    set_root(graph, choose_root(graph), node->children[index], *get_slot(node, object, index));
  else if (node->kind == CONTINUATION)
    share_frames(graph, node, object, index);
  else
    store_child(graph, node, object, index);
}

static bool has_bytes(const Node *node, RpWord object) {
  const RpByteArray *array = rp_untag_other(object);
  bool is_equal = array->info == &rp_byte_array_info && array->size_bytes == node->count;
  for (size_t i = 0; is_equal && i < node->count; i++)
    is_equal = array->bytes[i] == (unsigned char)node->id;
  return is_equal;
}

static bool has_contents(const Graph *graph, const Node *node, RpWord object) {
  const RpInfo *info = rp_get_info(object);
  switch (node->kind) {
  case CONSTRUCTOR:
    return info == &graph->constructors[node->count] &&
           *get_slot(node, object, node->count) == node->id;
  case VARIABLE:
    return info == &rp_mut_var_info;
  case THUNK:
    return info == &thunk_info;
  case SELECTOR:
    return is_unevaluated_selector(node, object);
  case ARRAY:
    return info == &rp_array_info && rp_as_array(object)->count == node->count;
  case CONTINUATION:
    return info == &rp_continuation_info;
  default:
    return has_bytes(node, object) && (node->kind != PINNED || object == node->address);
  }
}

// A node that is visited again must be at the same address, so sharing and cycles are compared too.
// Adds a node to `pending` on its first visit.
static bool visit_node(Graph *graph, GPtrArray *pending, Node *node, RpWord object) {
  node = skip_indirections(node, &object);
  if (!node)
    return object == fixture_get_unit();
  if (node->last_comparison == graph->comparison_count)
    return object == node->address;
  bool is_equal = has_contents(graph, node, object);
  node->last_comparison = graph->comparison_count;
  node->address = object;
  graph->nodes_compared++;
  g_ptr_array_add(pending, node);
  return is_equal;
}

static bool matches_model(Graph *graph) {
  g_autoptr(GPtrArray) pending = g_ptr_array_new();
  graph->comparison_count++;
  bool is_equal = true;
  for (size_t root = 0; is_equal && root < graph->fixture->root_count; root++)
    is_equal = visit_node(graph, pending, graph->roots[root], graph->fixture->roots[root]);
  while (is_equal && pending->len) {
    const Node *node = g_ptr_array_steal_index_fast(pending, pending->len - 1);
    for (size_t i = 0; is_equal && i < get_child_count(node); i++)
      is_equal = visit_node(graph, pending, node->children[i], *get_slot(node, node->address, i));
  }
  return is_equal;
}

// Returns whether the collection empties each nursery and preserves each allocation clock.
static bool collect_on_random_capability(Graph *graph, bool major) {
  const RpRuntime *runtime = &graph->fixture->runtime;
  RpWord clocks[RP_MAX_CAPABILITIES] = {};
  RP_FOR_EACH_CAPABILITY(cap, runtime) {
    clocks[cap->index] = cap->statistics.allocated_bytes + (RpWord)cap->hp;
  }
  bool is_valid = rp_collect(choose_capability(graph), major);
  RP_FOR_EACH_CAPABILITY(cap, runtime) {
    is_valid &= (RpWord)cap->hp == rp_get_nursery_range(cap).start &&
                clocks[cap->index] == cap->statistics.allocated_bytes + (RpWord)cap->hp;
  }
  return is_valid;
}

static void test_graph(Scenario scenario, unsigned seed) {
  g_autofree char *name =
      g_strdup_printf("-N%u, %zu roots, seed %u", scenario.cap_count, scenario.root_count, seed);
  HeapFixture *fixture =
      fixture_new_heap(FIXTURE_OPTIONS("-DS"), scenario.cap_count, scenario.root_count);
  fixture->random_state = seed;
  g_autoptr(GRand) random = g_rand_new_with_seed(seed);
  g_autoptr(GPtrArray) nodes = g_ptr_array_new_with_free_func(g_free);
  g_autofree Node **roots = g_new0(Node *, scenario.root_count);
  Graph graph = {.fixture = fixture,
                 .random = random,
                 .nodes = nodes,
                 .roots = roots,
                 .frame_info = fixture_make_frame_info(fixture_halt, FRAME_WORDS)};
  for (size_t i = 0; i <= MAX_FIELDS; i++)
    graph.constructors[i] = (RpInfo)FIXTURE_CONSTRUCTOR_INFO(i + 2, i);

  size_t passed_count = 0;
  do {
    for (size_t steps = get_random_below(&graph, scenario.max_step_count); steps; steps--)
      mutate_graph(&graph);
  } while (collect_on_random_capability(&graph, get_random_below(&graph, 4) == 0) &&
           matches_model(&graph) && ++passed_count < scenario.collection_count);
  TAP_EQUAL(passed_count, scenario.collection_count, "%s: no collection changes the graph", name);
  TAP_OK(graph.nodes_compared > 2 * scenario.root_count * scenario.collection_count,
         "%s: the comparisons reach objects beyond the roots", name);
  TAP_EQUAL(fixture->parallel_job_count > 0, scenario.cap_count > 1,
            "%s: collection is parallel only with several capabilities", name);

  for (size_t root = 0; root < scenario.root_count; root++)
    set_root(&graph, root, nullptr, fixture_get_unit());
  collect_on_random_capability(&graph, true);
  TAP_EQUAL(fixture->heap.statistics.live_bytes, 0, "%s: clearing the roots frees the whole graph",
            name);
  fixture_free_heap(fixture);
}

// The optional argument is the number of seeds for each scenario.
int main(int argument_count, char **arguments) {
  static const Scenario scenarios[] = {
      {.cap_count = 1, .root_count = 48, .max_step_count = 200, .collection_count = 120},
      {.cap_count = 2, .root_count = 48, .max_step_count = 200, .collection_count = 120},
      {.cap_count = 2, .root_count = 4000, .max_step_count = 20000, .collection_count = 16},
      {.cap_count = 7, .root_count = 1000, .max_step_count = 10000, .collection_count = 16},
  };
  unsigned seed_count = argument_count > 1 ? g_ascii_strtoull(arguments[1], nullptr, 10) : 2;
  for (unsigned seed = 1; seed <= seed_count; seed++)
    for (size_t i = 0; i < G_N_ELEMENTS(scenarios); i++)
      test_graph(scenarios[i], seed);
  return tap_done();
}
