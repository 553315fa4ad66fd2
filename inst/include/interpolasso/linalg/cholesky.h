// Cholesky's factorisation G = R'R, with R upper triangular.
#ifndef INTERPOLASSO_LINALG_CHOLESKY_H_
#define INTERPOLASSO_LINALG_CHOLESKY_H_

#include <algorithm>
#include <cmath>

#include "interpolasso/base/rounding.h"
#include "interpolasso/base/tuning.h"
#include "interpolasso/linalg/gram.h"
#include "interpolasso/linalg/products.h"
#include "interpolasso/linalg/triangular.h"

namespace interpolasso {
namespace cholesky {

// b <- (R'R)^-1 b.
inline void solve(const BlockView& r, Vector& b) {
  solve_transposed(r, b.data());
  solve_upper(r, b.data());
}

// Overwrites the upper triangle of G with R, where G = R'R. Fails on a pivot below `least`.
inline bool factorise(BlockSpan g, double least, Runtime& runtime) {
  for (Index first = 0; first < g.cols(); first += tuning::kCholeskyRun) {
    runtime.poll();
    const Index height = std::min(tuning::kCholeskyRun, g.cols() - first), width = g.cols() - first;
    Block rows = g.block(first, first, height, width).transpose();
    add_cross(columns_of(g.block(0, first, first, width)), g.block(0, first, first, height), -1,
              rows, runtime);
    for (Index j = 0; j < height; ++j) {
      for (Index k = 0; k < j; ++k) {
        kernels::active().axpy(width - j, -rows(j, k), &rows(j, k), 0, &rows(j, j));
      }
      if (!(rows(j, j) > least)) return false;
      rows.col(j).tail(width - j) *= 1 / std::sqrt(rows(j, j));
    }
    g.block(first, first, height, width) = rows.transpose();
  }
  return true;
}

// An estimate from above, by inverse iteration. Pivots alone can miss a small eigenvalue.
inline double least_eigenvalue(const BlockView& r) {
  Vector v(r.cols());
  for (Index j = 0; j < v.size(); ++j) v[j] = std::sin(static_cast<double>((j + 1) * (j + 1)));
  for (int pass = 0; pass < rounding::kInverseIterations; ++pass) {
    v.normalize();
    solve(r, v);
  }
  // The iteration overflows on a factor that is singular many times over.
  const double least = 1 / v.norm();
  return std::isfinite(least) ? least : 0;
}

}  // namespace cholesky

// inverse(I + G'G) h, through the smaller of G's two Gram matrices.
inline Vector solve_shifted_gram(const Block& g, Vector h, Runtime& runtime) {
  if (g.rows() == 0) return h;
  const bool by_rows = g.rows() < g.cols();
  const Index side = std::min(g.rows(), g.cols());
  Block gram = Block::Identity(side, side);
  add_upper_gram(by_rows ? Block(g.transpose()) : g, 1, gram, runtime);
  cholesky::factorise(gram, 0, runtime);
  Vector solved = by_rows ? Vector(product(g, h, runtime)) : h;
  cholesky::solve(gram, solved);
  return by_rows ? Vector(h - cross(g, solved, runtime)) : solved;
}

}  // namespace interpolasso

#endif  // INTERPOLASSO_LINALG_CHOLESKY_H_
