// Certified fits of ridge, the least-norm solution and gradient descent, on the design's scale.
#ifndef INTERPOLASSO_RIDGE_FITS_H_
#define INTERPOLASSO_RIDGE_FITS_H_

#include <algorithm>
#include <cmath>
#include <functional>
#include <optional>
#include <utility>
#include <vector>

#include "interpolasso/ridge/certificate.h"
#include "interpolasso/ridge/decompose.h"
#include "interpolasso/ridge/filter.h"
#include "interpolasso/ridge/normal_equations.h"

namespace interpolasso {

// A column or an entry for each solution. `squares` is |b - A beta|^2, from the data.
struct SpectralFits {
  Block beta;
  Vector squares, kkt;
  Index rank = 0;

  bool is_certified() const { return (kkt.array() <= SpectralCertificate::kTolerance).all(); }
};

struct SpectralPath {
  Decomposition svd;
  SpectralFits fits;
  Filter filter;
};

// Chooses the solutions, given the singular values.
using FilterPlan = std::function<Filter(const Vector&)>;

namespace fitting {

// Sets |r|^2 and returns A'r, for the residual r of each column of beta. No more than a few
// megabytes of residuals are held at once.
inline Block gradients(const Design& design, const VectorView& b, const Block& beta,
                       Vector& squares) {
  constexpr Index kBatchEntries = 2000000, kNarrowestBatch = 6;
  Runtime& runtime = design.runtime();
  const Index total = beta.cols(), batch = std::max(kNarrowestBatch, kBatchEntries / design.rows());
  Block gradient = Block::Zero(design.cols(), total), residual;
  squares.setZero(total);
  if (total > batch && !is_wide(design) && !is_thinly_stored(design)) {
    for_each_panel(design, 0, [&](Index first, const BlockView& panel) {
      residual = b.segment(first, panel.rows()).replicate(1, total);
      add_product(columns_of(panel), as_is(beta), -1, residual, runtime);
      squares += residual.colwise().squaredNorm();
      add_cross(columns_of(panel), residual, 1, gradient, runtime);
    });
    return gradient;
  }
  for (Index first = 0; first < total; first += batch) {
    runtime.poll();
    const Index count = std::min(batch, total - first);
    residual = b.replicate(1, count);
    design.add_product(design.all_columns(), beta.middleCols(first, count), -1, residual);
    squares.segment(first, count) = residual.colwise().squaredNorm();
    design.cross(design.all_columns(), residual, gradient.middleCols(first, count));
  }
  return gradient;
}

// Fills `squares`, and `kkt` from the gradient alone. Ridge has no `gd_pull`.
inline SpectralFits measure(const Design& design, const VectorView& b, Block beta,
                            const Filter& filter, double cut = 0, const Block& gd_pull = {}) {
  SpectralFits fits{std::move(beta), {}, Vector(filter.grid.size())};
  const Block gradient = gradients(design, b, fits.beta, fits.squares);
  const SpectralCertificate certificate(design, b);
  Vector pull;
  for (Index k = 0; k < gradient.cols(); ++k) {
    design.runtime().poll();
    const double lambda = filter.is_ridge() ? filter.grid[k] : 0;
    if (filter.is_ridge()) {
      pull = lambda * fits.beta.col(k);
    } else {
      pull = gd_pull.col(k);
    }
    fits.kkt[k] = certificate.gradient_error(fits.beta.col(k), gradient.col(k), pull, lambda, cut);
  }
  return fits;
}

}  // namespace fitting

// The fits from one decomposition, which may fail their certificate.
inline SpectralFits filtered_fits(const Design& design, const VectorView& b,
                                  const Decomposition& svd, const Filter& filter) {
  const auto entries = static_cast<double>(5 * design.cols() + 6 * short_side(design));
  require_memory(entries * static_cast<double>(filter.grid.size()), "The path");
  const Block gains = gains_of(filter, svd.singular);
  Block gd_pull;
  if (!filter.is_ridge()) {
    const Vector first_pull = svd.singular.cwiseProduct(svd.rotated);
    gd_pull =
        from_singular_basis(design, svd, first_pull.asDiagonal() * (1 - gains.array()).matrix());
  }
  Block beta = filtered_coefficients(design, svd, gains);
  // Alone, the fit at 0 is rounded the same way on every grid, which shows where A is singular.
  for (Index k = 0; filter.is_ridge() && beta.cols() > 1 && k < beta.cols(); ++k) {
    if (filter.grid[k] == 0) beta.col(k) = filtered_coefficients(design, svd, gains.col(k));
  }
  SpectralFits fits =
      fitting::measure(design, b, std::move(beta), filter, std::max(svd.cut, svd.tau), gd_pull);
  const Vector predicted = b.squaredNorm() - explained_squares(svd, gains).array();
  const SpectralCertificate certificate(design, b);
  for (Index k = 0; k < predicted.size(); ++k) {
    const double error =
        certificate.residual_error(fits.beta.col(k), fits.squares[k], predicted[k], svd);
    fits.kkt[k] = std::max(fits.kkt[k], error);
  }
  // A damped fit has no sharper rank than this.
  fits.rank = std::lround(degrees_of_freedom(svd, Vector::Ones(svd.rank()))[0]);
  return fits;
}

// What rounding must leave intact: the residuals' digits and the bound, the bound, or neither.
enum class Room { kDigits, kBound, kNone };

// Whether ridge is certified, with room to spare, at every scale of lambda. A rank chosen by this
// does not depend on the grid, so every route gives the same fit.
inline bool serves_any_grid(const Design& design, const VectorView& b, const Decomposition& svd,
                            Room room) {
  constexpr double kSpacing = 4;
  // A well-conditioned design magnifies no rounding, so its fits are as fine as its values allow.
  if (room == Room::kNone) return is_well_conditioned(design, svd);
  const SpectralCertificate certificate(design, b);
  // No fit is longer than that at lambda = 0.
  if (svd.error * kRegular < kEpsilon && svd.lead >= 0 &&
      certificate.holds_any_intercept(svd.rotated.cwiseQuotient(svd.singular).norm())) {
    return true;
  }
  const bool needs_digits = room == Room::kDigits && !is_well_conditioned(design, svd);
  std::vector<double> lambda{0};
  for (Index k = svd.rank() - 1; k >= 0; --k) {
    const double eigenvalue = svd.singular[k] * svd.singular[k];
    if (eigenvalue > kSpacing * lambda.back()) lambda.push_back(eigenvalue);
  }
  const Filter probes{Vector::Map(lambda.data(), size_of(lambda))};
  const SpectralFits fits = filtered_fits(design, b, svd, probes);
  const Vector predicted =
      b.squaredNorm() - explained_squares(svd, gains_of(probes, svd.singular)).array();
  for (Index k = 0; k < predicted.size(); ++k) {
    const auto beta = fits.beta.col(k);
    if (!certificate.has_room(beta, fits.squares[k], predicted[k], svd)) return false;
    if (needs_digits && !certificate.holds_intercept(beta, fits.squares[k])) return false;
  }
  return fits.is_certified();
}

inline SpectralPath spectral_path(const Design& design, const VectorView& b,
                                  const FilterPlan& plan) {
  SpectralPath path;
  // Predictions from columns with a huge mean may be too coarse for any rank to leave room.
  for (const Room room : {Room::kDigits, Room::kBound, Room::kNone}) {
    std::optional<Decomposition> found =
        find_decomposition(design, b, [&](const Decomposition& svd) {
          if (!serves_any_grid(design, b, svd, room)) return false;
          path.filter = plan(svd.singular);
          path.fits = filtered_fits(design, b, svd, path.filter);
          return path.fits.is_certified();
        });
    if (!found) continue;
    path.svd = std::move(*found);
    return path;
  }
  throw ConvergenceError(
      "No fit could be certified, since `x` is singular to rounding and its columns differ widely "
      "in scale. Use `standardize = TRUE`, or poly() in place of raw powers.");
}

// One lambda needs no decomposition, unless A is ill-conditioned.
inline SpectralFits ridge_fits(const Design& design, const VectorView& b, const Vector& lambda) {
  Filter filter{lambda};
  if (lambda.size() == 1 && design.runtime().log().chooses("ridge_cholesky")) {
    require_decomposition_memory(design, 2);
    if (const std::optional<Vector> beta = ridge_by_cholesky(design, b, lambda[0])) {
      SpectralFits fits = fitting::measure(design, b, *beta, filter);
      fits.rank = generic_rank(design);
      const SpectralCertificate certificate(design, b);
      if (fits.is_certified() && certificate.holds_any_intercept(beta->norm())) return fits;
    }
  }
  return spectral_path(design, b, [&](const Vector&) { return filter; }).fits;
}

}  // namespace interpolasso

#endif  // INTERPOLASSO_RIDGE_FITS_H_
