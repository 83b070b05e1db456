#!/bin/sh
# Dependencies point the way that docs/architecture.md says, in the compiler and in the runtime.
. "$SOURCE/testsuite/harness/tap.sh"
architecture=$SOURCE/docs/architecture.md

# stg/ghc is left out: its C is part of programs, not of the compiler.
(cd "$SOURCE/stg" && grep -ro --exclude-dir=ghc '^#include "\(stg\|rts\)/[a-z]*' .) |
  sed 's,^\./\([a-z]*\).*"\(stg/\)\?,\1 ,' | awk '$1 != $2' | sort -u >edges
assert_success 'the directories of stg/ include each other' test -s edges
assert_success 'the includes of stg/ have no cycle' tsort edges
list_unexpected_edges() {
  while read -r from to; do
    grep -q "\<$from\>.*─►.*\<$to\>" "$architecture" || echo "$from includes $to"
  done <edges
}
assert_no_output 'the includes of stg/ follow the arrows' list_unexpected_edges

# Reads lines `USER USED`, which are paths. Prints each that points to a later or unknown layer.
find_violations() {
  awk -v order="$(grep '^base < ' "$architecture")" '
    function get_layer(path) {
      sub(/^(rts\/)?(include\/)?(reprise\/)?/, "", path)
      if (path == "config.h") return "base"
      if (path == "signal.h") return "thread"
      if (path ~ /^(embed|generated|machine)\.h$/) return "embed"
      sub(/\/.*/, "", path)
      return path
    }
    BEGIN {
      level_count = split(order, levels, / < /)
      for (level = 1; level <= level_count; level++)
        for (i = split(levels[level], names, /, /); i > 0; i--) level_of[names[i]] = level
    }
    !(get_layer($1) in level_of) || !(get_layer($2) in level_of) ||
      level_of[get_layer($2)] > level_of[get_layer($1)]'
}

# Usage: list_includes ROOT
# An include without a directory is of a file in primops/, beside the one that has it.
list_includes() {
  (cd "$1" && grep -ro '^#include "[a-z]*/[^"]*' rts primops --include='*.[ch]') | sed 's/:#include "/ /'
}

# Usage: list_references OBJECT-DIRECTORY
list_references() {
  (cd "$1" && find rts primops -name '*.o' -exec nm --print-file-name --portability --extern-only {} +) |
    awk '{ sub(/:$/, "", $1) }
         $3 ~ /^[Uvw]$/ { users[++count] = $1; symbols[count] = $2; next }
         { definers[$2] = $1 }
         END { for (i = 1; i <= count; i++)
                 if (symbols[i] in definers) print users[i], definers[symbols[i]], symbols[i] }'
}

# Usage: has_no_violation FILE MINIMUM-LINE-COUNT
has_no_violation() {
  [ "$(wc -l <"$1")" -ge "$2" ] && find_violations <"$1" >violations && ! grep . violations
}

list_includes "$SOURCE" >includes
assert_success "the runtime's includes follow the layers" has_no_violation includes 400
for variant in runtime runtime-debug; do
  # An object file outlasts a source file that has moved.
  list_references "$BUILD/obj/$variant" | while read -r user definer symbol; do
    [ -f "$SOURCE/${user%.o}.c" ] && [ -f "$SOURCE/${definer%.o}.c" ] && echo "$user $definer $symbol"
  done >references
  assert_success "the link references of obj/$variant follow the layers" has_no_violation references 400
done

mkdir -p faulty/rts/heap faulty/rts/thread faulty/primops
echo '#include "rts/thread/thread.h"' >faulty/rts/heap/include.c
assert_equal 'an include against the order is reported' "$(list_includes faulty | find_violations)" \
  'rts/heap/include.c rts/thread/thread.h'
echo '.quad upper' | as -o faulty/rts/heap/lower.o
echo '.globl upper; upper:' | as -o faulty/rts/thread/upper.o
assert_equal 'a link reference against the order is reported' "$(list_references faulty | find_violations)" \
  'rts/heap/lower.o rts/thread/upper.o upper'

for layer in $(grep '^base < ' "$architecture" | sed 's/ < primops.*//' | tr -cs '[:lower:]' ' '); do
  assert_success "the header of the layer $layer states its invariants" \
    grep -qs '^// Invariants$' "$SOURCE/rts/$layer/$layer.h" "$SOURCE/rts/include/reprise/$layer/$layer.h"
done
done_testing
