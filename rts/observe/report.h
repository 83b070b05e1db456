// The output of -s, -S, -t and --info.
#pragma once

#include <limits.h>
#include <stdio.h>

#include "reprise/base/capability.h"

// The file is opened for each write, so the program can close any descriptor or change directory.
typedef struct RpReportFile {
  char path[PATH_MAX]; // empty for standard error
  bool created;
  int error; // the first errno, or 0
  unsigned fork_generation;
} RpReportFile;

// The report functions print only what the options enable, and nothing in a child of fork(2).
void rp_start_report(RpCap *cap);
void rp_report_collection(RpCap *cap);
// Prints an error and returns false if any part of the report could not be written.
bool rp_finish_report(RpCap *cap);

void rp_print_runtime_info(FILE *file, const char *built_in_options);
