// A runtime's state for calls to and from C. It is zero-initialised.
#pragma once

#include "rts/base/address_map.h"
#include "rts/base/vector.h"

typedef struct RpForeignState {
  bool is_closing; // whether callbacks from finalisers are ignored
  // A stable pointer to the uncaught exception of a visitor task's callback, or NULL.
  void *visitor_exception;

  uint64_t id; // `id` and `next_registered` belong to rts/foreign/selection.c
  RpRuntime *next_registered;

  RpAddressMap prototypes; // from the hash of the text to a list of RpPrototype
  RpAddressMap callbacks;  // from each C function pointer to its RpCallback
  struct RpCallback *free_callbacks;
  // Set when the first prototype is created, so that a program without any does not load libffi.
  void (*destroy)(struct RpForeignState *state);
} RpForeignState;
