// Huber's loss of the residuals r = y - eta:
//
//   sum_i w_i (|r_i| <= k ? r_i^2 / 2 : k |r_i| - k^2 / 2).
#ifndef INTERPOLASSO_MODEL_LOSSES_HUBER_H_
#define INTERPOLASSO_MODEL_LOSSES_HUBER_H_

#include <algorithm>
#include <vector>

#include "interpolasso/base/tuning.h"
#include "interpolasso/model/losses/rowwise.h"

namespace interpolasso::lasso {

class HuberLoss : public RowwiseLoss {
 public:
  HuberLoss(SharedObservations response, const Vector& weights, double k)
      : RowwiseLoss(std::move(response), weights), envelope_{y().col(0), k} {}

  double evaluate(const BlockView& eta, BlockSpan residual) const override {
    return infinite_if_nan(
        kernels::active().losses.huber(responses(), envelope_.k, eta.data(), residual.data()));
  }

  std::unique_ptr<Curvature> curvature(const BlockView& eta) const override {
    const Eigen::ArrayXd size = (y().col(0) - eta.col(0)).cwiseAbs();
    return diagonal_curvature(
        (size <= envelope_.k).select(1, tuning::kHuberFloor * envelope_.k / size));
  }

  std::unique_ptr<Curvature> true_curvature(const BlockView& eta) const override {
    return diagonal_curvature(
        ((y().col(0) - eta.col(0)).array().abs() <= envelope_.k).cast<double>());
  }

  // The weighted median.
  Vector first_intercepts(const BlockView& offset) const override {
    std::vector<std::pair<double, double>> sorted;
    for (Index i = 0; i < rows(); ++i) {
      const double shift = offset.size() > 0 ? offset(i, 0) : 0;
      if (weights()[i] > 0) sorted.emplace_back(y()(i, 0) - shift, weights()[i]);
    }
    std::sort(sorted.begin(), sorted.end());
    double median = 0, below = 0;
    for (const auto& [value, weight] : sorted) {
      if (below < 0.5) median = value;
      below += weight;
    }
    return Vector::Constant(1, median);
  }

  bool is_coercive() const override { return true; }
  const Envelope* as_envelope() const override { return &envelope_; }

 private:
  Envelope envelope_;
};

inline Family huber_family(const VectorView& y, double k) {
  if (!(k > 0)) throw InputError("Huber's `k` must be positive.");
  return family_of<HuberLoss>(finite_response(y), k);
}

}  // namespace interpolasso::lasso

#endif  // INTERPOLASSO_MODEL_LOSSES_HUBER_H_
