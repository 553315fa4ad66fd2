// What every engine does: from a start, it appends certified solutions to a path. Only the driver
// chooses among engines, and none knows of another.
#ifndef INTERPOLASSO_SOLVERS_ENGINE_H_
#define INTERPOLASSO_SOLVERS_ENGINE_H_

#include <algorithm>
#include <cmath>
#include <vector>

#include "interpolasso/base/tuning.h"
#include "interpolasso/model/certificate.h"
#include "interpolasso/model/duplicates.h"

namespace interpolasso::lasso {

// The certified solutions so far, and what is left to do.
struct PathProgress {
  // Positive and not increasing.
  std::vector<double> lambda;
  Index dfmax;
  bool ends_at_zero;
  // Solutions for the first values of lambda.
  std::vector<Solution> solutions;
  // How many of them came from coordinate descent.
  Index by_coordinates = 0;

  bool is_cut_short() const {
    return !solutions.empty() && size_of(solutions.back().beta.index) > dfmax;
  }
  bool is_done() const { return solutions.size() == lambda.size() || is_cut_short(); }
  double next_lambda() const { return lambda[solutions.size()]; }

  // Leaves the end of the path to someone else.
  void drop_lambdas_below(double least) {
    const auto is_below = [least](double value) { return value < least; };
    lambda.erase(std::find_if(lambda.begin() + size_of(solutions), lambda.end(), is_below),
                 lambda.end());
    ends_at_zero = false;
  }

  // Takes the solutions of a path with the same first lambdas.
  void take_solutions(PathProgress part) {
    solutions = std::move(part.solutions);
    by_coordinates = std::min(part.by_coordinates, size_of(solutions));
  }

  // Shows how far lambda has fallen from `highest`, on a log scale.
  void report(Runtime& runtime, double highest, double current) const {
    constexpr double kStandsForZero = 1e-5, kAlmostDone = 0.99;
    const double lowest = std::min(lambda.empty() ? highest : lambda.back(),
                                   ends_at_zero ? kStandsForZero * highest : highest);
    const double fraction = std::log(highest / current) / std::log(highest / lowest);
    runtime.report(fraction > 0 ? std::min(fraction, kAlmostDone) : 0);
  }
};

// Where an engine begins.
struct Start {
  // Feasible, and with a positive lambda. The nearer it is to optimal there, the less work remains.
  Iterate iterate;
  // Flags the columns to leave at 0, or is empty.
  std::vector<char> duplicate;
};

// One pass gives both the correlations and the duplicates.
inline Start make_start(const Problem& problem, const Solution& solution) {
  // Only a plain l1 penalty is free to give the first duplicate all the weight.
  if (problem.has_ridge()) return {evaluate(problem, solution), {}};
  Block vectors(problem.y.size(), 2), products(problem.design.cols(), 2);
  compute_residuals(problem, {solution}, vectors.col(0));
  vectors.col(1) = fingerprint_residual(problem);
  problem.quadratic->cross(problem.design.all_columns(), vectors, products);
  Start start{{solution, vectors.col(0), products.col(0)},
              find_duplicates(problem, products.col(1))};
  Solution kept{solution.lambda, {}};
  for (Index k = 0; k < size_of(solution.beta.index); ++k) {
    if (start.duplicate[solution.beta.index[k]] != 0) continue;
    kept.beta.index.push_back(solution.beta.index[k]);
    kept.beta.value.push_back(solution.beta.value[k]);
  }
  if (kept.beta.index.size() < solution.beta.index.size()) start.iterate = evaluate(problem, kept);
  return start;
}

// How many solutions one pass over the quadratic should certify.
inline Index batch_size(const Problem& problem) {
  return std::clamp(tuning::kBatchEntries / (problem.design.cols() + problem.y.size()),
                    tuning::kSmallestBatch, tuning::kLargestBatch);
}

enum class Status { kDone, kGaveUp };

class Engine {
 public:
  virtual ~Engine() = default;

  // Goes on until the path is done. An engine that cannot certify the next solution, or finds
  // itself the wrong one for it, gives up and leaves in `start` the point from which another should
  // go on.
  virtual Status advance(const Problem& problem, Start& start, PathProgress& path) = 0;
};

}  // namespace interpolasso::lasso

#endif  // INTERPOLASSO_SOLVERS_ENGINE_H_
