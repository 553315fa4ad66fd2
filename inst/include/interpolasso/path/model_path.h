// The entry point for every family and for groups.
#ifndef INTERPOLASSO_PATH_MODEL_PATH_H_
#define INTERPOLASSO_PATH_MODEL_PATH_H_

#include <algorithm>
#include <cmath>
#include <optional>
#include <utility>

#include "interpolasso/path/balance.h"
#include "interpolasso/path/null_fit.h"
#include "interpolasso/path/rank.h"

namespace interpolasso {

namespace lasso {

inline void append_lane(const ModelSetup& setup, const newton::WorkingSet& set,
                        const newton::Lane& lane, ModelPath& path) {
  const Vector beta = newton::balanced(set, lane);
  setup.append(set.model, set.coordinates(), beta, path);
  path.lambda.push_back(lane.lambda());
  path.kkt.push_back(lane.kkt(beta));
  path.mean_deviance.push_back(2 * lane.best().loss);
}

inline Vector model_grid(const ModelSetup& setup, const newton::Model& model,
                         const newton::Point& null) {
  const ModelOptions& options = setup.options;
  if (options.lambda.size() > 0) return options.lambda;
  const Penalty& penalty = *model.penalty;
  Vector weight =
      penalty.weight * (options.alpha > 0 ? std::max(kLeastAlpha / options.alpha, 1.0) : 0);
  for (Index b = 0; options.alpha == 0 && b < penalty.blocks(); ++b) {
    const Index columns = penalty.size(b) / (options.joins_predictors ? setup.predictors() : 1);
    if (penalty.ridge[b] > 0)
      weight[b] = kLeastAlpha * penalty.yardstick[b] * std::sqrt(static_cast<double>(columns));
  }
  return geometric_grid(entering_lambda(model, null, weight), options, model.rows(),
                        setup.design.cols());
}

// The given start, if its objective at the first lambda is below the null fit's.
inline newton::Point better_start(const ModelSetup& setup, const newton::Model& model,
                                  newton::Point null, double lambda) {
  const WarmStart& given = setup.options.start;
  if (given.beta.index.empty()) return null;
  Vector beta = null.beta;
  setup.rescale(model, given.beta, setup.options.start_intercept, beta);
  newton::Point warm = evaluate(model, std::move(beta));
  warm.lambda = given.lambda;
  return warm.loss + lambda * model.penalty->value(warm.beta) < null.loss ? warm : null;
}

// That of the columns that are not excluded.
inline std::optional<Index> rank_of(const newton::Model& model) {
  Indices columns;
  for (const newton::Coordinate& at : model.coordinates) {
    if (at.column != newton::kOnes) columns.push_back(at.column);
  }
  sort_uniquely(columns);
  if (columns.empty()) return 0;
  RankFinder finder(model.design, std::move(columns));
  return finder.is_affordable() ? std::optional(finder.rank()) : std::nullopt;
}

}  // namespace lasso

// Certified solutions at each lambda. Throws InputError, also where there is no solution,
// LimitError or ConvergenceError. An automatic grid ends where solutions leave the family's valid
// range, and goes without a lambda = 0 that has no solution.
inline ModelPath model_path(const Matrix& x, const lasso::Family& family,
                            const ModelOptions& options, Runtime& runtime) {
  using namespace lasso;
  const ModelSetup setup(x, family, options, runtime);
  const NullFit null(setup);
  newton::Model model = setup.whole_model(null.spread());
  null.set_units(model);
  Vector beta = null.beta(model);
  newton::fit_unpenalised(model, options.tol, "The fit of the unpenalised columns", beta);
  newton::Point start = newton::evaluate(model, std::move(beta));
  const double highest = start.lambda = entering_lambda(model, start, model.penalty->weight);
  const Vector grid = model_grid(setup, model, start);

  ModelPath path;
  path.null_mean_deviance = 2 * null.loss();
  newton::NewtonPath solver(model, better_start(setup, model, std::move(start), grid[0]), highest,
                            options.tol, grid.size());
  const auto take = [&](const newton::WorkingSet& set, const newton::Lane& lane) {
    append_lane(setup, set, lane, path);
    return size_of(setup.columns_of(path.beta.back())) <= options.dfmax;
  };
  const newton::Outcome outcome = solver.follow(grid, take);
  const bool may_end = options.lambda.size() == 0 && !path.beta.empty();
  path.ends_at_edge = may_end && outcome == newton::Outcome::kAtEdge;
  path.lacks_zero = may_end && outcome == newton::Outcome::kUnbounded;
  if (outcome != newton::Outcome::kCertified && !path.ends_at_edge && !path.lacks_zero) {
    refuse(outcome, solver.stopped_at(), "The fit at lambda = 0");
  }
  if (path.lambda.back() == 0 && options.find_rank) path.rank = rank_of(model);
  return path;
}

}  // namespace interpolasso

#endif  // INTERPOLASSO_PATH_MODEL_PATH_H_
