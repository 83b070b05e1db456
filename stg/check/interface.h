// A module's interface: the declarations that its importers see.
//
// Note [Interface text]
// After a line with the version, each line has five fields between tabs:
//
//   kind  params  results  detail                            name
//   T                      the number of constructors        a type; its constructors follow
//   C     fields           `hidden` unless it is exported    a constructor
//   F     params  results                                    a function; `?` for unknown results
//   V             its rep                                    a constant
//   X     params  results  style, C result, C params, symbol a foreign function
//
// The style and each C type are encoded as one letter, counted from `a`. Names are escaped as in C.
// The last line detects truncation.
#pragma once

#include "stg/parse/parse.h"

#define RP_INTERFACE_FIRST_LINE "reprise interface 1\n"
#define RP_INTERFACE_LAST_LINE "end\n"

typedef enum RpExportKind {
  RP_EXPORT_TYPE = 'T',
  RP_EXPORT_CONSTRUCTOR = 'C',
  RP_EXPORT_FUNCTION = 'F',
  RP_EXPORT_CONSTANT = 'V',
  RP_EXPORT_FOREIGN = 'X',
} RpExportKind;

typedef struct RpExport {
  RpExportKind kind;
  const char *name;
  const char *params;
  const char *results; // NULL if unknown
  union {
    const RpConstructor *constructor; // the `module` of its type is NULL
    const RpForeign *foreign;
  };
} RpExport;

typedef struct RpInterface {
  GHashTable *exports; // from name to RpExport
} RpInterface;

// Maps a name to a module that exports it, so that an error message can suggest an import.
typedef struct RpExportIndex {
  // NULL if no module exports `name`.
  const char *(*find_exporting_module)(struct RpExportIndex *export_index, const char *name);
} RpExportIndex;

// The module on the command line may be the root of a program, or of a library for a host.
typedef enum RpRole { RP_ROLE_PLAIN, RP_ROLE_PROGRAM, RP_ROLE_LIBRARY } RpRole;

// Serialises the module's interface. The text changes only when the interface does. The caller
// frees it.
char *rp_interface_write(RpArena *arena, const RpSyntax *syntax);
// Returns NULL if `text` is malformed. The interface is immutable, so threads may share it.
const RpInterface *rp_interface_read(RpArena *arena, const char *text, size_t length);
