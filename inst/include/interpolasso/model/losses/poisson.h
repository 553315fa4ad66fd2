// The Poisson loss of counts y, with mu = exp(eta):
//
//   sum_i w_i (y_i log(y_i / mu_i) - (y_i - mu_i)).
#ifndef INTERPOLASSO_MODEL_LOSSES_POISSON_H_
#define INTERPOLASSO_MODEL_LOSSES_POISSON_H_

#include "interpolasso/model/losses/rowwise.h"

namespace interpolasso::lasso {

class PoissonLoss : public RowwiseLoss {
 public:
  using RowwiseLoss::RowwiseLoss;

  double evaluate(const BlockView& eta, BlockSpan residual) const override {
    return infinite_if_nan(
        kernels::active().losses.poisson(responses(), eta.data(), residual.data()));
  }

  std::unique_ptr<Curvature> curvature(const BlockView& eta) const override {
    return diagonal_curvature(exponentials(eta.col(0)));
  }

  // The best intercept makes the mean of mu that of y.
  Vector first_intercepts(const BlockView& offset) const override {
    double intercept = log_mean(y().col(0));
    if (offset.size() > 0) {
      const double top = largest_weighted(weights(), offset.col(0));
      intercept -= top + log_mean(exponentials(offset.col(0).array() - top));
    }
    return Vector::Constant(1, intercept);
  }

  bool is_coercive() const override { return is_between(0, kInfinity); }
  std::optional<std::vector<Order>> receding_orders() const override {
    return orders_below(kInfinity);
  }
  double hidden_term() const override { return 1; }
};

inline Observations count_response(const VectorView& y) {
  Observations response = finite_response(y);
  require_response(y.minCoeff() >= 0, "`y` must not be negative.");
  response.log_y = logs_or_zeros(y);
  return response;
}

inline Family poisson_family(const VectorView& y) {
  return family_of<PoissonLoss>(count_response(y));
}

}  // namespace interpolasso::lasso

#endif  // INTERPOLASSO_MODEL_LOSSES_POISSON_H_
