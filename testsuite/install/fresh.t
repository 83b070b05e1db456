#!/bin/sh
# Installs from the tarball and from a clone, and deletes the source before using the result.
. "$SOURCE/testsuite/install/installed.sh"

[ -n "${SLOW_TESTS-}" ] || skip_all 'builds everything twice; set SLOW_TESTS=1'
work_directory=$PWD

install_from_tarball() (
  make -C "$BUILD" dist DIST_DIR="$work_directory" &&
    tar xzf reprise-*.tar.gz -C 'the source' --strip-components=1 &&
    cd 'the source' &&
    ./configure --prefix="$work_directory/tarball" CC="$(get_config_value CC)" CFLAGS=-O0 &&
    make -j"$(nproc)" install
)

install_from_clone() (
  git clone -q "$SOURCE" 'the source' &&
    CC=$(get_config_value CC) CFLAGS=-O0 REPRISE_BUILD='' 'the source/mk/bootstrap' --prefix="$work_directory/clone" install
)

for origin in tarball clone; do
  if [ $origin = clone ] && [ ! -e "$SOURCE/.git" ]; then
    skip 'installation from the clone succeeds' 'the source is not a git repository'
    continue
  fi
  mkdir 'the source'
  assert_success "installation from the $origin succeeds" "install_from_$origin"
  rm -rf 'the source'
  check_installed $origin "$work_directory/$origin"
done
done_testing
