# Reads the primop reference, prints the name of each primop that it wraps, and writes two STG modules
# for primops.t. TracedPrimops has a function with the name of each primop. That name hides the primop,
# so the function calls it through an alias in PrimopAliases.

function get_representation(operand) {
  return operand ~ /^(word|addr|float|double)$/ ? operand : "ptr"
}

function format_results(cell,   operands, count, i, text) {
  if (cell == "any" || cell == "never")
    return ""
  count = cell == "none" ? 0 : split(cell, operands, ", ")
  for (i = 1; i <= count; i++)
    text = text (i > 1 ? ", " : "") get_representation(operands[i])
  return " -> (# " text " #)"
}

BEGIN {
  FS = " [|] "
  aliases = "modules/PrimopAliases.stg"
  wrappers = "modules/TracedPrimops.stg"
  print "module PrimopAliases; import no Prelude;" >aliases
  print "foreign logPrimop (int32, addr) -> void = \"log_primop\";" >aliases
  print "module TracedPrimops; import no Prelude; import PrimopAliases;" >wrappers
}

/^[|] `/ && !/^[|] `tagToEnum#`/ {
  name = $1
  gsub(/^[|] `|`$|\\/, "", name)
  parameters = arguments = $2 == "`()`" ? " ()" : ""
  count = parameters ? 0 : split($2, operands, ", ")
  for (i = 1; i <= count; i++) {
    is_lazy_or_unboxed = operands[i] ~ /^(ptr|value|action|handler|word|addr|float|double)$/
    parameters = parameters (is_lazy_or_unboxed ? " x" i "::" get_representation(operands[i]) : " !x" i)
    arguments = arguments " x" i
  }
  signature = parameters format_results($3)
  printf "alias%d%s = do { logPrimop %d# \"%s\"#; `%s`%s };\n", NR, signature, NR, name, name, arguments >aliases
  printf "`%s`%s = alias%d%s;\n", name, signature, NR, arguments >wrappers
  print name
}
