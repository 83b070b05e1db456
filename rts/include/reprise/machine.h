// The declarations that the output of the C back end needs.
#pragma once

#include <stdckdint.h>

#include "reprise/foreign/foreign.h"

RP_REQUIRE_CONVENTION;

// Memory may be unaligned, or have been written as another type.
// NOLINTBEGIN(bugprone-macro-parentheses)
#define RP_MEMORY(type, address)                                                                   \
  (((struct __attribute__((packed, may_alias)) { type value; } *)(address))->value)
#define RP_ALIGNED_MEMORY(type, address) (*(type *)(address))
// ThreadSanitizer reports a volatile access as a race, but an atomic access is slower.
#ifdef RP_THREAD_SANITIZER
#define RP_SHARED_MEMORY(type, address) (*(_Atomic(type) *)(address))
#else
#define RP_SHARED_MEMORY(type, address) (*(volatile type *)(address))
#endif

// Defines an identity function that is opaque to the C optimiser: Note [Exact floating point].
#define RP_DEFINE_VALUE_BARRIER(name, type, constraint)                                            \
  RP_INLINE type rp_value_barrier_##name(type value) {                                             \
    __asm__("" : constraint(value));                                                               \
    return value;                                                                                  \
  }
// NOLINTEND(bugprone-macro-parentheses)

#ifdef __x86_64__
#define RP_FLOAT_REGISTER_CONSTRAINT "+x"
#elifdef __aarch64__
#define RP_FLOAT_REGISTER_CONSTRAINT "+w"
#else
#define RP_FLOAT_REGISTER_CONSTRAINT "+r"
#endif

RP_DEFINE_VALUE_BARRIER(word, RpWord, "+r")
RP_DEFINE_VALUE_BARRIER(float, float, RP_FLOAT_REGISTER_CONSTRAINT)
RP_DEFINE_VALUE_BARRIER(double, double, RP_FLOAT_REGISTER_CONSTRAINT)

// Marks a symbol that a host may use, even from outside a shared library.
#define RP_PUBLIC [[gnu::visibility("default")]]

// The linker collects pointers to all exports in one section, so that a runtime can keep their CAFs
// alive.
#define RP_LIST_EXPORT [[gnu::used, gnu::retain, gnu::section("rp_exports")]]

// Makes `symbol` the tagged pointer to the static object `symbol$$object`. `directive` sets its
// visibility.
#define RP_EXPORT(symbol, tag, directive)                                                          \
  __asm__(".globl " symbol "\n." directive " " symbol "\n.set " symbol ", " symbol                 \
          "$$object + " #tag)
