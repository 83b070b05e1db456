// The declarations that the C code of a `foreign prim` needs.
#pragma once

#include "reprise/base/program.h"
#include "reprise/eval/check.h"
#include "reprise/eval/eval.h"
#include "reprise/primops/array.h"
#include "reprise/primops/big.h"
#include "reprise/primops/control.h"
#include "reprise/primops/mutvar.h"

RP_REQUIRE_CONVENTION;
