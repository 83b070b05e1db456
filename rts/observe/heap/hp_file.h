// GHC's text format for heap profiles, which hp2ps reads.
#pragma once

#include <stdio.h>

#include "rts/observe/heap/bands.h"

// Both functions flush `stream`, so that a program that is killed leaves whole samples.
void rp_write_hp_header(FILE *stream, int argument_count, char *const *arguments);
void rp_write_hp_sample(FILE *stream, double seconds, const RpLabels *labels,
                        const RpAddressMap *bands);
