// The certified hard-margin classifier: the w of norm 1, and any intercept b, that maximise the
// margin min y_i (x_i'w + b). About p points decide it, so where there are many more, the solvers
// see a working set that gains the worst offenders until none is left.
#ifndef INTERPOLASSO_MARGIN_MAX_MARGIN_H_
#define INTERPOLASSO_MARGIN_MAX_MARGIN_H_

#include <algorithm>
#include <cmath>
#include <functional>
#include <optional>
#include <utility>
#include <vector>

#include "interpolasso/base/memory.h"
#include "interpolasso/design/nonempty_design.h"
#include "interpolasso/margin/balanced.h"
#include "interpolasso/margin/basis_pursuit.h"
#include "interpolasso/margin/block_exchange.h"
#include "interpolasso/margin/certificate.h"
#include "interpolasso/margin/dual_active_set.h"
#include "interpolasso/margin/dual_simplex.h"

namespace interpolasso {
namespace margin {

struct Problem {
  const Matrix& x;
  const Design& design;
  VectorView y;
  MarginOptions options;
};

// Solves a working set, or gives up by returning nothing.
using Engine = std::function<std::optional<Separator>(const LabelledPoints&, Runtime&)>;

inline LabelledPoints gather(const Design& design, const VectorView& y, const Indices& rows,
                             bool intercept) {
  const Index count = size_of(rows), p = design.cols();
  require_memory(3.0 * static_cast<double>(count) * static_cast<double>(p + count),
                 "The max-margin problem");
  LabelledPoints points{Block(count, p), Vector(count), intercept};
  for (Index k = 0; k < count; ++k) points.y[k] = y[rows[k]];
  constexpr Index kLongestRun = 256;
  for (Index k = 0; k < count;) {
    design.runtime().poll();
    Index run = 1;
    while (run < kLongestRun && k + run < count && rows[k + run] == rows[k] + run) ++run;
    design.copy_rows(rows[k], points.x.middleRows(k, run));
    k += run;
  }
  return points;
}

// Evenly spread, and with both classes.
inline Indices first_rows(const VectorView& y, Index count) {
  if (y.size() <= 2 * count) return index_range(y.size());
  Indices rows(count + 2);
  for (Index k = 0; k < count; ++k) rows[k] = k * y.size() / count;
  y.minCoeff(&rows[count]);
  y.maxCoeff(&rows[count + 1]);
  sort_uniquely(rows);
  return rows;
}

// The engine's answer for all the rows, with a w of norm 1.
inline std::optional<Separator> solve_by_working_sets(const Problem& problem,
                                                      const Engine& engine) {
  const auto& [x, design, y, options] = problem;
  const Index batch = 2 * x.cols() + 32;
  Indices rows = first_rows(y, batch);
  for (double last_margin = kInfinity;;) {
    std::optional<Separator> found =
        engine(gather(design, y, rows, options.intercept), design.runtime());
    if (!found) return found;
    Vector dual = Vector::Zero(y.size());
    for (Index k = 0; k < size_of(rows); ++k) dual[rows[k]] = found->u[k];
    found->u = dual;
    if (found->claims_overlap()) return found;
    found->w /= options.norm == Norm::kL1 ? found->w.lpNorm<1>() : found->w.norm();
    const Vector scores = product(design, found->w);
    if (!scores.allFinite()) return std::nullopt;
    const double b = options.intercept ? midpoint(scores, y, rows) : 0;
    const Vector margins = y.array() * (scores.array() + b);
    const double least = pick(margins, rows).minCoeff();
    if (least <= 0 || margins.minCoeff() >= least * (1 - kLargestGap / 10)) return found;
    // Rows leave only when the margin has fallen, so no working set can recur.
    const bool fell = least < last_margin * (1 - kLargestGap);
    Indices next = lowest_below(margins, kInfinity, batch);
    for (const Index i : rows) {
      if (!fell || dual[i] > 0) next.push_back(i);
    }
    sort_uniquely(next);
    rows = std::move(next);
    last_margin = std::min(last_margin, least);
  }
}

// Each engine gives a Separator for all the rows, or nothing.
struct Attempt {
  const char* engine;
  bool applies;
  std::function<std::optional<Separator>()> run;
};

// Quickest first. Overlap is ruled out before the slow ones, which could not prove it as well.
inline std::vector<Attempt> attempts(const Problem& problem, const LassoSolver& solve_lasso) {
  const auto on_working_sets = [&problem](Engine engine) {
    return
        [&problem, engine = std::move(engine)] { return solve_by_working_sets(problem, engine); };
  };
  const auto exchange = [&problem] { return BlockExchange(problem.design, problem.y).solve(); };
  const auto active_set = [](DualActiveSet::Removal removal) {
    return [removal](const LabelledPoints& points, Runtime& runtime) {
      return DualActiveSet(points, runtime, removal).solve();
    };
  };
  const auto pursuit = [&solve_lasso](const LabelledPoints& points, Runtime& runtime) {
    return separate_by_pursuit(points, solve_lasso, runtime);
  };
  const auto overlap = [run = on_working_sets(separate_balanced)] {
    std::optional<Separator> found = run();
    if (found && !found->claims_overlap()) found.reset();
    return found;
  };
  const auto simplex = [](const LabelledPoints& points, Runtime& runtime) {
    return DualSimplex(points, runtime).solve();
  };
  const bool l1 = problem.options.norm == Norm::kL1;
  return {
      {"block_exchange", !l1 && is_wide(problem.design), exchange},
      {"dual_active_set", !l1, on_working_sets(active_set(DualActiveSet::Removal::kRotate))},
      {"basis_pursuit", l1, on_working_sets(pursuit)},
      {"balanced_overlap", true, overlap},
      {"rebuilt_active_set", !l1, on_working_sets(active_set(DualActiveSet::Removal::kRebuild))},
      {"dual_simplex", l1, on_working_sets(simplex)}};
}

// The first answer that is proved stands.
inline MarginFit solve(const Problem& problem, const LassoSolver& solve_lasso) {
  const auto& [x, design, y, options] = problem;
  for (const Attempt& attempt : attempts(problem, solve_lasso)) {
    if (!attempt.applies || !design.runtime().log().chooses(attempt.engine)) continue;
    const std::optional<Separator> found = attempt.run();
    if (!found) continue;
    if (!found->claims_overlap()) {
      std::optional<MarginFit> fit = certify(design, y, options, found->w, found->u);
      if (fit) return std::move(*fit);
    } else if (proves_overlap(x, y, options.intercept, found->u, design.runtime())) {
      throw NotSeparable(options.intercept);
    }
  }
  throw ConvergenceError(
      "Neither a margin nor an overlap of the classes could be certified, since the answer lies "
      "within the rounding errors of `x`. Centre and scale its columns, or use fewer or less "
      "collinear ones, such as those of poly().");
}

}  // namespace margin

// Labels are -1 or 1, and with an intercept both must occur. The l1 norm needs the Lasso's solver.
// Throws NotSeparable only with a proof, and otherwise a ConvergenceError where there is no fit.
inline MarginFit max_margin(const Matrix& x, const VectorView& y, const MarginOptions& options,
                            const LassoSolver& solve_lasso, Runtime& runtime) {
  if (y.size() != x.rows() || (y.array().abs() != 1).any()) {
    throw InputError("`y` needs a label of -1 or 1 for each row.");
  }
  const NonemptyDesign nonempty(x, {false, options.intercept}, {}, runtime);
  if (options.intercept && y.minCoeff() == y.maxCoeff()) {
    throw InputError("`y` has only one class.");
  }
  MarginFit fit = margin::solve({nonempty.matrix(), nonempty.design(), y, options}, solve_lasso);
  fit.beta = nonempty.spread(fit.beta);
  return fit;
}

}  // namespace interpolasso

#endif  // INTERPOLASSO_MARGIN_MAX_MARGIN_H_
