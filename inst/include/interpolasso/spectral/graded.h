// The SVD of a matrix whose columns differ widely in size, or in their rounding errors.
// A plain SVD would take a column in small units for noise, and a large one's noise for data.
#ifndef INTERPOLASSO_SPECTRAL_GRADED_H_
#define INTERPOLASSO_SPECTRAL_GRADED_H_

#include <algorithm>
#include <cmath>
#include <utility>

#include "interpolasso/spectral/decomposition.h"
#include "interpolasso/spectral/householder.h"
#include "interpolasso/support/triangular.h"

namespace interpolasso {
namespace graded {

// The columns are in units of their own noise, so one within 1 of the span of others is dependent.
inline Householder reveal_rank(const Block& scaled, Index most, Runtime& runtime) {
  Householder qr(scaled, runtime);
  for (Index farthest = 0; qr.rank() < most && qr.distances().maxCoeff(&farthest) > 1;) {
    qr.eliminate(farthest);
  }
  return qr;
}

// Writing large columns as sums of small ones would lose the digits of the least-norm solution. So
// each pivot is the largest in its true `unit`, among those within `reach` of the safest.
inline Householder favour_large(const Block& scaled, const Vector& unit, Index rank, double reach,
                                Runtime& runtime) {
  Householder qr(scaled, runtime);
  while (qr.rank() < rank) {
    const Vector distance = qr.distances();
    const Vector size = distance.cwiseProduct(pick(unit, qr.order()).tail(distance.size()));
    Index largest = 0;
    (distance.array() * reach >= distance.maxCoeff()).select(size, 0).maxCoeff(&largest);
    qr.eliminate(largest);
  }
  return qr;
}

inline Householder choose_columns(const Block& scaled, const Vector& unit, Index most,
                                  Runtime& runtime) {
  Householder qr = reveal_rank(scaled, most, runtime);
  const Index rank = qr.rank();
  if (rank == 0 || rank == scaled.cols()) return qr;
  const double reach = std::sqrt(std::abs(qr.upper()(rank - 1, rank - 1)));
  return favour_large(scaled, unit, rank, reach, runtime);
}

// [I W]', where W gives each dependent column as a sum of the pivots, in their true units. Noise
// must not tie a large column to a small one, whose coefficient it would swamp.
inline Block dependencies(const BlockView& upper, const Vector& unit, Runtime& runtime) {
  constexpr double kMostInherited = 1e3;
  const Index rank = upper.rows();
  Block sums = Block::Identity(upper.cols(), rank);
  for (Index j = rank; j < upper.cols(); ++j) {
    runtime.poll();
    Vector rest = upper.col(j);
    solve_upper(upper.leftCols(rank), rest.data());
    const double noise =
        std::min(1 + rest.norm(), kMostInherited) / std::sqrt(static_cast<double>(rank));
    rest = upper.col(j);
    for (Index k = rank - 1; k >= 0; --k) {
      const double share = std::abs(rest[k]) <= noise ? 0 : rest[k] / upper(k, k);
      kernels::active().axpy(k, -share, upper.col(k).data(), 0, rest.data());
      sums(j, k) = share * unit[j] / unit[k];
    }
  }
  return sums;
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

// With M = Q R [I W] and [I W]' = Z S, the SVD of M follows from that of the square core R S'.
// `noise` is the rounding error of each column, and the rank is at most `most`.
inline Decomposition decompose(Block matrix, const Vector& b, const Vector& noise, Index most,
                               Runtime& runtime) {
  const Vector unit = (noise.array() > 0).select(noise, noise.maxCoeff());
  matrix = matrix * unit.cwiseInverse().asDiagonal();
  const Householder qr = choose_columns(matrix, unit, most, runtime);
  const Index rank = qr.rank(), cols = matrix.cols();
  if (rank == 0) return {{}, Block(cols, 0), {}, kEpsilon};
  const Vector ordered = pick(unit, qr.order());
  Householder span(dependencies(qr.upper(), ordered, runtime), runtime);
  while (span.rank() < rank) span.eliminate(0);

  const Block r = qr.upper().leftCols(rank).triangularView<Eigen::Upper>();
  const Block lower = Block(span.upper().triangularView<Eigen::Upper>()).transpose();
  Block stacked(2 * rank, rank);
  stacked.topRows(rank) = product(Block(r * ordered.head(rank).asDiagonal()), lower, runtime);
  stacked.bottomRows(rank).setIdentity();
  const Vector singular = orthogonalise(stacked, rank, runtime).cwiseSqrt();

  const Block right = product(span.q(), stacked.bottomRows(rank), runtime);
  Block vectors(cols, rank);
  for (Index k = 0; k < cols; ++k) vectors.row(qr.order()[k]) = right.row(k);
  const Vector norm = r.colwise().norm();
  return {singular,
          std::move(vectors),
          cross(stacked.topRows(rank), qr.rotated(b), runtime).cwiseQuotient(singular),
          kEpsilon * (norm.array() / r.diagonal().array().abs()).maxCoeff(),
          {qr.order().begin(), qr.order().begin() + rank},
          product(lower, stacked.bottomRows(rank), runtime)};
}

}  // namespace graded
}  // namespace interpolasso

#endif  // INTERPOLASSO_SPECTRAL_GRADED_H_
