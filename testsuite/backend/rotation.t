#!/bin/sh
# A loop or a call that rotates its arguments is a parallel move with one long cycle. As the count
# grows, the cycle passes through registers, the frame and the capability's register array.
. "$SOURCE/testsuite/backend/common.sh"

# write_program REP SUFFIX STEP: the program rotates each list by STEP five times, and prints it.
write_program() {
  awk -v rep="$1" -v suffix="$2" -v step="$3" '
    function list(pattern, first,   i, item, text) {
      for (i = 0; i < count; i++) {
        item = pattern
        sub(/N/, (first + i) % count, item)
        text = text " " item
      }
      return text
    }
    BEGIN {
      print "foreign putchar (int32) -> int32 = \"putchar\";"
      to_word = rep == "word" ? "" : rep "2Int# "
      for (count = 2; count <= 26; count++) {
        parameters = " n::word" list("xN::" rep, 0)
        body = " = if n ==# 0# then do {" list("putchar (97# +# " to_word "xN);", 0) " putchar 10# } else "
        rotated = " (n -# 1#)" list("xN", count + step)
        print "even" count parameters body "odd" count rotated ";"
        print "odd" count parameters body "even" count rotated ";"
        print "joined" count parameters " = join { loop" parameters body "loop" rotated " } in loop n" list("xN", 0) ";"
        for (kind = 0; kind < 2; kind++) {
          calls = calls "  _ <- (hide " (kind ? "joined" : "even") count ") 5#" list("N" suffix, 0) ";\n"
          for (i = 0; i < count; i++)
            printf "%c", 97 + (i + 5 * (count + step)) % count >"expected"
          print "" >"expected"
        }
      }
      print "hide x = do { variable <- newMutVar# x; readMutVar# variable };"
      print "main () = do {\n" calls "  Unit\n};"
    }' >main.stg
}

for rep in 'word #' 'float .0#' 'double .0##'; do
  for step in 1 -1; do
    write_program "${rep% *}" "${rep#* }" $step
    for option in -O0 --unchecked; do
      run_command "$REPRISE" run $option main.stg
      assert_last_run "rotating ${rep% *} arguments by $step preserves them with $option" 0 expected /dev/null
    done
  done
done
done_testing
