// Whether an unpenalised loss has a minimum. Where it has none, as on separable data, the gradient
// still tends to 0, and so no tolerance can tell. What shows it is a direction in which the loss
// never rises again. Both tests take one from the coefficients reached, and evaluate the loss far
// along it.
#ifndef INTERPOLASSO_SOLVERS_NEWTON_EXISTENCE_H_
#define INTERPOLASSO_SOLVERS_NEWTON_EXISTENCE_H_

#include <cmath>
#include <memory>

#include "interpolasso/linalg/cholesky.h"
#include "interpolasso/solvers/newton/lane.h"

namespace interpolasso::lasso::newton {

class Existence {
 public:
  Existence(const WorkingSet& set, const Lane& lane) : set_(set), model_(set.model), lane_(lane) {}

  // Whether the coefficients themselves are such a direction.
  bool is_separated() const {
    const Vector& beta = lane_.best().beta;
    return beta.lpNorm<Eigen::Infinity>() > 0 && recedes(unlimited(beta), rounding::kFarScale);
  }

  // Whether there is one in the part of them on which the loss has all but no curvature. This also
  // finds it where only some rows are separated.
  bool has_no_minimum() const {
    if (model_.loss.is_coercive()) return false;
    const Block eta = set_.predict(lane_.best().beta);
    return is_separated() || (may_be_flat(eta) && recedes(flat_part(eta), rounding::kFarFlatScale));
  }

 private:
  double loss_at(const Vector& beta) const {
    Block residual(model_.rows(), model_.predictors());
    return model_.loss.evaluate(set_.predict(beta), residual);
  }

  bool is_unlimited(Index slot, double direction) const {
    return direction != 0 &&
           std::isinf(direction > 0 ? lane_.penalty().upper[slot] : lane_.penalty().lower[slot]);
  }

  Vector unlimited(Vector direction) const {
    for (Index j = 0; j < direction.size(); ++j)
      direction[j] *= is_unlimited(j, direction[j]) ? 1 : 0;
    return direction;
  }

  // The second condition leaves out directions that change nothing, as among duplicate columns.
  bool recedes(const Vector& direction, double scale) const {
    const Position& at = lane_.best();
    const double noise = rounding::kFlatLoss * (at.loss + model_.null_size);
    return loss_at(at.beta + scale * direction) <= at.loss + noise &&
           loss_at(at.beta - direction) > at.loss + rounding::kVisibleLoss * noise;
  }

  // A flat direction moves only rows that have lost their curvature.
  bool may_be_flat(const Block& eta) const {
    const std::unique_ptr<Curvature> curvature = model_.loss.curvature(eta);
    const Design& design = model_.design;
    for (Index k = 0; curvature->is_rowwise() && k < model_.predictors(); ++k) {
      const Vector own = pick(curvature->diagonal(k, k), design.kept_rows());
      if (own.minCoeff() < rounding::kFlatRow * own.sum() / static_cast<double>(own.size()))
        return true;
    }
    return !curvature->is_rowwise();
  }

  // Applies d (H + d)^-1 a few times, which keeps what has less curvature than d. A set too large
  // for a matrix has only its single columns tested.
  Vector flat_part(const Block& eta) const {
    const Vector beta = unlimited(lane_.best().beta);
    const Vector damping =
        rounding::kFlatCurvature * model_.null_curvature * set_.norm().cwiseAbs2();
    const Hessian hessian(set_, eta);
    if (std::pow(static_cast<double>(set_.size()), 2) > tuning::kLargestMetric) {
      return (hessian.diagonal(0).array() < damping.array()).select(beta, 0);
    }
    Block matrix;
    hessian.complete(matrix);
    for (Index j = 0; j < beta.size(); ++j) {
      if (beta[j] != 0) continue;
      matrix.row(j).setZero();
      matrix.col(j).setZero();
    }
    matrix.diagonal() += damping + rounding::kLeastPivot * matrix.diagonal();
    if (!cholesky::factorise(matrix, 0, model_.runtime())) return Vector::Zero(beta.size());
    Vector flat = beta;
    for (int pass = 0; pass < rounding::kFlatPasses; ++pass) {
      flat.array() *= damping.array();
      cholesky::solve(matrix, flat);
    }
    return unlimited(flat);
  }

  const WorkingSet& set_;
  const Model& model_;
  const Lane& lane_;
};

}  // namespace interpolasso::lasso::newton

#endif  // INTERPOLASSO_SOLVERS_NEWTON_EXISTENCE_H_
