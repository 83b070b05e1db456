// Note [Inferring results]
#include "stg/check/shape.h"

#include <string.h>

enum { COUNT_KNOWN = 1 };

typedef struct Flow {
  RpShape *from, *to;
  struct Flow *next;
} Flow;

// Each part is itself a shape without parts.
struct RpShape {
  char known; // 0 if unknown; otherwise COUNT_KNOWN, or for a part its representation
  bool depends_on_unresolved;
  uint32_t count;
  RpShape **parts;
  char *results;
  Flow *deferred_flows; // outgoing flows, deferred while `known` is 0
};

struct RpShapes {
  RpArena *arena;
  Flow *worklist;
  RpShape unresolved;
  RpShape *by_rep[128];
};

RpShapes *rp_shapes_new(RpArena *arena) {
  RpShapes *shapes = RP_NEW(arena, RpShapes, 1);
  shapes->arena = arena;
  return shapes;
}

RpShape *rp_shape_new_unknown(RpShapes *shapes) {
  return RP_NEW(shapes->arena, RpShape, 1);
}

RpShape *rp_shape_get_unresolved(RpShapes *shapes) {
  return &shapes->unresolved;
}

static RpShape *set_count(RpShapes *shapes, RpShape *shape, uint32_t count) {
  shape->known = COUNT_KNOWN;
  shape->count = count;
  shape->parts = RP_NEW(shapes->arena, RpShape *, count);
  shape->results = RP_NEW(shapes->arena, char, count + 1);
  return shape;
}

static RpShape *create_parts(RpShapes *shapes, RpShape *shape, uint32_t count, const char *reps) {
  set_count(shapes, shape, count);
  for (uint32_t i = 0; i < count; i++) {
    shape->parts[i] = rp_shape_new_unknown(shapes);
    shape->parts[i]->known = (char)(reps ? rp_get_lazy_rep(rp_get_operand_rep(reps[i])) : 0);
  }
  return shape;
}

RpShape *rp_shape_from_rep(RpShapes *shapes, RpRep rep) {
  if (!rep)
    return create_parts(shapes, rp_shape_new_unknown(shapes), 1, nullptr);
  if (!shapes->by_rep[rep])
    shapes->by_rep[rep] =
        create_parts(shapes, rp_shape_new_unknown(shapes), rep != RP_REP_VOID, (char[]){(char)rep});
  return shapes->by_rep[rep];
}

RpShape *rp_shape_from_results(RpShapes *shapes, const char *results) {
  return results ? create_parts(shapes, rp_shape_new_unknown(shapes), (uint32_t)strlen(results),
                                results)
                 : nullptr;
}

RpShape *rp_shape_concatenate(RpShapes *shapes, RpShape *const *component_shapes, uint32_t count) {
  RpShape *shape = set_count(shapes, rp_shape_new_unknown(shapes), count);
  shape->count = 0;
  for (uint32_t i = 0; i < count; i++)
    if (component_shapes[i]->count)
      shape->parts[shape->count++] = component_shapes[i]->parts[0];
  return shape;
}

static void push_flow(Flow **list, Flow *flow) {
  flow->next = *list;
  *list = flow;
}

static Flow *pop_flow(Flow **list) {
  Flow *flow = *list;
  *list = flow->next;
  return flow;
}

static void add_flow(RpShapes *shapes, RpShape *from, RpShape *to) {
  if (from == to || (to->known && !to->count))
    return;
  Flow *flow = RP_NEW(shapes->arena, Flow, 1);
  *flow = (Flow){from, to, nullptr};
  push_flow(from->known ? &shapes->worklist : &from->deferred_flows, flow);
}

static void schedule_flows(RpShapes *shapes, RpShape *shape) {
  while (shape->deferred_flows)
    push_flow(&shapes->worklist, pop_flow(&shape->deferred_flows));
}

static void propagate_shape(RpShapes *shapes, const RpShape *from, RpShape *to) {
  if (!to->known) {
    if (from->known == COUNT_KNOWN)
      create_parts(shapes, to, from->count, nullptr);
    to->known = from->known;
    schedule_flows(shapes, to);
  }
  if (from->count == to->count)
    for (uint32_t i = 0; i < from->count; i++)
      add_flow(shapes, from->parts[i], to->parts[i]);
}

void rp_shape_add_flow(RpShapes *shapes, RpShape *from, RpShape *to) {
  if (from)
    add_flow(shapes, from, to);
  while (shapes->worklist) {
    const Flow *flow = pop_flow(&shapes->worklist);
    propagate_shape(shapes, flow->from, flow->to);
  }
}

static void mark_unresolved(RpShapes *shapes, RpShape *shape) {
  shape->depends_on_unresolved = !shape->known;
  schedule_flows(shapes, shape);
}

void rp_shapes_finalise(RpShapes *shapes) {
  mark_unresolved(shapes, &shapes->unresolved);
  while (shapes->worklist) {
    RpShape *shape = pop_flow(&shapes->worklist)->to;
    mark_unresolved(shapes, shape);
    for (uint32_t i = 0; i < shape->count; i++)
      mark_unresolved(shapes, shape->parts[i]);
  }
}

const char *rp_shape_get_results(RpShape *shape) {
  if (!shape || !shape->known)
    return nullptr;
  for (uint32_t i = 0; i < shape->count; i++) {
    if (shape->parts[i]->depends_on_unresolved)
      return nullptr;
    shape->results[i] = (char)(shape->parts[i]->known ? shape->parts[i]->known : RP_REP_POINTER);
  }
  return shape->results;
}
