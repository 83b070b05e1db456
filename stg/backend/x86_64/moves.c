// Moves between registers, memory and constants.
#include "stg/backend/x86_64/assembly.h"

static bool is_same_location(RpLocation a, RpLocation b) {
  return a.kind == b.kind && a.kind != RP_IMMEDIATE && a.base == b.base && a.offset == b.offset &&
         a.label == b.label;
}

static void load_immediate(RpAssembly *assembly, RpRegister target, RpLocation source) {
  if (rp_is_xmm(target) && !source.offset) {
    rp_write_line(assembly, "xorps %q,%q", target, target);
  } else if (rp_is_xmm(target)) {
    rp_write_line(assembly, "movsd %Q,%q", rp_get_float_constant(assembly, (uint64_t)source.offset),
                  target);
  } else if (!source.label) {
    rp_write_line(assembly, source.offset == (uint32_t)source.offset ? "movl %L,%l" : "movq %Q,%q",
                  source, target);
  } else if (rp_may_be_in_shared_library(source.label)) {
    rp_write_line(assembly, "movq %a@GOTPCREL(%s),%q", source.label, "%rip", target);
  } else if (assembly->options.position_independent) {
    RpLocation address = rp_make_memory_location(RP_NO_REGISTER, source.offset);
    address.label = source.label;
    rp_write_line(assembly, "leaq %Q,%q", address, target);
  } else {
    rp_write_line(assembly, "movl %L,%l", source, target);
  }
}

static void move_register(RpAssembly *assembly, RpMachineType type, RpRegister target,
                          RpRegister source) {
  if (rp_is_xmm(target) && rp_is_xmm(source))
    rp_write_line(assembly, "movaps %q,%q", source, target);
  else if (type == RP_TYPE_FLOAT && rp_is_xmm(target) != rp_is_xmm(source))
    rp_write_line(assembly, "movd %l,%l", source, target);
  else
    rp_write_line(assembly, "movq %q,%q", source, target);
}

// Only a constant is moved through r11, because otherwise r11 may hold the value saved by
// break_cycle.
static void write_store(RpAssembly *assembly, RpMachineType type, RpLocation target,
                        RpLocation source) {
  if (source.kind == RP_IN_REGISTER && type == RP_TYPE_FLOAT && rp_is_xmm(source.base)) {
    rp_write_line(assembly, "xorps %q,%q\nmovss %Q,%q", RP_XMM15, RP_XMM15, source, RP_XMM15);
    source = rp_make_register_location(RP_XMM15);
  } else if (source.kind != RP_IN_REGISTER && !rp_is_short_immediate(assembly, source)) {
    RpLocation scratch = rp_make_register_location(source.kind == RP_IN_MEMORY ? RP_XMM15 : RP_R11);
    rp_write_move(assembly, type, scratch, source);
    source = scratch;
  }
  rp_write_line(assembly, "movq %Q,%Q", source, target);
}

void rp_write_move(RpAssembly *assembly, RpMachineType type, RpLocation target, RpLocation source) {
  if (source.kind == RP_NO_LOCATION || target.kind == RP_NO_LOCATION ||
      is_same_location(target, source))
    return;
  if (target.kind == RP_IN_MEMORY)
    write_store(assembly, type, target, source);
  else if (source.kind == RP_IMMEDIATE)
    load_immediate(assembly, target.base, source);
  else if (source.kind == RP_IN_MEMORY)
    rp_write_line(assembly, "movq %Q,%Q", source, target);
  else
    move_register(assembly, type, target.base, source.base);
}

void rp_write_extension(RpAssembly *assembly, RpAccess access, RpLocation source,
                        RpRegister target) {
  static const char *const formats[] = {"movsbq %B,%q", "movzbl %B,%l", "movswq %W,%q",
                                        "movzwl %W,%l", "movslq %L,%q", "movl %L,%l",
                                        "movq %Q,%q",   "movss %Q,%q",  "movsd %Q,%q"};
  rp_write_line(assembly, formats[access], source, target);
}

static bool is_move_source(const RpMove *moves, size_t count, RpLocation location) {
  for (size_t i = 0; i < count; i++)
    if (is_same_location(moves[i].source, location))
      return true;
  return false;
}

// All remaining `moves` form cycles. Saves the target of the first in r11, which unblocks that
// move.
static void break_cycle(RpAssembly *assembly, RpMove *moves, size_t count) {
  RpLocation saved = moves[0].target;
  bool is_saved = false;
  for (size_t i = 0; i < count; i++) {
    if (!is_same_location(moves[i].source, saved))
      continue;
    if (!is_saved)
      rp_write_move(assembly, moves[i].type, rp_make_register_location(RP_R11), saved);
    is_saved = true;
    moves[i].source = rp_make_register_location(RP_R11);
  }
}

// Usually only moves to registers depend on other moves, so few take part in the quadratic search.
static void write_dependent_moves(RpAssembly *assembly, RpMove *moves, size_t count) {
  size_t pending = 0;
  for (size_t i = 0; i < count; i++) {
    RpMove move = moves[i];
    if (move.source.kind == RP_NO_LOCATION || is_same_location(move.target, move.source))
      continue;
    if (move.target.kind == RP_IN_REGISTER || move.is_target_read)
      moves[pending++] = move;
    else
      rp_write_move(assembly, move.type, move.target, move.source);
  }
  while (pending) {
    size_t blocked = 0;
    for (size_t i = 0; i < pending; i++) {
      RpMove move = moves[i];
      if (is_move_source(moves, blocked, move.target) ||
          is_move_source(moves + i, pending - i, move.target))
        moves[blocked++] = move;
      else
        rp_write_move(assembly, move.type, move.target, move.source);
    }
    if (blocked == pending)
      break_cycle(assembly, moves, pending);
    pending = blocked;
  }
}

// Constants come last, since they read nothing.
void rp_write_parallel_moves(RpAssembly *assembly, RpMove *moves, size_t count) {
  size_t dependent_count = 0;
  for (size_t i = 0; i < count; i++) {
    RpMove move = moves[i];
    if (move.source.kind == RP_IMMEDIATE)
      continue;
    moves[i] = moves[dependent_count];
    moves[dependent_count++] = move;
  }
  write_dependent_moves(assembly, moves, dependent_count);
  for (size_t i = dependent_count; i < count; i++)
    rp_write_move(assembly, moves[i].type, moves[i].target, moves[i].source);
}
