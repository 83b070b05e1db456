#include <stdint.h>
#include <stdio.h>

int64_t call_once(int64_t (*callback)(int64_t), int64_t argument) {
  return callback(argument);
}

// Prints each result, which shows that every callback returns to C.
void call_thrice(int64_t (*callback)(int64_t)) {
  for (int64_t i = 1; i <= 3; i++)
    printf("C got %d\n", (int)callback(i));
}
