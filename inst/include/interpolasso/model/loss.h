// A convex loss of the linear predictor eta = a0 + X beta. Vectors have an entry for each row of X,
// and the rows' `weights` sum to 1. The value and both derivatives include them.
#ifndef INTERPOLASSO_MODEL_LOSS_H_
#define INTERPOLASSO_MODEL_LOSS_H_

#include "interpolasso/base/types.h"

namespace interpolasso::lasso {

class Loss {
 public:
  virtual ~Loss() = default;

  virtual Index rows() const = 0;
  virtual double value(const Vector& eta, const Vector& weights) const = 0;
  // The negative gradient in eta.
  virtual Vector residual(const Vector& eta, const Vector& weights) const = 0;
  // The Hessian's diagonal. It only sets the length of steps, so it may be 0. An approximate one
  // takes more steps.
  virtual Vector curvature(const Vector& eta, const Vector& weights) const = 0;

  // The response, if this is squared loss, whose path needs no Newton steps and can reach 0.
  virtual const VectorView* squared_response() const { return nullptr; }
};

}  // namespace interpolasso::lasso

#endif  // INTERPOLASSO_MODEL_LOSS_H_
