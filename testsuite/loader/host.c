// A host with two libraries that loads code into both. Its arguments are runtime options.
#include <reprise/embed/loader.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/wait.h>

extern const RpLibrary rp_library_First, rp_library_Second, rp_library_Plain;

#define REQUIRE(condition)                                                                         \
  ((condition) ? (void)0 : (fprintf(stderr, "line %d: %s\n", __LINE__, #condition), exit(1)))

static bool load_text(RpHost *host, const char *text, RpValue **result) {
  return rp_host_load(host, &(RpInput){text, strlen(text), "host", 10}, result);
}

static int64_t evaluate_int(RpHost *host, const char *text) {
  RpValue *value;
  int64_t number = -1;
  if (!load_text(host, text, &value) || !rp_value_to_int(host, value, &number))
    fprintf(stderr, "%s\n", rp_host_error(host)->message);
  return number;
}

static void check_shared_state(RpHost *host) {
  // The library's constant has been evaluated, and is unreachable except from later inputs.
  REQUIRE(rp_host_execute(host, rp_host_lookup(host, "increment"), NULL, 0));
  REQUIRE(rp_host_collect(host));
  REQUIRE(load_text(host, "import Shared", NULL));
  REQUIRE(evaluate_int(host, "readMutVar# cell") == 1);

  RpValue *continuation = rp_host_perform(host, rp_host_lookup(host, "suspend"), NULL, 0);
  REQUIRE(rp_host_define(host, "stored", continuation));
  rp_value_release(host, continuation);
  REQUIRE(rp_host_collect(host));
  REQUIRE(evaluate_int(host, "applyContinuation# stored 4") == 40);
  REQUIRE(evaluate_int(host, "applyContinuation# stored 5") == 50);

  RpValue *function;
  REQUIRE(load_text(host, "\\x -> x + 1", &function));
  RpValue *argument = rp_value_from_int(host, 1);
  int64_t number;
  REQUIRE(rp_value_to_int(host, rp_host_apply(host, function, &argument, 1), &number));
  REQUIRE(number == 2);
}

static void check_errors(RpHost *host) {
  REQUIRE(!load_text(host, "a = one;\nb = @\"source\":3:4 two;", NULL));
  REQUIRE(rp_host_error(host)->status == RP_HOST_NOT_LOADED);
  const RpCompileError *error = rp_host_get_compile_error(host, 0);
  REQUIRE(error && strcmp(error->file, "host") == 0 && error->line == 10 && error->column == 5);
  REQUIRE(strstr(error->message, "unknown variable `one`"));
  error = rp_host_get_compile_error(host, 1);
  REQUIRE(error && strcmp(error->file, "source") == 0 && error->line == 3 && error->column == 4);
  REQUIRE(!rp_host_get_compile_error(host, 2));

  REQUIRE(!load_text(host, "head []", NULL) && rp_host_error(host)->status == RP_HOST_THROWN);
  REQUIRE(!load_text(host, "head 1", NULL) && rp_host_error(host)->status == RP_HOST_CHECK_FAILED);
  REQUIRE(!rp_host_start_loader(host, NULL, NULL));
  REQUIRE(evaluate_int(host, "readMutVar# cell") == 1);
}

int main([[maybe_unused]] int argc, char **argv) {
  const char *const *options = (const char *const *)argv + 1;
  RpHost *first = rp_host_open(&rp_library_First, options, NULL);
  RpHost *second = rp_host_open(&rp_library_Second, options, NULL);
  RpHost *plain = rp_host_open(&rp_library_Plain, options, NULL);
  REQUIRE(first && second && plain);
  check_shared_state(first);
  check_errors(first);

  REQUIRE(!rp_host_start_loader(second, "./absent", NULL));
  REQUIRE(strstr(rp_host_error(second)->message, "cannot run the compiler ./absent"));
  REQUIRE(evaluate_int(second, "identity") == 2 && evaluate_int(first, "identity") == 1);

  REQUIRE(!load_text(plain, "1", NULL) && strstr(rp_host_error(plain)->message, "--loader"));
  int64_t number;
  REQUIRE(rp_value_to_int(plain, rp_host_lookup(plain, "identity"), &number) && number == 3);

  REQUIRE(rp_host_close(first) && rp_host_close(second) && rp_host_close(plain));
  REQUIRE(wait(NULL) < 0);
  puts("passed");
}
