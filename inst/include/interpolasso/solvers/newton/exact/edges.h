// The ends of the interval in which a loss of one predictor lets each row's eta lie.
#ifndef INTERPOLASSO_SOLVERS_NEWTON_EXACT_EDGES_H_
#define INTERPOLASSO_SOLVERS_NEWTON_EXACT_EDGES_H_

#include <algorithm>
#include <cmath>
#include <memory>
#include <utility>

#include "interpolasso/model/losses/rowwise.h"
#include "interpolasso/solvers/newton/model.h"

namespace interpolasso::lasso::newton {

class Edges {
 public:
  // The loss must be finite at eta. An edge that is far from it counts as none.
  Edges(const Model& model, const Vector& eta) : model_(model) {
    const Vector own = pick(eta, model.design.kept_rows());
    const double reach = tuning::kEdgeReach * own.lpNorm<Eigen::Infinity>();
    low_ = edge_from(own.minCoeff(), -reach);
    high_ = edge_from(own.maxCoeff(), reach);
  }

  // That of a logarithmic barrier, scaled so that the row farthest from an edge has its weight.
  std::unique_ptr<Curvature> barrier(const Vector& eta) const {
    const Design& design = model_.design;
    const Vector own = pick(eta, design.kept_rows());
    const Vector distance = (own.array() - low_).min(high_ - own.array());
    const double farthest = distance.maxCoeff();
    Vector entries = Vector::Zero(eta.size());
    for (Index i = 0; std::isfinite(farthest) && i < own.size(); ++i) {
      const double share = std::max(distance[i] / farthest, kEpsilon);
      entries[design.kept_rows()[i]] = std::pow(design.root_weight()[i] / share, 2);
    }
    return std::make_unique<DiagonalCurvature>(std::move(entries));
  }

 private:
  bool is_valid(double value) const {
    Vector residual(model_.rows());
    const Vector eta = Vector::Constant(model_.rows(), value);
    return std::isfinite(model_.loss.evaluate(eta, residual));
  }

  double edge_from(double inside, double reach) const {
    double outside = inside + reach;
    if (is_valid(outside)) return std::copysign(kInfinity, reach);
    while (std::abs(outside - inside) > kEpsilon * std::abs(reach)) {
      const double middle = (inside + outside) / 2;
      if (middle == inside || middle == outside) break;
      (is_valid(middle) ? inside : outside) = middle;
    }
    return outside;
  }

  const Model& model_;
  double low_, high_;
};

}  // namespace interpolasso::lasso::newton

#endif  // INTERPOLASSO_SOLVERS_NEWTON_EXACT_EDGES_H_
