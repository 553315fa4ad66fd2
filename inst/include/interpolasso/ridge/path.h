// What a path of ridge or gradient descent needs beside its fits: ridge's default grid, fits from a
// stored decomposition, and the statistics of each solution.
#ifndef INTERPOLASSO_RIDGE_PATH_H_
#define INTERPOLASSO_RIDGE_PATH_H_

#include <algorithm>
#include <cmath>
#include <optional>

#include "interpolasso/ridge/fits.h"
#include "interpolasso/ridge/leave_one_out.h"
#include "interpolasso/ridge/problem.h"

namespace interpolasso {

// `count` values of lambda. They fall evenly on a log scale, from where every direction is all but
// shrunk away to where none is, and end with 0.
inline Vector default_ridge_grid(const Vector& singular, Index count) {
  constexpr double kAboveLargest = 1e2, kBelowLeast = 1e-3;
  const Vector eigenvalues = singular.size() > 0 ? Vector(singular.cwiseAbs2()) : Vector::Ones(1);
  const double first = std::log(kAboveLargest * eigenvalues.maxCoeff());
  const double last = std::log(kBelowLeast * eigenvalues.minCoeff());
  const Index steps = std::max<Index>(count - 2, 1);
  const double step = (last - first) / static_cast<double>(steps);
  Vector grid = Vector::Zero(count);
  for (Index k = 0; k + 1 < count; ++k) {
    grid[k] = std::exp(k == steps ? last : first + static_cast<double>(k) * step);
  }
  return grid;
}

// From an earlier decomposition of the same data, or afresh if there is none or its fits fail their
// certificate.
inline SpectralFits fits_from_stored(const Design& design, const VectorView& b,
                                     const std::optional<Decomposition>& svd,
                                     const Filter& filter) {
  if (svd && design.runtime().log().chooses("stored_decomposition")) {
    SpectralFits fits = filtered_fits(design, b, *svd, filter);
    if (fits.is_certified()) return fits;
  }
  return spectral_path(design, b, [&](const Vector&) { return filter; }).fits;
}

struct PathStatistics {
  // For each solution. The leave-one-out error is empty unless the path is ridge's and it is
  // wanted.
  Vector df, leave_one_out;
  // The largest rounding error of any solution's fitted values.
  double rounding = 0;
};

inline PathStatistics path_statistics(const SpectralProblem& problem, const SpectralPath& path,
                                      bool with_leave_one_out) {
  PathStatistics result;
  result.df = degrees_of_freedom(path.svd, gains_of(path.filter, path.svd.singular));
  if (with_leave_one_out && path.filter.is_ridge()) {
    const Vector residual = unexplained(problem.design(), path.svd, problem.b());
    result.leave_one_out =
        leave_one_out_error(problem.design(), path.svd, residual, path.filter.grid);
  }
  for (Index k = 0; k < path.fits.beta.cols(); ++k) {
    result.rounding =
        std::max(result.rounding, kEpsilon * problem.magnitude(path.fits.beta.col(k)));
  }
  return result;
}

}  // namespace interpolasso

#endif  // INTERPOLASSO_RIDGE_PATH_H_
