#!/bin/sh
# The order of C finalisers at exit, and calls from C after shutdown.
. "$SOURCE/testsuite/embed/common.sh"

cat >main.stg <<'END'
import Foreign.Dynamic;
foreign atExit (addr, addr) -> int32 = "on_exit";
foreign export late () -> void = "late";
late () = Unit;

add weak function::addr text::addr = addCFinalizerToWeak# function text 0# (nullAddr# ()) weak;
withWeak use = do { key <- newMutVar# Unit; makeStablePtr# key; weak <- mkWeakNoFinalizer# key Unit; use weak };
withLateCallback use = case newCallback "() -> void" (\() -> Unit) of { Ptr callback -> use callback };

modes = [
  Pair "order" (\() -> withWeak (\first -> withWeak (\second -> do {
    add first &puts "b"#; add second &puts "c"#; add first &puts "a"#; Unit
  }))),
  Pair "callback" (\() -> withLateCallback (\callback::addr -> I# (atExit callback (nullAddr# ())))),
  Pair "export" (\() -> I# (atExit &late (nullAddr# ()))),
  Pair "finaliser" (\() -> withWeak (\weak -> withLateCallback (\callback::addr -> do {
    add weak &puts "still runs"#; add weak callback ""#; Unit
  }))),
  Pair "free" (\() -> do {
    freeStablePtr# (nullAddr# ());
    stable::addr <- makeStablePtr# 1;
    freeStablePtr# stable;
    freeStablePtr# stable;
    first::addr <- makeStablePtr# 2;
    makeStablePtr# 3;
    print (deRefStablePtr# first)
  }),
  Pair "dereference" (\() -> print (deRefStablePtr# (nullAddr# ())))];

main () = case lookup (head (getArgs ())) modes of { Just action -> action () };
END
assert_success 'the program builds' "$REPRISE" build -O0 --unchecked main.stg -o program
assert_equal 'the oldest weak pointer is finalised first, by its newest finaliser' "$(./program order | xargs)" 'a b c'
assert_failure 'a callback after shutdown is reported' 'called after its runtime has shut down' ./program callback
assert_failure 'a call of an export after shutdown is reported' 'has no runtime' ./program export
assert_failure 'a finaliser that calls back at exit is reported' 'C called back' ./program finaliser
assert_equal 'the other finalisers run after a finaliser fails' "$(cat "$stdout")" 'still runs'
assert_stdout 'freeing a null or dead stable pointer has no effect' 2 ./program free
assert_failure 'dereferencing a null stable pointer fails' 'the stable pointer has been freed' ./program dereference

cat >Guest.stg <<'END'
module Guest;
foreign export make () -> addr = "make_callback";
make () = newCallback# "() -> void"# (\() -> Unit);
END
cat >host.c <<'END'
#include <pthread.h>
#include <reprise/embed.h>
extern const RpLibrary rp_library_Guest;
void (*make_callback(void))(void);
static void *close_host(void *host) {
  rp_host_close(host);
  return 0;
}
int main(int argc, char **argv) {
  RpHost *host = rp_host_open(&rp_library_Guest, 0, 0);
  void (*callback)(void) = make_callback();
  pthread_t thread;
  pthread_create(&thread, 0, close_host, host);
  pthread_join(thread, 0);
  if (argc > 1)
    make_callback();
  else
    callback();
}
END
assert_success 'a library builds' "$REPRISE" build -O0 --library Guest.stg -o guest.o
assert_success "the library's host builds" compile_host "$BUILD" host.c guest.o -o host
assert_failure 'a callback of a closed host is reported' 'called after its runtime has shut down' ./host
assert_failure 'an export of a host that another OS thread closed is reported' 'has no runtime' ./host export
done_testing
