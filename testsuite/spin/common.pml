// Definitions that the models share.

#define NONE 255

// A sequentially consistent compare-and-swap.
inline compare_and_swap(variable, expected, desired, succeeded) {
  d_step {
    succeeded = (variable == expected);
    if
    :: succeeded -> variable = desired
    :: else
    fi
  }
}

// The faulty form, in which another process may run between the load and the store.
inline compare_then_store(variable, expected, desired, succeeded) {
  succeeded = (variable == expected);
  if
  :: succeeded -> variable = desired
  :: else
  fi
}

inline acquire_lock(is_held) {
  d_step { !is_held; is_held = true }
}

inline release_lock(is_held) {
  is_held = false
}
