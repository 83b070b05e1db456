# Turns the output of `readelf --syms --wide` into assembly for rp_runtime_symbols, an array of
# RpLinkedSymbol.
BEGIN {
  print ".section .note.GNU-stack,\"\",%progbits"
  print ".section .data.rel.ro,\"aw\"\n.p2align 3"
  print ".globl rp_runtime_symbols\n.hidden rp_runtime_symbols\nrp_runtime_symbols:"
}
$5 == "GLOBAL" && $4 != "TLS" && $(NF - 1) != "UND" {
  printf ".pushsection .rodata\n1: .asciz \"%s\"\n.popsection\n.quad 1b, %s\n", $NF, $NF
}
END { print ".quad 0, 0" }
