// Finds the variables whose types `sameType#` tests, directly or in a function that receives them.
// A strict parameter that a loop boxes again in each iteration counts too, since it can be unboxed.
#pragma once

#include "stg/optimise/passes.h"

typedef struct RpTypeTests {
  RpOptimiser *optimiser;
  GHashTable *tested;  // from a variable to the first constructor that it is compared with
  GHashTable *boxes;   // all constructors that a variable is compared with
  GHashTable *sources; // from a variable that is not yet tested to the variables that flow into it
  GHashTable *lets;    // from a local function outside unfoldings to its let
  GHashTable *extended_lets; // the lets that rp_add_to_group has extended
  const RpBinding *loop;     // the function whose recursive calls are being analysed
} RpTypeTests;

RpTypeTests rp_find_type_tests(RpOptimiser *optimiser);
void rp_add_type_tests(RpTypeTests *tests, RpBinding *binding);
// Adds `binding` to the let of `member`, or to the top level if `member` has no let.
void rp_add_to_group(const RpTypeTests *tests, const RpBinding *member, RpBinding *binding);
