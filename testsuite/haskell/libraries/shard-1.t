#!/bin/sh
. "$SOURCE/testsuite/haskell/libraries/run.sh"
run_shard 1 4
