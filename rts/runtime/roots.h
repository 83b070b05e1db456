// The roots of all layers, for the collector.
#pragma once

#include "rts/gc/gc.h"

extern const RpCollectorClient rp_collector_client;
