#!/bin/sh
# Dumps, line tables and packages of the native back end.
. "$SOURCE/testsuite/backend/common.sh"

has_native_backend || skip_all 'there is only the C back end'

mkdir source
cat >source/Scale.stg <<'END'
module Scale (scale);
foreign absolute (int64) -> int64 = "labs";
scale a::word b::word c::word d::word x::double =
  absolute (a +# b *# c) +# quotInt# d 7# +# double2Int# x;
END
cat >main.stg <<'END'
import Scale;
main () = print (I# (scale 1# -2# 3# 70# 4.5##));
END

require_success "$REPRISE" dump source/Scale.stg --stage=machine >machine
assert_success 'the machine IR names the function' grep -F Scale.scale machine
assert_success 'the machine IR divides by a constant with a multiplication' grep -i multiply_high machine
require_success "$REPRISE" dump source/Scale.stg --stage=assembly >scale.s
assert_success 'the assembler accepts the dump' as scale.s -o scale.o
assert_equal 'the function is a symbol with a type and a size' \
  "$(readelf -sW scale.o | awk '$8 == "Scale.scale" { print $4, ($3 > 0) }')" 'FUNC 1'

cat >export.stg <<'END'
foreign apply (addr, int64) -> int64 = "apply";
step x::word () = x +# 1#;
foreign export step (int64) -> int64 = "step";
main () = print (I# (apply &step 1#));
END
assert_success "the validator accepts the address of the module's own export" "$REPRISE" dump export.stg --stage=machine

# Without -O1 and --no-opt=inline, main would contain a copy of Scale.scale and never call it.
assert_success 'a program builds with --debug' "$REPRISE" build --debug -O1 --no-opt=inline -i source main.stg -o program
assert_stdout 'debugging information does not change the result' 19 ./program
address=$(objdump -d --disassemble=Scale.scale program | sed -n 's/:.*call.*labs.*//p')
assert_equal 'addr2line finds the function and line of a call' \
  "$(addr2line -fs -e program "0x${address##* }" | xargs)" 'Scale.scale Scale.stg:4'
if command -v gdb >/dev/null; then
  run_command gdb -nx -batch -ex 'info line Scale.stg:4' program
  assert_success 'gdb finds the code of a line' grep '^Line 4 of ".*Scale.stg" .*<Scale\.scale' "$stdout"
else
  skip 'gdb finds the code of a line' 'gdb is not installed'
fi

for backend in c x86-64; do
  assert_success "a package builds with --backend=$backend" "$REPRISE" package --backend=$backend source -o $backend
  assert_stdout "C calls a package of --backend=$backend" 19 \
    "$REPRISE" run --no-opt=inline --backend=c --package=$backend main.stg
done
assert_stdout 'machine code calls a package of machine code' 19 \
  "$REPRISE" run --no-opt=inline --package=x86-64 main.stg
assert_failure 'native code rejects a package that was built with --backend=c' 'was built with --backend=c' \
  "$REPRISE" run --package=c main.stg
assert_failure 'an unknown back end is rejected' '--backend needs one of: c, x86-64' \
  "$REPRISE" run --backend=arm main.stg
done_testing
