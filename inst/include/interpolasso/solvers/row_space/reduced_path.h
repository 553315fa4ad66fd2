// The end of a path on the row space, and what is tried where the data do not confirm a solution.
#ifndef INTERPOLASSO_SOLVERS_ROW_SPACE_REDUCED_PATH_H_
#define INTERPOLASSO_SOLVERS_ROW_SPACE_REDUCED_PATH_H_

#include <memory>
#include <optional>
#include <utility>
#include <vector>

#include "interpolasso/base/rounding.h"
#include "interpolasso/model/endpoint.h"
#include "interpolasso/solvers/engine.h"
#include "interpolasso/solvers/row_space/reduced_problem.h"

namespace interpolasso::lasso::row_space {

[[noreturn]] inline void refuse_singular() {
  throw ConvergenceError(
      "No solution could be certified: `x` is singular to rounding, and its columns or their "
      "penalties differ too much in scale. Try a larger `lambda`, fewer columns, poly() for "
      "powers, or standardising.");
}

// Solves at falling values of lambda. Each call gives nothing if it cannot certify its answer.
class ReducedPath {
 public:
  ReducedPath(const Problem& problem, RowSpace space)
      : problem_(problem), space_(std::move(space)), skipped_(make_start(problem, {}).duplicate) {
    problem.runtime().log().note("row_space");
  }

  std::optional<Solution> solve(double lambda) {
    if (is_trivial()) return null_fit(lambda);
    if (!is_negligible(lambda)) {
      for (const Charge charge : kCharges) {
        if (!reduced_) {
          reduced_ = std::make_unique<ReducedProblem>(problem_, space_, space_.rank(), skipped_);
        }
        std::optional<Solution> solution = reduced_->solve(lambda, charge);
        if (!solution || charge.share > 0) reduced_.reset();
        if (solution) return solution;
      }
      for (const Charge charge : kCharges) {
        ReducedProblem afresh(problem_, space_, space_.rank(), skipped_, Origin::kZero);
        if (std::optional<Solution> solution = afresh.solve(lambda, charge)) return solution;
      }
    }
    // The endpoint is the solution at any lambda that rounding hides in full.
    std::optional<Endpoint> end = endpoint(true);
    if (!end) return std::nullopt;
    end->solution.lambda = lambda;
    Iterate on_data = evaluate(problem_, end->solution);
    if (!is_negligible(lambda) && !is_optimal(problem_, on_data, true)) return std::nullopt;
    return std::move(end->solution);
  }

  // Without `may_fall_back`, only the exact constraints at the full numerical rank are tried.
  std::optional<Endpoint> endpoint(bool may_fall_back) {
    if (is_trivial()) {
      return as_endpoint(null_fit(0), Vector::Zero(problem_.design.rows()), space_.rank());
    }
    WorkLog& log = problem_.runtime().log();
    if (!log.chooses("vanishing_lambda", false)) {
      if (std::optional<Endpoint> end = exact_endpoint(may_fall_back)) return end;
    }
    if (!log.chooses("vanishing_lambda", may_fall_back)) return std::nullopt;
    for (const Origin origin : {Origin::kLeastSquares, Origin::kZero}) {
      for (const Charge charge : kCharges) {
        ReducedProblem reduced(problem_, space_, space_.rank(), skipped_, origin);
        if (std::optional<Solution> solution = reduced.solve_vanishing(charge)) {
          return as_endpoint(std::move(*solution), reduced.row_dual(), space_.rank());
        }
      }
    }
    return std::nullopt;
  }

 private:
  // Large coefficients can reach the residual through the directions under the cut. With
  // `may_lower`, lower ranks are then tried, while they keep enough of the response.
  std::optional<Endpoint> exact_endpoint(bool may_lower) const {
    const double squares = problem_.y_norm * problem_.y_norm;
    const double needed = squares - space_.allowed_squares(squares);
    WorkLog& log = problem_.runtime().log();
    Index rank = space_.rank() - (log.chooses("lower_rank", false) ? 1 : 0);
    for (; rank > 0 && space_.rotated.head(rank).squaredNorm() >= needed; --rank) {
      if (rank < space_.rank() &&
          space_.singular[rank] > rounding::kWeakestKeptDirection * space_.singular[0]) {
        break;
      }
      if (rank < space_.rank() && !log.chooses("lower_rank", may_lower)) break;
      for (const Charge charge : kCharges) {
        // A lower rank blurs the dual less than the last charge does.
        if (charge.share == kCharges.back().share) break;
        const bool charged = charge.share > 0;
        if (log.chooses("rounding_charge", charged) != charged) continue;
        if (std::optional<Endpoint> end = endpoint_at(rank, charge)) return end;
      }
    }
    return std::nullopt;
  }

  bool is_trivial() const { return space_.rank() == 0 || problem_.y_norm == 0; }
  // Whether lambda is so small that no digit of the solution depends on it.
  bool is_negligible(double lambda) const {
    const Vector weight =
        pick(problem_.penalty->yardstick, space_.columns).cwiseQuotient(space_.unit);
    return lambda * weight.maxCoeff() <= rounding::kNegligiblePenalty * problem_.y_norm;
  }

  Solution null_fit(double lambda) const {
    return {lambda, {}, 0, problem_.y_norm * problem_.y_norm};
  }

  Endpoint as_endpoint(Solution solution, Vector dual, Index rank) const {
    const bool exact = interpolates(problem_, solution);
    return {std::move(solution), std::move(dual), exact, least_visible_lambda(problem_), rank};
  }

  // A start of its own makes the result the same by every route.
  std::optional<Endpoint> endpoint_at(Index rank, Charge charge) const {
    ReducedProblem reduced(problem_, space_, rank, skipped_);
    std::optional<Solution> solution = reduced.solve(0, charge);
    if (!solution) return std::nullopt;
    return as_endpoint(std::move(*solution), reduced.row_dual(), rank);
  }

  const Problem& problem_;
  RowSpace space_;
  std::vector<char> skipped_;
  std::unique_ptr<ReducedProblem> reduced_;
};

}  // namespace interpolasso::lasso::row_space

#endif  // INTERPOLASSO_SOLVERS_ROW_SPACE_REDUCED_PATH_H_
