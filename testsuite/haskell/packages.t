#!/bin/sh
# A small part of `make check-packages`.
exec "$SOURCE/testsuite/packages/check" "$BUILD/obj/packages-small" HUnit th-abstraction th-lift utf8-string
