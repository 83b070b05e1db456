#!/bin/sh
# Both processes continue after fork(2). The output is the child's wait status.
. "$SOURCE/testsuite/os/common.sh"

! is_sanitized || skip_all 'a sanitizer does not support threads in a forked child'
! is_emulated || skip_all 'an emulator does not support threads in a forked child'
build_program fork
assert_stdout 'the child preempts and exits' 0 ./fork preempt +RTS -l -sstatistics
assert_equal 'only the parent ends the eventlog' \
  "$(od -An -v -tx1 fork.eventlog | tr -d '\n' | grep -o '52 65 70 72 69 73 65 2d' | wc -l)" 1
assert_stdout 'the child has all the capabilities' 0 ./fork preempt +RTS -N4
assert_stdout 'the child has its own epoll instance' 0 ./fork epoll +RTS -I1000
assert_stdout 'the child has no profiler thread to join' 0 "$REPRISE" profile -O0 \
  -i "$SOURCE/testsuite/programs/threads" "$SOURCE/testsuite/os/fork.stg" "$SOURCE/testsuite/os/system.c" -- preempt

cat >no_threads.c <<'END'
#include <errno.h>
int pthread_create(void) { return EAGAIN; }
END
cat >spin.stg <<'END'
main () = do {
  cell <- newMutVar# [];
  fork# (\() -> do { putStrLn "preempted"; writeMutVar# cell [Unit] });
  join { spin () = if null (readMutVar# cell) then do { newByteArray# 500#; spin () } else Unit } in spin ()
};
END
assert_stdout 'without a timer thread, allocation ends a slice' preempted "$REPRISE" run -O0 no_threads.c spin.stg
done_testing
