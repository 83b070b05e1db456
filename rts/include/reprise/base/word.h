// The machine word, which holds an integer, a character or a heap pointer.
#pragma once

#include <stdint.h>

typedef uint64_t RpWord;
typedef int64_t RpInt;
