// The definitions that a module makes available to the optimiser of its importers.
//
// Note [Unfoldings]
// ~~~~~~~~~~~~~~~~~
// An unfolding is the normal form of a small exported function or constructor. The importer
// attaches it to the imported variable, and passes may analyse or copy it. The variable remains an
// import, so an unused unfolding adds no code.
//
// Unfoldings depend only on a module's source and the *interfaces* of its imports, not on options
// or other unfoldings. So modules in a cycle need no order, and an object depends only on the
// unfoldings of its direct imports. A small private definition that an unfolding uses is included
// as *hidden*, and the importer copies it if it is still needed after inlining.
//
// Note [Whole program]
// ~~~~~~~~~~~~~~~~~~~~
// With -O2, each source module is encoded in the same format with all its definitions. Linking
// decodes only those that the entry point and the foreign exports reach, into one module in which
// nothing else is exported. Packages stay precompiled, so that cold library code costs no build
// time, but the optimiser reads their unfoldings transitively, as in ThinLTO.
//
// The file is a digest followed by a GVariant: the module's name, a table of strings, a table of
// types, and the definitions by name. A type or definition is a sequence of LEB128 numbers.
#pragma once

#include "stg/ir/ir.h"

// Immutable, so several threads may share it.
typedef struct RpUnfoldings {
  const char *digest;
  const char *module;
  const char *const *strings;
  const char *const *types;
  GVariant *definitions; // sorted by name
} RpUnfoldings;

// `module` must come directly from the front end, and cannot be used afterwards.
GBytes *rp_unfoldings_write(RpModule *module);
// Encodes all definitions, for rp_link_modules.
GBytes *rp_write_all_definitions(RpModule *module);
// `sources` lists the RpUnfoldings from rp_write_all_definitions, starting with the main module.
RpModule *rp_link_modules(RpArena *arena, const GPtrArray *sources);
// Returns NULL if `file` is corrupt or has another version.
const RpUnfoldings *rp_unfoldings_open(RpArena *arena, GBytes *file);
