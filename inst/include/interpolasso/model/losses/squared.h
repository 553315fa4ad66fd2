// The squared loss of K responses, each in its own unit u_k:
//
//   sum_i w_i sum_k (y_ik / u_k - eta_ik)^2 / 2.
#ifndef INTERPOLASSO_MODEL_LOSSES_SQUARED_H_
#define INTERPOLASSO_MODEL_LOSSES_SQUARED_H_

#include "interpolasso/model/losses/rowwise.h"

namespace interpolasso::lasso {

class SquaredLoss : public RowwiseLoss {
 public:
  SquaredLoss(SharedObservations response, const Vector& weights)
      : RowwiseLoss(std::move(response), weights), units_(Vector::Ones(y().cols())) {}
  SquaredLoss(const Observations& response, const Vector& weights, const Vector& units)
      : RowwiseLoss(std::make_shared<const Observations>(Observations{
                        response.y.array().rowwise() / units.transpose().array(), {}, {}}),
                    weights),
        units_(units) {}

  double evaluate(const BlockView& eta, BlockSpan residual) const override {
    kernels::Responses column = responses();
    double value = 0;
    for (Index k = 0; k < predictors(); ++k) {
      column.y = y().col(k).data();
      value += kernels::active().losses.huber(column, kInfinity, eta.col(k).data(),
                                              residual.col(k).data());
    }
    return infinite_if_nan(value);
  }

  std::unique_ptr<Curvature> curvature(const BlockView& /*eta*/) const override {
    return std::make_unique<DiagonalCurvature>(weights());
  }

  // The offset is in the units of eta.
  Vector first_intercepts(const BlockView& offset) const override {
    return Vector::NullaryExpr(predictors(),
                               [&](Index k) { return mean(y().col(k)) - mean_offset(offset, k); });
  }

  bool is_quadratic() const override { return true; }
  bool is_coercive() const override { return true; }
  Vector units() const override { return units_; }

 private:
  Vector units_;
};

// The weighted standard deviation, or 1 for a constant.
inline double response_unit(const VectorView& y, const Vector& weights) {
  // Measuring from a row that counts makes a constant exactly 0.
  Index heaviest = 0;
  weights.maxCoeff(&heaviest);
  Vector centred = y.array() - y[heaviest];
  centred.array() -= weighted(weights, centred).sum();
  const double spread = weighted(weights.cwiseSqrt(), centred).stableNorm();
  return spread > 0 ? spread : 1;
}

inline Family gaussian_family(const BlockView& y) {
  return family_of<SquaredLoss>(finite_response(y));
}

// Each response counts in standard deviations of itself less the offset, which is empty or n x K.
inline Family standardized_gaussian_family(const BlockView& y, const Block& offset = {}) {
  require_response(offset.size() == 0 || (offset.rows() == y.rows() && offset.cols() == y.cols()),
                   "`offset` must have the shape of `y`.");
  return [response = finite_response(y), offset](const Vector& weights) -> std::unique_ptr<Loss> {
    checked_weights(weights, response.y.rows());
    Vector units(response.y.cols());
    for (Index k = 0; k < units.size(); ++k) {
      Vector column = response.y.col(k);
      if (offset.size() > 0) column -= offset.col(k);
      units[k] = response_unit(column, weights);
    }
    return std::make_unique<SquaredLoss>(response, weights, units);
  };
}

}  // namespace interpolasso::lasso

#endif  // INTERPOLASSO_MODEL_LOSSES_SQUARED_H_
