// The engine for an elastic net with more nonzero coefficients than rows: Newton's method on the n
// equations of system.h. Its memory is n^2 / 2, whatever the support.
#ifndef INTERPOLASSO_SOLVERS_DUAL_ENGINE_H_
#define INTERPOLASSO_SOLVERS_DUAL_ENGINE_H_

#include <algorithm>
#include <cmath>
#include <optional>
#include <utility>
#include <vector>

#include "interpolasso/solvers/dual/watchlist.h"
#include "interpolasso/solvers/engine.h"

namespace interpolasso::lasso::dual {

inline bool applies(const Problem& problem) {
  const ElasticNet& net = problem.net();
  const Indices& all = problem.design.all_columns();
  const auto is_smooth = [&](Index j) {
    return net.is_excluded(j) || net.ridge[j] > 0 || (net.weight[j] == 0 && is_unlimited(net, j));
  };
  return problem.quadratic->is_least_squares() && problem.has_ridge() &&
         std::all_of(all.begin(), all.end(), is_smooth);
}

class DualNewton final : public Engine {
 public:
  Status advance(const Problem& problem, Start& start, PathProgress& path) override {
    const double highest = start.iterate.solution.lambda;
    const FreeColumns free(problem);
    Vector first_z = start.iterate.residual / highest;
    free.project(first_z);
    Point at = examine(free, {highest}, first_z).point(0);
    Watchlist all{problem.design.all_columns(), at.c, {}};
    for (int setbacks = 0; !path.is_done() && setbacks < rounding::kMostDualSetbacks;) {
      if (needs_inverse(at.lambda)) {
        const double midway = std::sqrt(at.lambda) * std::sqrt(path.lambda.back());
        system_.emplace(free, std::max(midway, at.lambda / tuning::kDualLead));
      }
      system_->anchor(at.lambda, at.z, at.c, at.residual);
      if (all.rate.size() == 0)
        all.rate = at.lambda * all.measure(problem.design, system_->tangent());
      const std::vector<double> lambda = next_lambdas(path, at.lambda);
      const std::optional<Block> z = solve_batch(free.rest, at.lambda, lambda, all);
      if (!z) break;
      Batch batch = examine(free, lambda, *z);
      const Index certified = count_certified(problem, batch.solutions, batch.residuals);
      for (Index k = 0; k < certified && !path.is_done(); ++k) {
        if (lambda[k] == path.next_lambda()) path.solutions.push_back(batch.solutions[k]);
      }
      if (certified > 0) start.iterate.solution = std::move(batch.solutions[certified - 1]);
      setbacks = certified > 0 ? 0 : setbacks + 1;
      // A solution that failed is the best start for itself.
      Point next = batch.point(std::min(certified, size_of(lambda) - 1));
      all.move_to(next.c, std::log(next.lambda / at.lambda));
      at = std::move(next);
      path.report(problem.runtime(), highest, at.lambda);
    }
    system_.reset();
    if (path.is_done()) return Status::kDone;
    start.iterate = evaluate(problem, start.iterate.solution);
    return Status::kGaveUp;
  }

 private:
  struct Point {
    double lambda;
    Vector z, c, residual;
  };

  // A column for each solution.
  struct Batch {
    std::vector<Solution> solutions;
    Block z, c, residuals;

    Point point(Index k) const {
      return {solutions[k].lambda, z.col(k), c.col(k), residuals.col(k)};
    }
  };

  static Batch examine(const FreeColumns& free, const std::vector<double>& lambda, const Block& z) {
    Batch batch{std::vector<Solution>(lambda.size()), z, cross(free.rest.design, z), {}};
    const ElasticNet& net = free.rest.net();
    for (Index k = 0; k < z.cols(); ++k) {
      Solution& solution = batch.solutions[k];
      solution.lambda = lambda[k];
      const double* c = batch.c.col(k).data();
      for_each_outside(batch.c.rows(), c, 1, net.fall.data(), net.rise.data(), [&](Index j) {
        const double beta = piece_at(net, j, c[j]).at(c[j]);
        if (beta == 0) return;
        solution.beta.index.push_back(j);
        solution.beta.value.push_back(beta);
      });
    }
    batch.residuals = free.complete(batch.solutions);
    return batch;
  }

  bool needs_inverse(double lambda) const {
    return !system_ || (steps_ > tuning::kSlowDualSteps &&
                        lambda < system_->inverse_lambda / tuning::kDualLead);
  }

  // The next values of the grid, with others between those that are too far apart for Newton.
  static std::vector<double> next_lambdas(const PathProgress& path, double from) {
    std::vector<double> lambda;
    const double lowest = from / tuning::kWidestDualBatch;
    for (Index k = size_of(path.solutions);
         k < size_of(path.lambda) && from > lowest && size_of(lambda) < tuning::kLargestBatch;) {
      from = std::max(path.lambda[k], from / tuning::kWidestDualStep);
      lambda.push_back(from);
      if (from == path.lambda[k]) ++k;
    }
    return lambda;
  }

  std::optional<Block> solve_batch(const Problem& problem, double from,
                                   const std::vector<double>& lambda, const Watchlist& all) {
    Watchlist watched = all.near(problem, std::log(lambda.back() / from));
    const double aim = rounding::kLagShare * problem.tol /
                       problem.design.norm().cwiseQuotient(problem.penalty->yardstick).maxCoeff();
    Block z(problem.design.rows(), size_of(lambda));
    for (Index k = 0; k < z.cols(); from = lambda[k++]) {
      system_->set_lambda(lambda[k]);
      if (!solve(problem, watched, std::log(lambda[k] / from), aim * lambda[k]))
        return std::nullopt;
      z.col(k) = system_->z;
    }
    return z;
  }

  // While pieces change, each linear system is solved roughly, and only the nearest columns
  // checked.
  bool solve(const Problem& problem, Watchlist& watched, double stride, double aim) {
    const Watchlist nearest = watched.near(problem, stride);
    System& system = *system_;
    bool is_settled = false;
    for (steps_ = 0; steps_ < rounding::kMostDualSteps && std::isfinite(system.error()); ++steps_) {
      const double goal =
          is_settled ? aim : std::max(aim, tuning::kRoughDualShare * system.error());
      for (; system.error() > goal && steps_ < rounding::kMostDualSteps; ++steps_)
        system.take_step();
      if (!is_settled) {
        is_settled =
            !system.change_pieces(nearest.columns, nearest.measure(problem.design, system.z));
        continue;
      }
      const Vector c = watched.measure(problem.design, system.z);
      is_settled = !system.change_pieces(watched.columns, c);
      if (!is_settled) continue;
      watched.move_to(c, stride);
      return true;
    }
    return false;
  }

  std::optional<System> system_;
  // Those of the latest solve.
  Index steps_ = 0;
};

}  // namespace interpolasso::lasso::dual

#endif  // INTERPOLASSO_SOLVERS_DUAL_ENGINE_H_
