# shellcheck shell=sh
# A program that is built with --static runs in a root directory that holds nothing else.
. "$SOURCE/testsuite/harness/tap.sh"

cat >main.stg <<'END'
import Control.Concurrent;
import Data.Integer;
import qualified Data.Map;
import Foreign.Dynamic;
import System.Directory;

foreign safe callBack (addr, int32) -> int32 = dynamic;

spin !n = if n < 0 then n else spin (length (show n));

main () = do {
  print (listDirectory "/");
  print (Data.Map.singleton "é" (integerPow (integer 2) 70));
  print (timeout 1000 (\() -> spin 1));
  print (withCallback "(int32) -> int32" (\n::word () -> n +# 1#) (\f::addr -> I# (callBack f 41#)))
};
END
cat >Main.hs <<'END'
import System.IO

main :: IO ()
main = hSetEncoding stdout utf8 >> putStrLn ('é' : show (2 ^ 70 :: Integer))
END

assert_failure '--static is rejected for a library' '--static is only for programs' \
  "$REPRISE" build --static --library main.stg -o main.o
assert_failure '--static is rejected by a command that does not link' '--static is only for programs' \
  "$REPRISE" check --static main.stg

mkdir root
# A user namespace grants the privilege to change the root directory.
if [ "$(id -u)" = 0 ]; then set -- unshare --root=root; else set -- unshare --map-root-user --root=root; fi

if is_sanitized || is_emulated; then
  skip 'a static program runs in an empty root directory' 'a sanitizer or an emulator needs other files'
elif ! "$@" --root=/ true 2>/dev/null; then
  skip 'a static program runs in an empty root directory' 'the root directory cannot be changed'
else
  # This build also puts a dynamic program in the cache, which --static must not reuse.
  require_success "$REPRISE" build main.stg -o root/program
  run_command "$@" /program
  assert_equal 'a dynamic program cannot start in the empty root directory' "$status" 127

  for backend in $(list_backends); do
    require_success "$REPRISE" build --static --backend="$backend" main.stg -o root/program
    assert_stdout "a static program from the $backend back end runs in an empty root directory" '["program"]
fromList [("é",1180591620717411303424)]
Nothing
42' "$@" /program
  done

  if [ "$(get_config_value WITH_GHC)" = yes ]; then
    require_success "$REPRISE" build --static Main.hs -o root/program
    assert_stdout 'a static Haskell program runs in an empty root directory' 'é1180591620717411303424' "$@" /program
  else
    skip 'a static Haskell program runs in an empty root directory' 'the build has no Haskell front end'
  fi
fi
done_testing
