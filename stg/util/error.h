// Failures of the command, as opposed to errors in the source.
#pragma once

#include <glib.h>

// Sets `error`, and returns false.
bool rp_set_error(GError **error, const char *format, ...) G_GNUC_PRINTF(2, 3);
