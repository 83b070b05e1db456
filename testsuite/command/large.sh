# shellcheck shell=sh
# Programs of the shapes that front ends generate. write_SHAPE SIZE prints a program of that
# size, whose output is SIZE.

# run_with_limits COMMAND...: limits CPU time, and address space unless a sanitizer or emulator needs more.
# shellcheck disable=SC3045
run_with_limits() (
  is_sanitized || is_emulated || ulimit -v 8000000
  ulimit -t "${TEST_TIMEOUT:-120}"
  "$@"
)

# repeat_text COUNT TEXT: the text that many times, with each % as its number and each ^ as one less.
repeat_text() {
  perl -e '($n, $t) = @ARGV; print $t =~ s/%/$_/gr =~ s/\^/$_ - 1/ger, "\n" for 1 .. $n' "$1" "$2"
}

# The optimiser cannot know that `one` is 1.
write_main() {
  echo "one = I# (argumentCount# ()); main () = print ($1);"
}

write_constant_list() {
  echo "xs = [$(repeat_text $(($1 - 1)) %,) $1];"
  write_main 'length xs * one'
}

write_list_of_variables() {
  echo "f x y = [$(repeat_text $(($1 / 2 - 1)) 'x, y,') x, y];"
  write_main 'sum (f one one)'
}

write_list_of_calls() {
  echo "f g = [$(repeat_text $(($1 - 1)) 'g %#,') g $1#];"
  write_main 'maximum (head [f] I#)'
}

write_nested_cases() {
  echo "f x0 = $(repeat_text "$1" 'case x^ of { _ : x% ->') head x$1 $(repeat_text "$1" '}');"
  write_main 'f (iterate ((+) one) 0)'
}

write_nested_ifs() {
  echo "f n::word = $(repeat_text "$1" 'if n <=# %# then % else') 0;"
  write_main "f (argumentCount# () *# $1#)"
}

write_alternatives() {
  echo "f n::word = case n of { $(repeat_text "$1" '%# -> %;') _ -> 0 };"
  write_main "f (argumentCount# () *# $1#)"
}

write_local_functions() {
  echo "f y = let { g0 z = y; $(repeat_text "$1" 'g% z = if z == 0 then g^ y else g^ z;') } in g$1 y;"
  write_main "f (one * $1)"
}

write_operators() {
  echo "f x::word = x $(repeat_text $(($1 - 1)) '+# argumentCount# ()');"
  write_main 'I# (f 1#)'
}

write_statements() {
  echo "step v = do { !n <- readMutVar# v; !m <- n + one; writeMutVar# v m };"
  echo "f v = do { $(repeat_text "$1" 'step v;') readMutVar# v };"
  write_main 'do { v <- newMutVar# 0; f v }'
}

write_lets() {
  echo "f x0 = $(repeat_text "$1" 'let x% = x^ + one in') x$1;"
  write_main 'f 0'
}

write_parameters() {
  echo "f $(repeat_text "$1" x%) = $(repeat_text "$1" 'x% +') 0;"
  write_main "head [f] $(repeat_text "$1" one) + f $(repeat_text "$1" 0)"
}

write_fields() {
  echo "data T = T $(repeat_text "$1" ptr); make x = T $(repeat_text "$1" x);"
  echo "f t = case t of { T $(repeat_text "$1" x%) -> $(repeat_text "$1" 'x% +') 0 };"
  write_main 'f (head (map make [one]))'
}

write_constructors() {
  echo "data T = $(repeat_text "$1" 'C% ptr |') C;"
  echo "f t = case t of { $(repeat_text "$1" 'C% x -> x * %;') };"
  write_main "f (head (map C$1 [one]))"
}

write_lines() {
  echo 'f0 n::word = I# n;'
  repeat_text $(($1 / 4)) 'f% n::word = case n of {
    -%# -> f^ 0#;
    _ -> f^ (n +# 4#)
  };'
  write_main "f$(($1 / 4)) (argumentCount# () -# 1#)"
}

# Defines $1 variables, which are all used after `$2 (\() -> …)` has begun.
write_live_variables() {
  echo "f v = do { $(repeat_text "$1" 'x% <- readIntArray# v 0#;')"
  echo "$2 (\\() -> I# ($(repeat_text "$1" 'x% +#') 0#)) };"
  write_main 'do { v <- newByteArray# 8#; writeIntArray# v 0# 1#; f v }'
}

write_captured() { write_live_variables "$1" '(\m -> head [m] ())'; }
write_live_in_reset() { write_live_variables "$1" 'reset#'; }

# A module with literals of a megabyte, and every kind of name.
write_long_literals() {
  echo 'foreign strlen (addr) -> uint64 = "strlen"; bytes::addr = "%"#;'
  echo 'foreign export same (int64) -> int64 = "same"; same n::word () -> word = n;'
  echo 'foreign safe call (int64) -> int64 = "same"; data T = A | B ptr;'
  echo 'f0 x = case x of { I# n -> I# (call n) };'
  repeat_text "$1" "c% = B (one * %); f% x = case c% of { A -> 0; B _ ->
    if strlen \"%LONG\"# ># strlen bytes then f^ (x + one) else c^ };" |
    perl -pe 's/LONG/"text " x 220_000/e'
  echo 'c0 = A;'
  write_main "f$1 0"
}
