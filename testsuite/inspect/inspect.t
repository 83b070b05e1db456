#!/bin/sh
# The inspector on huge and shared structures, through Graphviz, and from C.
# shellcheck disable=SC2016
. "$SOURCE/testsuite/embed/common.sh"

cat >large.stg <<'END'
import Debug.Inspect;
deep n::word = if n ==# 0# then shift# (\k () -> (# k #)) else do { r <- deep (n -# 1#); Pair r (I# n) };
-- Each round resumes the continuation inside itself, which doubles its frames.
double !k rounds::word = if rounds ==# 0# then k else do {
  !tag <- newPromptTag# ();
  !both <- prompt# tag (\() -> k (\() -> k (\() -> control0# tag (\c () -> (# c #))) ()) ());
  double both (rounds -# 1#)
};
main () = do {
  what : _ <- getArgs ();
  !text <- if what == "deep" then do { !k <- reset# (\() -> deep 1000000#); inspectUpTo 20 (Pair k k) }
    else if what == "graph" then do { !k <- reset# (\() -> deep 10000#); inspectGraphUpTo 40 k }
    else if what == "shared" then do {
      !k <- reset# (\() -> deep 5000#);
      !tag <- newPromptTag# ();
      !again <- prompt# tag (\() -> k (\() -> control0# tag (\c () -> (# c #))) ());
      inspectUpTo 20000 [k, again] }
    else if what == "doubled" then do { !k <- reset# (\() -> deep 10#); !huge <- double k 200#; inspect huge }
    else do { !long <- range 1 300000; length long; inspectUpTo 1000000 long };
  putStr text
};
END
assert_success 'the program with large structures builds' "$REPRISE" build large.stg -o large
require_success ./large deep >out
assert_equal 'a deep continuation shows the requested number of frames' "$(grep -c '^    [0-9]*\. deep' out)" 20
assert_success 'a deep continuation counts the omitted frames' grep -x '  (999980 more frames)' out
require_success ./large shared >out
assert_equal 'every frame of two continuations is shown' "$(grep -c '^    [0-9]*\. deep' out)" 10000
assert_equal 'the last frame of each continuation returns to the resumer' "$(grep -c 'returns to the resumer' out)" 2
assert_success 'a chunk that two continuations share has one number' test "$(grep -cx '  in frozen chunk 1' out)" -ge 2
require_success ./large doubled >out
assert_success '2^200 shared frames are neither all searched nor all counted' \
  grep -x '  (at least 10000001 more frames)' out
assert_equal 'a long list needs no C stack' \
  "$(sh -c 'ulimit -s 256 && ./large list' | tail -n 1)" '#300000 Cons 300000 Nil'

# Prints the texts that Graphviz would draw.
list_graph_labels() {
  dot -Tjson 2>&1 | perl -MJSON::PP -0777 -ne '
    binmode STDOUT, ":utf8";
    print "$_->{text}\n" for grep { $_->{op} eq "T" } map { @{$_->{_ldraw_} // []} } @{decode_json($_)->{objects}}'
}
./large graph | list_graph_labels >out
assert_success 'a graph has the chunks' grep -x 'in frozen chunk 1' out
assert_success 'a graph counts the omitted frames' grep -x '(9960 more frames)' out

"$REPRISE" run -O0 "$SOURCE/examples/apples.stg" graph >apples.dot
assert_equal 'the graph of apples.stg has a node for each frame and object' \
  "$(dot -Tplain apples.dot | grep -c '^node')" 12
assert_equal 'the graph of apples.stg has two edges to the shared basket' \
  "$(dot -Tplain apples.dot | grep -c '^edge [^ ]* o4 ')" 2
"$REPRISE" run "$SOURCE/examples/counters.stg" graph | dot -Tplain | awk '$1 == "edge" { print $2, $3 }' | sort >out
assert_equal 'the counters share their code and not their cell' \
  "$(grep -v ^o1 out | tr '\n' ,)" 'o2 c1,o2 o4,o3 c1,o3 o5,'

cat >names.stg <<'END'
import Debug.Inspect;
data T = `</td>"]; x -> y [` ptr;
@"<b>&lt;.hs":1:2 `f\\N {ü}` `a\n\u{ffff}]]>` = \_ -> `a\n\u{ffff}]]>`;
main () = do {
  !closure <- `f\\N {ü}` '<';
  !text <- inspectGraph (`</td>"]; x -> y [` closure);
  putStr text
};
END
"$REPRISE" run -O0 names.stg | list_graph_labels >out
assert_success 'a constructor name is escaped in a graph' grep -xF ' </td>"]; x -> y [' out
assert_success 'function and file names are escaped in a graph' \
  grep -xF ' function f\N {ü} at <b>&lt;.hs:1:2, arity 1' out
assert_success 'a variable name is escaped in a graph' grep -xF "a\\x0a\\xef\\xbf\\xbf]]> = '<'" out

cat >Guest.stg <<'END'
module Guest (pause, lazy, fail);
pause n = reset# (\() -> do { more <- shift# (\k () -> (# k #)); Pair n more });
lazy = error "evaluated";
fail f = do { result <- f Unit; Just result };
END
cat >host.c <<'END'
#include <reprise/embed.h>
#include <stdio.h>
#include <stdlib.h>
extern const RpLibrary rp_library_Guest;
static void show(char *text) {
  fputs(text ? text : "rejected\n", stdout);
  free(text);
}
int main(int argc, char **argv) {
  RpHost *host = rp_host_open(&rp_library_Guest, NULL, NULL);
  RpValue *lazy = rp_host_lookup(host, "lazy");
  RpValue *k = rp_host_apply(host, rp_host_lookup(host, "pause"), &lazy, 1);
  if (argc > 1)
    return fputs(rp_value_inspect_graph(host, k, 10), stdout) < 0;
  show(rp_value_inspect(host, k, 10));
  rp_value_release(host, k);
  show(rp_value_inspect(host, k, 10));
  RpValue *number = rp_value_from_int(host, 1);
  rp_host_apply(host, rp_host_lookup(host, "fail"), &number, 1);
  fputs(rp_host_error(host)->backtrace, stdout);
  return !rp_host_close(host);
}
END
require_success "$REPRISE" build --library Guest.stg -o guest.o
assert_success 'the C host builds' compile_host "$BUILD" host.c guest.o -o host
assert_stdout 'the C API describes a continuation, rejects a released handle, and reports a backtrace' \
  '#1 continuation, resumes under a reset
  in the continuation itself
    1. pause at Guest.stg:2:39, returns to the resumer
         n = #2
#2 thunk in lazy at Guest.stg:3:1, code 1
rejected
  in fail at Guest.stg:4:25' ./host
ASAN_OPTIONS=detect_leaks=0 ./host graph | list_graph_labels >out
assert_success 'the C API writes the graph of a continuation' grep -x 'n = #2' out

printf 'import Debug.Inspect;\nf x = \\_ -> x;\nmain () = do { !g <- f 1; !text <- inspect g; putStr text };' >small.stg
assert_stdout '--names-only leaves out positions and variables' '#1 function f, arity 1, code 1
     _ = 1' "$REPRISE" run -O0 --names-only small.stg
done_testing
