// The SVD of a triangular factor whose columns differ widely in size, or in their rounding errors.
// A plain SVD would take a column in small units for noise, and a large one's noise for data.
#ifndef INTERPOLASSO_SPECTRAL_GRADED_H_
#define INTERPOLASSO_SPECTRAL_GRADED_H_

#include <algorithm>
#include <cmath>

#include "interpolasso/spectral/decomposition.h"
#include "interpolasso/spectral/dense_solvers.h"

namespace interpolasso {
namespace graded {

// R = Q core basis', where the core is square and of full rank, and Q and the basis are
// orthonormal.
struct Reduction {
  Block core, basis;
  // Q' times the response.
  Vector rotated;
  // That of the independent columns, scaled to norm 1.
  double condition;
};

// A pivoted QR factorisation of `scaled` that favours columns of large `size`, by up to `most`.
inline QrFactors qr_favouring_large(const Block& scaled, const Vector& size, double most,
                                    const DenseSolvers& solvers) {
  const double range = size.maxCoeff() / size.minCoeff();
  const Vector bias =
      (size / size.minCoeff()).array().pow(range > most ? std::log(most) / std::log(range) : 1);
  QrFactors qr = solvers.qr(scaled * bias.asDiagonal(), true);
  qr.r = qr.r * Vector(qr.order.transpose() * bias).cwiseInverse().asDiagonal();
  return qr;
}

// A column is dependent if it is within its own `noise` of the span of others.
inline Reduction reduce(const Block& r, const Vector& rotated, const Vector& noise, Index most,
                        const DenseSolvers& solvers, Runtime& runtime) {
  const Vector unit = (noise.array() > 0).select(noise, noise.maxCoeff());
  const Block scaled = r * unit.cwiseInverse().asDiagonal();
  QrFactors qr = solvers.qr(scaled, true);
  const Index rank = std::min<Index>(most, (qr.r.diagonal().array().abs() > 1).count());
  const Index extra = r.cols() - rank;
  if (rank == 0) return {{}, Block(r.cols(), 0), {}, 1};
  // Writing large columns as sums of small ones would lose the digits of the least-norm solution.
  if (extra > 0) {
    qr = qr_favouring_large(scaled, unit, std::sqrt(std::abs(qr.r(rank - 1, rank - 1))), solvers);
  }
  const Vector ordered = qr.order.transpose() * unit;
  const Block upper = qr.r.topLeftCorner(rank, rank);
  const Vector norm = upper.colwise().norm();
  Reduction reduced{upper * ordered.head(rank).asDiagonal(), Block::Identity(r.cols(), rank),
                    cross(qr.q.leftCols(rank), rotated, runtime),
                    (norm.array() / upper.diagonal().array().abs()).maxCoeff()};
  if (extra > 0) {
    // Each dependent column as a sum of the others. Noise must not tie a large column to a small
    // one, whose coefficient it would swamp.
    for (Index j = rank; j < r.cols(); ++j) {
      runtime.poll();
      Vector sum = qr.r.col(j).head(rank);
      for (Index k = rank - 1; k >= 0; --k) {
        const bool negligible = std::abs(sum[k]) <= 1 / std::sqrt(static_cast<double>(rank));
        const double share = negligible ? 0 : sum[k] / upper(k, k);
        kernels::active().axpy(k, -share, upper.col(k).data(), 0, sum.data());
        reduced.basis(j, k) = share * ordered[j] / ordered[k];
      }
    }
    const QrFactors span = solvers.qr(reduced.basis, false);
    reduced.basis = span.q;
    reduced.core = product(reduced.core, Block(span.r.transpose()), runtime);
  }
  reduced.basis = qr.order * reduced.basis;
  return reduced;
}

// One-sided Jacobi: rotates pairs of columns until their first `height` rows are orthogonal, and
// returns the squared norms of those. Unlike bidiagonalisation, it keeps the relative accuracy of
// small singular values, and of the tiny entries that join them to large columns.
inline Vector orthogonalise(Block& columns, Index height, Runtime& runtime) {
  constexpr int kMostSweeps = 100;
  const kernels::Table& kernel = kernels::active();
  const double tolerance = kEpsilon * (4 + std::sqrt(static_cast<double>(height)));
  Vector squares = columns.topRows(height).colwise().squaredNorm();
  for (int sweep = 0; sweep < kMostSweeps; ++sweep) {
    bool settled = true;
    for (Index i = 0; i < columns.cols(); ++i) {
      runtime.poll();
      // Taking the longest column first saves sweeps, and leaves the result in order.
      Index longest = 0;
      squares.tail(columns.cols() - i).maxCoeff(&longest);
      columns.col(i).swap(columns.col(i + longest));
      std::swap(squares[i], squares[i + longest]);
      double* first = columns.col(i).data();
      for (Index j = i + 1; j < columns.cols(); ++j) {
        double* second = columns.col(j).data();
        const double overlap = kernel.dot(height, first, 0, second);
        if (std::abs(overlap) <= tolerance * std::sqrt(squares[i]) * std::sqrt(squares[j]))
          continue;
        settled = false;
        const double angle = std::atan2(2 * overlap, squares[i] - squares[j]) / 2;
        const double shear = std::tan(angle / 2);
        kernel.axpy(columns.rows(), shear, second, 0, first);
        kernel.axpy(columns.rows(), -2 * shear / (1 + shear * shear), first, 0, second);
        kernel.axpy(columns.rows(), shear, second, 0, first);
        squares[i] = kernel.dot(height, first, 0, first);
        squares[j] = kernel.dot(height, second, 0, second);
      }
    }
    if (settled) return squares;
  }
  throw ConvergenceError("The decomposition of `x` did not converge.");
}

inline Decomposition decompose(const Reduction& reduced, Runtime& runtime) {
  const Index rank = reduced.core.cols();
  Block stacked(rank + reduced.basis.rows(), rank);
  stacked.topRows(rank) = reduced.core;
  stacked.bottomRows(reduced.basis.rows()) = reduced.basis;
  const Vector singular = orthogonalise(stacked, rank, runtime).cwiseSqrt();
  return {singular, stacked.bottomRows(reduced.basis.rows()),
          cross(stacked.topRows(rank), reduced.rotated, runtime).cwiseQuotient(singular),
          kEpsilon * reduced.condition};
}

}  // namespace graded
}  // namespace interpolasso

#endif  // INTERPOLASSO_SPECTRAL_GRADED_H_
