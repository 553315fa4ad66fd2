// The SVD of a matrix M whose columns differ widely in size, or in their rounding errors. A plain
// SVD would take a column in small units for noise, and a large one's noise for data.
//
// With M = Q R [I W] and [I W]' = Z S, the SVD of M follows from that of the square core R S'.
#ifndef INTERPOLASSO_RIDGE_GRADED_H_
#define INTERPOLASSO_RIDGE_GRADED_H_

#include <algorithm>
#include <cmath>
#include <utility>

#include "interpolasso/base/errors.h"
#include "interpolasso/linalg/householder.h"
#include "interpolasso/linalg/secular.h"
#include "interpolasso/linalg/triangular.h"

namespace interpolasso {
namespace graded {

// The noise of the column at `position` and of the pivots that it is a sum of, when each has 1.
inline double inherited_noise(const BlockView& upper, Index position, Index pivots) {
  // Past this the pivots are too ill-conditioned to tell noise from data, and the rank decides.
  constexpr double kMostInherited = 1e3;
  Vector shares = upper.col(position).head(pivots);
  solve_upper(upper.topLeftCorner(pivots, pivots), shares.data());
  return std::min(std::hypot(1, shares.norm()), kMostInherited);
}

// The columns are in units of their own `noise`. Writing large columns as sums of small ones would
// lose the digits of the least-norm solution, so each pivot is the farthest in true size, unless
// its distance is only noise. Returns how many of the pivots each column may be a sum of.
inline Indices pivot_by_size(Householder& qr, const Vector& noise, Index most) {
  Indices depth(noise.size(), most);
  while (qr.rank() < most) {
    const Index rank = qr.rank();
    const Vector distance = qr.distances();
    Vector size = distance;
    for (Index k = 0; k < size.size(); ++k) {
      const Index j = qr.order()[rank + k];
      size[k] *= depth[j] < most ? 0 : noise[j];
    }
    Index farthest = 0;
    while (size.maxCoeff(&farthest) > 0 &&
           distance[farthest] <= inherited_noise(qr.upper(), rank + farthest, rank)) {
      depth[qr.order()[rank + farthest]] = rank;
      size[farthest] = 0;
    }
    if (size[farthest] == 0) break;
    qr.eliminate(farthest);
  }
  return depth;
}

// [I W]', where W gives each dependent column as a sum of the pivots, in their true units. Noise
// must not tie a large column to a small one, whose coefficient it would swamp.
inline Block dependencies(const Householder& qr, const Indices& depth, const Vector& unit,
                          Runtime& runtime) {
  const BlockView upper = qr.upper();
  const Index rank = qr.rank();
  Block sums = Block::Identity(upper.cols(), rank);
  for (Index j = rank; j < upper.cols(); ++j) {
    runtime.poll();
    const Index pivots = std::min(depth[qr.order()[j]], rank);
    const double noise = inherited_noise(upper, j, pivots) / std::sqrt(static_cast<double>(rank));
    Vector rest = upper.col(j);
    for (Index k = pivots - 1; k >= 0; --k) {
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
  constexpr int kMostCycles = 100;
  const kernels::Table& kernel = kernels::active();
  const double tolerance = kEpsilon * (4 + std::sqrt(static_cast<double>(height)));
  Vector squares = columns.topRows(height).colwise().squaredNorm();
  for (int cycle = 0; cycle < kMostCycles; ++cycle) {
    bool settled = true;
    for (Index i = 0; i < columns.cols(); ++i) {
      runtime.poll();
      // Taking the longest column first saves cycles, and leaves the result in order.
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

struct Svd {
  Factors factors;
  // The pivots, with M[, independent] basic = left diag(values).
  Indices independent;
  Block basic;
};

// `noise` is the rounding error of each column. Directions that it hides are left out.
inline Svd decompose(Block matrix, const Vector& noise, Runtime& runtime) {
  const Index rows = matrix.rows(), cols = matrix.cols();
  matrix = matrix * noise.cwiseInverse().asDiagonal();
  Householder qr(std::move(matrix), runtime);
  const Indices depth = pivot_by_size(qr, noise, std::min(rows, cols));
  const Index rank = qr.rank();
  if (rank == 0) return {{{}, Block(rows, 0), Block(cols, 0)}, {}, {}};
  const Vector ordered = pick(noise, qr.order());
  Householder span(dependencies(qr, depth, ordered, runtime), runtime);
  while (span.rank() < rank) span.eliminate(0);

  const Block r = qr.upper().leftCols(rank).triangularView<Eigen::Upper>();
  const Block s = span.upper().triangularView<Eigen::Upper>();
  // Pivoting has left the core's rows far from parallel, however ill-conditioned its columns are.
  Block stacked(2 * rank, rank);
  stacked.topRows(rank) =
      product(s, Block(ordered.head(rank).asDiagonal() * r.transpose()), runtime);
  stacked.bottomRows(rank).setIdentity();
  const Eigen::ArrayXd column_norm = stacked.topRows(rank).rowwise().norm();
  const Vector singular = orthogonalise(stacked, rank, runtime).cwiseSqrt();

  // Solving for a right vector keeps its tiny entries in large columns, on which the fitted values
  // depend. The rotations keep those in small columns, and serve where they change no fitted value.
  Block basic = stacked.bottomRows(rank) * singular.asDiagonal(), core_right(rank, rank);
  for (Index k = 0; k < rank; ++k) {
    runtime.poll();
    solve_upper(r, basic.col(k).data());
    basic.col(k).array() /= ordered.head(rank).array();
    Eigen::ArrayXd solved = basic.col(k);
    solve_transposed(s, solved.data());
    const Eigen::ArrayXd rotated = stacked.col(k).head(rank) / singular[k];
    core_right.col(k) =
        (column_norm * (rotated - solved).abs() <= kEpsilon * singular[k]).select(rotated, solved);
  }
  const Block right = product(span.q(), core_right, runtime);
  Block vectors(cols, rank);
  for (Index k = 0; k < cols; ++k) vectors.row(qr.order()[k]) = right.row(k);
  return {{singular, product(qr.q(), stacked.bottomRows(rank), runtime), std::move(vectors)},
          {qr.order().begin(), qr.order().begin() + rank},
          std::move(basic)};
}

}  // namespace graded
}  // namespace interpolasso

#endif  // INTERPOLASSO_RIDGE_GRADED_H_
