#include "rts/foreign/loader.h"

#include <dlfcn.h>
#include <stdio.h>

static void copy_error_message(char *error_message, size_t size_bytes) {
  (void)snprintf(error_message, size_bytes, "%s", dlerror() ?: "");
}

// With RTLD_NOW, a missing symbol is reported here instead of causing a crash later.
void *rp_loader_open(const char *path, char *error_message, size_t size_bytes) {
  dlerror();
  void *library = dlopen(path, RTLD_NOW);
  copy_error_message(error_message, size_bytes);
  return library;
}

void rp_loader_close(void *library, char *error_message, size_t size_bytes) {
  dlerror();
  dlclose(library);
  copy_error_message(error_message, size_bytes);
}

void *rp_loader_find(void *library, const char *name, char *error_message, size_t size_bytes) {
  dlerror();
  void *symbol = dlsym(library, name);
  copy_error_message(error_message, size_bytes);
  return symbol;
}
