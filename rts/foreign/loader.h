// The dynamic loader, for the STG library's Foreign.Dynamic.
//
// dlerror keeps one message per OS thread, until the next loader call. STG threads share that
// message, so these functions copy it to `error_message` before another thread can run. On success
// the message is empty.
#pragma once

#include <stddef.h>

void *rp_loader_open(const char *path, char *error_message, size_t size_bytes);
void rp_loader_close(void *library, char *error_message, size_t size_bytes);
void *rp_loader_find(void *library, const char *name, char *error_message, size_t size_bytes);
