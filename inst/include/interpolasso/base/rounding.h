// Constants that set accuracy: what counts as 0, as equal, or as rounding error. Changing one can
// change an answer, so run the audits (tools/stress) afterwards. Those that set only speed are in
// tuning.h.
#ifndef INTERPOLASSO_BASE_ROUNDING_H_
#define INTERPOLASSO_BASE_ROUNDING_H_

#include "interpolasso/base/types.h"

namespace interpolasso::rounding {

// ---- Designs and their rank ----

// ---- The certificate ----

// ---- The active-set engine ----

// ---- The end of the path ----

// ---- The row space ----

}  // namespace interpolasso::rounding

#endif  // INTERPOLASSO_BASE_ROUNDING_H_
