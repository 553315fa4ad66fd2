// The triangular factor of a QR factorisation, updated as rows arrive: R <- qr([R; B]).
//
// Reflector j is I - tau v v', where v is 1 in row j of R, column j of B below it, and 0 elsewhere.
// A run of reflectors is applied at once, as I - V T V' with T upper triangular, so that nearly all
// the work is matrix products.
#ifndef INTERPOLASSO_LINALG_TRIANGLE_H_
#define INTERPOLASSO_LINALG_TRIANGLE_H_

#include <algorithm>
#include <cmath>

#include "interpolasso/base/rounding.h"
#include "interpolasso/base/tuning.h"
#include "interpolasso/linalg/products.h"

namespace interpolasso {
namespace triangle {

// Zeroes a column under `diagonal`, leaves v in its place and returns tau.
inline double make_reflector(double& diagonal, Index rows, double* column) {
  const double square = kernels::active().dot(rows, column, 0, column);
  if (square < rounding::kUnderflowingSquare) return 0;
  const double old = diagonal;
  diagonal = -std::copysign(std::sqrt(old * old + square), old);
  Eigen::Map<Vector>(column, rows) *= 1 / (old - diagonal);
  return (diagonal - old) / diagonal;
}

// [top; bottom] <- (I - V T' V') [top; bottom], where V = [I; v].
inline void reflect(const BlockView& v, const BlockView& t, BlockSpan top, BlockSpan bottom,
                    Runtime& runtime) {
  Block overlap = top;
  add_cross(columns_of(v), bottom, 1, overlap, runtime);
  Block step = Block::Zero(top.rows(), top.cols());
  add_cross(columns_of(t), overlap, 1, step, runtime);
  top -= step;
  add_product(columns_of(v), as_is(step), -1, bottom, runtime);
}

// Eliminates a few columns by halves, leaving their reflectors in `rows` and `t`.
inline void eliminate(BlockSpan r, BlockSpan rows, BlockSpan t, Runtime& runtime) {
  const kernels::Table& kernel = kernels::active();
  const Index height = rows.rows(), width = rows.cols();
  if (width <= tuning::kUnblockedColumns) {
    for (Index j = 0; j < width; ++j) {
      double* v = rows.col(j).data();
      const double tau = t(j, j) = make_reflector(r(j, j), height, v);
      for (Index k = 0; k < width; ++k) {
        if (k == j) continue;
        const double overlap = kernel.dot(height, v, 0, rows.col(k).data());
        if (k < j) {
          t.col(j).head(k + 1) -= tau * overlap * t.col(k).head(k + 1);
        } else {
          const double step = tau * (r(j, k) + overlap);
          r(j, k) -= step;
          kernel.axpy(height, -step, v, 0, rows.col(k).data());
        }
      }
    }
    return;
  }
  const Index left = round_up(width / 2, tuning::kUnblockedColumns), right = width - left;
  BlockSpan t_left = t.topLeftCorner(left, left), t_right = t.bottomRightCorner(right, right);
  eliminate(r.topLeftCorner(left, left), rows.leftCols(left), t_left, runtime);
  reflect(rows.leftCols(left), t_left, r.topRightCorner(left, right), rows.rightCols(right),
          runtime);
  eliminate(r.bottomRightCorner(right, right), rows.rightCols(right), t_right, runtime);
  Block overlap = Block::Zero(left, right), half = overlap;
  add_cross(columns_of(rows.leftCols(left)), rows.rightCols(right), 1, overlap, runtime);
  add_product(columns_of(t_left), as_is(overlap), 1, half, runtime);
  add_product(columns_of(half), as_is(t_right), -1, t.topRightCorner(left, right), runtime);
}

}  // namespace triangle

// Makes R'R grow by B'B, where R is square and upper triangular. B, `rows`, is overwritten.
inline void absorb_rows(BlockSpan r, BlockSpan rows, Runtime& runtime) {
  const Index run =
      r.cols() < tuning::kLargeForReflectors ? tuning::kSmallAbsorbRun : tuning::kLargeAbsorbRun;
  for (Index first = 0; first < r.cols(); first += run) {
    runtime.poll();
    const Index width = std::min(run, r.cols() - first), rest = r.cols() - first - width;
    Block t = Block::Zero(width, width);
    triangle::eliminate(r.block(first, first, width, width), rows.middleCols(first, width), t,
                        runtime);
    const double cost = product_cost(static_cast<double>(rows.rows() * rest), 2 * width);
    // A narrow piece would take another kernel and round otherwise, so it joins the one before.
    const Index whole = rest < kSplitUnit ? rest : rest / kSplitUnit * kSplitUnit;
    runtime.split(whole, kSplitUnit, cost, [&](Index begin, Index end) {
      if (end == whole) end = rest;
      Runtime single;
      const Index column = first + width + begin;
      triangle::reflect(rows.middleCols(first, width), t,
                        r.block(first, column, width, end - begin),
                        rows.middleCols(column, end - begin), single);
    });
  }
}

}  // namespace interpolasso

#endif  // INTERPOLASSO_LINALG_TRIANGLE_H_
