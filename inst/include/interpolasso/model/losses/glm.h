// The loss of a generalised linear model with the link eta = g(mu) and the variance function V:
//
//   sum_i w_i (the integral of (y_i - m) / V(m) over m from mu_i to y_i).
//
// Unlike R's links, these do not hold mu away from 0 and 1, so the residual is the true gradient.
#ifndef INTERPOLASSO_MODEL_LOSSES_GLM_H_
#define INTERPOLASSO_MODEL_LOSSES_GLM_H_

#include <cmath>

#include "interpolasso/base/rounding.h"
#include "interpolasso/model/losses/feasible_start.h"
#include "interpolasso/model/losses/logistic.h"
#include "interpolasso/model/losses/poisson.h"
#include "interpolasso/model/losses/squared.h"

namespace interpolasso::lasso {

using kernels::Glm;
using kernels::Link;
using kernels::Variance;

inline double normal_quantile(double p) {
  constexpr double kFarthest = 40;
  constexpr int kHalvings = 60;
  double x = 0, step = kFarthest;
  for (int i = 0; i < kHalvings; ++i) {
    step /= 2;
    x += std::erfc(-x * std::sqrt(0.5)) < 2 * p ? step : -step;
  }
  return x;
}

// g(mu).
inline double link_of(const Glm& model, double mu) {
  switch (model.link) {
    case Link::kLogit:
      return std::log(mu) - std::log1p(-mu);
    case Link::kProbit:
      return normal_quantile(mu);
    case Link::kCauchit:
      return std::tan(std::acos(-1.0) * (mu - 0.5));
    case Link::kCloglog:
      return std::log(-std::log1p(-mu));
    case Link::kLog:
      return std::log(mu);
    default:
      return std::pow(mu, model.power);
  }
}

class GlmLoss : public RowwiseLoss {
 public:
  GlmLoss(SharedObservations response, const Vector& weights, const Glm& model)
      : RowwiseLoss(std::move(response), weights), model_(model) {}

  double evaluate(const BlockView& eta, BlockSpan residual) const override {
    return infinite_if_nan(
        kernels::active().losses.glm(responses(), model_, eta.data(), residual.data()));
  }

  // The observed curvature, unless some row has a negative one that is more than rounding.
  std::unique_ptr<Curvature> curvature(const BlockView& eta) const override {
    const auto [fisher, observed] = curvatures(eta);
    const bool is_convex = observed.allFinite() && observed.sum() > 0 &&
                           observed.minCoeff() >= -rounding::kNegativeCurvature * fisher.maxCoeff();
    return std::make_unique<DiagonalCurvature>(is_convex ? observed.cwiseMax(0) : fisher);
  }

  std::unique_ptr<Curvature> true_curvature(const BlockView& eta) const override {
    const auto [fisher, observed] = curvatures(eta);
    return std::make_unique<DiagonalCurvature>(observed.allFinite() ? observed.cwiseMax(0)
                                                                    : fisher);
  }

  Vector first_intercepts(const BlockView& offset) const override {
    const double centre = link_of(model_, mean(y().col(0)));
    return Vector::Constant(1, feasible_intercept(*this, weights(), centre, offset));
  }

  // The loss must grow at both ends of the range of mu. With V = mu^3 it is bounded above y.
  bool is_coercive() const override {
    if (model_.variance == Variance::kBinomial) return is_between(0, 1);
    if (model_.variance == Variance::kConstant || model_.variance == Variance::kCube) return false;
    return (model_.link == Link::kLog || model_.link == Link::kPower) && is_between(0, kInfinity);
  }

  std::optional<std::vector<Order>> receding_orders() const override {
    const bool is_binomial = model_.variance == Variance::kBinomial;
    if (is_binomial && !has_edge()) return orders_below(1);
    const bool is_count =
        model_.variance == Variance::kMean || model_.variance == Variance::kNegativeBinomial;
    if (model_.link == Link::kLog && (is_count || is_binomial)) return orders_below(kInfinity);
    return std::nullopt;
  }

  bool has_edge() const override {
    return !is_coercive() &&
           (model_.link == Link::kPower ||
            (model_.link == Link::kLog && model_.variance == Variance::kBinomial));
  }

  double hidden_term() const override { return model_.link == Link::kPower ? 0 : 1; }

 private:
  // Fisher's, and the observed one.
  std::pair<Vector, Vector> curvatures(const BlockView& eta) const {
    Vector fisher(rows()), observed(rows());
    kernels::active().losses.glm_curvatures(responses(), model_, eta.data(), fisher.data(),
                                            observed.data());
    return {std::move(fisher), std::move(observed)};
  }

  Glm model_;
};

inline Observations glm_response(const VectorView& y, Variance variance) {
  if (variance == Variance::kConstant) return finite_response(y);
  if (variance == Variance::kBinomial) return share_response(y);
  Observations response = count_response(y);
  require_response(
      y.minCoeff() > 0 || (variance != Variance::kSquare && variance != Variance::kCube),
      "`y` must be positive.");
  return response;
}

// For example glm_family(y, {Link::kProbit, Variance::kBinomial}).
inline Family glm_family(const VectorView& y, const Glm& model) {
  if (!std::isfinite(model.power) || model.power == 0) {
    throw InputError("A link's power must be finite and not 0.");
  }
  if (!std::isfinite(model.theta) || model.theta <= 0) {
    throw InputError("`theta` must be finite and positive.");
  }
  if (model.link == Link::kLogit && model.variance == Variance::kBinomial)
    return binomial_family(y);
  if (model.link == Link::kLog && model.variance == Variance::kMean) return poisson_family(y);
  if (model.link == Link::kPower && model.power == 1 && model.variance == Variance::kConstant) {
    return gaussian_family(y);
  }
  return family_of<GlmLoss>(glm_response(y, model.variance), model);
}

}  // namespace interpolasso::lasso

#endif  // INTERPOLASSO_MODEL_LOSSES_GLM_H_
