// A module's C interface: its foreign exports and, in a root module, the program or library record.
#pragma once

#include "stg/lower/lowerer.h"

void rp_define_interface(RpLowerer *lowerer);
