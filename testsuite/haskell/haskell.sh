# shellcheck shell=sh
# For the tests of the Haskell front end, in place of harness/tap.sh.
. "$SOURCE/testsuite/harness/tap.sh"

[ "$(get_config_value WITH_GHC)" = yes ] || skip_all 'needs mk/bootstrap --with-ghc'

# shellcheck disable=SC2034
GHC=$(get_config_value GHC)
export LC_ALL=C.UTF-8
