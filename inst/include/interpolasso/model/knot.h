// A lambda at which a column's coefficient becomes or stops being 0.
#ifndef INTERPOLASSO_MODEL_KNOT_H_
#define INTERPOLASSO_MODEL_KNOT_H_

#include "interpolasso/base/index.h"

namespace interpolasso {

struct Knot {
  double lambda;
  Index column;
  bool enters;
};

}  // namespace interpolasso

#endif  // INTERPOLASSO_MODEL_KNOT_H_
