# shellcheck shell=sh
# shellcheck disable=SC2016 # the backquotes are Markdown
# Runs the walk-throughs of docs/profiling.md and docs/tutorial.md: each `$` line of their console blocks.
. "$SOURCE/testsuite/harness/tap.sh"

cp "$SOURCE/examples/ledger.stg" "$SOURCE/examples/leak.stg" .
sed -n '/Save it as `order.stg`/,/^```$/p' "$SOURCE/docs/tutorial.md" | sed '1,/^```stg/d; $d' >order.stg
sed -n '/^## Profiling the handler/,/^## [^P]/p' "$SOURCE/docs/tutorial.md" >tutorial.md
PATH=$(dirname "$REPRISE"):$PATH
awk '/^```/ { inside = $0 == "```console"; next }
  inside && sub(/^\$ /, "") { step = sprintf("%02d", ++count); print >(step ".command"); printf "" >(step ".expected"); next }
  inside { print >(step ".expected") }' "$SOURCE/docs/profiling.md" tutorial.md

# Compares two files word by word. A count may differ by 20%; times, percentages, allocation and the rows of
# the sampled table of functions are ignored.
compare_approximately() {
  cat "$2"
  perl -e 'my ($expected, $actual) = map { local (@ARGV, $/) = $_; [split " ", 
    <> =~ s/^.*(seconds,|allocated).*$//mgr =~ s/^Functions, by time.*\n(.+\n)*//mr] } @ARGV;
    @$expected == @$actual or die "the lengths differ\n";
    for (0 .. $#$expected) {
      my ($a, $b) = map { s/(?<=\d),(?=\d)//gr =~ s/\d+\.\d+/T/gr } $expected->[$_], $actual->[$_];
      $a eq $b or $a =~ /^-?\d+$/ && abs($a - $b) <= abs($a) / 5 or die "expected $a, but got $b\n";
    }' "$1" "$2"
}

for command in [0-9]*.command; do
  run_command sh -c "sh $command 2>&1"
  assert_success "$(cat "$command")" compare_approximately "${command%.*}.expected" "$stdout"
done
done_testing
