// An example of a loss: the logistic one, sum_i w_i (log(1 + exp(eta_i)) - y_i eta_i).
#ifndef INTERPOLASSO_TESTS_EXAMPLE_LOSS_H_
#define INTERPOLASSO_TESTS_EXAMPLE_LOSS_H_

#include <utility>

#include "interpolasso/model/loss.h"

namespace interpolasso::lasso::tests {

class LogisticLoss final : public Loss {
 public:
  explicit LogisticLoss(Vector y) : y_(std::move(y)) {}

  Index rows() const override { return y_.size(); }

  double value(const Vector& eta, const Vector& weights) const override {
    const auto e = eta.array();
    return (weights.array() * (e.max(0) + (-e.abs()).exp().log1p() - y_.array() * e)).sum();
  }

  Vector residual(const Vector& eta, const Vector& weights) const override {
    return weights.array() * (y_.array() - mean(eta));
  }

  Vector curvature(const Vector& eta, const Vector& weights) const override {
    return weights.array() * mean(eta) * mean(-eta);
  }

 private:
  static Eigen::ArrayXd mean(const Vector& eta) { return 1 / (1 + (-eta.array()).exp()); }

  Vector y_;
};

}  // namespace interpolasso::lasso::tests

#endif  // INTERPOLASSO_TESTS_EXAMPLE_LOSS_H_
