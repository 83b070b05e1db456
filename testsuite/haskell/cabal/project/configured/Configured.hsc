module Configured (configured, pollEntryBytes) where

#include <poll.h>

configured, pollEntryBytes :: Int
configured = #const CONFIGURED
pollEntryBytes = #size struct pollfd
