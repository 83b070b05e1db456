#include <stdio.h>

void announce(void *text) {
  puts(text);
}

void announce_both(void *environment, void *argument) {
  printf("%s, %s\n", (const char *)environment, (const char *)argument);
}
