# shellcheck shell=sh
. "$SOURCE/testsuite/harness/tap.sh"

export objects="$BUILD/obj/testsuite/backend"

has_native_backend() {
  [ "$(get_config_value BACKEND)" != C ] && return
  echo 'main () = Unit;' >probe.stg
  "$REPRISE" check --backend=x86-64 probe.stg 2>/dev/null
}
