#include "rts/foreign/callback.h"

#include <pthread.h>

#include "reprise/base/failure.h"
#include "rts/base/base.h"
#include "rts/foreign/entry.h"
#include "rts/foreign/state.h"
#include "rts/thread/scheduler.h"
#include "rts/weak/stable_pointers.h"

// A freed callback stays allocated for reuse, so that a call after the free is detected.
typedef struct RpCallback {
  ffi_closure closure;
  void *address;
  RpRuntime *runtime;
  const RpCallShape *shape;
  void *function;       // a stable pointer; NULL while the callback is free
  void *bound_argument; // the first argument, or NULL
  struct RpCallback *next_free;
} RpCallback;

typedef struct Call {
  const RpCallback *callback;
  RpInvocation invocation;
} Call;

static void run_callback(RpCap *cap, void *context) {
  Call *call = context;
  const void *function = RP_LOAD_ACQUIRE(call->callback->function);
  if (RP_UNLIKELY(!function))
    rp_fail_check(cap, cap->thread ? cap->sp : nullptr, nullptr,
                  "C called a callback that has been freed");
  rp_invoke_callback(cap, rp_stable_pointer_dereference(cap, function), &call->invocation);
}

static RpWord apply_callback(const RpCallback *callback, const ffi_cif *interface, void **values) {
  RpWord arguments[1 + interface->nargs];
  arguments[0] = (RpWord)callback->bound_argument;
  for (unsigned i = 0; i < interface->nargs; i++)
    arguments[1 + i] = rp_load_c_value(interface->arg_types[i], values[i]);
  Call call = {callback, {callback->shape, arguments + !callback->bound_argument, 0}};
  return rp_enter_from_c(callback->runtime, run_callback, &call) ? call.invocation.result : 0;
}

// libffi requires an integer result to be widened to a word.
static void receive_call(ffi_cif *interface, void *result, void **values, void *callback) {
  RpWord word = apply_callback(callback, interface, values);
  if (interface->rtype == &ffi_type_float)
    *(float *)result = rp_unpack_float(word);
  else if (interface->rtype != &ffi_type_void)
    *(RpWord *)result = rp_load_c_value(interface->rtype, &word);
}

// C may still hold the address of a callback whose runtime has shut down. Such a callback is never
// unmapped: it reports any call as an error, until another runtime reuses it.
static struct {
  pthread_mutex_t lock;
  RpCallback *first;
  ffi_cif interface;
} retired = {.lock = PTHREAD_MUTEX_INITIALIZER};

static void report_call_after_shutdown([[maybe_unused]] ffi_cif *interface,
                                       [[maybe_unused]] void *result,
                                       [[maybe_unused]] void **values,
                                       [[maybe_unused]] void *callback) {
  rp_fail_without_runtime("a callback", "called after its runtime has shut down");
}

static void retire_callback(RpCallback *callback) {
  ffi_prep_closure_loc(&callback->closure, &retired.interface, report_call_after_shutdown, nullptr,
                       callback->address);
  pthread_mutex_lock(&retired.lock);
  callback->next_free = retired.first;
  retired.first = callback;
  pthread_mutex_unlock(&retired.lock);
}

static RpCallback *take_retired_callback(void) {
  pthread_mutex_lock(&retired.lock);
  RpCallback *callback = retired.first;
  if (callback)
    retired.first = callback->next_free;
  pthread_mutex_unlock(&retired.lock);
  return callback;
}

// libffi initialises its allocator on first use, without holding a lock.
static void init_libffi(void) {
  ffi_prep_cif(&retired.interface, FFI_DEFAULT_ABI, 0, &ffi_type_void, nullptr);
  void *address;
  void *closure = ffi_closure_alloc(sizeof(ffi_closure), &address);
  if (closure)
    ffi_closure_free(closure);
}

static RpCallback *allocate_callback(RpCap *cap) {
  static pthread_once_t started = PTHREAD_ONCE_INIT;
  pthread_once(&started, init_libffi);
  void *address;
  RpCallback *callback = ffi_closure_alloc(sizeof(RpCallback), &address);
  if (!callback)
    rp_fail(cap, nullptr, "cannot get executable memory for a callback");
  callback->address = address;
  return callback;
}

static RpCallback *acquire_callback(RpCap *cap) {
  RpForeignState *state = cap->runtime->foreign;
  RpCallback *callback = state->free_callbacks;
  if (callback) {
    state->free_callbacks = callback->next_free;
    return callback;
  }
  callback = take_retired_callback() ?: allocate_callback(cap);
  callback->runtime = cap->runtime;
  rp_map_insert(cap, &state->callbacks, (RpWord)callback->address, (RpWord)callback);
  return callback;
}

static void *create_callback(RpCap *cap, RpPrototype *prototype, const RpCallShape *shape,
                             RpWord function, void *bound_argument) {
  rp_lock(cap, &cap->runtime->tables_lock);
  RpCallback *callback = acquire_callback(cap);
  rp_unlock(cap, &cap->runtime->tables_lock);
  RP_STORE_RELAXED(cap->runtime->scheduler->has_entry_points, true);
  callback->shape = shape;
  callback->function = rp_stable_pointer_new(cap, function);
  callback->bound_argument = bound_argument;
  if (ffi_prep_closure_loc(&callback->closure, &prototype->interface, receive_call, callback,
                           callback->address) != FFI_OK)
    rp_fail(cap, nullptr, "libffi cannot create a callback of type %s", prototype->text);
  return callback->address;
}

void *rp_callback_new(RpCap *cap, RpPrototype *prototype, RpWord function) {
  return create_callback(cap, prototype, &prototype->shape, function, nullptr);
}

void *rp_make_export_callback(RpCap *cap, const RpForeignExport *exported, void *stable) {
  return create_callback(cap, rp_get_prototype(cap, exported->bound_prototype), &exported->shape,
                         exported->function, stable);
}

static RpCallback *find_callback(RpCap *cap, const void *address) {
  rp_lock(cap, &cap->runtime->tables_lock);
  const RpWord *entry = rp_map_find(&cap->runtime->foreign->callbacks, (RpWord)address);
  RpCallback *callback = entry ? (RpCallback *)*entry : nullptr;
  rp_unlock(cap, &cap->runtime->tables_lock);
  return callback;
}

bool rp_callback_is_live(RpCap *cap, const void *address) {
  const RpCallback *callback = find_callback(cap, address);
  return callback && callback->function;
}

void rp_callback_free(RpCap *cap, const void *address) {
  RpForeignState *state = cap->runtime->foreign;
  RpCallback *callback = find_callback(cap, address);
  rp_stable_pointer_free(cap, callback->function);
  if (rp_stable_pointer_is_live(cap, callback->bound_argument))
    rp_stable_pointer_free(cap, callback->bound_argument);
  callback->function = nullptr;
  rp_lock(cap, &cap->runtime->tables_lock);
  callback->next_free = state->free_callbacks;
  state->free_callbacks = callback;
  rp_unlock(cap, &cap->runtime->tables_lock);
}

void rp_callbacks_destroy(RpForeignState *state) {
  for (size_t i = 0; i < state->callbacks.capacity; i++)
    if (state->callbacks.entries[i].key)
      retire_callback((RpCallback *)state->callbacks.entries[i].value);
  rp_map_free(&state->callbacks);
}
