#pragma once

#include <pthread.h>

// Calls pthread_create with a small stack, and with all signals blocked so that the new thread
// never receives the program's signals.
int rp_create_os_thread(pthread_t *thread, void *(*body)(void *), void *argument);
