// A shape is the inferred number and representations of an expression's results.
//
// Note [Inferring results]
// A shape has a result count and one part for each result, which holds its representation. Either
// may be unknown at first. Inference adds flow edges: from a branch to its case, from a body to its
// function, and from a call to the binder of its result. When a fact about a shape becomes known, a
// worklist propagates it to the successors where it is still unknown. Each fact therefore crosses
// each edge once, regardless of definition order or recursion. Conflicts are left to reps.c, which
// compares each branch with the final shape and can report its location.
//
// Edges are directed, so the shape of a function that never returns stays unknown, and is
// compatible with every caller.
//
// A part that is still unknown at the end defaults to a pointer, unless it has a flow from an
// unresolved name: a misspelt name, or any import while the interface is being computed. In that
// case the entire shape stays unknown, so errors do not cascade and the interface states no assumed
// results.
#pragma once

#include "stg/parse/syntax.h"

// A NULL shape is accepted wherever a shape is read, and is permanently unknown.
typedef struct RpShapes RpShapes;

RpShapes *rp_shapes_new(RpArena *arena);

RpShape *rp_shape_new_unknown(RpShapes *shapes);
// Returns the shape of every unresolved name.
RpShape *rp_shape_get_unresolved(RpShapes *shapes);
RpShape *rp_shape_from_results(RpShapes *shapes, const char *results);
// Returns a shape with one result, which is unknown if `rep` is 0, or with no result if `rep` is
// void.
RpShape *rp_shape_from_rep(RpShapes *shapes, RpRep rep);
// Concatenates shapes from rp_shape_from_rep. The new shape shares its parts with them.
RpShape *rp_shape_concatenate(RpShapes *shapes, RpShape *const *component_shapes, uint32_t count);

void rp_shape_add_flow(RpShapes *shapes, RpShape *from, RpShape *to);
void rp_shapes_finalise(RpShapes *shapes);

// Returns the representations, which are never RP_REP_EVALUATED, or NULL if they are unknown. Call
// after rp_shapes_finalise.
const char *rp_shape_get_results(RpShape *shape);
