// The debug runtime's traces of the scheduler, the collector and control operations: +RTS -Ds, -Dg
// and -Dc.
#pragma once

#include "rts/base/base.h"

[[gnu::format(printf, 3, 4)]] void rp_print_trace(const RpCap *cap, const char *class_name,
                                                  const char *format, ...);

#ifdef RP_DEBUG
#define RP_IS_TRACING(cap, class) ((cap)->runtime->options.traces.class)
#else
#define RP_IS_TRACING(cap, class) ((void)(cap), false)
#endif

// `class` is a field of RpTraceClasses. The other arguments are evaluated only while tracing.
#define RP_TRACE(cap, class, ...)                                                                  \
  (RP_IS_TRACING(cap, class) ? rp_print_trace(cap, #class, __VA_ARGS__) : (void)0)
