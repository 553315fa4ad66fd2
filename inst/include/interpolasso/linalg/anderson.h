// Anderson's acceleration of x <- F(x), in each lane. With r_k the residuals of the latest outputs,
//
//   x <- sum_k a_k F(x_k),   where a minimises |sum_k a_k r_k| and sums to 1.
//
// A lane whose residual has grown goes back to the output before, and forgets the others.
#ifndef INTERPOLASSO_LINALG_ANDERSON_H_
#define INTERPOLASSO_LINALG_ANDERSON_H_

#include <algorithm>
#include <array>

#include "interpolasso/base/tuning.h"
#include "interpolasso/linalg/lines.h"

namespace interpolasso {

class Anderson {
 public:
  // Starts from a point of zeros. It blends up to `depth` outputs.
  void reset(Index point_size, Index residual_size, Index depth = kDepth) {
    depth_ = depth;
    point_size_ = point_size;
    residual_size_ = residual_size;
    newest_ = count_ = 0;
    known_.setZero();
    points_[0].assign(point_size, {});
    residuals_[0].assign(residual_size, {});
  }

  // The caller applies F to the point in place, and writes the residual.
  Line* point() { return points_[newest_].data(); }
  Line* residual() { return residuals_[newest_].data(); }

  // Then this returns the residual's norm.
  LineDoubles measure() {
    count_ = std::min(count_ + 1, depth_);
    known_ = (known_ + 1).min(static_cast<double>(depth_));
    std::array<Line, kDepth> dots{};
    kernels::active().blocks.dots(residual_size_, count_, by_age(residuals_).data(), dots.data());
    for (Index age = 0; age < count_; ++age) {
      gram(0, age) = gram(age, 0) = values(dots[age]).cast<double>();
    }
    return gram(0, 0).sqrt();
  }

  // And this makes the next point.
  void extrapolate() {
    const std::array<Line, kDepth> shares = find_shares();
    const Index next = slot(depth_ - 1);
    points_[next].resize(point_size_);
    if (count_ < depth_) residuals_[next].assign(residual_size_, {});
    kernels::active().blocks.blend(point_size_, count_, by_age(points_).data(), shares.data(),
                                   points_[next].data());
    newest_ = next;
  }

 private:
  static constexpr Index kDepth = tuning::kBlendedPoints;
  using History = std::array<Lines, kDepth>;

  Index slot(Index age) const { return (newest_ + depth_ - age) % depth_; }
  LineDoubles& gram(Index age, Index other) { return gram_[slot(age)][slot(other)]; }

  std::array<const Line*, kDepth> by_age(const History& history) const {
    std::array<const Line*, kDepth> sorted{};
    for (Index age = 0; age < count_; ++age) sorted[age] = history[slot(age)].data();
    return sorted;
  }

  // a is in proportion to the solution of (Gram matrix) a = 1.
  std::array<Line, kDepth> find_shares() {
    std::array<Line, kDepth> shares{};
    if (count_ == 1) return shares;
    std::array<std::array<LineDoubles, kDepth>, kDepth> lower;
    std::array<LineDoubles, kDepth> a;
    for (Index i = 0; i < count_; ++i) {
      const auto counts = known_ > static_cast<double>(i) && gram(i, i) > 0;
      for (Index k = 0; k < i; ++k) lower[i][k] = counts.select(gram(i, k), 0);
      lower[i][i] = counts.select((1 + rounding::kBlendDamping) * gram(i, i), 1);
      a[i] = counts.select(LineDoubles::Ones(), 0);
    }
    for (Index k = 0; k < count_; ++k) {
      for (Index i = k + 1; i < count_; ++i) {
        const LineDoubles multiple = lower[i][k] / lower[k][k];
        for (Index j = k + 1; j <= i; ++j) lower[i][j] -= multiple * lower[j][k];
        a[i] -= multiple * a[k];
      }
    }
    LineDoubles sum = LineDoubles::Zero();
    for (Index k = count_ - 1; k >= 0; --k) {
      for (Index i = k + 1; i < count_; ++i) a[k] -= lower[i][k] * a[i];
      sum += a[k] /= lower[k][k];
    }
    for (Index lane = 0; lane < kLineWidth; ++lane) {
      const double allowed = tuning::kBlendSetback * gram(1, 1)[lane];
      if (known_[lane] > 2 && !(gram(0, 0)[lane] <= allowed)) {
        shares[1].lane[lane] = 1;
        known_[lane] = 0;
      } else if (sum[lane] > 0 && gram(0, 0)[lane] > 0) {
        for (Index k = 1; k < count_; ++k) {
          shares[k].lane[lane] = static_cast<float>(a[k][lane] / sum[lane]);
        }
      }
    }
    return shares;
  }

  History points_, residuals_;
  std::array<std::array<LineDoubles, kDepth>, kDepth> gram_;
  Index depth_ = kDepth, point_size_ = 0, residual_size_ = 0, newest_ = 0, count_ = 0;
  // How many of the latest outputs each lane uses.
  LineDoubles known_;
};

}  // namespace interpolasso

#endif  // INTERPOLASSO_LINALG_ANDERSON_H_
