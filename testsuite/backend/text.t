#!/bin/sh
# Names, literals, positions and file names that look like assembly are escaped.
# shellcheck disable=SC2016
. "$SOURCE/testsuite/backend/common.sh"

# Each line is the text of a quoted name.
cat >names <<'END'
%rax
rax
$1
.L1
1f
.text
.
a;ud2
a#b
a\nud2
a\n.error \"x\"
\"
'
a b
a,b
a:
a=1
a@PLT
a+8(%rip)
a\\
/*
%q%a%s%n
größe
\u{2028}
\u{feff}
END
{
  echo 'module `$L1;#\"%`;'
  sed 's/.*/`&` x = x + 1;/' names
} >'$L1;#"%.stg'
{
  echo 'import qualified `$L1;#\"%`; import Foreign.C;'
  sed 's/.*/`&` () = @"&":1:1:"&" do { putStrLn (unpackCString "&"#); putStrLn "&" };/' names
  echo 'main () = do {'
  sed 's/.*/`&` (); print (`$L1;#\\"%`.`&` 1);/' names
  echo 'Unit };'
} >main.stg
sed 's/\\u{2028}/\xe2\x80\xa8/; s/\\u{feff}/\xef\xbb\xbf/; s/\\n/\n/; s/\\\(["\\]\)/\1/g; s/.*/&\n&\n2/' \
  names >expected
for options in -O0 '-O0 --debug' '--pic --debug' '-O0 --debug --backend=c'; do
  # shellcheck disable=SC2086
  run_command "$REPRISE" run $options main.stg
  assert_last_run "names, literals and positions are escaped with $options" 0 expected /dev/null
done

cat >positions.stg <<'END'
main () = do { @"":1:1 print 1; @"/":2147483647:2147483647 print 2; @"a/":1:1 print 3 };
END
assert_stdout 'a line table accepts any position' "$(seq 3)" "$REPRISE" run -O0 --debug positions.stg

file=$(printf 'a";#\\\n.error "%%s" \377.stg')
echo 'main () = print 1;' >"$file"
assert_stdout 'a line table accepts any file name' 1 "$REPRISE" run --debug "$file"

# These are registers, operators or mnemonics in some syntax of the assembler.
symbols='rax rip xmm0 offset ptr mod ret lock L1'
for symbol in $symbols; do
  echo "long $symbol(long n) { return n + 1; }" >>symbols.c
  echo "foreign call_$symbol (int64) -> int64 = \"$symbol\";" >>symbols.stg
  calls="${calls-}call_$symbol (apply &$symbol 0#) +# "
done
cat >>symbols.stg <<END
foreign apply (addr, int64) -> int64 = dynamic;
foreign export increment (int64) -> int64 = "r11";
foreign safe callExport (int64) -> int64 = "r11";
increment n::word () = n +# 1#;
main () = print (I# (${calls}callExport 100#));
END
for option in -O0 --pic --backend=c; do
  assert_stdout "foreign symbols that are named like assembler keywords link with $option" \
    119 "$REPRISE" run $option symbols.c symbols.stg
done
done_testing
