// The certified hard-margin classifier: the w of norm 1, and any intercept b, that maximise the
// margin min y_i (x_i'w + b). About p points decide it, so where there are many more, the solvers
// see a working set that gains the worst offenders until none is left.
#ifndef INTERPOLASSO_MARGIN_MAX_MARGIN_H_
#define INTERPOLASSO_MARGIN_MAX_MARGIN_H_

#include <algorithm>
#include <cmath>
#include <optional>
#include <utility>

#include "interpolasso/margin/basis_pursuit.h"
#include "interpolasso/margin/block_exchange.h"
#include "interpolasso/margin/dual_active_set.h"
#include "interpolasso/support/memory.h"
#include "interpolasso/support/penalty.h"

namespace interpolasso {

struct MarginOptions {
  Penalty norm = Penalty::kL2;
  bool intercept = false;
};

struct MarginFit {
  Vector beta;
  double intercept = 0;
  double margin = 0;
  // The u of separator.h, and how far its bound lies above the margin, relatively.
  Vector dual;
  double gap = 0;
};

namespace margin {

inline constexpr double kLargestGap = 1e-8;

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

// The intercept that leaves these rows of either class equally far from the boundary.
inline double midpoint(const Vector& scores, const VectorView& y, const Indices& rows) {
  double positive = kInfinity, negative = kInfinity;
  for (const Index i : rows) {
    double& nearest = y[i] > 0 ? positive : negative;
    nearest = std::min(nearest, y[i] * scores[i]);
  }
  return (negative - positive) / 2;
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

// Checks w, of norm 1, and u against all the data, and puts them on X's scale.
inline MarginFit certify(const Design& design, const VectorView& y, const MarginOptions& options,
                         const Vector& w, Vector u) {
  u = u.cwiseMax(0);
  if (options.intercept) {
    const double positive = (y.array() > 0).select(u, 0).sum(), negative = u.sum() - positive;
    u = (y.array() > 0).select(u / positive, u / negative);
  }
  u /= u.sum();
  const Vector scores = product(design, w);
  const double b = options.intercept ? midpoint(scores, y, index_range(y.size())) : 0;
  const double lower = (y.array() * (scores.array() + b)).minCoeff();
  const Vector sum = cross(design, u.cwiseProduct(y)).cwiseAbs();
  const auto dual_norm = [&](const Vector& v) {
    return options.norm == Penalty::kL1 ? v.maxCoeff() : v.norm();
  };
  const Vector rounding = 10 * kEpsilon * design.norm();
  const double unexplained_gap =
      dual_norm((sum - u.norm() * rounding).cwiseMax(0)) - lower - rounding.dot(w.cwiseAbs());
  if (lower <= 0 && dual_norm(sum) <= 10 * dual_norm(rounding)) {
    throw NotSeparable(options.intercept);
  }
  if (!(lower > 0 && unexplained_gap <= kLargestGap * lower)) {
    throw ConvergenceError("The margin could not be certified. Try scaling the columns of `x`.");
  }
  const double root_n = std::sqrt(static_cast<double>(y.size()));
  return {w, root_n * b - design.centre().dot(w), root_n * lower, std::move(u),
          std::max(1 - lower / dual_norm(sum), 0.0)};
}

}  // namespace margin

// Labels are -1 or 1, and with an intercept both must occur. The l1 norm needs the Lasso's solver.
inline MarginFit max_margin(const Matrix& x, const VectorView& y, const MarginOptions& options,
                            const LassoSolver& solve_lasso, Runtime& runtime) {
  if (y.size() != x.rows() || (y.array().abs() != 1).any()) {
    throw InputError("`y` needs a label of -1 or 1 for each row.");
  }
  const Design design(x, {false, options.intercept}, {}, runtime);
  if (options.intercept && y.minCoeff() == y.maxCoeff()) {
    throw InputError("`y` has only one class.");
  }
  if (options.norm == Penalty::kL2 && is_wide(design)) {
    const std::optional<Separator> quick = BlockExchange(design, y).solve();
    if (quick) return margin::certify(design, y, options, quick->w / quick->w.norm(), quick->u);
  }
  const Index batch = 2 * x.cols() + 32;
  Indices rows = margin::first_rows(y, batch);
  for (double last_margin = kInfinity;;) {
    const LabelledPoints points = margin::gather(design, y, rows, options.intercept);
    Separator found = options.norm == Penalty::kL1
                          ? separate_by_pursuit(points, solve_lasso, runtime)
                          : DualActiveSet(points, runtime).solve();
    found.w /= options.norm == Penalty::kL1 ? found.w.lpNorm<1>() : found.w.norm();
    const Vector scores = product(design, found.w);
    const double b = options.intercept ? margin::midpoint(scores, y, rows) : 0;
    const Vector margins = y.array() * (scores.array() + b);
    Vector dual = Vector::Zero(y.size());
    double least = kInfinity;
    for (Index k = 0; k < size_of(rows); ++k) {
      dual[rows[k]] = found.u[k];
      least = std::min(least, margins[rows[k]]);
    }
    if (!(least > 0 && margins.minCoeff() < least * (1 - margin::kLargestGap / 10))) {
      return margin::certify(design, y, options, found.w, std::move(dual));
    }
    // Rows leave only when the margin has fallen, so no working set can recur.
    const bool fell = least < last_margin * (1 - margin::kLargestGap);
    Indices next = lowest_below(margins, kInfinity, batch);
    for (const Index i : rows) {
      if (!fell || dual[i] > 0) next.push_back(i);
    }
    sort_uniquely(next);
    rows = std::move(next);
    last_margin = std::min(last_margin, least);
  }
}

}  // namespace interpolasso

#endif  // INTERPOLASSO_MARGIN_MAX_MARGIN_H_
