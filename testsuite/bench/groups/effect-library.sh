# shellcheck shell=sh
# the effect programs through Control.Effect, and on the bare primops

copy_sources effects
build_with_reprise main.stg
build_reprise_variant library library.stg
compare_effect_library
