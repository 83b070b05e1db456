// Feature queries, answered as by a threaded GHC runtime built without profiling or libdw. Base
// checks them before it uses any of those features.
#include <stddef.h>

#include "reprise/base/code.h"
#include "rts/base/base.h"
#include "rts/observe/eventlog/writer.h"
#include "rts/thread/world.h"
#include "stg/ghc/rts/process.h"

// Never called, because programs use the forkOS of Reprise.Threaded.
int forkOS_createThread([[maybe_unused]] void *action) {
  return -1;
}

void setIOManagerControlFd([[maybe_unused]] unsigned capability, [[maybe_unused]] int fd) {}
void setIOManagerWakeupFd([[maybe_unused]] int fd) {}
void setTimerManagerControlFd([[maybe_unused]] int fd) {}

// These let two copies of base share a variable. With one copy, the first value is always kept.
#define SHARED_VARIABLE(name)                                                                      \
  void *getOrSet##name##Store(void *value) {                                                       \
    return value;                                                                                  \
  }
SHARED_VARIABLE(GHCConcSignalSignalHandler)
SHARED_VARIABLE(SystemEventThreadEventManager)
SHARED_VARIABLE(SystemEventThreadIOManagerThread)
SHARED_VARIABLE(SystemTimerThreadEventManager)
SHARED_VARIABLE(SystemTimerThreadIOManagerThread)

long rts_isThreaded(void) {
  return true;
}

long rts_isProfiled(void) {
  return false;
}

long rts_isDynamic(void) {
  return false;
}

long rts_isDebugged(void) {
  return false;
}

// The timer is an OS thread, which sends no signal. GHC's timer reserves the signal returned here.
int rtsTimerSignal(void) {
  return SIGVTALRM;
}

void startTimer(void) {}
void stopTimer(void) {}

static void flush_events(RpCap *cap, [[maybe_unused]] void *context) {
  if (!cap->eventlog)
    return;
  rp_pause_world(cap);
  RP_FOR_EACH_CAPABILITY(each, cap->runtime) {
    rp_flush_events(each->eventlog);
  }
  rp_unpause_world(cap);
}

void flushEventLog([[maybe_unused]] void *capability) {
  rp_ghc_borrow_capability(__func__, flush_events, nullptr);
}

// Reprise's info tables have no GHC source positions.
long lookupIPE([[maybe_unused]] const void *info, [[maybe_unused]] void *entry) {
  return 0;
}

void startProfTimer(void) {}
void stopProfTimer(void) {}

void *libdwPoolTake(void) {
  return nullptr;
}

void *libdwGetBacktrace([[maybe_unused]] void *session) {
  return nullptr;
}

int libdwLookupLocation([[maybe_unused]] void *session, [[maybe_unused]] void *location,
                        [[maybe_unused]] void *address) {
  return 1;
}

void libdwPoolRelease([[maybe_unused]] void *session) {}
void libdwPoolClear(void) {}
void backtraceFree([[maybe_unused]] void *backtrace) {}
