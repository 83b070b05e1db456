// Static reference tables, which list the CAFs that code may still use: Note [CAFs].
//
// Units and static objects are the nodes of a graph. Its leaves are the objects that the collector
// must visit: CAFs, and objects of other modules. Each node gets the smallest static object from
// which all of its leaves are reachable; most nodes need none, or share one.
#pragma once

#include "stg/lower/lowerer.h"

uint32_t rp_new_reference_node(RpLowerer *lowerer);
uint32_t rp_get_global_node(RpLowerer *lowerer, const RpVar *var);
void rp_add_reference(RpLowerer *lowerer, uint32_t from, uint32_t to);

// Returns the static object of each node, or NULL for a node that reaches no leaf.
RpLabel **rp_define_reference_tables(RpLowerer *lowerer);
