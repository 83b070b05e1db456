// The calling convention, shared by generated code and the runtime.
//
// Note [Calling convention]
// ~~~~~~~~~~~~~~~~~~~~~~~~~
// All code has one C type and leaves only by a guaranteed tail call, so the C stack never grows.
// `cap`, `sp` and `hp` are passed along, followed by a row of virtual registers:
//
//   entering a thunk    r0 = the thunk
//   calling a function  r0 = the function, r1… = its arguments; a void argument's is unset
//   returning           r0… = the results; sp points at the frame that receives them
//
// r0 to r2 are C parameters; for i ≥ 3, register i is cap->registers[i]. On x86-64, `preserve_none`
// puts the six parameters in r12 to r15, rdi and rsi, under both GCC and Clang.
#pragma once

#include "reprise/base/word.h"
#include "reprise/config.h"

#include <stddef.h>

typedef struct RpCap RpCap;

enum { RP_REGISTERS = 3 };

// The runtime defines only the symbol for its own convention, and all code that follows the
// convention refers to that symbol. Object files with different conventions therefore fail to link.
#if __has_attribute(preserve_none)
#define RP_CONVENTION __attribute__((preserve_none))
#define RP_CONVENTION_SYMBOL rp_runtime_with_preserve_none_calling_convention
#else
#define RP_CONVENTION
#define RP_CONVENTION_SYMBOL rp_runtime_with_default_calling_convention
#endif
extern const char RP_CONVENTION_SYMBOL;
#define RP_REQUIRE_CONVENTION                                                                      \
  static const char *const rp_required_convention __attribute__((used, retain)) =                  \
      &RP_CONVENTION_SYMBOL

#if __has_feature(thread_sanitizer)
#define RP_THREAD_SANITIZER
#endif

#define RP_INLINE static inline __attribute__((always_inline, unused))
#define RP_LIKELY(condition) __builtin_expect(!!(condition), 1)
#define RP_UNLIKELY(condition) __builtin_expect(!!(condition), 0)

// Replaces a relaxed atomic load, which compilers do not fold into a comparison.
#ifdef RP_THREAD_SANITIZER
#define RP_READ_SHARED(field) __atomic_load_n(&(field), __ATOMIC_RELAXED)
#else
#define RP_READ_SHARED(field) (field)
#endif

#define RP_LOAD_RELAXED(field) __atomic_load_n(&(field), __ATOMIC_RELAXED)
#define RP_LOAD_ACQUIRE(field) __atomic_load_n(&(field), __ATOMIC_ACQUIRE)
#define RP_STORE_RELAXED(field, value) __atomic_store_n(&(field), value, __ATOMIC_RELAXED)
#define RP_STORE_RELEASE(field, value) __atomic_store_n(&(field), value, __ATOMIC_RELEASE)

// Marks the out-of-line slow path of an inline operation.
#define RP_SLOW_PATH __attribute__((noinline))

#define RP_CODE(name)                                                                              \
  RP_CONVENTION void name([[maybe_unused]] RpCap *cap, [[maybe_unused]] RpWord *sp,                \
                          [[maybe_unused]] RpWord *hp, [[maybe_unused]] RpWord r0,                 \
                          [[maybe_unused]] RpWord r1, [[maybe_unused]] RpWord r2)

typedef RP_CODE(RpCode);

// An unspecified register value, which costs no instruction.
#define RP_UNSET                                                                                   \
  ({                                                                                               \
    RpWord unset;                                                                                  \
    __asm__ volatile("" : "=r"(unset));                                                            \
    unset;                                                                                         \
  })

#define RP_TAKE_REGISTERS(a, b, c, ...) a, b, c
#define RP_PAD_REGISTERS(...) RP_TAKE_REGISTERS(__VA_ARGS__, RP_UNSET, RP_UNSET, ~)
#define RP_TAIL_CALL __attribute__((musttail)) return

// Jumps to `code` with the given values in r0, r1, ….
#define RP_JUMP(code, ...) RP_TAIL_CALL(code)(cap, sp, hp, RP_PAD_REGISTERS(__VA_ARGS__))
// Jumps to `code` with all registers unchanged.
#define RP_JUMP_SAME_REGISTERS(code) RP_TAIL_CALL(code)(cap, sp, hp, r0, r1, r2)

// Stores r0 to r2 in cap->registers, so that C code can index all registers.
#define RP_STORE_REGISTERS()                                                                       \
  (cap->registers[0] = r0, cap->registers[1] = r1, cap->registers[2] = r2)
// Jumps to `code` with r0 to r2 loaded from cap->registers.
#define RP_JUMP_STORED(code)                                                                       \
  RP_TAIL_CALL(code)(cap, sp, hp, cap->registers[0], cap->registers[1], cap->registers[2])

// The code of the top frame.
#define RP_TOP_CODE ((*(const RpInfo **)sp)->code)
#define RP_RETURN(...) RP_JUMP(RP_TOP_CODE, __VA_ARGS__)
#define RP_RETURN_NOTHING() RP_RETURN(RP_UNSET)

// The runtime's plain C functions read and write cap->sp and cap->hp. Call RP_SAVE before such a
// function, and RP_LOAD after it.
#define RP_SAVE() (cap->sp = sp, cap->hp = hp)
#define RP_LOAD() (sp = cap->sp, hp = cap->hp)

// Registers, fields and slots are words. A float occupies the low 32 bits.
RP_INLINE RpWord rp_pack_double(double value) {
  return (union {
           double value;
           RpWord word;
         }){.value = value}
      .word;
}

RP_INLINE double rp_unpack_double(RpWord word) {
  return (union {
           double value;
           RpWord word;
         }){.word = word}
      .value;
}

RP_INLINE RpWord rp_pack_float(float value) {
  return (union {
           float value;
           uint32_t bits;
         }){.value = value}
      .bits;
}

RP_INLINE float rp_unpack_float(RpWord word) {
  return (union {
           float value;
           uint32_t bits;
         }){.bits = (uint32_t)word}
      .value;
}
