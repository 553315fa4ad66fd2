// The logistic loss of shares of successes y, with p = 1 / (1 + exp(-eta)):
//
//   sum_i w_i (y_i log(y_i / p_i) + (1 - y_i) log((1 - y_i) / (1 - p_i))).
#ifndef INTERPOLASSO_MODEL_LOSSES_LOGISTIC_H_
#define INTERPOLASSO_MODEL_LOSSES_LOGISTIC_H_

#include "interpolasso/model/losses/rowwise.h"

namespace interpolasso::lasso {

class LogisticLoss : public RowwiseLoss {
 public:
  using RowwiseLoss::RowwiseLoss;

  double evaluate(const BlockView& eta, BlockSpan residual) const override {
    return infinite_if_nan(
        kernels::active().losses.logistic(responses(), eta.data(), residual.data()));
  }

  std::unique_ptr<Curvature> curvature(const BlockView& eta) const override {
    const Vector odds = exponentials(-eta.col(0).cwiseAbs());
    return diagonal_curvature(odds.array() / (1 + odds.array()).square());
  }

  Vector first_intercepts(const BlockView& offset) const override {
    const double log_odds = log_mean(y().col(0)) - log_mean(1 - y().col(0).array());
    return Vector::Constant(1, log_odds - mean_offset(offset));
  }

  bool is_coercive() const override { return is_between(0, 1); }
  std::optional<std::vector<Order>> receding_orders() const override { return orders_below(1); }
  double hidden_term() const override { return 1; }
};

inline Observations share_response(const VectorView& y) {
  Observations response = finite_response(y);
  require_response(y.minCoeff() >= 0 && y.maxCoeff() <= 1, "`y` must be between 0 and 1.");
  if (!is_binary(y)) {
    response.log_y = logs_or_zeros(y);
    response.log_rest = logs_of_rest(y);
  }
  return response;
}

// Numbers of trials belong in the weights.
inline Family binomial_family(const VectorView& y) {
  return family_of<LogisticLoss>(share_response(y));
}

}  // namespace interpolasso::lasso

#endif  // INTERPOLASSO_MODEL_LOSSES_LOGISTIC_H_
