// Runs the AArch64 program in its own section `.guest` under QEMU.
//
// Note [Launchers]
// ~~~~~~~~~~~~~~~~
// The kernel starts another machine's programs only if root has registered an emulator with it.
// So cross-cc puts each program that it links inside a copy of this native one. Make, the tests and
// `reprise run` can then start it like any other, and it keeps its process, name and descriptors.
#include <elf.h>
#include <err.h>
#include <fcntl.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/stat.h>
#include <unistd.h>

enum { EXIT_CANNOT_START = 126 };

static const char *map_self(void) {
  int self = open("/proc/self/exe", O_RDONLY | O_CLOEXEC);
  struct stat status;
  if (self < 0 || fstat(self, &status) != 0)
    err(EXIT_CANNOT_START, "cannot open /proc/self/exe");
  const char *image = mmap(nullptr, (size_t)status.st_size, PROT_READ, MAP_PRIVATE, self, 0);
  if (image == MAP_FAILED)
    err(EXIT_CANNOT_START, "cannot map /proc/self/exe");
  return image;
}

static const Elf64_Shdr *find_guest(const char *image) {
  const Elf64_Ehdr *header = (const void *)image;
  const Elf64_Shdr *sections = (const void *)(image + header->e_shoff);
  const char *names = image + sections[header->e_shstrndx].sh_offset;
  for (unsigned i = 0; i < header->e_shnum; i++)
    if (strcmp(names + sections[i].sh_name, ".guest") == 0)
      return &sections[i];
  errx(EXIT_CANNOT_START, "the executable has no .guest section");
}

static char *copy_guest(void) {
  const char *image = map_self();
  const Elf64_Shdr *guest = find_guest(image);
  int file = memfd_create("guest", 0);
  char *path;
  if (file < 0 || asprintf(&path, "/proc/self/fd/%d", file) < 0 ||
      write(file, image + guest->sh_offset, guest->sh_size) != (ssize_t)guest->sh_size)
    err(EXIT_CANNOT_START, "cannot copy the .guest section to a memfd");
  return path;
}

// The reprise command finds its prefix from its executable's path, so it cannot run from a memfd.
static char *find_adjacent_guest(void) {
  char *self = realpath("/proc/self/exe", nullptr);
  char *path;
  return self && asprintf(&path, "%s.guest", self) > 0 && access(path, R_OK) == 0 ? path : nullptr;
}

int main(int argc, char **argv) {
  char *path = find_adjacent_guest();
  if (!path)
    path = copy_guest();
  // QEMU 7 takes time for each page that a program reserves, so the address space is limited.
  char *qemu_arguments[] = {"qemu-aarch64", "-R", "8G", "-0", argv[0], path};
  char **arguments = calloc(1, sizeof qemu_arguments + (size_t)argc * sizeof *argv);
  if (!arguments)
    err(EXIT_CANNOT_START, "cannot allocate the argument vector");
  memcpy(arguments, qemu_arguments, sizeof qemu_arguments);
  memcpy(arguments + sizeof qemu_arguments / sizeof *qemu_arguments, argv + 1,
         (size_t)argc * sizeof *argv);
  execvp(arguments[0], arguments);
  err(EXIT_CANNOT_START, "cannot start %s", arguments[0]);
}
