// The runtime's side of Note [Loading code].
#pragma once

#include <sys/types.h>

#include "reprise/embed/loader.h"
#include "reprise/embed/loader_protocol.h"
#include "rts/base/address_map.h"
#include "rts/base/loader_hooks.h"
#include "rts/base/vector.h"

// The host and System.Loader each serialise their own requests, but may run at the same time.
typedef enum RpLoaderClient { RP_HOST_CLIENT, RP_STG_CLIENT, RP_LOADER_CLIENTS } RpLoaderClient;

typedef struct RpLoadFailure {
  char *text;
  RpVector errors; // of RpCompileError
} RpLoadFailure;

// The loader changes only while the world is paused, which also keeps other capabilities out of the
// pages that it writes. The exception is `failed_checks`, which belongs to runtime->stopping_task.
typedef struct RpLoader {
  RpLoaderHooks hooks;
  const RpLoaderImage *image;
  char *region;                              // NULL until it is reserved
  pid_t process;                             // the compiler, or 0 if it is not running
  int socket;                                // connected to `process`
  RpAddressMap roots;                        // from a closure to its stable pointer
  RpLoadFailure failures[RP_LOADER_CLIENTS]; // the latest of each client
  RpLoadFailure *failure;                    // that of the client whose request is in progress
  RpVector failed_checks;                    // of RpHostError; thunks refer to them
} RpLoader;

static inline RpLoader *rp_get_loader(const RpCap *cap) {
  return (RpLoader *)RP_LOAD_ACQUIRE(cap->runtime->loader);
}

// loader.c. None of these collects. A function that fails sets `failures[client]`. All
// except the first start the loader with its defaults if necessary.
bool rp_start_loader(RpCap *cap, RpLoaderClient client, const char *compiler,
                     const char *const *options);
// Sets `*action` to the action that runs `input`, or to 0 if it has only declarations.
bool rp_load_input(RpCap *cap, RpLoaderClient client, const RpInput *input, bool is_lazy,
                   RpWord *action);
// `result` is what such an action returned. Defines the names that it binds. Sets `*value` to the
// value of an expression, or to 0.
bool rp_finish_input(RpCap *cap, RpLoaderClient client, RpWord result, RpWord *value);
bool rp_define_constant(RpCap *cap, RpLoaderClient client, const char *name, RpWord value);
// Loads the file `path`, or reloads if `path` is NULL.
bool rp_load_modules(RpCap *cap, RpLoaderClient client, const char *path);
const RpCompileError *rp_get_compile_error(const RpCap *cap, RpLoaderClient client, size_t index);

// loader_region.c
// Returns a region from which 32-bit displacements reach the runtime, or NULL.
char *rp_reserve_code_region(void);
bool rp_write_code_region(char *region, RpWord address, const void *bytes, size_t size_bytes);
void rp_free_code_region(char *region);

// check_recovery.c: the functions of RpLoaderHooks
void rp_run_with_recovery(RpCap *cap, RpCode *code);
void rp_recover_from_check(RpCap *cap, const RpWord *caller_frames);
const RpHostError *rp_get_failed_check(RpWord exception);
