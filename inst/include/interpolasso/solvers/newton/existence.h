// Whether an unpenalised loss has a minimum. Where it has none, as on separable data, the gradient
// still tends to 0, and so no tolerance can tell. What shows it is a direction in which the loss
// never rises again. Cheap tests at the coefficients reached settle most cases, and recession.h the
// rest.
#ifndef INTERPOLASSO_SOLVERS_NEWTON_EXISTENCE_H_
#define INTERPOLASSO_SOLVERS_NEWTON_EXISTENCE_H_

#include <algorithm>
#include <cmath>
#include <map>
#include <memory>
#include <optional>
#include <vector>

#include "interpolasso/solvers/newton/exact/exact_metric.h"
#include "interpolasso/solvers/newton/lane.h"
#include "interpolasso/solvers/newton/recession.h"

namespace interpolasso::lasso::newton {

class Existence {
 public:
  // Of `at`, the coefficients, loss and correlations are read.
  Existence(const WorkingSet& set, const Penalty& penalty, const Position& at)
      : set_(set), model_(set.model), penalty_(penalty), at_(at) {}

  // Whether the coefficients themselves are such a direction.
  bool is_separated() const {
    const Vector direction = unlimited(at_.beta);
    if (direction.isZero(0) || !recedes(direction, rounding::kFarScale)) return false;
    const std::optional<std::vector<Order>> orders = model_.loss.receding_orders();
    return !orders || keeps(*orders, direction);
  }

  bool has_no_minimum() const {
    const Indices slots = open_slots();
    if (model_.loss.is_coercive() || slots.empty()) return false;
    if (is_separated()) return true;
    const auto width = static_cast<double>(slots.size());
    const bool is_small =
        static_cast<double>(model_.rows()) * width * width <= rounding::kSmallRecession;
    const Block eta = set_.predict(at_.beta);
    if (!is_small && !may_be_flat(eta)) return false;
    Block matrix;
    if (ExactMetric::fits(set_)) Hessian(set_, eta).complete(matrix);
    if (matrix.size() > 0 && is_near_minimum(matrix, slots)) return false;
    const std::optional<std::vector<Order>> orders = model_.loss.receding_orders();
    if (orders && orders->empty()) return false;
    if (orders && static_cast<double>(orders->size()) * width <= rounding::kLargestRecession) {
      return Recession(set_, penalty_, slots, *orders).has_direction();
    }
    return recedes(flat_part(eta, matrix), rounding::kFarFlatScale);
  }

 private:
  double loss_at(const Vector& beta) const {
    Block residual(model_.rows(), model_.predictors());
    return model_.loss.evaluate(set_.predict(beta), residual);
  }

  Block change_of_eta(const Vector& direction) const {
    const Block eta = set_.predict(direction);
    return model_.offset.size() > 0 ? eta - model_.offset : eta;
  }

  bool is_unlimited(Index slot, double direction) const {
    return direction != 0 &&
           std::isinf(direction > 0 ? penalty_.upper[slot] : penalty_.lower[slot]);
  }

  Vector unlimited(Vector direction) const {
    for (Index j = 0; j < direction.size(); ++j)
      direction[j] *= is_unlimited(j, direction[j]) ? 1 : 0;
    return direction;
  }

  // The slots that can go on for ever. Where only differences between predictors count, one of a
  // column's is left out if all of them are free.
  Indices open_slots() const {
    Indices slots;
    std::map<Index, Index> free_count;
    for (Index j = 0; j < set_.size(); ++j) {
      const bool rises = is_unlimited(j, 1), falls = is_unlimited(j, -1);
      const bool is_spare = rises && falls && model_.loss.is_shift_invariant() &&
                            ++free_count[set_.in_slot(j).column] == model_.predictors();
      if ((rises || falls) && !is_spare) slots.push_back(j);
    }
    return slots;
  }

  // The second condition leaves out directions that change nothing, as among duplicate columns.
  bool recedes(const Vector& direction, double scale) const {
    const double noise = rounding::kFlatLoss * (at_.loss + model_.null_size);
    return loss_at(at_.beta + scale * direction) <= at_.loss + noise &&
           loss_at(at_.beta - direction) > at_.loss + rounding::kVisibleLoss * noise;
  }

  bool keeps(const std::vector<Order>& orders, const Vector& direction) const {
    const Block change = change_of_eta(direction);
    const auto value = [&](Index entry) { return entry == Order::kZero ? 0 : change(entry); };
    return std::all_of(orders.begin(), orders.end(),
                       [&](const Order& order) { return value(order.high) >= value(order.low); });
  }

  // Unless columns are nearly collinear, a flat direction moves only rows that have lost their
  // curvature.
  bool may_be_flat(const Block& eta) const {
    const std::unique_ptr<Curvature> curvature = model_.loss.curvature(eta);
    const Design& design = model_.design;
    for (Index k = 0; curvature->is_rowwise() && k < model_.predictors(); ++k) {
      const Vector own = pick(curvature->diagonal(k, k), design.kept_rows());
      if (own.minCoeff() <
          rounding::kFlatRow *
              std::max(own.mean(), model_.null_curvature / static_cast<double>(own.size())))
        return true;
    }
    return !curvature->is_rowwise();
  }

  // If Newton's step hardly changes eta, the residual that it predicts has the signs of the present
  // one and no correlation. That rules out every receding direction.
  bool is_near_minimum(const Block& hessian, const Indices& slots) const {
    Block matrix = submatrix(hessian, slots);
    const Vector unit = pick(set_.norm(), slots).cwiseInverse();
    matrix = unit.asDiagonal() * matrix * unit.asDiagonal();
    const double least =
        rounding::kSoundCurvature * std::max(matrix.diagonal().maxCoeff(), model_.null_curvature);
    if (!cholesky::factorise(matrix, least, model_.runtime()) ||
        !(cholesky::least_eigenvalue(matrix) > least)) {
      return false;
    }
    Vector excess(set_.size()), step = Vector::Zero(set_.size());
    penalty_.excess(0, at_.beta, at_.correlation, excess);
    Vector solved = pick(excess, slots).cwiseProduct(unit);
    cholesky::solve(matrix, solved);
    for (Index i = 0; i < solved.size(); ++i) step[slots[i]] = solved[i] * unit[i];
    return change_of_eta(step).lpNorm<Eigen::Infinity>() < rounding::kSettledEta;
  }

  // The part of the coefficients on which the loss has all but no curvature. Applying d (H + d)^-1
  // a few times keeps what has less than d. Without a matrix, only single columns are tested.
  Vector flat_part(const Block& eta, Block& matrix) const {
    const Vector beta = unlimited(at_.beta);
    const Vector damping =
        rounding::kFlatCurvature * model_.null_curvature * set_.norm().cwiseAbs2();
    if (matrix.size() == 0) {
      return (Hessian(set_, eta).diagonal(0).array() < damping.array()).select(beta, 0);
    }
    for (Index j = 0; j < beta.size(); ++j) {
      if (beta[j] != 0) continue;
      matrix.row(j).setZero();
      matrix.col(j).setZero();
    }
    matrix.diagonal() += damping;
    if (!factorise_damped(matrix, model_.runtime())) return Vector::Zero(beta.size());
    Vector flat = beta;
    for (int pass = 0; pass < rounding::kFlatPasses; ++pass) {
      flat.array() *= damping.array();
      cholesky::solve(matrix, flat);
    }
    return unlimited(flat);
  }

  const WorkingSet& set_;
  const Model& model_;
  const Penalty& penalty_;
  const Position& at_;
};

}  // namespace interpolasso::lasso::newton

#endif  // INTERPOLASSO_SOLVERS_NEWTON_EXISTENCE_H_
