void serve_forever(void (*callback)(void)) {
  for (;;)
    callback();
}
