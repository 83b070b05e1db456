// Runs the assembler, C compiler, linker and archiver. All functions are thread-safe.
#pragma once

#include "stg/driver/build.h"

// Splits `text` into shell words and appends them to `argv`. If `text` cannot be parsed, it is
// appended as one word.
void rp_add_shell_words(GPtrArray *argv, const char *text);

// Runs `argv`, and copies its output to stderr. `task` completes "failed to …" in the error
// message.
bool rp_run_tool(const RpBuild *build, const GPtrArray *argv, const char *task, GError **error);

// Returns a key that identifies the assembler or C compiler, its flags and the runtime's headers.
RpKey rp_make_toolchain_key(const RpBuild *build);
bool rp_compile_generated_text(const RpBuild *build, const char *source, const char *object,
                               const char *origin, GError **error);
bool rp_compile_handwritten_c(const RpBuild *build, const char *source, const char *object,
                              GError **error);

// `inputs` are files and flags. Archives among them may refer to each other in any order.
bool rp_link_objects(const RpBuild *build, const GPtrArray *inputs, const char *program,
                     GError **error);
// Links `inputs` into one relocatable object, with the archive members that they need.
bool rp_merge_objects(const RpBuild *build, const GPtrArray *inputs, const char *object,
                      GError **error);
// Makes the STG symbols of a library's `object` local, so that several libraries can be in one
// link.
bool rp_localise_symbols(const RpBuild *build, const char *object, GError **error);
bool rp_archive_objects(const RpBuild *build, const GPtrArray *objects, const char *archive,
                        GError **error);
