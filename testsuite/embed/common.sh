# shellcheck shell=sh
# Building applications that embed the runtime.
. "$SOURCE/testsuite/harness/tap.sh"

# compile_host PREFIX ARGUMENTS...: compiles and links as an application would, through pkg-config.
compile_host() {
  flags=$(PKG_CONFIG_PATH=$1/lib/pkgconfig pkg-config --cflags --libs reprise) || return
  shift
  eval "$(get_config_value CC) $(get_config_value SANITIZE) \"\$@\" $flags"
}

# check_quiz LABEL PREFIX
check_quiz() {
  quiz=$2/share/doc/reprise/examples/embedding
  assert_success "$1: the library builds" "$2/bin/reprise" build --library "$quiz/Quiz.stg" -o quiz.o
  assert_success "$1: the library links with a host" compile_host "$2" "$quiz/host.c" quiz.o -o quiz
  assert_stdout "$1: the host has the expected output" "$(cat "$SOURCE/testsuite/embed/quiz.stdout")" ./quiz
}
