// Whether the basis's segment reaches the path's endpoint at lambda = 0. It does
// if its end beta keeps every sign and, with r = y - A beta and v = dr / dlambda,
//
//   A_j'r = 0 and A_j'v lies in slopes(j, beta_j),  or else A_j'r pushes beta_j against a limit.
//
// v is then the dual certificate.
#ifndef INTERPOLASSO_SOLVERS_ACTIVE_SET_ENDPOINT_TEST_H_
#define INTERPOLASSO_SOLVERS_ACTIVE_SET_ENDPOINT_TEST_H_

#include <algorithm>
#include <cmath>
#include <optional>

#include "interpolasso/model/endpoint.h"
#include "interpolasso/solvers/active_set/anchor.h"

namespace interpolasso::lasso::active_set {

class EndpointTest {
 public:
  enum class Verdict {
    kReached,
    kMoreKnots,
    // Least squares holds, but the violators show that a smaller penalty is possible.
    kDualInfeasible,
    // The basis is spoilt and must be rebuilt.
    kLost
  };

  // The basis must be optimal on its working set.
  explicit EndpointTest(Basis& basis)
      : b_(basis), problem_(basis.problem), design_(problem_.design), anchor_(basis, problem_.y) {
    endpoint.last_segment = b_.lambda;
    for (const Index j : b_.slots.column) {
      uncentred_ = std::max(uncentred_, design_.magnitude(j) / design_.norm()[j]);
    }
  }

  // A loose test that needs no data.
  bool is_plausible(double residual_norm) const {
    const double scale = residual_scale(problem_, b_.sparse(b_.beta.data()));
    const double noise =
        rounding::kPlausibleOrthogonality * orthogonality(uncentred_) * residual_norm +
        rounding::kPlausibleNoise * scale;
    for (Index s = 0; s < b_.size(); ++s) {
      const double end = b_.value[s] - b_.lambda * b_.slope[s];
      if (b_.is_active(s)) {
        const double overshoot = Interval{b_.low[s], b_.high[s]}.distance(end);
        if (overshoot > rounding::kPlausibleShare * std::abs(end - b_.value[s]) +
                            rounding::kPlausibleNoise * scale / b_.norm[s])
          return false;
      } else if (!is_pinned(b_.slots.column[s], b_.beta[s], end) &&
                 std::abs(end) >
                     rounding::kPlausibleShare * b_.lambda * b_.yardstick[s] + noise * b_.norm[s]) {
        return false;
      }
    }
    return true;
  }

  // Unless the endpoint is reached or the basis lost, the basis is left as it was.
  Verdict run() {
    const Basis::Values beta = b_.beta, value = b_.value, slope = b_.slope, anchored = b_.anchored;
    b_.set_lambda(0);
    if (!solve_end()) return Verdict::kLost;
    const Verdict verdict = keeps_signs() ? check_columns() : Verdict::kMoreKnots;
    if (verdict == Verdict::kReached) return finish() ? verdict : Verdict::kLost;
    b_.lambda = endpoint.last_segment;
    b_.beta = beta;
    b_.value = value;
    b_.slope = slope;
    b_.anchored = anchored;
    return verdict;
  }

  Endpoint endpoint;
  // Columns that stand in the way.
  Violations violators;
  // Whether r is orthogonal to every column, so that taking it from y leaves the path as it is.
  bool residual_is_inert = false;

 private:
  // Correlations with r below this count as 0.
  static double orthogonality(double uncentred) {
    return rounding::kOrthogonal + rounding::kFitNoise * uncentred;
  }

  // A column with few digits must not excuse the others from fitting the residual.
  double orthogonality_of(Index j) const {
    const double own = design_.magnitude(j) / design_.norm()[j];
    return orthogonality(std::min(uncentred_, std::max(own, rounding::kMostInheritedMean)));
  }

  bool is_pinned(Index j, double beta, double correlation) const {
    return correlation > 0 ? beta >= problem_.net().upper[j] : beta <= problem_.net().lower[j];
  }

  // Solves the active set's least-squares problem to rounding, into the basis's beta.
  bool solve_end() {
    for (const Index s : b_.slots.where(true)) b_.beta[s] = b_.value[s];
    endpoint.solution = b_.solution();
    anchor_.reset({endpoint.solution});
    scale_ = residual_scale(problem_, endpoint.solution.beta);
    data_rounding_ = data_rounding(problem_, endpoint.solution.beta);
    const bool converged =
        anchor_.refine(anchor_.measure(), rounding::kRefinedFloor * scale_).converged();
    if (anchor_.vectors.col(0).norm() > rounding::kLargeResidual * problem_.y_norm)
      anchor_.sharpen();
    for (const Index s : b_.slots.where(true)) b_.value[s] = b_.beta[s] = b_.anchored[s];
    residual_norm_ = anchor_.vectors.col(0).norm();
    return converged || b_.form == Form::kOrthogonal;
  }

  // A residual of this size is not worth fitting.
  double noise() const {
    return std::max(rounding::kFitNoise * scale_,
                    std::min(data_rounding_, rounding::kMostDataNoise * problem_.y_norm));
  }

  // How far an active coefficient is inside its piece, and the nearer end.
  std::pair<double, double> clearance(Index s) const {
    const double above = b_.value[s] - b_.low[s], below = b_.high[s] - b_.value[s];
    return above < below ? std::pair{above, b_.low[s]} : std::pair{below, b_.high[s]};
  }

  // Whether moving a coefficient to the end of its piece changes the fit only by noise.
  bool vanishes(Index s) {
    const double inside = clearance(s).first;
    if (inside * b_.norm[s] > rounding::kVanishingShare * scale_) return false;
    const double inverse = std::abs(b_.column(s)[s]);
    return std::abs(inside) <= noise() * std::sqrt(inverse) ||
           (inside < 0 && -inside <= inverse * orthogonality_of(b_.slots.column[s]) *
                                         residual_norm_ * b_.norm[s]);
  }

  bool keeps_signs() {
    const Indices active = b_.slots.where(true);
    return std::all_of(active.begin(), active.end(),
                       [this](Index s) { return clearance(s).first >= 0 || vanishes(s); });
  }

  bool is_dependent(Index slot) {
    if (b_.form != Form::kOrthogonal) return false;
    const double* column = b_.column(slot);
    return column[slot] <= b_.tableau->pivot_floor(slot, column);
  }

  // Column j inherits the rounding errors of the active columns that it is regressed on.
  double error_scale(Index j) {
    double scale = design_.norm()[j];
    const Index slot = b_.slot_of(j);
    if (slot < 0 || b_.is_active(slot) || b_.form != Form::kOrthogonal) return scale;
    const double* column = b_.column(slot);
    for (const Index s : b_.slots.where(true)) scale += std::abs(column[s]) * b_.norm[s];
    return scale;
  }

  Verdict check_columns() {
    Block products(design_.cols(), 2);
    design_.cross(design_.all_columns(), anchor_.vectors, products);
    const bool exact = b_.has_full_rank() || residual_norm_ <= noise();
    Violations off;
    residual_is_inert = true;
    for (Index j = 0; j < design_.cols(); ++j) {
      if (problem_.net().is_excluded(j)) continue;
      const Index slot = b_.slot_of(j);
      const double beta = slot < 0 ? 0 : b_.beta[slot];
      Interval slopes = problem_.net().slopes(j, beta);
      if (slot >= 0 && b_.is_active(slot)) {
        slopes = {b_.gradient[slot], b_.gradient[slot]};
      } else if (!exact && std::abs(products(j, 0)) >
                               orthogonality_of(j) * residual_norm_ * design_.norm()[j]) {
        if (is_pinned(j, beta, products(j, 0))) {
          residual_is_inert = false;
          continue;
        }
        // Only the tableau can tell a small correlation from a dependent column's noise.
        if (slot < 0) violators.push_back({j, std::abs(products(j, 0))});
        if (slot >= 0 && !is_dependent(slot)) return Verdict::kMoreKnots;
      }
      const double size = slopes.distance(products(j, 1));
      if (size > 0) off.push_back({j, size});
    }
    if (!violators.empty()) return Verdict::kMoreKnots;
    endpoint.dual = anchor_.vectors.col(1);
    const double unresolved = residual_is_inert ? 0 : residual_norm_ / endpoint.last_segment;
    const double level = kRoundingLevel * (endpoint.dual.norm() + unresolved);
    for (const Violation& violation : off) {
      // A violation is measured against its yardstick, or its rounding level over tol if larger.
      double unit = problem_.penalty->yardstick[violation.column];
      if (violation.size > problem_.tol * unit) {
        endpoint.is_blurred = true;
        unit = std::max(unit, level * error_scale(violation.column) / problem_.tol);
      }
      kkt_ = std::max(kkt_, violation.size / unit);
      if (violation.size > problem_.tol * unit) violators.push_back(violation);
    }
    return violators.empty() ? Verdict::kReached : Verdict::kDualInfeasible;
  }

  // Gives vanishing coefficients true zeros, and confirms from the data that the fit stayed.
  bool finish() {
    const Vector certified = anchor_.vectors.col(0);
    const Index before = b_.pivots();
    bool crossed = false;
    for (Index seen = -1; seen != b_.pivots();) {
      seen = b_.pivots();
      for (const Index s : b_.slots.where(true)) {
        if (!vanishes(s)) continue;
        crossed = crossed || clearance(s).first < 0;
        b_.leave(s, clearance(s).second);
      }
    }
    if (b_.pivots() != before && !solve_end()) return false;
    for (const Index s : b_.slots.where(true))
      b_.beta[s] = std::clamp(b_.beta[s], b_.low[s], b_.high[s]);
    endpoint.solution = b_.solution();
    Vector residual(design_.rows());
    compute_residuals(problem_, {endpoint.solution}, residual);
    endpoint.solution.kkt = kkt_;
    endpoint.solution.mean_square = residual.squaredNorm();
    endpoint.interpolates = interpolates(problem_, endpoint.solution);
    const double allowed = noise() * (rounding::kNoisesOfFinish +
                                      std::sqrt(static_cast<double>(b_.pivots() - before)));
    return (residual - certified).norm() <=
           allowed + (crossed ? rounding::kVanishingShare * certified.norm() : 0);
  }

  Basis& b_;
  const Problem& problem_;
  const Design& design_;
  Anchor anchor_;
  // The largest ratio of a column's norm before centring to its norm after.
  double uncentred_ = 1;
  double scale_ = 0, data_rounding_ = 0, residual_norm_ = 0, kkt_ = 0;
};

}  // namespace interpolasso::lasso::active_set

#endif  // INTERPOLASSO_SOLVERS_ACTIVE_SET_ENDPOINT_TEST_H_
