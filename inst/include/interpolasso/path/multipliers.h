// The elastic net's endpoint at lambda = 0: the smallest penalty among all beta with the fitted
// values f of least squares. The method of multipliers finds it. Each step solves the elastic net
// for the response f + lambda v, and takes its residual over lambda as the next dual v.
#ifndef INTERPOLASSO_PATH_MULTIPLIERS_H_
#define INTERPOLASSO_PATH_MULTIPLIERS_H_

#include <algorithm>
#include <cmath>
#include <map>
#include <optional>
#include <utility>

#include "interpolasso/path/endpoint.h"
#include "interpolasso/path/engines.h"
#include "interpolasso/solvers/lanczos/interpolator.h"

namespace interpolasso::lasso {

// Every least-squares solution has the same fitted values, so the plain Lasso's will do.
inline std::optional<Endpoint> least_squares_endpoint(const Problem& problem, RankFinder& ranks) {
  ElasticNet net(problem.design.norm());
  for (const Index j : problem.design.all_columns()) {
    net.set_column(j, 1, {problem.net().lower[j], problem.net().upper[j]});
  }
  const Problem plain = problem.with(std::move(net));
  active_set::Rounds rounds(plain, start_from(plain, {}), 0);
  return follow_to_zero(rounds, ranks, {{}, 0, true, {}}, rounds.basis().lambda);
}

// A column that the residual pushes against a limit stays there in every least-squares solution.
// Such columns are excluded, and their coefficients taken out of the iterate and returned.
inline SparseVector take_pinned(ElasticNet& net, const Vector& norm, Iterate& iterate,
                                bool interpolates) {
  const double zero = interpolates ? kInfinity : rounding::kPinningPush * iterate.residual.norm();
  for (Index j = 0; j < norm.size(); ++j) {
    const double push = iterate.correlation[j];
    const bool bounded = std::isfinite(push > 0 ? net.upper[j] : net.lower[j]);
    if (bounded && std::abs(push) > zero * norm[j]) net.exclude(j);
  }
  SparseVector pinned;
  const SparseVector beta = std::exchange(iterate.solution.beta, {});
  for (Index k = 0; k < size_of(beta.index); ++k) {
    SparseVector& part = net.is_excluded(beta.index[k]) ? pinned : iterate.solution.beta;
    part.index.push_back(beta.index[k]);
    part.value.push_back(beta.value[k]);
  }
  return pinned;
}

inline SparseVector joined(const SparseVector& first, const SparseVector& second) {
  std::map<Index, double> entries;
  for (const SparseVector* part : {&first, &second}) {
    for (Index k = 0; k < size_of(part->index); ++k) entries[part->index[k]] = part->value[k];
  }
  return nonzeros_of(entries);
}

// The exact solver resolves far finer than the certificate, whose rounding level at a tiny lambda
// would accept a step that has not moved.
inline std::optional<Solution> solve_step(const Problem& problem, const Solution& solution) {
  Start start{evaluate(problem, solution), {}};
  PathProgress path{{solution.lambda}, problem.design.cols(), false, {}};
  active_set::ActiveSet exact;
  if (!follow_grid(problem, start, path, exact)) return std::nullopt;
  return std::move(path.solutions[0]);
}

// Gives nothing where the design is not regular, or the row space would be solved sooner.
inline std::optional<Endpoint> elastic_net_endpoint(const Problem& problem, RankFinder& ranks) {
  const Design& design = problem.design;
  const Index columns = size_of(used_columns(problem));
  if (lanczos::applies(problem) && columns > design.rows() &&
      problem.runtime().log().chooses("lanczos")) {
    if (std::optional<Endpoint> found = lanczos::interpolator(problem)) return found;
  }
  std::optional<Endpoint> found = least_squares_endpoint(problem, ranks);
  if (!found) return std::nullopt;
  Endpoint& end = *found;
  end.dual.setZero();
  end.is_blurred = false;
  // Then there is no other least-squares solution to prefer.
  if (end.rank == columns || end.solution.beta.index.empty()) return found;
  if (!end.rank && ranks.is_affordable() && !ranks.regular_rank()) return std::nullopt;
  const bool suits = std::min(design.rows(), columns) >= tuning::kLeastSideForMultipliers &&
                     !are_coupled(problem, end.solution.beta.index, 0);
  if (!problem.runtime().log().chooses("multipliers", suits || !ranks.is_affordable())) {
    return std::nullopt;
  }

  ElasticNet net = problem.net();
  Iterate least_squares = evaluate(problem, end.solution);
  const SparseVector pinned = take_pinned(net, design.norm(), least_squares, end.interpolates);
  const Problem unpinned = problem.with(std::move(net));
  std::optional<Solution> solution = std::move(least_squares.solution);
  const SparseVector& beta = solution->beta;
  Vector fitted = Vector::Zero(design.rows()), residual(fitted.size());
  design.add_product(beta.index, Vector::Map(beta.value.data(), size_of(beta.value)), 1, fitted);
  const double column_norm = design.norm().maxCoeff();
  double lambda = tuning::kFirstMultiplierLambda * problem.y_norm *
                  std::min(column_norm, column_norm * column_norm);
  double gap = kInfinity;
  for (int steps = 0; steps < rounding::kMostMultiplierSteps; ++steps) {
    const Problem shifted =
        unpinned.with(std::make_shared<LeastSquares>(design, Response{fitted + lambda * end.dual}));
    solution->lambda = lambda;
    solution = solve_step(shifted, *solution);
    if (!solution) return std::nullopt;
    compute_residuals(shifted, {*solution}, residual);
    const double earlier_gap = std::exchange(gap, (residual - lambda * end.dual).norm());
    end.dual = residual / lambda;
    if (gap <= std::max(rounding::kEndpointGap * problem.y_norm,
                        kRoundingLevel * residual_scale(problem, solution->beta))) {
      end.solution.beta = joined(solution->beta, pinned);
      // The step is certified, so whatever exceeds tol is within the rounding level.
      end.solution.kkt = std::min(solution->kkt, problem.tol);
      const bool sharp = solution->kkt <= std::max(problem.tol, rounding::kLargestMultiplierKkt);
      return sharp ? found : std::nullopt;
    }
    // A smaller lambda takes longer steps, though each is harder to solve.
    if (gap > tuning::kSlowGap * earlier_gap) lambda *= tuning::kMultiplierFall;
  }
  return std::nullopt;
}

}  // namespace interpolasso::lasso

#endif  // INTERPOLASSO_PATH_MULTIPLIERS_H_
