# Prints an STG program of `size` parts, whose output is 1 + 2 + ... + size.
# Its `shape` is many_functions or long_function.

function print_part(n) {
  printf "data Tree%d = Leaf%d | Node%d ptr ptr ptr;\n", n, n, n
  printf "insert%d x tree = case tree of {\n", n
  printf "  Leaf%d -> Node%d Leaf%d x Leaf%d;\n", n, n, n, n
  printf "  Node%d left y right ->\n", n
  printf "    if x < y then Node%d (insert%d x left) y right\n", n, n
  printf "    else Node%d left y (insert%d x right)\n};\n", n, n
  printf "fold%d f seed tree = case tree of {\n", n
  printf "  Leaf%d -> seed;\n", n
  printf "  Node%d left x right -> fold%d f (f (fold%d f seed left) x) right\n};\n", n, n, n
  printf "part%d total = do {\n", n
  printf "  !tree <- foldr insert%d Leaf%d [%d, 2, -2];\n", n, n, n
  printf "  !more <- fold%d (\\sum x -> sum + x) total tree;\n", n
  printf "  part%d more\n};\n", n - 1
}

function print_many_functions(n) {
  print "part0 total = total;"
  for (n = 1; n <= size; n++)
    print_part(n)
  printf "main () = print (part%d 0);\n", size
}

function print_long_function(n) {
  print "main () = do {\n  !total0 <- sum [];"
  for (n = 1; n <= size; n++) {
    printf "  !items%d <- map (\\x -> x + %d) [total%d];\n", n, n, n - 1
    printf "  !total%d <- case items%d of { Nil -> 0; Cons x rest -> x + length rest };\n", n, n
  }
  printf "  print total%d\n};\n", size
}

BEGIN {
  if (shape == "many_functions")
    print_many_functions()
  else
    print_long_function()
}
