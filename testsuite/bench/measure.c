// Usage: measure REPORT COMMAND...
// Runs the command, and writes its CPU seconds, elapsed seconds and peak resident bytes to REPORT.
// Unlike time(1), it does not round to hundredths of a second.
#include <err.h>
#include <stdio.h>
#include <sys/resource.h>
#include <sys/wait.h>
#include <time.h>
#include <unistd.h>

static double convert_to_seconds(struct timeval time) {
  return (double)time.tv_sec + (double)time.tv_usec / 1e6;
}

static double get_monotonic_seconds(void) {
  struct timespec time;
  clock_gettime(CLOCK_MONOTONIC, &time);
  return (double)time.tv_sec + (double)time.tv_nsec / 1e9;
}

int main(int argc, char **argv) {
  if (argc < 3)
    errx(2, "usage: measure REPORT COMMAND...");
  double start = get_monotonic_seconds();
  pid_t child = fork();
  if (child == 0) {
    execvp(argv[2], argv + 2);
    err(127, "%s", argv[2]);
  }
  int status;
  struct rusage usage;
  if (child < 0 || wait4(child, &status, 0, &usage) < 0)
    err(1, "%s", argv[2]);
  double elapsed = get_monotonic_seconds() - start;
  double cpu = convert_to_seconds(usage.ru_utime) + convert_to_seconds(usage.ru_stime);
  FILE *report = fopen(argv[1], "w");
  if (!report || fprintf(report, "%f %f %ld\n", cpu, elapsed, usage.ru_maxrss * 1024) < 0 ||
      fclose(report) != 0)
    err(1, "%s", argv[1]);
  return WIFEXITED(status) ? WEXITSTATUS(status) : 128 + WTERMSIG(status);
}
