// Machine addresses.
#pragma once

#include "integer.h"

const char *rp_guard_not_null(const void *address, ...);
