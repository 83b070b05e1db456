#!/bin/sh
# Names, literals, positions and file names that look like C or assembly are escaped.
# shellcheck disable=SC1003,SC2016
. "$SOURCE/testsuite/harness/tap.sh"

cat >names.stg <<'END'
data `*/ "T\\` = `"); abort(); /*` ptr | `??/` | `\\\n#error` | `%s%n` | `\x7f` | `$$info`;
`int` `return` `*/ x` = `return` + `*/ x`;
`a = {` = 1; `_X20` = 2; ` ` = 3; `cap` `sp` `r0` = `sp` * `r0`; `main$$code` = 4; `0` = 5;
bytes::addr = "*/??/\"\\\n\07\\"#;
main () = do {
  print [`"); abort(); /*` 1, `??/`, `\\\n#error`, `%s%n`, `\x7f`, `$$info`];
  print (`int` `a = {` (`cap` `_X20` ` `) + `main$$code` * `0`);
  print "*/??/\"\\\n\07 // ??=";
  print (map (\i -> case i of { I# n -> I# (indexWord8OffAddr# bytes n) }) (range 4 11));
  @"*/??/\"%s%n\\\n.hs":1:2 case head [`%s%n`] of { `??/` -> 0 }
};
END
printf '%s\n' '["); abort(); /* 1,??/,\' "#error,%s%n,$(printf '\177'),\$\$info]" 27 \
  '"*/??/\"\\\n\u{0}7 // ??="' '[47,34,92,10,0,55,92,0]' >names.stdout
printf '%s\n' 'names: */??/"%s%n\' '.hs:1:2: no alternative matches %s%n' >names.stderr
for backend in $(list_backends); do
  for option in -O0 --debug; do
    run_command "$REPRISE" run --backend="$backend" $option names.stg
    assert_last_run "$backend: names, literals and positions are escaped with $option" 1 names.stdout names.stderr
  done
done

cat >assembly.stg <<'END'
data T = `%rax` | `a; .err` | `b\n.err` | `# c` | `.L1` ptr | `d@PLT`;
`.` x = x + 1; `1f` x = x + 2; `.L0` x = x + 3; `e: ret` x = x + 4; `f, g` x = x + 5; `'h` x = x + 6;
`(%rip)` x = x + 7; `$8` x = x + 8; `.text` x = x + 9; `i"; .err; "` x = x + 10;
bytes::addr = "\"; .err # \\"#;
main () = do {
  print [`%rax`, `a; .err`, `# c`, `.L1` 1, `d@PLT`];
  print (map (\f -> f 0) [`.`, `1f`, `.L0`, `e: ret`, `f, g`, `'h`, `(%rip)`, `$8`, `.text`, `i"; .err; "`]);
  @"\"; .err # \n.err":1:2 print (I# (indexWord8OffAddr# bytes 10#))
};
END
printf '%s\n' '[%rax,a; .err,# c,.L1 1,d@PLT]' '[1,2,3,4,5,6,7,8,9,10]' 92 >assembly.stdout
for backend in $(list_backends); do
  run_command "$REPRISE" run --backend="$backend" -O0 --debug assembly.stg
  assert_last_run "$backend: text that looks like assembly is escaped" 0 assembly.stdout /dev/null
done

for text in '`a\0b` = 1;' 'x = @"a\0b":1:1 1;'; do
  printf '%s\n' "$text" >nul.stg
  assert_failure "a NUL is rejected in $text" 'nul.stg:1:' "$REPRISE" check nul.stg
done
for symbol in 'f\"); int x = (\"' 'f\0g' 'f g' ''; do
  printf 'foreign f () -> void = "%s";\n' "$symbol" >symbol.stg
  assert_failure "the symbol \"$symbol\" is rejected" 'symbol.stg:1:' "$REPRISE" check symbol.stg
done

for file in '*\??="%s;$(x).stg' "$(printf 'a\\\n#error \377.stg')" '-o @x.stg'; do
  echo 'main () = case head [1] of { Nothing -> 0 };' >"./$file"
  printf '%s: ./%s:1:11: expected a value of type Maybe, but found the constructor I#\n' \
    "${file%.stg}" "$file" >expected
  for backend in $(list_backends); do
    run_command "$REPRISE" run --backend="$backend" --debug "./$file"
    assert_last_run "$backend: a file name with special characters is reported unchanged" 1 /dev/null expected
  done
done

echo 'main = print 1' >Upper.HS
assert_failure 'a Haskell file is not misread as STG' 'ends in .hs' "$REPRISE" run Upper.HS

# These modules and variables spell the names that the compiler generates.
echo 'module `label`; abs::addr = "1"#; address = I# (addr2Int# &abs);' >label.stg
echo 'module `module`; sources::addr = "2"#; f x = Just x;' >module.stg
echo 'module `code`; rp_prim_yield () = yield# ();' >code.stg
cat >modules.stg <<'END'
import qualified `label`; import qualified `module`; import qualified `code`; import Foreign.C;
main () = do {
  `code`.rp_prim_yield ();
  putStrLn (unpackCString `label`.abs ++ unpackCString `module`.sources)
};
END
for backend in $(list_backends); do
  assert_stdout "$backend: modules may spell generated names" 12 "$REPRISE" run --backend="$backend" modules.stg
done
done_testing
