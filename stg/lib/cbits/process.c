// Starts, polls and signals the child processes of System.Process.
#include <errno.h>
#include <fcntl.h>
#include <pthread.h>
#include <signal.h>
#include <spawn.h>
#include <stdint.h>
#include <stdlib.h>
#include <string.h>
#include <sys/syscall.h>
#include <sys/wait.h>
#include <unistd.h>

enum { STREAM_COUNT = 3 };

typedef enum ChildState { RUNNING, EXITED, SIGNALLED } ChildState;

// This lives in a byte array. C updates it, so that no thread switch can separate reaping a child
// from recording that its pid is no longer valid.
typedef struct Child {
  int64_t pid;
  int64_t state;
  int64_t code; // the exit code or the signal number
} Child;

// Protects the `state` and `code` of every Child. No holder blocks.
static pthread_mutex_t children_mutex = PTHREAD_MUTEX_INITIALIZER;

// Returns a null-terminated vector of the `count` consecutive C strings, or null.
static char **split_strings(char *strings, size_t count) {
  char **vector = (char **)calloc(count + 1, sizeof *vector);
  for (size_t i = 0; vector && i < count; i++, strings += strlen(strings) + 1)
    vector[i] = strings;
  return vector;
}

// A source that is itself a standard descriptor is copied to `copies` first, because an earlier
// redirection may replace it. Returns an error number.
static int add_redirections(posix_spawn_file_actions_t *actions, const int64_t *sources,
                            int *copies) {
  for (int target = 0; target < STREAM_COUNT; target++) {
    int source = (int)sources[target];
    if (source < 0)
      continue;
    if (source < STREAM_COUNT)
      source = copies[target] = fcntl(source, F_DUPFD_CLOEXEC, STREAM_COUNT);
    int error = source < 0 ? errno : posix_spawn_file_actions_adddup2(actions, source, target);
    if (error)
      return error;
  }
  return 0;
}

// Returns 0 or an error number. An empty `directory`, a negative `variable_count` and a negative
// element of `descriptors` each inherit the parent's setting.
int rp_process_spawn(Child *child, char *arguments, size_t argument_count, char *variables,
                     int64_t variable_count, const char *directory, const int64_t *descriptors) {
  posix_spawn_file_actions_t actions;
  int error = posix_spawn_file_actions_init(&actions);
  if (error)
    return error;
  char **argv = split_strings(arguments, argument_count);
  char **envp = split_strings(variables, variable_count < 0 ? 0 : (size_t)variable_count);
  int copies[STREAM_COUNT] = {-1, -1, -1};
  error = argv && envp ? add_redirections(&actions, descriptors, copies) : ENOMEM;
  if (!error && *directory)
    error = posix_spawn_file_actions_addchdir_np(&actions, directory);
  pid_t pid = 0;
  if (!error)
    error =
        posix_spawnp(&pid, arguments, &actions, nullptr, argv, variable_count < 0 ? environ : envp);
  *child = (Child){.pid = pid, .state = RUNNING};

  for (int i = 0; i < STREAM_COUNT; i++)
    if (copies[i] >= 0)
      close(copies[i]);
  free((void *)argv);
  free((void *)envp);
  posix_spawn_file_actions_destroy(&actions);
  return error;
}

// The caller holds `children_mutex`.
static int reap_if_ended(Child *child) {
  if (child->state != RUNNING)
    return (int)child->state;
  int status;
  pid_t pid = waitpid((pid_t)child->pid, &status, WNOHANG);
  if (pid <= 0)
    return pid < 0 ? -1 : RUNNING;
  child->state = WIFEXITED(status) ? EXITED : SIGNALLED;
  child->code = WIFEXITED(status) ? WEXITSTATUS(status) : WTERMSIG(status);
  return (int)child->state;
}

// Reaps the child if it has ended. Returns its ChildState, or -1 with errno set.
int rp_process_poll(Child *child) {
  pthread_mutex_lock(&children_mutex);
  int state = reap_if_ended(child);
  pthread_mutex_unlock(&children_mutex);
  return state;
}

// Does nothing if the child has ended. Returns 0, or -1 with errno set.
int rp_process_signal(Child *child, int signal_number) {
  pthread_mutex_lock(&children_mutex);
  int state = reap_if_ended(child);
  int result = state == RUNNING ? kill((pid_t)child->pid, signal_number) : state;
  pthread_mutex_unlock(&children_mutex);
  return result < 0 ? -1 : 0;
}

// Returns a descriptor that becomes readable when the child ends, or -1.
int rp_process_open_descriptor(const Child *child) {
  pthread_mutex_lock(&children_mutex);
  int descriptor =
      child->state == RUNNING ? (int)syscall(SYS_pidfd_open, (pid_t)child->pid, 0) : -1;
  pthread_mutex_unlock(&children_mutex);
  return descriptor;
}
