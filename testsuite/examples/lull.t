#!/bin/sh
# The front end of docs/hosting.md.
. "$SOURCE/testsuite/harness/tap.sh"

lull=$SOURCE/examples/lull
# shellcheck disable=SC2046
assert_success 'the compiler builds' \
  $(get_config_value CC) -Wall -Wextra -Werror "$lull/lull.c" "$lull/reader.c" -o lull

# run_lull FILE [OPTIONS...]
cat >run_lull <<'END'
#!/bin/sh
./lull "$1" >program.stg && shift && exec "$REPRISE" run -i "$SOURCE/examples/lull" program.stg "$@"
END
chmod +x run_lull

# assert_lull_output NAME PROGRAM TEXT: stdout and stderr together equal TEXT, excluding any backtrace.
assert_lull_output() {
  printf '%s\n' "$2" >test.lull
  assert_equal "$1" "$(./run_lull test.lull 2>&1 | grep -v '^  in ')" "$3"
}

tour_output='(0 1 1 2 3 5 8 13 21 34)
1
50000005000000
42
division by zero
(0 1 2 3)
7'
assert_stdout 'tour.lull has the expected output' "$tour_output" ./run_lull "$lull/tour.lull" +RTS -sstatistics
assert_equal 'the loop in tour.lull allocates nothing' \
  "$(awk '/bytes allocated/ { gsub(",", ""); print $1 < 1000000 }' statistics)" 1

# shellcheck disable=SC2016
special_path='a "quoted" `name` \ λ.lull'
{ printf '\357\273\277' && sed 's/$/\r/; s/fibs/φ`"\\/g' "$lull/tour.lull"; } >"$special_path"
assert_stdout 'special characters, a byte order mark and CRLF are accepted' "$tour_output" ./run_lull "$special_path"

assert_lull_output 'a failed check has a position in the source' '(define (main)
  (+ 1 nil))' 'program: test.lull:2:8: expected a value of type Number, but found the constructor Nil'
assert_lull_output 'a thunk is evaluated once' '(define (main) (let x (print 1) (print (+ x x))))' '1
2'
assert_lull_output 'let! is not recursive' '(define (main) (let x 1 (let! x (+ x 1) (print x))))' 2
assert_lull_output 'a closure holds an unboxed value' '(define (add #n) (fn (m) (+ n m)))
(define (main) (print (add 1 2)))' 3
assert_lull_output 'an uncaught exception is reported' '(define (main) (head nil))' 'uncaught: head of nil'
assert_lull_output 'an effect cannot leave a thunk' '(define (id x) x)
(define (main) (handle (id (perform 1)) (x k) (k x)))' \
  'uncaught: the prompt is outside a thunk that is being evaluated'

assert_lull_output 'an unknown name is reported' '(define (main) (prnt 1))' 'test.lull:1:17: prnt: not defined'
assert_lull_output 'an unclosed list is reported' '(define (main)' 'test.lull:1:1: this ( is never closed'
assert_lull_output 'a special form with too few operands is reported' \
  '(define (main) (if 1 2))' 'test.lull:1:17: if: wrong number of operands'
assert_lull_output 'a missing main is reported' '' 'test.lull:1:1: there is no (define (main) ...)'
done_testing
