void call_with(void *memory, void (*callback)(void *)) {
  callback(memory);
}
