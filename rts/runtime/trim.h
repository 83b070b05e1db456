// The runtime's tables never shrink. rp_trim_tables returns their unused pages to the OS.
#pragma once

#include "reprise/base/capability.h"

void rp_trim_tables(RpCap *cap);
