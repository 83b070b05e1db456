#include "stg/driver/serve/assembler.h"

#include <errno.h>
#include <stdio.h>
#include <sys/mman.h>
#include <sys/wait.h>
#include <unistd.h>

#include "stg/driver/files.h"
#include "stg/driver/tools.h"
#include "stg/util/strings.h"
#include "toolchain.h"

static bool start_process(RpAssemblerProcess *process, GError **error) {
  process->output = memfd_create("object", MFD_CLOEXEC);
  if (process->output < 0)
    return rp_set_error(error, "cannot create a file in memory: %s", g_strerror(errno));
  g_autoptr(GPtrArray) argv = rp_strings_new();
  rp_add_shell_words(argv, RP_TOOLCHAIN_AS " --64 -o /proc/self/fd/1");
  GSpawnFlags flags = G_SPAWN_SEARCH_PATH | G_SPAWN_DO_NOT_REAP_CHILD |
                      G_SPAWN_LEAVE_DESCRIPTORS_OPEN | G_SPAWN_CLOEXEC_PIPES;
  if (g_spawn_async_with_pipes_and_fds(nullptr, (const char *const *)argv->pdata, nullptr, flags,
                                       nullptr, nullptr, -1, process->output, -1, nullptr, nullptr,
                                       0, &process->id, &process->input, nullptr, nullptr, error))
    return true;
  close(process->output);
  return false;
}

// Ends the input of `process`, and returns its wait status.
static int finish_process(RpAssemblerProcess *process) {
  close(process->input);
  int status = -1;
  TEMP_FAILURE_RETRY(waitpid(process->id, &status, 0));
  process->id = 0;
  return status;
}

bool rp_assemblers_start(RpAssemblers *assemblers, GError **error) {
  for (unsigned i = 0; i < RP_WAITING_ASSEMBLER_COUNT; i++)
    if (!assemblers->processes[i].id && !start_process(&assemblers->processes[i], error))
      return false;
  return true;
}

void rp_assemblers_clear(RpAssemblers *assemblers) {
  for (unsigned i = 0; i < RP_WAITING_ASSEMBLER_COUNT; i++) {
    if (assemblers->processes[i].id) {
      finish_process(&assemblers->processes[i]);
      close(assemblers->processes[i].output);
    }
  }
}

GBytes *rp_assemble(RpAssemblers *assemblers, const char *text, GError **error) {
  if (!rp_assemblers_start(assemblers, error))
    return nullptr;
  RpAssemblerProcess *process =
      &assemblers->processes[assemblers->next_index++ % RP_WAITING_ASSEMBLER_COUNT];
  dprintf(process->input, "%s", text);
  g_autofree char *path = g_strdup_printf("/proc/self/fd/%d", process->output);
  GBytes *object = nullptr;
  if (g_spawn_check_wait_status(finish_process(process), error))
    object = rp_file_read(path, error);
  else
    g_prefix_error(error, "the assembler failed: ");
  close(process->output);
  return object;
}
