// Tail calls (Note [Registers on x86-64]), and calls to and from C by the System V ABI.
#include "reprise/base/capability.h"
#include "reprise/base/safe_call.h"
#include "stg/backend/x86_64/generator.h"

enum { FLOAT_ARGUMENT_REGISTERS = 8 };

static const RpRegister argument_registers[] = {RP_R15, RP_RDI, RP_RSI, RP_R8, RP_R9,
                                                RP_RBX, RP_R10, RP_RCX, RP_RDX};
static const RpRegister c_registers[] = {RP_RDI, RP_RSI, RP_RDX, RP_RCX, RP_R8, RP_R9};

RpLocation rp_locate_argument(RpConvention *convention, RpMachineType type) {
  uint32_t index = convention->index++;
  RpLocation in_capability = rp_make_memory_location(
      RP_CAP_REGISTER, (int64_t)(offsetof(RpCap, registers) + index * sizeof(RpWord)));
  if (convention->kind == RP_ORDINARY_CALL)
    return index < RP_REGISTERS ? rp_make_register_location(argument_registers[index])
                                : in_capability;
  if (rp_is_float_type(type) && convention->float_count < FLOAT_ARGUMENT_REGISTERS)
    return rp_make_register_location((RpRegister)(RP_XMM0 + convention->float_count++));
  if (convention->kind == RP_C_CALL) {
    if (type == RP_TYPE_WORD && convention->word_count < G_N_ELEMENTS(c_registers))
      return rp_make_register_location(c_registers[convention->word_count++]);
    return rp_make_memory_location(RP_RSP, (int64_t)(convention->stack_count++ * sizeof(RpWord)));
  }
  // The closure's register is reserved even if no closure is passed, so that both entries agree.
  if (type == RP_TYPE_VOID && index)
    return (RpLocation){.kind = RP_NO_LOCATION};
  if (!rp_is_float_type(type) && convention->word_count < G_N_ELEMENTS(argument_registers))
    return rp_make_register_location(argument_registers[convention->word_count++]);
  return in_capability;
}

static void add_argument_moves(RpGenerator *generator, const RpValue *call,
                               RpConvention *convention) {
  for (uint32_t i = 1; i < call->operand_count; i++)
    rp_add_move(generator, rp_locate_argument(convention, call->operands[i]->type),
                call->operands[i]);
}

// Returns a register that holds `value` after the pending moves, adding a move if necessary.
static RpRegister preserve_across_moves(RpGenerator *generator, const RpValue *value) {
  RpLocation location = rp_locate_value(generator, value);
  bool is_preserved = location.kind == RP_IN_REGISTER;
  for (guint i = 0; is_preserved && i < generator->moves->len; i++) {
    RpMove move = g_array_index(generator->moves, RpMove, i);
    is_preserved = move.target.kind != RP_IN_REGISTER || move.target.base != location.base;
  }
  if (!is_preserved)
    rp_add_move(generator, rp_make_register_location(RP_RAX), value);
  return is_preserved ? location.base : RP_RAX;
}

const RpLabel *rp_generate_tail_call(RpGenerator *generator, const RpValue *call) {
  const RpValue *code = call->operands[0];
  add_argument_moves(generator, call,
                     &(RpConvention){.kind = call->is_direct ? RP_DIRECT_CALL : RP_ORDINARY_CALL});
  if (code->opcode == RP_OP_ADDRESS) {
    rp_flush_moves(generator);
    return code->label;
  }
  bool is_folded = rp_get_value_state(generator, code)->is_folded;
  RpRegister base = preserve_across_moves(generator, is_folded ? code->operands[0] : code);
  rp_flush_moves(generator);
  RP_WRITE(generator, "jmp *%Q",
           is_folded ? rp_make_memory_location(base, code->offset)
                     : rp_make_register_location(base));
  return nullptr;
}

// Rounds up so that, with the return address already pushed, the stack is 16-byte aligned.
static int64_t get_frame_bytes(uint32_t word_count) {
  return (int64_t)((word_count | 1) * sizeof(RpWord));
}

static void adjust_c_stack(RpAssembly *assembly, int64_t size_bytes, bool has_frame_information) {
  rp_write_line(assembly, "subq $%d,%q", size_bytes, RP_RSP);
  if (has_frame_information)
    rp_write_line(assembly, ".cfi_adjust_cfa_offset %d", size_bytes);
}

// The capability's spill slots and registers may be overwritten while the flag is set, so it is
// set after the arguments have been moved.
static void write_safe_call_flag(RpGenerator *generator, bool is_in_safe_call) {
  RP_WRITE(generator, "movb $%d,%Q", (int64_t)is_in_safe_call,
           rp_make_memory_location(RP_HP_REGISTER, offsetof(RpForeignStatus, is_in_safe_call)));
}

void rp_generate_call(RpGenerator *generator, const RpValue *call) {
  RpAssembly *assembly = generator->assembly;
  const RpValue *callee = call->operands[0];
  RpConvention convention = {.kind = RP_C_CALL};
  add_argument_moves(generator, call, &convention);
  if (callee->opcode != RP_OP_ADDRESS)
    rp_add_move(generator, rp_make_register_location(RP_R10), callee);
  rp_preserve_registers(generator, ~(rp_get_register_bit(RP_RBX) | rp_get_register_bit(RP_R15)));
  int64_t frame_bytes = get_frame_bytes(convention.stack_count);
  adjust_c_stack(assembly, frame_bytes, assembly->options.debug_info);
  rp_flush_moves(generator);
  // A foreign function may be variadic, so rax holds the number of vector registers with arguments.
  if (callee->opcode != RP_OP_ADDRESS || callee->label->linkage != RP_LINK_IMPORTED)
    RP_WRITE(generator, "movl $%d,%l", (int64_t)convention.float_count, RP_RAX);
  if (call->is_ordered)
    write_safe_call_flag(generator, true);
  if (callee->opcode == RP_OP_ADDRESS)
    RP_WRITE(generator, "call %a@PLT", callee->label);
  else
    RP_WRITE(generator, "call *%q", RP_R10);
  if (call->is_ordered)
    write_safe_call_flag(generator, false);
  adjust_c_stack(assembly, -frame_bytes, assembly->options.debug_info);
  if (call->type != RP_TYPE_VOID)
    rp_assign_register(generator, call, call->type == RP_TYPE_WORD ? RP_RAX : RP_XMM0);
}

void rp_write_export_stub(RpAssembly *assembly, const RpExportStub *stub) {
  int64_t frame_bytes = get_frame_bytes(stub->parameter_count);
  rp_write_line(assembly, ".section .text.%d,\"ax\",@progbits", (int64_t)stub->label->id + 1);
  rp_declare_symbol(assembly, stub->label, "function");
  rp_write_line(assembly, ".p2align 4\n%a:\n.cfi_startproc", stub->label);
  adjust_c_stack(assembly, frame_bytes, true);
  RpConvention convention = {.kind = RP_C_CALL};
  for (uint32_t i = 0; i < stub->parameter_count; i++) {
    RpAccess access = stub->parameters[i];
    RpLocation source = rp_locate_argument(&convention, rp_get_access_type(access));
    if (source.kind == RP_IN_MEMORY)
      source.offset += frame_bytes + (int64_t)sizeof(RpWord);
    rp_write_move(assembly, rp_get_access_type(access), rp_make_register_location(RP_RAX), source);
    if (access != RP_ACCESS_DOUBLE)
      rp_write_extension(assembly, access == RP_ACCESS_FLOAT ? RP_ACCESS_UINT32 : access,
                         rp_make_register_location(RP_RAX), RP_RAX);
    rp_write_line(assembly, "movq %q,%Q", RP_RAX,
                  rp_make_memory_location(RP_RSP, (int64_t)(i * sizeof(RpWord))));
  }
  rp_write_line(assembly, "leaq %a(%s),%q\nmovq %q,%q\ncall rp_call_export@PLT", stub->record,
                "%rip", RP_RDI, RP_RSP, RP_RSI);
  if (rp_is_float_type(stub->result))
    rp_write_move(assembly, stub->result, rp_make_register_location(RP_XMM0),
                  rp_make_register_location(RP_RAX));
  adjust_c_stack(assembly, -frame_bytes, true);
  rp_write_line(assembly, "ret\n.cfi_endproc\n.size %a,.-%a", stub->label, stub->label);
}
