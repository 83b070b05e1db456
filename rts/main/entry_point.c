// The `main` of a compiled program. It is alone in its archive member, so a host's own `main`
// overrides it.
#include "reprise/base/program.h"

extern const RpProgram rp_program;

int main(int argc, char **argv) {
  return rp_main(&rp_program, argc, argv);
}
