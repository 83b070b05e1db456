#include "rts/observe/heap/hp_file.h"

#include <inttypes.h>
#include <string.h>
#include <time.h>

#include "rts/base/sizes.h"

// The format has no escapes, so control characters and `separators` become underscores.
static void write_text(FILE *stream, const char *text, const char *separators) {
  for (; *text; text++)
    fputc((unsigned char)*text < ' ' || strchr(separators, *text) ? '_' : *text, stream);
}

// Whether hp2ps would read `label` as a keyword, a number or a string.
static bool is_reserved(const char *label) {
  static const char *const keywords[] = {"JOB",  "DATE",         "SAMPLE_UNIT", "VALUE_UNIT",
                                         "MARK", "BEGIN_SAMPLE", "END_SAMPLE"};
  for (size_t i = 0; i < RP_COUNT_OF(keywords); i++)
    if (strcmp(label, keywords[i]) == 0)
      return true;
  return strchr("0123456789\"", label[0]);
}

// The program may have selected a locale whose decimal point is not a full stop.
static void write_time(FILE *stream, const char *keyword, double seconds) {
  enum { MICROSECONDS = 1000 * 1000 };
  RpWord time = (RpWord)(seconds * MICROSECONDS);
  fprintf(stream, "%s %" PRIu64 ".%06" PRIu64 "\n", keyword, time / MICROSECONDS,
          time % MICROSECONDS);
}

void rp_write_hp_header(FILE *stream, int argument_count, char *const *arguments) {
  fputs("JOB \"", stream);
  for (int i = 0; i < argument_count; i++) {
    fputs(i ? " " : "", stream);
    write_text(stream, arguments[i], "\"");
  }
  char date[64];
  strftime(date, sizeof date, "%a %b %e %H:%M %Y",
           localtime_r(&(time_t){time(nullptr)}, &(struct tm){}));
  fprintf(stream, "\"\nDATE \"%s\"\nSAMPLE_UNIT \"seconds\"\nVALUE_UNIT \"bytes\"\n", date);
  fflush(stream);
}

void rp_write_hp_sample(FILE *stream, double seconds, const RpLabels *labels,
                        const RpAddressMap *bands) {
  write_time(stream, "BEGIN_SAMPLE", seconds);
  for (size_t i = 0; i < bands->capacity; i++) {
    if (!bands->entries[i].key)
      continue;
    const char *label = rp_get_label(labels, bands->entries[i].key);
    fputs(is_reserved(label) ? "_" : "", stream);
    write_text(stream, label, " ");
    fprintf(stream, "\t%" PRIu64 "\n", bands->entries[i].value);
  }
  write_time(stream, "END_SAMPLE", seconds);
  fflush(stream);
}
