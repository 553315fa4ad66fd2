// What AMP and VAMP share. Both seek the minimum of |y - A beta|^2 / 2 + lambda |beta|_1.
#ifndef INTERPOLASSO_AMP_ITERATION_H_
#define INTERPOLASSO_AMP_ITERATION_H_

#include <algorithm>
#include <cmath>

#include "interpolasso/model/certificate.h"

namespace interpolasso::amp {

inline double shrink(double value, double threshold) {
  return std::copysign(std::max(std::abs(value) - threshold, 0.0), value);
}

struct Step {
  // Its kkt may be an estimate.
  lasso::Solution solution;
  double threshold = 0;
};

class Iteration {
 public:
  virtual ~Iteration() = default;
  // lambda is positive, and may change from step to step.
  virtual Step step(double lambda) = 0;
  // Called when the certificate contradicts the estimate.
  virtual void distrust() {}
};

}  // namespace interpolasso::amp

#endif  // INTERPOLASSO_AMP_ITERATION_H_
