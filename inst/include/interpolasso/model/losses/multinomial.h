// The multinomial loss of the shares y of K classes, with p_ik = exp(eta_ik) / sum_l exp(eta_il):
//
//   sum_i w_i sum_k y_ik log(y_ik / p_ik).
#ifndef INTERPOLASSO_MODEL_LOSSES_MULTINOMIAL_H_
#define INTERPOLASSO_MODEL_LOSSES_MULTINOMIAL_H_

#include "interpolasso/base/rounding.h"
#include "interpolasso/model/losses/rowwise.h"

namespace interpolasso::lasso {

// W_kl = w p_k (1 - p_k) where k = l, and -w p_k p_l elsewhere.
class MultinomialCurvature : public Curvature {
 public:
  MultinomialCurvature(const BlockView& eta, const Vector& weights)
      : rooted_(eta.rows(), eta.cols()), variance_(eta.rows(), eta.cols()) {
    Vector top = eta.col(0), sum = Vector::Zero(eta.rows());
    for (Index k = 1; k < eta.cols(); ++k) top = top.cwiseMax(eta.col(k));
    for (Index k = 0; k < eta.cols(); ++k) {
      rooted_.col(k) = exponentials(eta.col(k) - top);
      sum += rooted_.col(k);
    }
    const Vector scale = weights.cwiseSqrt().cwiseQuotient(sum);
    // 1 - p_k would cancel, so it is summed from the classes before k and those after.
    sum.setZero();
    for (Index k = 0; k < eta.cols(); ++k) {
      rooted_.col(k) = weighted(scale, rooted_.col(k));
      variance_.col(k) = sum;
      sum += rooted_.col(k);
    }
    sum.setZero();
    for (Index k = eta.cols() - 1; k >= 0; --k) {
      variance_.col(k) = (variance_.col(k) + sum).cwiseProduct(rooted_.col(k));
      sum += rooted_.col(k);
    }
  }

  bool couples(Index /*k*/, Index /*l*/) const override { return true; }
  Vector diagonal(Index k, Index l) const override {
    if (k == l) return variance_.col(k);
    return -rooted_.col(k).cwiseProduct(rooted_.col(l));
  }
  Vector coupling(Index k) const override { return rooted_.col(k); }

 private:
  // sqrt(w) p, and the diagonals of W_kk.
  Block rooted_, variance_;
};

class MultinomialLoss : public RowwiseLoss {
 public:
  using RowwiseLoss::RowwiseLoss;

  double evaluate(const BlockView& eta, BlockSpan residual) const override {
    return infinite_if_nan(kernels::active().losses.softmax(responses(), predictors(), eta.data(),
                                                            eta.outerStride(), residual.data(),
                                                            residual.outerStride()));
  }

  std::unique_ptr<Curvature> curvature(const BlockView& eta) const override {
    return std::make_unique<MultinomialCurvature>(eta, weights());
  }

  Vector first_intercepts(const BlockView& offset) const override {
    const Vector intercepts = Vector::NullaryExpr(
        predictors(), [&](Index k) { return log_mean(y().col(k)) - mean_offset(offset, k); });
    return intercepts.array() - intercepts.mean();
  }

  // A class that a row has seen must keep up with all others. Orders through one of them imply the
  // rest.
  std::optional<std::vector<Order>> receding_orders() const override {
    std::vector<Order> orders;
    for (Index i = 0; i < rows(); ++i) {
      Index seen = 0;
      if (weights()[i] == 0 || y().row(i).maxCoeff(&seen) == 0) continue;
      for (Index k = 0; k < predictors(); ++k) {
        if (k == seen) continue;
        orders.push_back({i + seen * rows(), i + k * rows()});
        if (y()(i, k) > 0) orders.push_back({i + k * rows(), i + seen * rows()});
      }
    }
    return orders;
  }

  bool is_shift_invariant() const override { return true; }
  double hidden_term() const override { return 1; }
};

// Each row of y sums to 1. Numbers of trials belong in the weights, and a row with none may be 0.
inline Family multinomial_family(const BlockView& y) {
  Observations response = finite_response(y);
  require_response(y.cols() >= 2, "`y` must have at least two classes.");
  const Vector sums = y.rowwise().sum();
  require_response(y.minCoeff() >= 0 &&
                       (sums.array() == 0 || (sums.array() - 1).abs() < rounding::kShareSum).all(),
                   "Each row of `y` must hold shares that sum to 1.");
  if (!is_binary(y)) {
    response.y.array().colwise() /= (sums.array() > 0).select(sums.array(), 1);
    response.log_y = logs_or_zeros(response.y);
  }
  return family_of<MultinomialLoss>(std::move(response));
}

}  // namespace interpolasso::lasso

#endif  // INTERPOLASSO_MODEL_LOSSES_MULTINOMIAL_H_
