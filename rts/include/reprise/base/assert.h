// Assertions of invariants. Only the debug runtime evaluates them.
#pragma once

[[noreturn, gnu::cold]] void rp_fail_assertion(const char *file, int line, const char *invariant);

// `invariant` is a string literal that states what `condition` checks.
#ifdef RP_DEBUG
#define RP_ASSERT(condition, invariant)                                                            \
  ((condition) ? (void)0 : rp_fail_assertion(__FILE__, __LINE__, invariant))
#else
#define RP_ASSERT(condition, invariant) ((void)sizeof(!(condition)))
#endif
