# shellcheck shell=sh
# Runs the applications that `check` builds on real inputs, and compares them with GHC's builds.

tree=$BUILD/obj/ghc/source

# Usage: compare_outputs PROGRAM ARGUMENT...
# Compares the exit code, the output, and the files that the program writes to out/.
compare_outputs() {
  program=$1
  shift
  for output_side in ghc reprise; do
    rm -rf out "out-$output_side" && mkdir out
    alex_datadir=src/alex/data happy_datadir=src/happy/data "$(find_program $output_side "$program")" "$@" \
      >out/stdout 2>out/stderr
    echo $? >out/status
    mv out "out-$output_side"
  done
  [ "$(cat out-ghc/* | wc -c)" -gt 500 ] && diff -r out-ghc out-reprise
}

build_with_ghc() {
  assert_success "$1 builds with GHC" run_logged ghc "$1" build "$(get_main_target "$1")"
}

check_alex() {
  build_with_ghc alex || return
  for lexer in src/alex/examples/haskell.x src/alex/examples/state.x src/alex/tests/unicode.x; do
    assert_success "alex on ${lexer##*/} matches GHC" compare_outputs alex -g "$lexer" -o out/Lexer.hs --info=out/info
  done
}

check_happy() {
  build_with_ghc happy || return
  for grammar in src/happy/examples/ErlParser.ly src/happy/examples/Calc.ly src/happy/tests/AttrGrammar001.y \
    src/happy/tests/issue93.y; do
    assert_success "happy on ${grammar##*/} matches GHC" \
      compare_outputs happy -agc "$grammar" -o out/Parser.hs --info=out/info
  done
  assert_success 'happy --glr matches GHC' \
    compare_outputs happy --glr src/happy/examples/glr/expr-eval/Expr.y -o out/Expr.hs
}

check_hscolour() {
  build_with_ghc hscolour || return
  for format in -html -css -latex -tty; do
    assert_success "hscolour $format matches GHC" compare_outputs HsColour "$format" -anchor \
      "$tree/libraries/containers/containers/src/Data/Map/Internal.hs"
  done
}

check_ShellCheck() {
  build_with_ghc ShellCheck || return
  for format in tty json1 checkstyle diff; do
    assert_success "shellcheck -f $format matches GHC" compare_outputs shellcheck -f "$format" --enable=all \
      "$tree/libraries/unix/config.guess" "$tree/libraries/unix/install-sh" "$SOURCE/mk/bootstrap"
  done
}

# Usage: serve_requests CAPABILITY_COUNT
# The server prints its port, and ends when it has read a line.
serve_requests() {
  run_logged reprise server build exe:warp-server && run_logged ghc client build exe:warp-client || return
  rm -f port && mkfifo port
  # shellcheck disable=SC2094 # it is a pipe
  { read -r number <port && timeout 300 "$(find_program ghc warp-client)" "$number" 50 200 >answered; echo; } |
    "$(find_program reprise warp-server)" +RTS "-N$1" >port
  tap_check_equal "$(cat answered)" 10000
}

check_warp() {
  for capability_count in 1 2; do
    assert_success "warp answers 10,000 requests on 50 connections with -N$capability_count" \
      serve_requests $capability_count
  done
}

check_shipped() {
  shipped=$SOURCE/testsuite/packages/Shipped.hs
  "$GHC" -v0 -w -package-env=- -outputdir shipped-objects "$shipped" -o shipped-ghc &&
    REPRISE_GHC_FLAGS=-w "$REPRISE" build "$shipped" -o shipped-reprise || return
  for shipped_side in ghc reprise; do
    echo 'a line' | "./shipped-$shipped_side" >"logs/shipped.$shipped_side" || return
  done
  diff logs/shipped.ghc logs/shipped.reprise
}
