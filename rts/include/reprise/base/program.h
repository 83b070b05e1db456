// The data that a compiled program passes to the runtime.
#pragma once

#include "reprise/base/capability.h"

// The `kind` that the runtime passes to `runtimeError`.
typedef enum RpError {
  RP_ERROR_NO_PROMPT,
  RP_ERROR_UPDATE_BARRIER,
  RP_ERROR_TRANSACTION_BARRIER,
  RP_ERROR_CALLBACK_BARRIER,
  RP_ERROR_CONSUMED,
  RP_ERROR_NON_TERMINATION,
  RP_ERROR_STACK_OVERFLOW,
  RP_ERROR_HEAP_OVERFLOW,
  RP_ERROR_BLOCKED_ON_MVAR,
  RP_ERROR_BLOCKED_ON_STM,
  RP_ERROR_NESTED_ATOMICALLY,
  RP_ERROR_USER_INTERRUPT,
  RP_ERROR_BAD_DESCRIPTOR,
  RP_ERROR_OTHER,
  RP_ERROR_ANSWER_TYPE,
  RP_ERROR_ALLOCATION_LIMIT,
  RP_ERROR_OPAQUE_PROMPT, // replaces the first four for a tag from newOpaquePromptTag#
} RpError;

typedef struct RpProgram {
  RpWord entry;         // the action to run
  RpWord runtime_error; // makes an exception from an RpError and a message
  bool checked;
} RpProgram;

// Which runtime options a program accepts from its caller: docs/runtime-options.md.
typedef enum RpOptionPolicy {
  RP_OPTIONS_SOME, // all options except those that name a path
  RP_OPTIONS_ALL,
  RP_OPTIONS_IGNORE,
  RP_OPTIONS_IGNORE_ALL,
  RP_OPTIONS_NONE,
} RpOptionPolicy;

typedef struct RpBuiltInOptions {
  RpOptionPolicy policy;
  const char *text; // options, separated by white space
} RpBuiltInOptions;

// A program that does not define this has RP_OPTIONS_SOME and no built-in options.
extern const RpBuiltInOptions rp_built_in_options;

// Runs `program` as the main program of the process, and returns its exit code.
int rp_main(const RpProgram *program, int argc, char **argv);

typedef struct RpLibraryEntry {
  const char *name;
  RpWord value;              // 0 for a constructor with fields
  const RpInfo *constructor; // NULL for a function or a constant
} RpLibraryEntry;

// The exports of a module that was built with --library: reprise/embed.h.
typedef struct RpLibrary {
  RpProgram program;             // without an entry
  const RpLibraryEntry *entries; // sorted by name
  size_t entry_count;
} RpLibrary;
