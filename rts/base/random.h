// Pseudo-random numbers that depend only on the seed, on any system: SplitMix64 (Steele, Lea and
// Flood 2014).
#pragma once

#include "reprise/base/word.h"

static inline RpWord rp_generate_random(RpWord *state) {
  RpWord bits = *state += 0x9e3779b97f4a7c15;
  bits = (bits ^ bits >> 30) * 0xbf58476d1ce4e5b9;
  bits = (bits ^ bits >> 27) * 0x94d049bb133111eb;
  return bits ^ bits >> 31;
}
