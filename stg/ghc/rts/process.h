// The state that GHC's runtime keeps in globals. Rts.stg creates one instance for a program, and
// passes it to the functions here. The other functions' signatures are fixed by the libraries that
// call them. Unless a comment says otherwise, several OS threads may call them at once.
#pragma once

#include <pthread.h>
#include <signal.h>
#include <stdint.h>
#include <unistd.h>

#include "rts/base/task.h"

// Immutable and never freed, because base reads the strings after getProgArgv has returned.
typedef struct RpGhcArguments {
  int count;
  char *strings[]; // ends with NULL
} RpGhcArguments;

typedef struct RpGhcProcess {
  RpGhcArguments *_Atomic arguments;
  void *_Atomic saved_terminals[STDERR_FILENO + 1]; // struct termios, to restore at exit
  pthread_mutex_t file_lock_mutex; // held only in unsafe calls, and so never during a fork
  void *locks_by_file;             // trees for tsearch
  void *locks_by_holder;
  _Atomic bool expects_top_handler;
  _Atomic int signal_actions[NSIG]; // 0 where none was installed
} RpGhcProcess;

RpGhcProcess *rp_ghc_process_new(void);
void rp_ghc_process_restore(const RpGhcProcess *process);

// rp_borrow_capability for the program's runtime. If there is none, it reports `function` and
// exits.
void rp_ghc_borrow_capability(const char *function, RpTaskBody *body, void *context);

// Updates enabled_capabilities. The caller must be in an unsafe call.
void rp_ghc_publish_capability_count(void);

// The strings are copied.
void rp_ghc_set_arguments(RpGhcProcess *process, int count, char *const *arguments);
void rp_ghc_get_arguments(const RpGhcProcess *process, int *count, char ***arguments);

void *rp_ghc_saved_terminal(const RpGhcProcess *process, int fd);
void rp_ghc_save_terminal(RpGhcProcess *process, int fd, void *settings);

// Haskell lets a file have many readers or one writer. These return 0 on success.
int rp_ghc_lock_file(RpGhcProcess *process, uint64_t holder, uint64_t device, uint64_t inode,
                     int writing);
int rp_ghc_unlock_file(RpGhcProcess *process, uint64_t holder);

// These two run when the process starts, if the program has been linked with their files.
void rp_ghc_fill_flags(RpCap *cap);
void rp_ghc_accept_put_requests(RpCap *cap);

void rp_ghc_start_signals(RpCap *cap);
void rp_ghc_stop_signals(void);
// May be called from any OS thread. Does nothing if no runtime is running.
void rp_ghc_post_signal(int signal);
// Blocks `signal` on this OS thread, and returns the previous mask.
sigset_t rp_ghc_block_signal(int signal);
void rp_ghc_expect_top_handler(RpGhcProcess *process);
// Whether installing this action would have the signal run what GHC.Conc.Signal has registered.
int rp_ghc_signal_runs_haskell(const RpGhcProcess *process, int action);
// Returns the previous action.
int rp_ghc_signal_install(RpGhcProcess *process, int signal, int action, const sigset_t *mask);
// Returns a malloc'd description of the most recent signal with this number.
siginfo_t *rp_ghc_signal_information(int signal);
// The process raises the signal once the runtime has shut down.
void rp_ghc_set_exit_signal(int signal);

// Prints the program's name and the message.
void rp_ghc_print_error(const char *message);
[[noreturn]] void rp_ghc_fail(const char *message);
// Returns `memory`, or fails if an allocation gave NULL.
void *rp_ghc_allocated(void *memory);
// Replaces malloc in the C code of ghc-bignum: mk/ghc.mk.
void *rp_ghc_malloc(size_t size_bytes);
