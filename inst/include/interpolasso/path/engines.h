// Chooses among the engines. Each that is tried goes on from where the one before gave up.
#ifndef INTERPOLASSO_PATH_ENGINES_H_
#define INTERPOLASSO_PATH_ENGINES_H_

#include <algorithm>
#include <cmath>

#include "interpolasso/solvers/active_set/engine.h"
#include "interpolasso/solvers/coordinate/engine.h"
#include "interpolasso/solvers/dual/engine.h"
#include "interpolasso/solvers/lanczos/engine.h"

namespace interpolasso::lasso {

// The support beyond which coordinate descent is the faster engine, or the smaller. The exact
// solver's time grows with the cube of the support, and the other's with its nonzeros and with the
// digits wanted.
inline double largest_exact_support(const Problem& problem) {
  const Design& design = problem.design;
  const double entries = problem.quadratic->stored() / static_cast<double>(design.cols());
  const double digits = std::max(-std::log10(problem.tol), 1.0);
  const double work = digits * (entries + tuning::kColumnOverhead);
  if (problem.quadratic->holds_hessian()) return tuning::kGramTie;
  if (!is_sparse(design)) return std::sqrt(tuning::kDenseTie * work);
  const double room = tuning::kFreeDenseEntries + tuning::kDenseEntriesPerNonzero * design.stored();
  const double by_memory = room / static_cast<double>(design.rows());
  // A tall path runs on to least squares, where cycles are slow on columns that share directions.
  const bool fits_whole = !is_wide(design) && static_cast<double>(design.cols()) <= by_memory;
  return fits_whole ? by_memory : std::min(std::sqrt(tuning::kSparseTie * work), by_memory);
}

inline bool suits_coordinates(const Problem& problem, const PathProgress& path) {
  const Design& design = problem.design;
  const Index support = std::min({design.rank_bound(), design.cols(), path.dfmax});
  return static_cast<double>(support) > largest_exact_support(problem);
}

// The dual's matrix must be smaller than the design.
inline bool suits_dual(const Problem& problem) {
  const auto rows = static_cast<double>(problem.design.rows());
  return tuning::kDualSupport * rows * rows < problem.design.stored() &&
         !is_sparse(problem.design) && dual::applies(problem);
}

// Penalties that differ much make Lanczos's system ill-conditioned, which a sparse design cannot
// afford.
inline bool suits_lanczos(const Problem& problem) {
  if (!is_thinly_stored(problem.design)) return true;
  const auto ridge = problem.net().ridge.array(), norm = problem.design.norm().array();
  const auto strength = norm.square() / ridge;
  const auto counts = ridge > 0 && norm > 0;
  return counts.select(strength, 0).maxCoeff() <=
         tuning::kLanczosSpread * counts.select(strength, kInfinity).minCoeff();
}

// Says when the dual should take over. The sooner it does, the less of the exact engine's work is
// lost.
class DualForecast {
 public:
  DualForecast(Index rows, double last_lambda)
      : rows_(static_cast<double>(rows)), last_lambda_(last_lambda) {}

  bool operator()(Index support, double lambda) {
    const double share = static_cast<double>(support) / rows_;
    if (lambda * tuning::kForecastStretch < lambda_) {
      // Correlated columns can all enter at the first step, which says nothing of the rest.
      if (share_ > 0) growth_ = (share - share_) / std::log(lambda_ / lambda);
      share_ = share;
      lambda_ = lambda;
    }
    const double ahead =
        tuning::kLastingGrowth * std::max(growth_, 0.0) * std::log(lambda / last_lambda_);
    return share > tuning::kEarlyDualSupport && share + ahead > tuning::kDualSupport;
  }

 private:
  double rows_, last_lambda_;
  // The support over the rows at an earlier lambda, and its growth as log(lambda) falls.
  double share_ = 0, lambda_ = kInfinity, growth_ = 0;
};

// A ridge term lets the support outgrow the rank, and with it the exact engine.
inline active_set::StoppingRule outgrown_rule(const Problem& problem, const PathProgress& path) {
  if (suits_dual(problem)) return DualForecast(problem.design.rows(), path.lambda.back());
  const double by_rows = tuning::kCoordinateSupport * static_cast<double>(problem.design.rows());
  const double largest = std::min(largest_exact_support(problem), by_rows + tuning::kSmallSupport);
  return [largest](Index support, double /*lambda*/) {
    return static_cast<double>(support) > largest;
  };
}

// Returns whether the path is done. The Lasso's endpoint needs `exact` to have ended it.
inline bool follow_grid(const Problem& problem, Start& start, PathProgress& path,
                        active_set::ActiveSet& exact) {
  const auto finishes = [&](Engine& engine) {
    return engine.advance(problem, start, path) == Status::kDone;
  };
  const auto tries = [&](auto engine, const char* name, bool preferred) {
    return problem.runtime().log().chooses(name, preferred) && finishes(engine);
  };
  const auto tries_coordinates = [&](bool preferred) {
    return tries(coordinate::CoordinateDescent(), "coordinate_descent", preferred);
  };
  const auto tries_dual = [&](bool preferred) {
    return dual::applies(problem) && tries(dual::DualNewton(), "dual_newton", preferred);
  };

  if (!problem.has_ridge()) {
    const bool is_large = !path.ends_at_zero && suits_coordinates(problem, path);
    const bool is_done = path.is_done() || (!exact.resumed && tries_coordinates(is_large));
    return (is_done && !path.ends_at_zero) || finishes(exact);
  }

  if (path.is_done()) return true;
  if (lanczos::applies(problem) && tries(lanczos::Lanczos(), "lanczos", suits_lanczos(problem))) {
    return true;
  }
  // With no l1 term, the support is large from the start.
  const bool starts_large =
      problem.net().weight.isZero(0) && problem.design.cols() > tuning::kFewColumns;
  const bool has_dual = suits_dual(problem),
             is_large = !has_dual && (starts_large || suits_coordinates(problem, path));
  if (tries_dual(has_dual && starts_large) || tries_coordinates(is_large)) return true;
  exact.gives_up = outgrown_rule(problem, path);
  const Solution& from = start.iterate.solution;
  if (!exact.gives_up(size_of(from.beta.index), from.lambda) && finishes(exact)) return true;
  exact.gives_up = nullptr;
  return tries_dual(has_dual && !starts_large) || tries_coordinates(!is_large) || finishes(exact);
}

}  // namespace interpolasso::lasso

#endif  // INTERPOLASSO_PATH_ENGINES_H_
