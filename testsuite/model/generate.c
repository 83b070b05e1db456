// Uniformly random terms mostly fail immediately because no prompt is in scope. So the generator
// tracks the context of each term, and each program has its own operation weights.
#include "testsuite/model/generate.h"

#include "stg/util/containers.h"
#include "testsuite/model/machine.h"

typedef struct Generator {
  RpArena *arena;
  GRand *random;
  bool may_fork;
  bool has_killer_thread; // another thread throws at this program
  unsigned slots;         // how many of each kind this program uses: fewer cause more aliasing
  unsigned weights[RP_OP_COUNT];
} Generator;

typedef struct Context {
  unsigned prompts; // a bit for each tag
  bool in_handler;  // `k` has just been captured or loaded
  bool in_layer;    // the term has to lead to the next layer
} Context;

static const unsigned default_weights[RP_OP_COUNT] = {
    [RP_OP_VALUE] = 4,       [RP_OP_ADD] = 6,     [RP_OP_THEN] = 24,       [RP_OP_DEEP] = 24,
    [RP_OP_PROMPT] = 8,      [RP_OP_RESET] = 4,   [RP_OP_CONTROL0] = 14,   [RP_OP_SHIFT] = 10,
    [RP_OP_ABORT] = 2,       [RP_OP_RESUME] = 12, [RP_OP_RESUME_ONCE] = 8, [RP_OP_RESUME_WITH] = 10,
    [RP_OP_DISCONTINUE] = 2, [RP_OP_STORE] = 4,   [RP_OP_LOAD] = 4,        [RP_OP_MASK] = 6,
    [RP_OP_MASK_FULLY] = 4,  [RP_OP_UNMASK] = 6,  [RP_OP_CATCH] = 8,       [RP_OP_RAISE] = 2,
    [RP_OP_MARK] = 4,        [RP_OP_LOOK_UP] = 3, [RP_OP_LOOK_ABOVE] = 3,  [RP_OP_PROBE] = 1,
    [RP_OP_SHARE] = 2,       [RP_OP_USE] = 2,     [RP_OP_SUSPEND] = 4,     [RP_OP_FORCE] = 6,
    [RP_OP_FORK] = 5,        [RP_OP_YIELD] = 6,   [RP_OP_KILL] = 5,        [RP_OP_TAKE] = 1,
    [RP_OP_PUT] = 2,         [RP_OP_COLLECT] = 2,
};

static unsigned choose_below(Generator *generator, unsigned limit) {
  return (unsigned)g_rand_int_range(generator->random, 0, (gint32)limit);
}

static bool choose_one_in(Generator *generator, unsigned n) {
  return choose_below(generator, n) == 0;
}

// Each bit length up to `bits` is about equally likely.
static unsigned choose_log_uniform(Generator *generator, unsigned bits) {
  return choose_below(generator, 2U << choose_below(generator, bits));
}

static bool is_resume_op(RpOp op) {
  return op >= RP_OP_RESUME && op <= RP_OP_DISCONTINUE;
}

static bool leaves_prompt(RpOp op) {
  return op == RP_OP_CONTROL0 || op == RP_OP_SHIFT || op == RP_OP_ABORT;
}

static bool only_pushes_frame(RpOp op) {
  return op == RP_OP_ADD || op == RP_OP_THEN || op == RP_OP_PROMPT || op == RP_OP_RESET ||
         (op >= RP_OP_MASK && op <= RP_OP_CATCH) || op == RP_OP_MARK;
}

static unsigned get_weight(const Generator *generator, RpOp op, unsigned size, Context context) {
  enum { UNLIKELY = 1, LIKELY = 16, HANDLER_SIZE = 4 };
  unsigned subterms = rp_count_subterms(op);
  if (size == 0 ? subterms > 0 : subterms == 0)
    return 0;
  bool is_ineffective =
      (context.in_layer && !only_pushes_frame(op)) ||
      ((is_resume_op(op) || op == RP_OP_STORE) && !context.in_handler) ||
      (op == RP_OP_SHIFT && !(context.prompts & 1U << RP_RESET_TAG)) ||
      ((op == RP_OP_CONTROL0 || op == RP_OP_ABORT) && !(context.prompts & ~(1U << RP_RESET_TAG)));
  // A capture's handler gets the remaining `size`, so prefer a capture when `size` is small.
  if (leaves_prompt(op) && !is_ineffective)
    return generator->weights[op] * (size <= HANDLER_SIZE ? 3 * LIKELY : UNLIKELY);
  return generator->weights[op] * (is_ineffective ? UNLIKELY : LIKELY);
}

static RpOp choose_op(Generator *generator, unsigned size, Context context) {
  unsigned totals[RP_OP_COUNT];
  unsigned total = 0;
  for (RpOp op = 0; op < RP_OP_COUNT; op++)
    totals[op] = total += get_weight(generator, op, size, context);
  RpOp op = 0;
  for (unsigned choice = choose_below(generator, total); choice >= totals[op];)
    op++;
  return op;
}

static unsigned choose_number(Generator *generator, RpOp op, Context context) {
  enum { DEPTH_BITS = 7, MAX_ATTEMPTS = 4 };
  if (op == RP_OP_DEEP)
    return 1 + choose_log_uniform(generator, DEPTH_BITS) +
           (context.in_layer ? 0 : choose_below(generator, 16));
  if (op == RP_OP_COLLECT)
    return choose_below(generator, RP_SLOT_COUNT);
  unsigned n = choose_below(generator, generator->slots);
  if (op == RP_OP_CONTROL0 || op == RP_OP_ABORT)
    for (unsigned i = 0; i < MAX_ATTEMPTS && !(context.prompts & 1U << n); i++)
      n = choose_below(generator, generator->slots);
  return n;
}

static RpTerm *make_term(Generator *generator, RpOp op, unsigned n, RpTerm *first, RpTerm *second) {
  return rp_term_new(generator->arena, op, n, first, second);
}

static RpTerm *make_leaf(Generator *generator, RpOp op) {
  return make_term(generator, op, 0, nullptr, nullptr);
}

// Traces the result of `term`, or its exception.
static RpTerm *wrap_in_trace(Generator *generator, RpTerm *term) {
  RpTerm *value = make_leaf(generator, RP_OP_VALUE);
  term = make_term(generator, RP_OP_THEN, 0, term, value);
  return make_term(generator, RP_OP_CATCH, 0, term, make_leaf(generator, RP_OP_VALUE));
}

static Context extend_context(RpOp op, unsigned n, Context context) {
  if (op == RP_OP_PROMPT || op == RP_OP_RESET)
    context.prompts |= 1U << (op == RP_OP_RESET ? RP_RESET_TAG : n);
  if (op == RP_OP_FORK || op == RP_OP_SUSPEND)
    context.prompts = 0;
  context.in_handler |= op == RP_OP_LOAD;
  return context;
}

static RpTerm *generate_term(Generator *generator, unsigned size, Context context);

// The end of a handler that resumes, as most real ones do. An optimiser may run it in place.
static RpTerm *generate_resumption(Generator *generator, const RpTerm *capture, unsigned size,
                                   Context context) {
  static const RpOp resume_ops[] = {RP_OP_RESUME, RP_OP_RESUME_ONCE, RP_OP_RESUME_WITH};
  RpTerm *term =
      make_leaf(generator, resume_ops[choose_below(generator, G_N_ELEMENTS(resume_ops))]);
  if (term->op == RP_OP_RESUME_WITH)
    term->subterms[0] = generate_term(generator, size, context);
  if (capture->op == RP_OP_CONTROL0 && !choose_one_in(generator, 4))
    term = make_term(generator, RP_OP_PROMPT, capture->n, term, nullptr);
  return term;
}

// Puts the term under a frame, after some other term or resumption, or after a masked yield.
static RpTerm *wrap_resumption(Generator *generator, RpTerm *term, const RpTerm *capture,
                               unsigned size, Context context) {
  if (generator->has_killer_thread && choose_one_in(generator, 3))
    return make_term(generator, RP_OP_MASK, 0, make_term(generator, RP_OP_YIELD, 0, term, nullptr),
                     nullptr);
  RpOp op = choose_op(generator, 1, (Context){.in_layer = true});
  if (rp_count_subterms(op) == 1)
    return make_term(generator, op, choose_number(generator, op, context), term, nullptr);
  if (op != RP_OP_THEN)
    return wrap_in_trace(generator, term);
  RpTerm *first = choose_one_in(generator, 2)
                      ? generate_term(generator, size, context)
                      : generate_resumption(generator, capture, size, context);
  return make_term(generator, RP_OP_THEN, 0, first, term);
}

static RpTerm *generate_handler(Generator *generator, const RpTerm *capture, unsigned size,
                                Context context) {
  context.in_handler = true;
  if (choose_one_in(generator, 4))
    return generate_term(generator, size, context);
  RpTerm *term = generate_resumption(generator, capture, size, context);
  while (choose_one_in(generator, 2))
    term = wrap_resumption(generator, term, capture, size / 2, context);
  return term;
}

// Forces the thunk in `slot` before `term`. If that is interrupted, the next force resumes it.
static RpTerm *prepend_force(Generator *generator, unsigned slot, RpTerm *term) {
  RpTerm *force = make_term(generator, RP_OP_FORCE, slot, nullptr, nullptr);
  return make_term(generator, RP_OP_THEN, 0, wrap_in_trace(generator, force), term);
}

// A layer is small, since it runs many times. Only one of its parts has to lead to the next.
static void generate_two_subterms(Generator *generator, RpTerm *term, unsigned size,
                                  Context context) {
  enum { LAYER_SIZE = 4 };
  Context first = extend_context(term->op, term->n, context);
  unsigned first_size = choose_below(generator, size + 1);
  if (term->op == RP_OP_DEEP) {
    first.in_layer = true;
    first_size = size ? 1 + choose_below(generator, MIN(size, LAYER_SIZE)) : 0;
  } else if (context.in_layer) {
    bool first_has_next_layer =
        term->op == RP_OP_CATCH || (term->op == RP_OP_THEN && !choose_one_in(generator, 4));
    first.in_layer = first_has_next_layer;
    context.in_layer = !first_has_next_layer;
    first_size = first_has_next_layer ? size : first_size;
  }
  term->subterms[0] = generate_term(generator, first_size, first);
  term->subterms[1] = generate_term(generator, size - first_size, context);
  if ((term->op == RP_OP_FORK || term->op == RP_OP_THEN) && !context.in_layer &&
      choose_one_in(generator, 4))
    term->subterms[0] = wrap_in_trace(generator, term->subterms[0]);
  if (term->op == RP_OP_SUSPEND)
    while (!choose_one_in(generator, 3))
      term->subterms[1] = prepend_force(generator, term->n, term->subterms[1]);
}

// `size` is about the number of operations that have parts.
static RpTerm *generate_term(Generator *generator, unsigned size, Context context) {
  if (size == 0 && context.in_layer)
    return make_leaf(generator, RP_OP_NEXT_LAYER);
  RpOp op = choose_op(generator, size, context);
  RpTerm *term = make_term(generator, op, choose_number(generator, op, context), nullptr, nullptr);
  if (op == RP_OP_CONTROL0 || op == RP_OP_SHIFT)
    term->subterms[0] = generate_handler(generator, term, size - 1, context);
  else if (rp_count_subterms(op) == 1)
    term->subterms[0] = generate_term(generator, size - 1, extend_context(op, term->n, context));
  else if (rp_count_subterms(op) == 2)
    generate_two_subterms(generator, term, size - 1, context);
  return term;
}

// Some bugs need several rare operations together, so each program boosts one of these sets.
static const RpOp feature_sets[][4] = {
    {RP_OP_MASK, RP_OP_UNMASK, RP_OP_MASK_FULLY, RP_OP_RESUME_WITH},
    {RP_OP_MASK, RP_OP_UNMASK, RP_OP_PROMPT, RP_OP_CATCH},
    {RP_OP_SUSPEND, RP_OP_FORCE, RP_OP_MASK, RP_OP_KILL},
    {RP_OP_STORE, RP_OP_LOAD, RP_OP_RESUME_ONCE, RP_OP_DEEP},
    {RP_OP_MARK, RP_OP_LOOK_UP, RP_OP_LOOK_ABOVE, RP_OP_DEEP},
    {RP_OP_FORK, RP_OP_KILL, RP_OP_TAKE, RP_OP_PUT},
    {RP_OP_DEEP, RP_OP_THEN, RP_OP_CONTROL0, RP_OP_SHIFT},
};

static void choose_weights(Generator *generator) {
  enum { FEATURE_SET_FACTOR = 6 };
  static const unsigned factors[] = {0, 1, 1, 1, 1, 4};
  for (RpOp op = 0; op < RP_OP_COUNT; op++) {
    bool needed = op == RP_OP_VALUE || op == RP_OP_THEN;
    generator->weights[op] = default_weights[op] *
                             (needed ? 1 : factors[choose_below(generator, G_N_ELEMENTS(factors))]);
  }
  const RpOp *feature_set = feature_sets[choose_below(generator, G_N_ELEMENTS(feature_sets))];
  for (size_t i = 0; i < G_N_ELEMENTS(feature_sets[0]); i++)
    generator->weights[feature_set[i]] = FEATURE_SET_FACTOR * default_weights[feature_set[i]];
  if (!generator->may_fork)
    generator->weights[RP_OP_FORK] = 0;
  generator->slots = 1 + choose_below(generator, RP_SLOT_COUNT);
}

// Adds a thread that throws at the first one, a few times, whenever that yields.
static RpTerm *add_killer_thread(Generator *generator, RpTerm *term) {
  RpTerm *kill =
      make_term(generator, RP_OP_KILL, 0, make_leaf(generator, RP_OP_NEXT_LAYER), nullptr);
  RpTerm *layer = make_term(generator, RP_OP_YIELD, 0, kill, nullptr);
  RpTerm *killer = make_term(generator, RP_OP_DEEP, 1 + choose_below(generator, 4), layer,
                             make_leaf(generator, RP_OP_VALUE));
  return make_term(generator, RP_OP_FORK, RP_SLOT_COUNT - 1, killer, term);
}

static RpTerm *generate_stage(Generator *generator) {
  enum { MIN_SIZE = 4, MAX_SIZE = 24 };
  Context context = {.prompts = choose_below(generator, 2U << RP_RESET_TAG) | 1};
  RpTerm *term =
      generate_term(generator, MIN_SIZE + choose_below(generator, MAX_SIZE - MIN_SIZE), context);
  for (unsigned tag = 0; tag <= RP_RESET_TAG; tag++)
    if (context.prompts & 1U << tag)
      term = make_term(generator, tag == RP_RESET_TAG ? RP_OP_RESET : RP_OP_PROMPT,
                       tag % RP_SLOT_COUNT, make_term(generator, RP_OP_ADD, 0, term, nullptr),
                       nullptr);
  return wrap_in_trace(generator, term);
}

// A stage runs however the one before it ended, and finds what that left in the slots.
static RpTerm *generate_program(Generator *generator) {
  enum { MAX_STAGES = 4 };
  choose_weights(generator);
  generator->has_killer_thread = generator->may_fork && choose_one_in(generator, 3);
  if (generator->has_killer_thread)
    generator->weights[RP_OP_YIELD] = default_weights[RP_OP_THEN];
  RpTerm *term = generate_stage(generator);
  for (unsigned more = choose_below(generator, MAX_STAGES); more; more--)
    term = make_term(generator, RP_OP_THEN, 0, generate_stage(generator), term);
  return generator->has_killer_thread ? add_killer_thread(generator, term) : term;
}

// Programs that fork are never preempted, so that the machine can follow their schedule. The others
// are, at points that the seed chooses.
static const char *generate_options(Generator *generator) {
  static const unsigned capability_counts[] = {1, 1, 2, 8};
  unsigned nursery_words = 256 + choose_log_uniform(generator, 16);
  unsigned first_chunk_words = 1 + choose_log_uniform(generator, 9);
  unsigned chunk_words = 1 + choose_log_uniform(generator, 12);
  unsigned copy_limit_words = 24 + choose_log_uniform(generator, 7);
  unsigned old_words = 1024 + choose_log_uniform(generator, 18);
  const char *schedule = generator->may_fork
                             ? "-C1000000"
                             : rp_arena_printf(generator->arena, "--schedule-seed=%u",
                                               choose_below(generator, G_MAXINT32));
  return rp_arena_printf(generator->arena, "-DS -A%uw -O%uw -ki%uw -kc%uw --copy-limit=%uw %s -N%u",
                         nursery_words, old_words, first_chunk_words, chunk_words, copy_limit_words,
                         schedule,
                         capability_counts[nursery_words % G_N_ELEMENTS(capability_counts)]);
}

static void free_string(void *string) {
  g_string_free(string, true);
}

RpBatch rp_generate_batch(RpArena *arena, guint32 seed, unsigned count) {
  g_autoptr(GRand) random = g_rand_new_with_seed(seed);
  Generator generator = {.arena = arena, .random = random, .may_fork = seed % 4 != 0};
  RpBatch batch = {rp_arena_list_new(arena), generate_options(&generator),
                   rp_arena_own(arena, g_string_new(""), free_string)};
  while (batch.programs->len < count) {
    RpTerm *program = generate_program(&generator);
    if (rp_machine_run(program, batch.traces))
      g_ptr_array_add(batch.programs, program);
  }
  return batch;
}
