// The problem on the row space of design/numerical_rank.h. With gamma = D beta,
//
//   minimise penalty(beta) + |S e|^2 / (2 lambda)   subject to   V'gamma + e = inverse(S) U'y.
//
// The constraints are orthonormal and lambda only weighs e, so neither the condition number nor a
// tiny lambda costs any digits. At lambda = 0, e is the least that the limits allow.
#ifndef INTERPOLASSO_SOLVERS_ROW_SPACE_REDUCED_PROBLEM_H_
#define INTERPOLASSO_SOLVERS_ROW_SPACE_REDUCED_PROBLEM_H_

#include <algorithm>
#include <cmath>
#include <optional>
#include <utility>
#include <vector>

#include "interpolasso/base/rounding.h"
#include "interpolasso/design/numerical_rank.h"
#include "interpolasso/solvers/row_space/charge.h"
#include "interpolasso/solvers/row_space/program.h"

namespace interpolasso::lasso::row_space {

// Under limits, solutions are best measured from least squares, whose pushes would swamp a tiny
// penalty. But where its coefficients are huge, their rounding errors spoil a modest solution.
enum class Origin { kLeastSquares, kZero };

// It keeps the first `rank` directions.
class ReducedProblem {
 public:
  // Columns flagged in `skipped`, which may be empty, stay at 0.
  ReducedProblem(const Problem& problem, const RowSpace& space, Index rank,
                 const std::vector<char>& skipped, Origin origin = Origin::kLeastSquares)
      : problem_(problem),
        space_(space),
        rank_(rank),
        count_(size_of(space.columns)),
        singular_(space.singular.head(rank)),
        program_(constraints(), space.rotated.head(rank).cwiseQuotient(singular_),
                 problem.y_norm / singular_[0], problem.tol, problem.runtime()),
        limits_(count_ + rank) {
    Indices unlimited;
    for (Index k = 0; k < count_; ++k) {
      const Index j = space.columns[k];
      const bool used = skipped.empty() || skipped[j] == 0;
      limits_[k].lower = used ? problem.net().lower[j] * space.unit[k] : 0;
      limits_[k].upper = used ? problem.net().upper[j] * space.unit[k] : 0;
      const bool limited =
          std::isfinite(problem.net().lower[j]) || std::isfinite(problem.net().upper[j]);
      if (used && !limited) unlimited.push_back(k);
      has_limits_ = has_limits_ || limited;
    }
    least_misfit_ = Vector::Zero(rank);
    push_ = Vector::Zero(count_);
    if (origin == Origin::kZero) return;
    program_.seed_basis(unlimited);
    has_origin_ = fit_least_squares();
  }

  // Gives nothing unless the solution is certified, and the data confirm it.
  std::optional<Solution> solve(double lambda, Charge charge) {
    if (!has_origin_) return std::nullopt;
    charges_mean_ = charge.with_mean;
    Solution solution{
        lambda, {}, charge.share == 0 ? minimise(lambda) : minimise_charged(lambda, charge.share)};
    if (!(solution.kkt <= problem_.tol)) return std::nullopt;
    solution.beta = coefficients();
    Iterate on_data = evaluate(problem_, solution);
    if (!is_representable(problem_, solution) ||
        !(lambda > 0 ? is_optimal(problem_, on_data, charges_mean_)
                     : is_least_squares(on_data, false))) {
      return std::nullopt;
    }
    solution.mean_square = on_data.residual.squaredNorm();
    // The directions under the cut still reach the residual, and so does rounding in its sum.
    const double scale = residual_scale(problem_, solution.beta), rounding = kEpsilon * scale;
    if (charge.share == 0 && scale > rounding::kLargestCoefficientGrowth * least_squares_scale_) {
      return std::nullopt;
    }
    const Vector misfit = lambda > 0 ? Vector(misfit_now() + least_misfit_) : least_misfit_;
    const double allowed =
        space_.allowed_squares(problem_.y_norm * problem_.y_norm) + misfit.squaredNorm();
    if (!(solution.mean_square + rounding * rounding <= allowed)) return std::nullopt;
    return solution;
  }

  // The solution at the first of a falling series of lambdas that is least squares on the data. No
  // other coefficients with its fit have a smaller penalty.
  std::optional<Solution> solve_vanishing(Charge charge) {
    const double allowed = space_.allowed_squares(problem_.y_norm * problem_.y_norm);
    double lambda = least_visible_lambda(problem_);
    for (int step = 0; step < rounding::kMostVanishingSteps;
         ++step, lambda *= rounding::kVanishingFall) {
      std::optional<Solution> solution = solve(lambda, charge);
      if (!solution) break;
      if ((has_limits_ || solution->mean_square <= allowed) &&
          is_least_squares(evaluate(problem_, *solution), true)) {
        solution->lambda = 0;
        return solution;
      }
    }
    return std::nullopt;
  }

  // The v with A'v = D V w, for the dual w of the last solution. U is found by orthogonalising
  // A inverse(D) V in order, since dividing it by S would magnify its rounding errors.
  Vector row_dual() const {
    const Design& design = problem_.design;
    Runtime& runtime = design.runtime();
    const auto right = space_.right.leftCols(rank_);
    require_memory(2 * static_cast<double>(design.rows() * rank_), "The dual certificate");
    Block image = Block::Zero(design.rows(), rank_);
    design.add_product(space_.columns, space_.unit.cwiseInverse().asDiagonal() * right, 1, image);
    Householder qr(std::move(image), runtime);
    while (qr.rank() < rank_) qr.eliminate(0);
    Vector coordinates = cross(right, program_.prices().head(count_), runtime);
    solve_transposed(qr.upper(), coordinates.data());
    return qr.combined(coordinates);
  }

 private:
  Block constraints() const {
    require_memory(4 * static_cast<double>(rank_ * (count_ + rank_)), "The row space of `x`");
    Block matrix(rank_, count_ + rank_);
    matrix << space_.right.leftCols(rank_).transpose(), Block::Identity(rank_, rank_);
    return matrix;
  }

  // What the limits leave of e is taken out of the constraints. It lives on as the push of each
  // column against its limit, so that it cannot swamp the penalty's far smaller gradient.
  bool fit_least_squares() {
    std::vector<Term> terms = limits_;
    for (Index i = 0; i < rank_; ++i) terms[count_ + i].ridge = singular_[i] * singular_[i];
    if (!(program_.minimise(std::move(terms), data_blur()) <= problem_.tol)) return false;
    least_misfit_ = misfit_now();
    least_squares_scale_ = residual_scale(problem_, coefficients());
    const bool fits = least_misfit_.norm() <= kRoundingLevel * least_squares_scale_;
    for (Index k = 0; k < count_ && has_limits_ && !fits; ++k) {
      const double price = program_.prices()[k], value = program_.values()[k];
      const bool pinned = value == (price > 0 ? limits_[k].upper : limits_[k].lower);
      if (pinned && std::abs(price) > program_.price_rounding(k)) push_[k] = price;
    }
    program_.drop_slack();
    return true;
  }

  // Whether the rounding error of one coefficient could outweigh the penalty of another.
  bool has_steep_penalty() const {
    const Vector factors = pick(problem_.penalty->yardstick, space_.columns);
    const Vector per_unit = factors.cwiseQuotient(space_.unit);
    // Where weak directions need huge coefficients, the charges see to unequal units.
    const bool is_regular = singular_[rank_ - 1] > kRegular * singular_[0];
    return factors.maxCoeff() > rounding::kSteepFactors * factors.minCoeff() ||
           (is_regular && per_unit.maxCoeff() > rounding::kSteepUnits * per_unit.minCoeff());
  }

  double minimise(double lambda) {
    return lambda == 0 && (has_limits_ || has_steep_penalty()) ? approach_zero()
                                                               : program_.minimise(terms(lambda));
  }

  // Limits can confine the solutions to a face that the rounding in V tilts, and exact constraints
  // would then bar moves that cost only rounding error. So there lambda falls until S e is no more
  // than that, and not all the way.
  double approach_zero() {
    push_ = (push_.array().abs() > rounding::kWeakPush * least_misfit_.norm()).select(push_, 0);
    double lambda = least_visible_lambda(problem_), earlier = kInfinity;
    for (int step = 0; step < rounding::kMostApproachSteps; ++step) {
      const double blur = least_weight_ > 0 ? data_blur() / std::sqrt(lambda) : 0;
      const double kkt = program_.minimise(terms(lambda), blur);
      const double misfit = misfit_now().norm(), scale = residual_scale(problem_, coefficients());
      const bool stalled =
          misfit > earlier / 2 && misfit <= kRoundingLevel * std::max(scale, least_squares_scale_);
      if (!(kkt <= problem_.tol) || misfit <= kEpsilon * scale || stalled) return kkt;
      lambda *= std::clamp(kEpsilon * scale / misfit / 2, rounding::kFastestApproach,
                           rounding::kSlowestApproach);
      earlier = misfit;
    }
    return kInfinity;
  }

  // The charge follows the dual, so it is lowered from above until the two agree.
  double minimise_charged(double lambda, double charge) {
    const std::vector<Term> exact = terms(1);
    double steepest = 0;
    for (Index k = 0; k < count_; ++k) {
      steepest = std::max({steepest, exact[k].yardstick,
                           exact[k].weight + exact[k].ridge * std::abs(program_.values()[k])});
    }
    least_weight_ = charge * steepest / singular_[rank_ - 1];
    double kkt = minimise(lambda);
    for (int step = 0; step < rounding::kMostChargeSteps && kkt <= problem_.tol; ++step) {
      const double wanted = charge * program_.dual().cwiseQuotient(singular_).norm();
      if (wanted > least_weight_ / 2 || wanted < kSmallestScale * steepest) break;
      least_weight_ = wanted;
      kkt = minimise(lambda);
    }
    return kkt;
  }

  // Whether no column could lower the residual, but through rounding or the directions left out.
  bool is_least_squares(const Iterate& on_data, bool feels_charge) const {
    const double left_out =
        rounding::kLeftOutFactor *
        (rank_ < space_.rank() ? space_.singular[rank_] : kRankCut * std::max(singular_[0], 1.0));
    const double rounding = rounding::kLeastSquaresLevels * kRoundingLevel *
                            residual_scale(problem_, on_data.solution.beta);
    const double residual_norm = on_data.residual.norm();
    const double allowed = rounding + left_out * residual_norm;
    const Vector beta = to_dense(on_data.solution.beta, problem_.design.cols());
    for (Index k = 0; k < count_; ++k) {
      const Index j = space_.columns[k];
      const double push = on_data.correlation[j];
      const bool pinned = beta[j] == (push > 0 ? problem_.net().upper[j] : problem_.net().lower[j]);
      const double excused =
          feels_charge && charges_mean_ ? excused_push(problem_.design, j, residual_norm) : 0;
      if (!pinned && !(std::abs(push) <= allowed * space_.unit[k] + excused)) return false;
    }
    return true;
  }

  // The rounding error of a column of S V'.
  double data_blur() const { return kRoundingLevel * singular_[0]; }
  Vector misfit_now() const { return singular_.cwiseProduct(program_.values().tail(rank_)); }

  std::vector<Term> terms(double lambda) const {
    std::vector<Term> terms = limits_;
    for (Index k = 0; k < count_; ++k) {
      const Index j = space_.columns[k];
      const double unit = space_.unit[k];
      Term& term = terms[k];
      const double least =
          least_weight_ * (charges_mean_ ? problem_.design.magnitude(j) / unit : 1);
      term.weight = std::max(problem_.net().weight[j] / unit, least);
      term.yardstick = std::max(problem_.penalty->yardstick[j] / unit, least);
      if (problem_.has_ridge()) term.ridge = problem_.net().ridge[j] / unit / unit;
      if (push_[k] != 0) term.tilt = -push_[k] / lambda;
    }
    for (Index i = 0; i < rank_; ++i) {
      Term& term = terms[count_ + i];
      if (lambda > 0) {
        term.ridge = singular_[i] * singular_[i] / lambda;
      } else {
        term.lower = term.upper = 0;
      }
    }
    return terms;
  }

  // Ties leave values that are 0, or at a limit, but for rounding.
  SparseVector coefficients() const {
    const auto gamma = program_.values().head(count_);
    const Design& design = problem_.design;
    Vector beta = Vector::Zero(design.cols());
    for (Index k = 0; k < count_; ++k) beta[space_.columns[k]] = gamma[k] / space_.unit[k];
    const double noise =
        kEpsilon * residual_scale(problem_, nonzeros(beta)) / std::sqrt(static_cast<double>(rank_));
    for (const Index j : space_.columns) {
      const double limit = beta[j] > 0 ? problem_.net().upper[j] : problem_.net().lower[j];
      const double corner = std::abs(limit - beta[j]) < std::abs(beta[j]) ? limit : 0;
      const bool beyond = std::abs(beta[j]) > std::abs(limit);
      if (beyond || std::abs(corner - beta[j]) * design.norm()[j] <= noise) beta[j] = corner;
    }
    return nonzeros(beta);
  }

  const Problem& problem_;
  const RowSpace& space_;
  Index rank_, count_;
  Vector singular_;
  Program program_;
  // The terms of a zero objective: first gamma's, and then e's.
  std::vector<Term> limits_;
  bool has_limits_ = false, has_origin_ = true, charges_mean_ = false;
  double least_squares_scale_ = kInfinity, least_weight_ = 0;
  // S e at least squares, and A_j'r / D_j for the columns that it holds at a limit.
  Vector least_misfit_, push_;
};

}  // namespace interpolasso::lasso::row_space

#endif  // INTERPOLASSO_SOLVERS_ROW_SPACE_REDUCED_PROBLEM_H_
