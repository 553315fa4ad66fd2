// The eigenvalues and vectors of a Gram matrix G. Reflections give G = Q T Q' with T tridiagonal.
// Then T + shift I = B'B with B bidiagonal, whose right singular vectors are T's eigenvectors.
#ifndef INTERPOLASSO_LINALG_TRIDIAGONAL_H_
#define INTERPOLASSO_LINALG_TRIDIAGONAL_H_

#include <algorithm>
#include <cmath>
#include <utility>

#include "interpolasso/base/rounding.h"
#include "interpolasso/linalg/bidiagonal.h"
#include "interpolasso/linalg/reflectors.h"

namespace interpolasso {

class Tridiagonal {
 public:
  // Reads the upper triangle of G, which must not be 0.
  Tridiagonal(Block gram, Runtime& runtime)
      : q_(std::move(gram)),
        tau_(size() - 1),
        diagonal_(size()),
        beside_(Vector::Zero(size())),
        unit_(std::ldexp(1, std::ilogb(q_.diagonal().maxCoeff()))),
        runtime_(runtime) {
    for (Index j = 0; j < size(); ++j) {
      runtime.poll();
      for (Index i = 0; i <= j; ++i) q_(j, i) = q_(i, j) *= 1 / unit_;
    }
    DelayedUpdate delayed(size(), size(), runtime);
    for (Index k = 0; k < size(); ++k) {
      runtime.poll();
      if (delayed.is_full()) update_from(k, delayed);
      clear_column(k, delayed);
    }
  }

  // To within a hundredth, by bisection. It is at most three times the largest entry.
  double largest_eigenvalue() const {
    double low = unit_ * diagonal_.maxCoeff(), width = low;
    for (int step = 0; step < rounding::kEigenvalueHalvings; ++step, width /= 2) {
      if (count_above(low + width) > 0) low += width;
    }
    return low;
  }

  // How many eigenvalues exceed `level`: as many as T - level I has positive pivots.
  Index count_above(double level) const { return (pivots(-level / unit_).array() > 0).count(); }

  // The values fall, and the vectors are `right`.
  Factors eigen(bool with_vectors) const {
    double shift = rounding::kLeastEigenvalueShift;
    while (shift < kInfinity && !(pivots(shift).array() > 0).all()) shift *= 2;
    const Vector root = pivots(shift).cwiseSqrt();
    Factors eigen = bidiagonal_svd({root, beside_.cwiseQuotient(root)},
                                   with_vectors ? Sides::kRight : Sides::kNone, runtime_);
    eigen.values = unit_ * (eigen.values.array().square() - shift);
    if (with_vectors) {
      const Index rest = tau_.size();
      apply_reflectors(q_.bottomRows(rest), tau_, eigen.right.bottomRows(rest), runtime_);
    }
    return eigen;
  }

 private:
  // Only the lower triangle is kept up to date, with whole squares of this size on its diagonal.
  static constexpr Index kStrip = 16;
  static_assert(DelayedUpdate::kCapacity % (2 * kStrip) == 0);

  Index size() const { return q_.cols(); }

  Vector pivots(double shift) const {
    Vector pivot = diagonal_.array() + shift;
    for (Index k = 1; k < size(); ++k) {
      if (beside_[k - 1] != 0) pivot[k] -= beside_[k - 1] * beside_[k - 1] / pivot[k - 1];
    }
    return pivot;
  }

  void update_from(Index k, DelayedUpdate& delayed) {
    constexpr Index kWidth = 6 * kStrip;
    for (; k < size(); k += kWidth) {
      runtime_.poll();
      delayed.correct_block(k, q_.block(k, k, size() - k, std::min(kWidth, size() - k)));
    }
    delayed.clear();
  }

  // The last rows and columns times v. A strip serves both triangles while it is in the cache.
  Vector trailing_product(const VectorView& v) const {
    const kernels::Table& kernel = kernels::active();
    const Index first = size() - v.size();
    Vector result = Vector::Zero(v.size());
    for (Index begin = 0, end = 0; begin < v.size(); begin = end) {
      end = std::min(round_up(first + begin + 1, kStrip) - first, v.size());
      const kernels::Columns strip{&q_(first, first + begin), size(), end - begin};
      const double* part = v.data() + begin;
      kernel.cross(v.size() - begin, strip.from_row(begin), {part, 0, 1}, 1, &result[begin], 0);
      kernel.combine(v.size() - end, strip.from_row(end), {part, 1, 0, 1}, 1, result.data() + end,
                     0);
    }
    return result;
  }

  // The reflection from both sides is G -= v w' + w v'.
  void clear_column(Index k, DelayedUpdate& delayed) {
    delayed.correct_column(k, q_.col(k).tail(size() - k));
    diagonal_[k] = q_(k, k);
    if (k + 1 == size()) return;
    auto v = q_.col(k).tail(size() - k - 1);
    tau_[k] = triangle::make_reflector(v[0], v.size() - 1, v.data() + 1);
    beside_[k] = std::exchange(v[0], 1);
    Vector w = trailing_product(v);
    delayed.correct_product(v, w);
    w = tau_[k] * (w - (tau_[k] * w.dot(v) / 2) * v);
    delayed.add(v, w);
    delayed.add(w, v);
  }

  // The reflectors of Q, which take the place of G.
  Block q_;
  Vector tau_, diagonal_, beside_;
  // G is divided by this power of 2, so that no square overflows.
  double unit_;
  Runtime& runtime_;
};

}  // namespace interpolasso

#endif  // INTERPOLASSO_LINALG_TRIDIAGONAL_H_
