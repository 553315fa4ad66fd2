// The loss of the Gaussian family: sum_i w_i (y_i - eta_i)^2 / 2.
#ifndef INTERPOLASSO_MODEL_SQUARED_LOSS_H_
#define INTERPOLASSO_MODEL_SQUARED_LOSS_H_

#include "interpolasso/model/loss.h"

namespace interpolasso::lasso {

class SquaredLoss final : public Loss {
 public:
  // `y` must outlive the loss.
  explicit SquaredLoss(const VectorView& y) : y_(Vector::Map(y.data(), y.size())) {}

  Index rows() const override { return y_.size(); }
  double value(const Vector& eta, const Vector& weights) const override {
    return weights.dot((y_ - eta).cwiseAbs2()) / 2;
  }
  Vector residual(const Vector& eta, const Vector& weights) const override {
    return weights.cwiseProduct(y_ - eta);
  }
  Vector curvature(const Vector& /*eta*/, const Vector& weights) const override { return weights; }
  const VectorView* squared_response() const override { return &y_; }

 private:
  VectorView y_;
};

}  // namespace interpolasso::lasso

#endif  // INTERPOLASSO_MODEL_SQUARED_LOSS_H_
