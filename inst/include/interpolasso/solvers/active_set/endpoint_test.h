// The path's limit at lambda = 0: the least-squares fit of smallest penalty. The basis's segment
// reaches it if its end beta keeps every sign and, with r = y - A beta and v = dr / dlambda,
//
//   A_j'r = 0 and A_j'v lies in slopes(j, beta_j),  or else A_j'r pushes beta_j against a limit.
//
// v is then the dual certificate. The small multiples of eps here are those of rounding errors.
#ifndef INTERPOLASSO_SOLVERS_ACTIVE_SET_ENDPOINT_TEST_H_
#define INTERPOLASSO_SOLVERS_ACTIVE_SET_ENDPOINT_TEST_H_

#include <algorithm>
#include <cmath>
#include <optional>

#include "interpolasso/design/interpolation.h"
#include "interpolasso/solvers/active_set/anchor.h"

namespace interpolasso::lasso {

struct Endpoint {
  Solution solution;
  Vector dual;
  bool interpolates = false;
  // A lambda below the last knot.
  double last_segment = 0;
  // The numerical rank at which it was solved.
  std::optional<Index> rank{};
  // Whether its dual holds only to the rounding level, which could hide a smaller penalty.
  bool is_blurred = false;
};

// The rounding in a residual that comes from the data as given, before centring.
inline double data_rounding(const Problem& problem, const SparseVector& beta) {
  return 2 * kEpsilon * (problem.y_norm + uncancelled_size(problem.design, problem.y_centre, beta));
}

// Whether a solution whose mean_square is set reproduces y, to rounding error.
inline bool interpolates(const Problem& problem, const Solution& solution) {
  const double size = uncancelled_size(problem.design, problem.y_centre, solution.beta);
  return reproduces_response(solution.mean_square, size, problem.y_norm, problem.y_centre);
}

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
    limit.last_segment = b_.lambda;
    for (const Index j : b_.slots.column) {
      uncentred_ = std::max(uncentred_, design_.magnitude(j) / design_.norm()[j]);
    }
  }

  // A loose test that needs no data.
  bool is_plausible(double residual_norm) const {
    const double scale = residual_scale(problem_, b_.sparse(b_.beta.data()));
    const double noise = 1e3 * orthogonality(uncentred_) * residual_norm + 1e-13 * scale;
    for (Index s = 0; s < b_.size(); ++s) {
      const double end = b_.value[s] - b_.lambda * b_.slope[s];
      if (b_.is_active(s)) {
        const double overshoot = Interval{b_.low[s], b_.high[s]}.distance(end);
        if (overshoot > 1e-4 * std::abs(end - b_.value[s]) + 1e-13 * scale / b_.norm[s])
          return false;
      } else if (!is_pinned(b_.slots.column[s], b_.beta[s], end) &&
                 std::abs(end) > 1e-4 * b_.lambda * b_.yardstick[s] + noise * b_.norm[s]) {
        return false;
      }
    }
    return true;
  }

  // Unless the limit is reached or the basis lost, the basis is left as it was.
  Verdict run() {
    const Basis::Values beta = b_.beta, value = b_.value, slope = b_.slope, anchored = b_.anchored;
    b_.set_lambda(0);
    if (!solve_end()) return Verdict::kLost;
    const Verdict verdict = keeps_signs() ? check_columns() : Verdict::kMoreKnots;
    if (verdict == Verdict::kReached) return finish() ? verdict : Verdict::kLost;
    b_.lambda = limit.last_segment;
    b_.beta = beta;
    b_.value = value;
    b_.slope = slope;
    b_.anchored = anchored;
    return verdict;
  }

  Endpoint limit;
  // Columns that stand in the way.
  Violations violators;
  // Whether r is orthogonal to every column, so that taking it from y leaves the path as it is.
  bool residual_is_inert = false;

 private:
  // Correlations with r below this count as 0. lm() gives up on a column 1e5 times sooner.
  static double orthogonality(double uncentred) { return 1e-12 + 4 * kEpsilon * uncentred; }

  // A column with few digits must not excuse the others from fitting the residual.
  double orthogonality_of(Index j) const {
    constexpr double kMostInherited = 1e4;
    const double own = design_.magnitude(j) / design_.norm()[j];
    return orthogonality(std::min(uncentred_, std::max(own, kMostInherited)));
  }

  bool is_pinned(Index j, double beta, double correlation) const {
    return correlation > 0 ? beta >= problem_.upper[j] : beta <= problem_.lower[j];
  }

  // Solves the active set's least-squares problem to rounding, into the basis's beta.
  bool solve_end() {
    for (const Index s : b_.slots.where(true)) b_.beta[s] = b_.value[s];
    limit.solution = b_.solution();
    anchor_.reset({limit.solution});
    scale_ = residual_scale(problem_, limit.solution.beta);
    data_rounding_ = data_rounding(problem_, limit.solution.beta);
    const bool converged = anchor_.refine(anchor_.measure(), 1e-9 * kEpsilon * scale_).converged();
    if (anchor_.vectors.col(0).norm() > 1e-8 * problem_.y_norm) anchor_.sharpen();
    for (const Index s : b_.slots.where(true)) b_.value[s] = b_.beta[s] = b_.anchored[s];
    residual_norm_ = anchor_.vectors.col(0).norm();
    return converged || b_.form == Form::kOrthogonal;
  }

  // A residual of this size is not worth fitting.
  double noise() const {
    return std::max(4 * kEpsilon * scale_, std::min(data_rounding_, 1e-11 * problem_.y_norm));
  }

  // How far an active coefficient is inside its piece, and the nearer end.
  std::pair<double, double> margin(Index s) const {
    const double above = b_.value[s] - b_.low[s], below = b_.high[s] - b_.value[s];
    return above < below ? std::pair{above, b_.low[s]} : std::pair{below, b_.high[s]};
  }

  // Whether moving a coefficient to the end of its piece changes the fit only by noise.
  bool vanishes(Index s) {
    const double inside = margin(s).first;
    if (inside * b_.norm[s] > 1e-6 * scale_) return false;
    const double inverse = std::abs(b_.column(s)[s]);
    return std::abs(inside) <= noise() * std::sqrt(inverse) ||
           (inside < 0 && -inside <= inverse * orthogonality_of(b_.slots.column[s]) *
                                         residual_norm_ * b_.norm[s]);
  }

  bool keeps_signs() {
    const Indices active = b_.slots.where(true);
    return std::all_of(active.begin(), active.end(),
                       [this](Index s) { return margin(s).first >= 0 || vanishes(s); });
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
      if (problem_.is_excluded(j)) continue;
      const Index slot = b_.slot_of(j);
      const double beta = slot < 0 ? 0 : b_.beta[slot];
      Interval slopes = problem_.slopes(j, beta);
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
    limit.dual = anchor_.vectors.col(1);
    const double unresolved = residual_is_inert ? 0 : residual_norm_ / limit.last_segment;
    const double rounding = kRoundingLevel * (limit.dual.norm() + unresolved);
    for (const Violation& violation : off) {
      // A violation is measured against its yardstick, or its rounding level over tol if larger.
      double unit = problem_.yardstick[violation.column];
      if (violation.size > problem_.tol * unit) {
        limit.is_blurred = true;
        unit = std::max(unit, rounding * error_scale(violation.column) / problem_.tol);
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
        crossed = crossed || margin(s).first < 0;
        b_.leave(s, margin(s).second);
      }
    }
    if (b_.pivots() != before && !solve_end()) return false;
    for (const Index s : b_.slots.where(true))
      b_.beta[s] = std::clamp(b_.beta[s], b_.low[s], b_.high[s]);
    limit.solution = b_.solution();
    Vector residual(design_.rows());
    compute_residuals(problem_, {limit.solution}, residual);
    limit.solution.kkt = kkt_;
    limit.solution.mean_square = residual.squaredNorm();
    limit.interpolates = interpolates(problem_, limit.solution);
    const double allowed = noise() * (4 + std::sqrt(static_cast<double>(b_.pivots() - before)));
    return (residual - certified).norm() <= allowed + (crossed ? 1e-6 * certified.norm() : 0);
  }

  Basis& b_;
  const Problem& problem_;
  const Design& design_;
  Anchor anchor_;
  // The largest ratio of a column's norm before centring to its norm after.
  double uncentred_ = 1;
  double scale_ = 0, data_rounding_ = 0, residual_norm_ = 0, kkt_ = 0;
};

}  // namespace interpolasso::lasso

#endif  // INTERPOLASSO_SOLVERS_ACTIVE_SET_ENDPOINT_TEST_H_
