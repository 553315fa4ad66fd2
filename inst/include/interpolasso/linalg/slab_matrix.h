// A matrix in single precision, as slabs of kGroup columns, and the inverse of a Cholesky factor in
// that form.
#ifndef INTERPOLASSO_LINALG_SLAB_MATRIX_H_
#define INTERPOLASSO_LINALG_SLAB_MATRIX_H_

#include <algorithm>
#include <vector>

#include "interpolasso/linalg/cholesky.h"
#include "interpolasso/linalg/lines.h"

namespace interpolasso {

// Vectors must be padded to a multiple of kGroup lines. A slab ends where its columns do.
class SlabMatrix {
 public:
  void append(const BlockView& columns) {
    for (Index done = 0; done < columns.cols();) {
      const Index member = cols_ % kGroup, count = std::min(kGroup - member, columns.cols() - done);
      if (member == 0) slabs_.emplace_back(Slab::Zero(round_up(columns.rows(), kGroup), kGroup));
      slabs_.back().block(0, member, columns.rows(), count) =
          columns.middleCols(done, count).cast<float>();
      done += count;
      cols_ += count;
    }
  }

  // out += A x.
  void add_product(const Line* x, Line* out) const {
    for (Index group = 0; group < size_of(slabs_); ++group) {
      add(slabs_[group], x + group * kGroup, out);
    }
  }

  // out += A'x.
  void add_cross(const Line* x, Line* out) const {
    for (Index group = 0; group < size_of(slabs_); ++group) {
      cross(slabs_[group], x, out + group * kGroup);
    }
  }

  // out += AA'x.
  void add_outer_product(const Line* x, Line* out) const {
    for (const Slab& slab : slabs_) {
      GroupLines along{};
      cross(slab, x, along.data());
      add(slab, along.data(), out);
    }
  }

 private:
  static void add(const Slab& slab, const Line* x, Line* out) {
    constexpr kernels::Members kAll = (kernels::Members{1} << kGroup) - 1;
    kernels::active().coordinate.add_slab(slab.rows(), slab.data(), kAll, x, out);
  }
  static void cross(const Slab& slab, const Line* x, Line* out) {
    kernels::active().coordinate.cross_slab(slab.rows(), slab.data(), x, out);
  }

  std::vector<Slab> slabs_;
  Index cols_ = 0;
};

// Overwrites an upper triangle R with its inverse, and the rest with zeros.
inline void invert_upper(BlockSpan r, Runtime& runtime) {
  constexpr Index kStretch = 4 * kGroup;
  r.triangularView<Eigen::StrictlyLower>().setZero();
  for (Index first = 0; first < r.cols(); first += kGroup) {
    runtime.poll();
    const Index width = std::min(kGroup, r.cols() - first);
    Block corner = Block::Identity(width, width), above = Block::Zero(first, width);
    for (Index j = 0; j < width; ++j) {
      solve_upper(r.block(first, first, j + 1, j + 1), &corner(0, j));
    }
    for (Index begin = 0; begin < first; begin += kStretch) {
      const Index count = std::min(kStretch, first - begin), end = begin + count;
      add_product(columns_of(r.block(0, begin, end, count)),
                  as_is(r.block(begin, first, count, width)), -1, above.topRows(end), runtime);
    }
    if (first > 0) r.block(0, first, first, width) = product(above, corner, runtime);
    r.block(first, first, width, width) = corner;
  }
}

// FF' = inverse(G + shift I), and the trace of that.
struct InverseFactor {
  SlabMatrix factor;
  double trace = 0;
};

// Reads the upper triangle of G. The factor is empty if the sum is not positive definite.
inline InverseFactor inverse_factor(Block g, double shift, Runtime& runtime) {
  InverseFactor inverse;
  g.diagonal().array() += shift;
  if (!cholesky::factorise(g, 0, runtime)) return inverse;
  invert_upper(g, runtime);
  inverse.trace = g.squaredNorm();
  for (Index first = 0; first < g.cols(); first += kGroup) {
    const Index width = std::min(kGroup, g.cols() - first);
    inverse.factor.append(g.block(0, first, first + width, width));
  }
  return inverse;
}

}  // namespace interpolasso

#endif  // INTERPOLASSO_LINALG_SLAB_MATRIX_H_
